// What the kinds of check share: a verdict that is being formed, and ways to add to it.
#ifndef JUDGE_VERDICT_H
#define JUDGE_VERDICT_H

#include "run/evidence.h"

typedef struct {
    pool *pool;
    const evidence *evidence;
    const lab *lab;
    const lab_check *check;
    check_result *result; // starts as a pass
} verdict;

// Each kind of check judges one suite at a time, from the runs that count.
typedef void judge_function(verdict *v, const lab_suite *suite, run_list runs);

judge_function judge_kernel_output;
judge_function judge_kernel_safety;
judge_function judge_kernel_count;
judge_function judge_program_output;
judge_function judge_program_safety;
judge_function judge_launch_shape;
judge_function judge_host_count;

// Fails the check. `r` is the run that showed it, or NULL. A repeat of a diagnosis is dropped.
void verdict_fail(verdict *v, const run *r, diagnosis d);

// Fails the check if kernel.cl builds only with doubles, and the lab needs none.
void verdict_fail_for_doubles(verdict *v);

// The simulator could not do its part, which is an error and no lost point.
void verdict_simulator_failed(verdict *v, const run *r);

void verdict_skip(verdict *v, const char *reason);
void verdict_error(verdict *v, const char *reason);

diagnosis diagnosis_at(const char *id, const char *message, const code_location *where);
diagnosis diagnosis_of_finding(const finding *found);

// A line of a file as a diagnosis shows it, or NULL if there is no such line.
const char *source_excerpt(pool *p, const char *source, unsigned line);

// Whether the catalogue says that `effect` can follow from `cause`.
bool diagnosis_follows(pool *p, const diagnosis *cause, const diagnosis *effect);

// The same mistake in another case, or a race seen from its other side.
bool diagnosis_is_repeat(const diagnosis *a, const diagnosis *b);

// "1024 work-items in 16 groups of 64"
const char *launch_text(pool *p, const launch *l);

// The run's first launch of a kernel, or NULL.
const launch *run_first_launch(const run *r, const char *kernel);

// Whether the simulator, and not the code under test, stopped this run.
bool simulator_gave_up(const evidence *e, const run *r);

// Whether the driver's runs of this kernel showed undefined behaviour.
bool kernel_is_unsafe(const evidence *e, const char *kernel);

bool run_has_hung_kernel(const run *r);

// Whether a kernel did something undefined in this run, or hung.
bool run_has_unsafe_kernel(const run *r);

// Whether the run gave the answer, and its kernels did nothing undefined.
bool run_is_sound(const run *r);

#endif
