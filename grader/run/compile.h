// Compiling the student's files, in the sandbox.
#ifndef RUN_COMPILE_H
#define RUN_COMPILE_H

#include "result/result.h"
#include "run/case_set.h"

// Where 32 bits of an address are random, as in many containers, a movable program sometimes lands
// on the heap of gcc 12's AddressSanitizer and dies as it starts.
#define FIXED_ADDRESS "-no-pie"

typedef struct {
    bool refused;        // the code is at fault
    bool stalled;        // refused by the clock
    const char *fault;   // the machine is, and this says how
    const char *problem; // the first error
    unsigned line;
    const char *log; // what the compiler said of the errors
    const char *whole_log;
    warning_list warnings;
    const char *product; // the program, or a folder of compiled kernels
    bool crashed;        // the fault is that the compiler did

    // Of a build for the simulator:
    bool has_doubles;
    const char *without_doubles; // the first error on a device with none, if the lab needs none
    unsigned double_line;
} build;

bool build_succeeded(const build *b);

// Whether a case on this device is simulated with doubles.
bool build_has_doubles_on(const build *b, const device_profile *device);

build compile_host(pool *p, const case_set *k, const char *source);

// To SPIR-V, with warnings on, and with doubles only if the lab or the source needs them. The folder
// above its product is the caller's to remove, as with the host's.
build compile_kernel_for_simulator(pool *p, const case_set *k, const char *source);

// On the device. PoCL takes seconds, so what it makes is kept by the source's digest. No student
// code runs while it is made, and each job gets a copy, so nothing passes between submissions.
build compile_kernel_for_device(pool *p, const case_set *k, const char *source);

// Finds the errors and warnings about `file` in what gcc or clang printed. Any text is safe.
void build_read_log(pool *p, const char *log, const char *file, build *b);

#endif
