// Real times for a graded submission. They are information, and change no score.
#ifndef RUN_TIMINGS_H
#define RUN_TIMINGS_H

#include "result/result.h"
#include "run/evidence.h"

// Times each kernel that has a `timed` case, if its output and safety checks passed.
void timings_add(pool *p, const evidence *e, result *r);

#endif
