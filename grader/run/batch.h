// Makes many runs from one start of the driver or of the student's program.
#ifndef RUN_BATCH_H
#define RUN_BATCH_H

#include "run/case_set.h"
#include "run/run.h"

typedef struct {
    backend backend;
    simulation simulation;
    const char *program;       // the student's, or NULL for the kernel driver
    const char *kernel_source; // or NULL
    const char *cache;         // compiled kernels to start from a copy of, or NULL
} batch;

// Each run comes with its case, and is filled in. A fault is never the student's.
bool batch_run(pool *p, const case_set *k, const batch *b, run_list runs, fault *f);

#endif
