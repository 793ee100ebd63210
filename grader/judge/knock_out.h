// What a run whose launches did nothing says about where the answer comes from.
#ifndef JUDGE_KNOCK_OUT_H
#define JUDGE_KNOCK_OUT_H

#include "run/run.h"

// What the host computed by itself, in words, or NULL if nothing.
const char *knock_out_host_work(pool *p, const run *r);

#endif
