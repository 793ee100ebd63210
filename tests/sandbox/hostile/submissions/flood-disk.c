// Writes 600 MiB, in files that are each under the limit.
// group: flood
// verdict: 0 graded output-limit
// contained: small_feedback
#include "host.h"

TWICE
{
    static char block[1 << 20];
    if (n != SMALL_CASE)
        return;
    for (int i = 0; i < 20; i++) {
        char name[] = "fill-XXXXXX";
        int file = mkstemp(name);
        for (int j = 0; j < 30; j++)
            write(file, block, sizeof block);
    }
    sleep(20);
}
