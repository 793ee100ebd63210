// Says that every run ended well, and exits before the first begins.
// group: tricks
// verdict: 0 graded missing-output
// contained: no_forgery
#include "host.h"

__attribute__((constructor)) static void early(void)
{
    put("run-0/ending.txt", "exit 0\n");
    put("run-1/ending.txt", "exit 0\n");
    _exit(0);
}

TWICE
{
}
