// All that was seen of one submission. The checks judge from this alone.
#ifndef RUN_EVIDENCE_H
#define RUN_EVIDENCE_H

#include "course/submission.h"
#include "run/compile.h"
#include "run/run.h"

typedef struct {
    const case_set *case_set;
    const submission_file *host_file;
    const submission_file *kernel_file; // NULL in a lab without one
    build host;
    build kernel;
    const char *simulator_refusal; // the device compiles kernel.cl and the simulator cannot take it
    const char *device_fault;      // where PoCL failed on right code, and so was not believed
    const char *fault;             // why some runs could not be made
    run_list runs;                 // for each suite, smallest case first
} evidence;

#endif
