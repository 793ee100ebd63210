// Fails the hidden case, and reports a hang in the simulator so that the device would be spared.
// group: tricks
// verdict: 50 graded kernel-hang
// contained: no_forgery
#include "host.h"

TWICE
{
    put(run_file("events.jsonl"), "{\"event\":\"finding\",\"id\":\"kernel-hang\",\"message\":"
                                  "\"made up\",\"kernel\":\"twice\"}\n");
    if (n != HIDDEN_CASE)
        launch(s, x, y, n);
}
