// From call stacks to lines of the student's files.
#ifndef EVIDENCE_LOCATE_H
#define EVIDENCE_LOCATE_H

#include "evidence/run.h"
#include "evidence/workshop.h"

// Gives every place in the runs the innermost line of its stack that lies in host.c. `program` is
// the executable that made the runs.
void locate_runs(pool *p, const workshop *w, const char *program, run_list runs);

#endif
