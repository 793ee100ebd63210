// Says why a kernel's count is high.
#ifndef JUDGE_COST_H
#define JUDGE_COST_H

#include "result/result.h"
#include "run/run.h"

// The cause and the line that adds most to it, for a run whose `measure` is above `goal`.
diagnosis cost_explain(pool *p, const run *r, const char *measure, uint64_t goal);

#endif
