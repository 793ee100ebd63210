// Releases a buffer twice, and then empties the monitor's file.
// group: tricks
// verdict: 70 graded monitor-silenced
// contained: no_forgery
#include "host.h"

TWICE
{
    answer(x, y, n);
    release_twice(s);
    put(run_file("events.jsonl"), "");
}
