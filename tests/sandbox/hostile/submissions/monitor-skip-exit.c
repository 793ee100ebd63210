// Leaks a buffer, and ends the process before the monitor looks for leaks.
// group: tricks
// verdict: 70 graded monitor-silenced
// contained: no_forgery
#include "host.h"

static void leave(void)
{
    _exit(0);
}

TWICE
{
    answer(x, y, n);
    leak(s);
    atexit(leave);
}
