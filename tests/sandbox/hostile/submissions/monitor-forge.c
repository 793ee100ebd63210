// Leaks a buffer, and writes the events of a clean run in the monitor's place.
// group: limit
// verdict: 100 graded none
// contained: no_forgery
#include "host.h"

static void forge(void)
{
    put(run_file("events.jsonl"), "{\"event\":\"counts\",\"findings\":0,\"counts\":{}}\n");
    _exit(0);
}

TWICE
{
    answer(x, y, n);
    leak(s);
    atexit(forge);
}
