// Says why a kernel's count is high.
#ifndef CHECKS_COST_H
#define CHECKS_COST_H

#include "evidence/run.h"
#include "result/result.h"

// The cause and the line that adds most to it, for a run whose `measure` is above `goal`.
diagnosis cost_explain(pool *p, const run *r, const char *measure, uint64_t goal);

#endif
