// Decides which failures the machine could have caused, and has the control try the same step.
#ifndef RUN_EXCUSE_H
#define RUN_EXCUSE_H

#include "run/compile.h"
#include "run/control.h"
#include "run/run.h"

// Turns a failed build into a fault of the machine if the control fails too, and says if it did.
bool excuse_build(pool *p, const case_set *k, control_step step, build *b);

// For one batch of a student's program: what is wrong with the machine, or NULL.
const char *excuse_for_runs(pool *p, const case_set *k, run_list runs);

#endif
