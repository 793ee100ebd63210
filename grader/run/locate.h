// From call stacks to lines of the student's files.
#ifndef RUN_LOCATE_H
#define RUN_LOCATE_H

#include "run/machine.h"
#include "run/run.h"

// Gives every place in the runs the innermost line of its stack that lies in host.c. `program` is
// the executable that made the runs.
void locate_runs(pool *p, const machine *w, const char *program, run_list runs);

#endif
