// Stand-ins: plain C from a lab's reference.c, which the simulated device runs in place of the
// kernels that CLKIT_STAND_INS names (docs/probes.md).
#ifndef MONITOR_SIMULATED_STAND_IN_H
#define MONITOR_SIMULATED_STAND_IN_H

#include "reference_calls.h"
#include "simulated.h"

// A stand-in as one program has it.
typedef struct {
    sim_kernel kernel; // first, so that a launch's kernel leads here
    const ref_stand_in *code;
    const ocl_type *numbers; // what each parameter is made of
    const program *owner;
} stand_in_kernel;

// stand_in.c

bool stand_in_replaces(const char *name);

// It lasts as long as the program. A fault is the lab's or the machine's.
const sim_kernel *stand_in_new(const program *owner, const char *name, fault *f);

// The value that the host's build gave a macro.
size_t stand_in_macro(const stand_in_kernel *self, const char *name, size_t fallback);

// stand_in_launch.c

sim_outcome stand_in_run(simulator *sim, const sim_launch *launch);

#endif
