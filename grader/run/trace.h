// Choosing a kernel's case, running it with the recorder on, and the data of the page that shows it.
#ifndef RUN_TRACE_H
#define RUN_TRACE_H

#include "run/evidence.h"

// The page draws this many cells of one grid.
enum { TRACE_MOST_CELLS = 16384 };

// The same lab with only its kernels' cases, or only those of `kernel` unless that is NULL.
const case_set *trace_case_set(pool *p, const case_set *k, const char *kernel, fault *f);

// What the checks say of this one run.
const result *trace_judge(pool *p, const evidence *e, const run *r);

// The smallest run that fails, or else a small one that has something to show. NULL if none was made.
const run *trace_choose(pool *p, const evidence *e);

// Runs that case again. The new run has a recording, unless the kernel was never launched.
const run *trace_record(pool *p, const evidence *e, const run *chosen, fault *f);

// The JSON that the page draws, or NULL if the run has no sound recording.
const char *trace_data(pool *p, const evidence *e, const run *recorded, const result *verdict);

#endif
