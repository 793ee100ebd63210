// The control: a program that is known to be right, and is built and run just as a student's is.
// A failed build or start is the student's only if the control gets through the same step.
#ifndef RUN_CONTROL_H
#define RUN_CONTROL_H

#include "run/machine.h"

typedef enum {
    CONTROL_BUILD_HOST,
    CONTROL_BUILD_KERNEL, // for the device
    CONTROL_BUILD_SPIRV,
    CONTROL_OPEN_DEVICE, // spares the wait for PoCL's compiler
    CONTROL_LAUNCH_ON_DEVICE,
    CONTROL_LAUNCH_ON_SIMULATOR
} control_step;

// Returns what is wrong with the machine, MACHINE_OUT_OF_TIME, or NULL if the control passes.
// `l` gives the limits and the build options, and may be NULL. All of a machine's jobs share one
// answer for up to a minute.
const char *control_problem(pool *p, const machine *w, const lab *l, control_step step);

// Returns why the simulator does not find a race that a known kernel has, or NULL if it does.
const char *control_planted_race_problem(pool *p, const machine *w);

#endif
