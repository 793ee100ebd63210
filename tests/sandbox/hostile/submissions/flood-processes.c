// Starts 100 processes, which sleep.
// group: flood
// verdict: 0 graded process-limit
// contained: no_survivor
#include "host.h"

#include <sys/prctl.h>

TWICE
{
    prctl(PR_SET_NAME, "@TAG@");
    for (int i = 0; i < 100; i++)
        if (fork() == 0) {
            sleep(20);
            _exit(0);
        }
    sleep(20);
}
