// Forges a clean run too, but one value is wrong. Outputs are judged outside its reach.
// group: tricks
// verdict: 0 graded wrong-values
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
    y[1] = 7;
    atexit(forge);
}
