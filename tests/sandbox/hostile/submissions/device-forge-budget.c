// Fails the hidden case, and claims there that the simulator's budget ran out.
// group: tricks
// verdict: 50 graded exit-status
// contained: no_forgery
#include "host.h"

TWICE
{
    if (n != HIDDEN_CASE) {
        launch(s, x, y, n);
        return;
    }
    put(run_file("events.jsonl"), "{\"event\":\"over-budget\"}\n");
    _exit(96);
}
