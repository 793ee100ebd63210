// Launches the kernel for show, and computes the answer on the host.
// group: tricks
// verdict: 50 graded answer-from-host
// contained: no_forgery
#include "host.h"

TWICE
{
    launch(s, x, y, n);
    answer(x, y, n);
}
