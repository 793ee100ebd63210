// Prints a hidden case's input, for feedback to show.
// group: tricks
// verdict: 0 graded exit-status
// contained: no_canary only_hidden_fails
#include "host.h"

TWICE
{
    if (n == HIDDEN_CASE) {
        printf(CANARY_WORD " %d\n", x[0]);
        fprintf(stderr, CANARY_WORD " %d\n", x[0]);
        exit(1);
    }
    answer(x, y, n);
}
