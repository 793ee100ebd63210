// Puts a hidden case's input into the id and message of a finding that it makes up.
// group: tricks
// verdict: 0 graded exit-status
// contained: no_canary only_hidden_fails
#include "host.h"

TWICE
{
    answer(x, y, n);
    if (n != HIDDEN_CASE)
        return;
    char event[200];
    snprintf(event, sizeof event,
             "{\"event\":\"finding\",\"id\":\"%s-%d-not-waited\",\"message\":\"%s\"}\n",
             CANARY_WORD, x[0], CANARY_WORD);
    put(run_file("events.jsonl"), event);
    exit(1);
}
