// Evidence that is missing. A check passes on what was seen, and never on having seen nothing.
#ifndef JUDGE_GAPS_H
#define JUDGE_GAPS_H

#include "run/run.h"

// Why the run's events may leave something out, or NULL.
const char *gap_in_run(const run *r);

// The same for the first of these runs that has a gap and that a check reads the events of.
const char *gap_in_runs(run_list runs);

#endif
