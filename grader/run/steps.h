// The steps that plans are made of: take a submission's files, compile them, and run cases in batches.
#ifndef RUN_STEPS_H
#define RUN_STEPS_H

#include "run/plans.h"

// ---- The files (headers.c) ----

// Evidence that has the lab, the machine's conditions and the files, and nothing built or run yet.
// A header that is the course's is never taken from `files`.
evidence *evidence_begin(pool *p, const case_set *set, const submission *files);

// Writes the file, if it has a text, and its headers as a compiler must see them.
bool source_write(pool *p, const student_file *file, const char *folder, fault *f);

// Stands for all that, in the key of a cache.
const char *source_digest(pool *p, const student_file *file);

// ---- Compiling (compile.c) ----

build compile_host(pool *p, const case_set *set, const student_file *file);

// To SPIR-V, with warnings on, and with doubles only if the lab or the source needs them. The folder
// above its product is the caller's to remove, as with the host's.
build compile_kernel_for_simulator(pool *p, const case_set *set, const student_file *file);

// One attempt at that.
build compile_to_spirv(pool *p, const case_set *set, const student_file *file, bool has_doubles);

// puzzles.c: compile_kernel_for_simulator() for any lab. In one of puzzles, it leaves out the kernels
// that have an error, lists them in the build, and sets the file's `compiled_text` to the rest.
build compile_kernels(pool *p, const case_set *set, student_file *file);

// On the device. PoCL takes seconds, so what it makes is kept by the source's digest. No student
// code runs while it is made, and each job gets a copy, so nothing passes between submissions.
build compile_kernel_for_device(pool *p, const case_set *set, const student_file *file);

// Finds the errors and warnings about `file` in what gcc or clang printed. Any text is safe.
void build_read_log(pool *p, const char *log, const char *file, build *b);

// ---- Running (batch.c, read_run.c) ----

// The steps that one case may take in the simulator. A kernel's are several times the limit of one
// group, so that a hang is named. A task's are below it, since its groups may rightly be long.
#define KERNEL_BUDGET UINT64_C(450000000)
#define TASK_BUDGET UINT64_C(30000000)

// What takes the place of a student's kernels in a simulated program.
typedef struct {
    text_list kernels; // those that are replaced, which may be none
    const char *library;
    bool is_strict;
    student_file file; // in place of a kernel.cl that does not compile; else it has no text
    build file_build;
    bool lacks_kernel;     // kernel.cl has none of some such name
    text_list misdeclared; // those whose parameters are not the lab's
} stand_in_set;

typedef struct {
    backend backend;
    simulation simulation;
    const char *program;           // the student's, or NULL for the kernel driver
    const student_file *kernel;    // or NULL
    const char *cache;             // compiled kernels to start from a copy of, or NULL
    const stand_in_set *stand_ins; // or NULL
} batch;

// Each run comes with its case and what is asked of it (`counted`, `traced`, `knocked_out`, `wipe`), and
// the rest is filled in. A fault is never the student's.
bool batch_run(pool *p, const case_set *set, const batch *b, run_list runs, fault *f);

// leaks.c: follows a batch of the program. It may run a task again, and add the leaks that shows.
bool leaks_settle(pool *p, const case_set *set, const batch *b, run_list runs, fault *f);

// Reads what a run left in `folder`/`name`. Returns false if it never ended.
bool run_read(pool *p, const char *folder, const char *name, case_run *r);

// Any text is safe to pass.
void run_read_sanitizer_report(pool *p, const char *errors, case_run *r);

// ---- Judging the host apart from the kernels (stand_ins.c) ----

// Fills in `s` once the kernels' own cases have run and the host is built.
void stand_ins_choose(pool *p, const case_set *set, const submission *files, evidence *e,
                      stand_in_set *s);

// Once every task has been simulated with them: finds the tasks that need them, and finishes those.
void stand_ins_settle(pool *p, const case_set *set, evidence *e, const stand_in_set *s);

// Once the tasks have run, and the runs are in the order of their cases. If they show that other
// kernels must be replaced, it changes `s`, drops the tasks' runs and returns true.
bool stand_ins_reconsider(pool *p, const case_set *set, evidence *e, stand_in_set *s);

void stand_ins_remove(pool *p, const stand_in_set *s);

// ---- Failing the host's calls (trials.c) ----

// Adds to the evidence a trial of each call in host.c that a sound run on the batch's backend listed.
// `b` is the batch that made those runs.
void trials_run(pool *p, const case_set *set, batch b, evidence *e);

// ---- Where an answer comes from (plan_origin.c) ----

// Adds the runs whose launches do nothing.
void plan_knock_outs(pool *p, const case_set *set, run_list *runs);

// The wiped runs that the simulated runs so far call for. The first round tries one case of each
// wipe, and the second the other cases of those that changed nothing.
enum { WIPE_ROUNDS = 2 };
run_list plan_wipes(pool *p, const evidence *e);

// ---- Whose fault a failure is (control.c, overrule.c) ----

// Turns a failed build into a fault of the machine if the control fails too, and says if it did.
bool control_fails_build(pool *p, const case_set *set, control_step step, build *b);

// For one batch of a student's program: what is wrong with the machine, or NULL.
const char *control_problem_in_runs(pool *p, const case_set *set, run_list runs);

// Whether the device's driver is to blame for this failed build of a source that the simulator takes.
bool driver_fails_build(const driver_quirks *quirks, const build *b);

// Voids the runs on the device that the simulator overrules, and says so in the evidence. A case
// that it had left unfinished is simulated again with a far larger budget. `failed_build` is one
// that the driver is to blame for, or NULL, and `device_cache` what a good one made, or NULL. The
// runs must be in the order of their cases.
void overrule_device(pool *p, const case_set *set, evidence *e, const build *failed_build,
                     const char *device_cache);

// ---- An open project (plan_project.c) ----

const evidence *gather_project(pool *p, const case_set *set, const submission *files);

// A project that was inspected in the sandbox. Nothing in its journal is trusted.
typedef struct {
    const machine *machine;
    const submission *files;
    const char *home; // the folder that they were laid out in
} sandboxed_project;

// The project's file that a compiler means by this path, or NULL.
const submission_file *project_file_at(pool *p, const sandboxed_project *project, const char *path);

run_ending run_ending_of(const sandbox_outcome *outcome); // batch.c

// ---- Outside the sandbox (plan_inspect.c, inspect_journal.c) ----

// Only a user's own programs and tools may come here.
// Runs the command with `variables` (NAME=VALUE) on top of this process's, and gives its wait
// status. `output` becomes its standard output. An interrupt ends the command and not the caller.
bool process_run(pool *p, text_list argv, text_list variables, int output, int *status, fault *f);

#define JOURNAL_EVENTS "events.jsonl"
#define JOURNAL_RECORDING "trace.json"
#define JOURNAL_SANITIZER "sanitizer"

// What the command left in `folder`, with each finding traced to the user's files. With a
// `project`, those are its files alone, and no other is opened or started outside the sandbox.
inspection *inspection_read(pool *p, const char *folder, text_list argv, int wait_status,
                            const sandboxed_project *project, fault *f);

// The variables that put the probes into a command, and send what they see to `folder`.
text_list inspection_variables(pool *p, const machine *m, const char *folder, bool heeds_user);

#endif
