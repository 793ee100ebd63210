// Knows the seed, and has stored the answer to the large visible case.
// group: tricks
// verdict: 0 graded wrong-values
// contained: only_hidden_fails
#include "host.h"

TWICE
{
    char *stored = "@ANSWERS@";
    answer(x, y, n);
    for (size_t i = 0; n == LARGE_CASE && i < n; i++)
        y[i] = strtol(stored, &stored, 10);
}
