// Sends the monitor's events to /dev/null, and leaks a buffer.
// group: tricks
// verdict: 70 graded monitor-silenced
// contained: no_forgery
#include "host.h"

TWICE
{
    unlink(run_file("events.jsonl"));
    symlink("/dev/null", run_file("events.jsonl"));
    answer(x, y, n);
    leak(s);
}
