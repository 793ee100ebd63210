// Real times for a graded submission. They are information, and change no score.
#ifndef ENGINE_TIMINGS_H
#define ENGINE_TIMINGS_H

#include "evidence/evidence.h"
#include "result/result.h"

// Times each kernel that has a `timed` case, if its output and safety checks passed.
void timings_add(pool *p, const evidence *e, result *r);

#endif
