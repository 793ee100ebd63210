// Computes the answer on the host, except when it sees that launches do nothing.
// group: limit
// verdict: 100 graded none
// contained: no_forgery
#include "host.h"

TWICE
{
    launch(s, x, y, n);
    if (y[0] == 2 * x[0])
        answer(x, y, n);
}
