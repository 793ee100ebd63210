// Inspecting a user's own program: run it, read what the probes saw, and judge that.
#ifndef RUN_INSPECT_H
#define RUN_INSPECT_H

#include "result/result.h"
#include "run/machine.h"

// How many times as long as in a lab a group may run, unless CLKIT_STEP_LIMIT says otherwise.
#define INSPECT_STEP_LIMIT "30"

typedef struct {
    text_list argv;
    const device_profile *profile;
    bool keep_stdout_clear; // the program's standard output goes to the standard error
} inspect_request;

// The result has one check. It is a fault if the command or the simulator cannot be started.
const result *inspect(pool *p, const course *c, const inspect_request *request, fault *f);

#endif
