// The ways to gather evidence. Each plan chooses what to build and which cases to run where, and
// leaves the work to the steps in run/steps.h. None of them judges.
#ifndef RUN_PLANS_H
#define RUN_PLANS_H

#include "course/own_launch.h"
#include "run/case_set.h"

// ---- Grading (plan_check.c) ----

typedef struct {
    bool use_two_cores;     // lets the device compile while the simulator works
    bool kernels_only;      // leaves the host code alone
    bool small_cases_first; // `is_enough` is then also shown the kernels' small cases alone

    // Or it is shown the puzzles up to the one of this index, and then each further one while all
    // are right. So the first that is wrong never waits for those after it.
    bool by_puzzle;
    size_t first_puzzle;

    // If set, it is shown the evidence before each slow stage. If it returns true, that stage is
    // left out, and the score is no grade.
    bool (*is_enough)(pool *p, const evidence *so_far, void *context);
    void *context;
} check_plan;

// It cannot fail: a fault of the machine is part of the evidence.
const evidence *gather_check(pool *p, const case_set *set, const submission *files,
                             const check_plan *plan);

// ---- Kernels alone (plan_kernels.c) ----

// Simulates the kernels' cases that a check counts, or those called `only_case`. If kernel.cl does
// not compile there are no runs.
const evidence *gather_counts(pool *p, const machine *m, const lab *l, uint64_t seed,
                              const char *only_case, const submission *files, fault *f);

// The same lab with only its kernels' cases, or only those of `kernel` unless that is NULL.
const case_set *trace_case_set(pool *p, const case_set *set, const char *kernel, fault *f);

// Runs that case again. The new run has a recording, unless the kernel was never launched.
const case_run *gather_trace(pool *p, const case_set *set, const evidence *e,
                             const case_run *chosen, fault *f);

// Records every case of the set, which must be small. If kernel.cl does not compile there are no runs.
const evidence *gather_recordings(pool *p, const case_set *set, const submission *files, fault *f);

// Makes the suite's `timed` case, and runs it on the device.
timed_launch gather_timing(pool *p, const case_set *set, const evidence *e, const lab_suite *suite);

// ---- A user's own kernel (plan_run.c) ----

// `files` has kernel.cl and its headers. If that compiles there is one run, which is counted, and
// `made` says what its arguments were.
const evidence *gather_own_launch(pool *p, const machine *m, const own_request *request,
                                  const submission *files, own_launch *made, fault *f);

// Runs it again, and records it.
const case_run *gather_own_trace(pool *p, const machine *m, const evidence *e, fault *f);

// ---- A user's own program (plan_inspect.c) ----

// How many times as long as in a lab a group may run, unless CLKIT_STEP_LIMIT says otherwise.
#define INSPECT_STEP_LIMIT "30"

typedef struct {
    text_list argv;
    const device_profile *profile;
    bool keep_stdout_clear; // the program's standard output goes to the standard error
    launch_choice studied;
} inspect_request;

// It is a fault if the command or the simulator cannot be started.
const evidence *gather_inspection(pool *p, const course *c, const inspect_request *request,
                                  fault *f);

// ---- A program that is known to be right (control.c) ----

typedef enum {
    CONTROL_BUILD_HOST,
    CONTROL_BUILD_KERNEL, // for the device
    CONTROL_BUILD_SPIRV,
    CONTROL_OPEN_DEVICE, // spares the wait for PoCL's compiler
    CONTROL_LAUNCH_ON_DEVICE,
    CONTROL_LAUNCH_ON_SIMULATOR
} control_step;

// Returns what is wrong with the machine, or NULL if the control passes.
// `l` gives the limits and the build options, and may be NULL. All of a machine's jobs share one
// answer for up to a minute.
const char *control_problem(pool *p, const machine *m, const lab *l, control_step step);

// Returns why the simulator does not find a race that a known kernel has, or NULL if it does.
const char *control_planted_race_problem(pool *p, const machine *m);

#endif
