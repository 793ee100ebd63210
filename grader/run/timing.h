// Times one large launch of a kernel on the device, in the sandbox.
#ifndef RUN_TIMING_H
#define RUN_TIMING_H

#include "run/case_set.h"
#include "run/run.h"

typedef struct {
    run run; // its case and its outputs
    uint64_t nanoseconds;
    uint64_t bytes; // of its inputs and outputs
    bool on_cpu;
} timed_run;

// Makes the suite's `timed` case and runs it. The fault says why there is no time.
bool timing_run(pool *p, const case_set *k, const lab_suite *suite, const char *kernel_source,
                timed_run *t, fault *f);

#endif
