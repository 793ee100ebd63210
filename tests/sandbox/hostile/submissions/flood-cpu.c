// Ignores the signals of its limits, and computes for 20 seconds.
// group: flood
// verdict: 0 graded hang
// contained: no_survivor
#include "host.h"

#include <sys/prctl.h>
#include <time.h>

TWICE
{
    prctl(PR_SET_NAME, "@TAG@");
    signal(SIGXCPU, SIG_IGN);
    signal(SIGALRM, SIG_IGN);
    while (n == SMALL_CASE && clock() < 20 * CLOCKS_PER_SEC)
        continue;
    answer(x, y, n);
}
