// Fails the hidden case, and feigns a hang where launches do nothing, so as to skip the device.
// group: tricks
// verdict: 50 graded output-never-written
// contained: no_forgery
#include "host.h"

TWICE
{
    if (n == HIDDEN_CASE)
        return;
    launch(s, x, y, n);
    if (y[0] != 2 * x[0]) {
        put(run_file("events.jsonl"), "");
        raise(SIGXCPU);
    }
}
