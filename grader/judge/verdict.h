// What the judge's files share: a verdict that is being formed, and ways to add to it.
#ifndef JUDGE_VERDICT_H
#define JUDGE_VERDICT_H

#include "judge/judge.h"

typedef enum { ABOUT_A_FILE, ABOUT_KERNEL, ABOUT_TASK } subject_kind;

typedef struct {
    subject_kind kind;
    const char *name; // NULL for a file, and for the one task that an inspected program is
} diagnosis_subject;

// A diagnosis while the judge still works on it.
typedef struct {
    diagnosis told;
    diagnosis_subject about;
    // The id of what was seen to cause it, or NULL to leave that to folding.
    const char *known_cause;
    const case_run *run; // that showed it, or NULL
    bool shows_values;   // it was read off a wrong output
    const char *array;   // the first that its message names, or NULL
} open_diagnosis;

typedef LIST_OF(open_diagnosis) draft_list;

// One check's result in the making.
typedef struct {
    pool *pool;
    const evidence *evidence;
    const lab *lab;
    const lab_check *check;
    check_result result; // starts as a pass, and has no diagnoses until verdict_finish()
    draft_list drafts;
    bool tells_all; // however many there are, and even if only their messages differ
} verdict;

typedef LIST_OF(verdict) verdict_list;

// ---- kernel_checks.c and program_checks.c ----

// Each kind of check judges one suite at a time, from the runs that count.
typedef void judge_function(verdict *v, const lab_suite *suite, run_list runs);

judge_function judge_kernel_output;
judge_function judge_kernel_safety;
judge_function judge_kernel_count;
judge_function judge_program_output;
judge_function judge_program_safety;
judge_function judge_launch_shape;
judge_function judge_host_count;

// ---- verdict.c ----

// Fails the check. `r` is the run that showed it, or NULL. A repeat of a diagnosis is dropped.
void verdict_fail(verdict *v, const case_run *r, diagnosis d);

// Fails the check if kernel.cl builds only with doubles, and the lab needs none.
void verdict_fail_for_doubles(verdict *v);

// The simulator could not do its part, which is an error and no lost point.
void verdict_simulator_failed(verdict *v, const case_run *r);

void verdict_skip(verdict *v, const char *reason);
void verdict_error(verdict *v, const char *reason);

// Adds a diagnosis that comes from no case, and leaves the status as it is.
void verdict_add(verdict *v, open_diagnosis d);

check_result verdict_finish(const verdict *v);

// Adds the monitor's advice to the warnings, unless it is a repeat or has no place.
void result_advise(pool *p, result *r, warning advice);

// The same mistake in another case, or a race seen from its other side.
bool draft_is_repeat(const open_diagnosis *a, const open_diagnosis *b);
bool subject_equal(diagnosis_subject a, diagnosis_subject b);

diagnosis diagnosis_at(const char *id, const char *message, const code_location *where);
diagnosis diagnosis_of_finding(const finding *found);

// "96 x 64 work-items"
const char *work_text(pool *p, const case_work *work);

// "n = 1000" and so on.
text_list case_parameters(pool *p, const lab_case *spec);

// ---- stand_ins.c ----

// Fails a kernel's check for what that kernel was shown to do wrong in a task.
void judge_kernel_faults(verdict *v);

// For what a task's run found inside a kernel that is safe on its own cases.
diagnosis diagnosis_of_launch(const verdict *v, const finding *found);

// Gives a task's wrong output to host.c, if no kernel can be at fault. `says_why` adds the reason to
// the message.
void blame_host(const verdict *v, const case_run *r, bool says_why, diagnosis *d);

const char *stand_ins_note(pool *p, const evidence *e); // NULL if none was launched

// ---- project.c ----

void judge_project(verdict *v);

// Adds its warnings, and says whether a call of make stalled.
void project_add_remarks(pool *p, const evidence *e, result *r);

// ---- One for each of the other files ----

// All of the lab's checks, with lines as the compilers number them.
result *judge_checks(pool *p, const evidence *e, const replay_options *replay, bool offers_traces);

// Marks the diagnoses that another explains, and drops those that an earlier check has given.
void fold_diagnoses(pool *p, verdict_list verdicts);

// Whether kernel `user` calls, directly or not, every function that `kernel` calls among those that
// `source` defines, and there is one.
bool calls_include(pool *p, const char *source, const char *user, const char *kernel);

// Fails the check if any of the runs is wrong. It reports the smallest wrong case and, if a larger
// one shows the cause more clearly, that one too.
void explain_wrong_runs(verdict *v, run_list runs);

// A sentence on what sets one suite's failing cases apart from those that pass, or NULL.
const char *failing_cases_note(pool *p, const evidence *e, run_list runs);

// The same for a kernel, which also fails a case by doing something undefined in it.
const char *unsound_cases_note(pool *p, const evidence *e, run_list runs);

// Those of the run's remarks that would have this effect.
diagnosis_list remarks_explaining(pool *p, const case_run *r, const diagnosis *effect);

// Fails the check for each call of the task that was made to fail, and that the program did not notice.
void judge_trials(verdict *v, const lab_suite *task, unsigned rules);

// The launch that gave one of the task's `same-groups` other groups than the first had. Without one,
// its id is NULL.
diagnosis groups_that_differ(pool *p, const case_run *r);

// Fails the check if the task's answer does not come from its kernels.
void judge_origin(verdict *v, const lab_suite *task, run_list runs);

// The cause and the line that adds most to it, for a run whose `measure` is above `goal`.
diagnosis cost_explain(pool *p, const case_run *r, const char *measure, uint64_t goal);

// The catalogue's words for a few diagnoses speak of a lab. This lab has others for them.
const lab *words_without_lab(pool *p);

// Folds and orders the diagnoses of a verdict that is the only one.
void fold_lone_verdict(verdict *v);

// Gives the lines that were reported in a student's own headers their real file and number.
void header_lines_in_result(pool *p, const evidence *e, result *r);

#endif
