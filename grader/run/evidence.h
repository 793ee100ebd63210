// Evidence: all that was seen of one submission, as plain data, and the facts that can be read off
// it. run/ writes it, and judge/ knows nothing else of run/.
//
// Whatever a build or a run holds came from the sandbox, so its text has been made printable and
// nothing in it is trusted to be sensible.
#ifndef RUN_EVIDENCE_H
#define RUN_EVIDENCE_H

#include "base/event.h"
#include "course/case_data.h"

#define OUT_OF_TIME_REASON "The time for grading ran out before this was judged."

// ---- The submission's files ----

// A header is numbered as if it continued the file that includes it. Compilers, sanitizers and the
// simulator then need to tell only a line, and evidence_place() finds its file.
typedef struct {
    const char *name;
    const char *text;
    unsigned lines_before;
    unsigned line_count;
    bool is_course_file; // then it keeps its own name and numbers
    bool is_unit;        // a further C file of the lab, which is compiled by itself and linked
    const char *problem; // why a file that the lab names has only an #error for its text, or NULL
} source_header;

// host.c or kernel.cl, with the headers that it includes. The lab's other C files count as host.c's.
typedef struct {
    const char *name;          // NULL in a lab that has no such file
    const char *text;          // or NULL
    const char *problem;       // why there is no text
    const char *compiled_text; // what compilers get in place of the text, or NULL
    LIST_OF(source_header) headers;
} student_file;

typedef struct {
    const char *file;
    unsigned line;
    const char *text; // of the whole file, or NULL
} source_place;

// The file's text, continued by its headers, so that every reported line is a line of this.
const char *source_listing(pool *p, const student_file *file);

// A line of a text as feedback shows it, or NULL if there is no such line.
const char *source_excerpt(pool *p, const char *text, unsigned line);

// ---- Builds ----

typedef struct {
    unsigned line, column;
    const char *message;
} build_warning;

// A puzzle that was left out of kernel.cl, and the build that refused it.
typedef struct {
    const char *kernel;
    const struct build *build;
} broken_kernel;

typedef LIST_OF(broken_kernel) broken_kernels;

typedef struct build {
    bool refused;        // the code is at fault
    bool passed_limit;   // refused for the time, memory or output that the compiler took
    bool stalled;        // that limit was the clock
    const char *fault;   // the machine is at fault, and this says how
    bool crashed;        // the fault is that the compiler did
    bool out_of_time;    // the fault is that the deadline for grading came first
    const char *problem; // the first error
    unsigned line, column;
    const char *log; // what the compiler said of the errors
    const char *whole_log;
    LIST_OF(build_warning) warnings;
    const char *product; // the program, or a folder of compiled kernels

    // Of a build for the simulator:
    bool has_doubles;
    const char *without_doubles; // the first error on a device with none, if the lab needs none
    unsigned double_line;
    broken_kernels broken;
} build;

bool build_succeeded(const build *b);

// The build that decides whether this kernel compiles: `b`, unless the kernel was left out of it.
const build *build_of_kernel(const build *b, const char *kernel);

// Whether a case on this device is simulated with doubles.
bool build_has_doubles_on(const build *b, const device_profile *device);

// ---- Runs: one execution of one case each ----

// A place in the student's files. A call stack stands in for it until its batch has ended.
typedef struct {
    const char *file;
    unsigned line, column;
    stack_frame_list stack;
} code_location;

typedef struct {
    const char *id;
    const char *message;
    const char *kernel; // for what was found inside a kernel, else NULL
    code_location place;
    unsigned other_line;
    code_location launch; // of that kernel, the last before it was found
} finding;

typedef LIST_OF(finding) finding_list;

typedef struct {
    const char *kernel;
    size_t dimensions;
    size_t global[3]; // 1 in unused dimensions
    size_t local[3];
    bool has_local;
    bool asked_limit;
    bool refused;
    size_t limit;
    code_location place;
} launch;

typedef struct {
    bool to_host;
    size_t bytes;
    code_location place;
} transfer;

// A place where the program calls OpenCL. It has a file only if the call is in the student's own code.
typedef struct {
    const char *call;
    code_location place;
} call_place;

typedef struct {
    ocl_array values;
    const char *problem; // why there are none, or NULL
    // One for each value. NULL unless it is a kernel's case that went wrong in the simulator, or a
    // user's own launch.
    const cell_store *stores;
    const char *touches; // in a user's own launch, r, w, u (both) or a dot for each value; or NULL
} run_output;

typedef enum {
    RUN_NOT_MADE, // left out after an earlier run passed a limit
    RUN_EXITED,
    RUN_SIGNALED,
    RUN_CPU_LIMIT,
    RUN_WALL_LIMIT,
    RUN_MEMORY_LIMIT,
    RUN_PROCESS_LIMIT,
    RUN_OUTPUT_LIMIT
} run_ending;

typedef struct {
    const case_data *data;
    bool simulated;
    bool counted;        // the simulator is asked for the kernel's costs
    bool traced;         // and to record the launch, for `clkit trace`
    bool knocked_out;    // its launches did nothing, or `wipe` undid some
    bool void_result;    // it ran natively and proves nothing: a kernel was unsafe, or PoCL failed
    bool over_budget;    // the simulator left off, which is no fault; its findings stand
    bool cut_short;      // the machine's deadline came first, so it counts as not made
    text_list stand_ins; // the kernels that were replaced in it
    store_wipe wipe;
    run_ending ending;
    int code;           // the exit status or the signal
    const char *errors; // the end of what it printed to standard error
    finding_list findings;
    finding_list remarks;     // on what is legal, and so costs nothing, but may explain a failure
    bool monitor_finished;    // its last event came, and so did as many findings as that counts
    bool simulator_watched;   // the simulator said that it was there
    bool events_unreadable;   // some event could not be read, so a lack of findings proves nothing
    const char *device_lacks; // what the program asked of it that the simulator has, or NULL
    finding_list failed_calls;
    finding_list advice;    // the monitor's, with no ids
    bool keeps_things;      // statics held objects or memory at its end
    bool called_twice;      // the task ran twice in one process, to see whether they are reused
    const char *stopped_by; // the id of the fault at which a sanitizer ended it; not for abort()
    bool lists_calls;       // the monitor is asked for `calls`
    size_t failing_call;    // or to fail the one of them with this number, from 1
    LIST_OF(call_place) calls;
    const char *printed; // with either of those two, the end of its standard output
    bytes kernel_output; // all that the kernel of a user's own launch printed
    LIST_OF(launch) launches;
    LIST_OF(transfer) transfers;
    bytes intake; // what its launches took from the host (base/event.h); no data if unknown
    measurement_list measurements; // the monitor's for a program, and the simulator's for a kernel
    line_measurements_list lines;
    run_output *outputs;   // one for each of data->answers
    const char *recording; // if traced, the text of that record, unchecked
} case_run;

typedef LIST_OF(case_run) run_list;

// A kernel that passes its own cases, and a run of a task that fails because of it alone.
typedef struct {
    const char *kernel;
    case_run run;
} kernel_fault;

// A run that was right, and the same case again with one of the student's calls failing.
typedef struct {
    call_place failed;
    const char *usual_errors, *usually_printed; // in the right run
    case_run run;
} call_trial;

size_t launch_items(const launch *l);
size_t launch_group_size(const launch *l); // 0 without a local size

uint64_t measurement_of(measurement_list measurements, const char *measure); // 0 if it is not there

// Whether the output is there, with the answer's type and number of elements.
bool output_is_comparable(const case_answer *answer, const run_output *output);

bool run_succeeded(const case_run *r); // it ended with status 0
bool run_is_right(const case_run *r);  // and with every output right
bool run_is_sound(const case_run *r);  // and its kernels did nothing undefined

bool run_has_hung_kernel(const case_run *r);
bool run_has_unsafe_kernel(const case_run *r); // one did something undefined, or hung

const finding *run_find(const case_run *r, const char *id);
uint64_t run_measurement(const case_run *r, const char *measure);

// The run's first launch of that kernel, or of any if `kernel` is NULL. NULL if it made none.
const launch *run_first_launch(const case_run *r, const char *kernel);

// A host may finish a handful of values itself, but not this many.
enum { WORTH_A_LAUNCH = 100, SMALLEST_TELLING_ARRAY = 16 };

// How many of the input's elements are in the run's intake, in any order.
size_t intake_elements_of(const case_run *r, const ocl_array *input);

// Whether the intake has enough besides the inputs to be the other elements in another form.
bool intake_may_hold_rest_of(const case_run *r, const ocl_array *input);

// An output of the run `right` that is whole in the intake of `r`, and is no input. Or NULL.
const case_answer *intake_output_of(const case_run *r, const case_run *right);

// One large launch on the device, at its full speed.
typedef struct {
    const char *problem; // why there is no time
    bool is_right;
    uint64_t nanoseconds;
    uint64_t bytes; // of its inputs and outputs
    bool on_cpu;
} timed_launch;

// ---- A user's own program, under `clkit inspect` ----

// A finding, traced to the user's own file.
typedef struct traced_finding {
    const char *id;
    const char *message;
    const char *kernel; // for what was found inside a kernel, else NULL
    const char *file;
    unsigned line, column, other_line;
    const char *source, *other_source;  // the text of those lines
    const char *log;                    // a compiler's, if it named no line
    const struct traced_finding *cause; // why this call failed, if more is known than its code
} traced_finding;

// A failed call after which its process did no more work, and that no finding is about.
typedef struct {
    traced_finding call;
    bool ended_well, gave_up; // neither, if the process was killed
} final_call;

// The launch that the user chose to count or trace.
typedef struct {
    size_t number;      // among its process's launches, from 1
    const char *source; // of its program, or NULL
    const char *file;   // that holds the part of it after `lines_before`, or NULL
    unsigned lines_before, line_count;
    case_run run; // its launch, counts and recording
} studied_launch;

typedef struct {
    int signal;      // that ended the command, or 0
    int exit_status; // as a shell gives it
    bool made_calls;
    bool built_source;
    bool simulator_watched;
    bool events_unreadable;
    bool over_budget; // the simulator left off, as it does only in an open project
    size_t kernels_run;
    text_list kernels;                // their names
    const studied_launch *studied;    // or NULL
    LIST_OF(traced_finding) findings; // in the order of events
    LIST_OF(traced_finding) remarks;  // likewise
    LIST_OF(final_call) final_calls;
    LIST_OF(traced_finding) advice; // with no ids
} inspection;

// ---- An open project, which is built with make and then inspected ----

// One call of make.
typedef struct {
    run_ending ending;
    int code;
    const char *log; // the end of what it printed, or NULL
} make_call;

typedef struct {
    const char *problem; // why there is no Makefile to start from, or NULL
    text_list left_out;  // a sentence on each file that could not be taken
    make_call build, run;
    traced_finding first_error; // of the build: its message and place, where they are known
    const char *fault;          // the machine is at fault, and this says how
} project_steps;

// ---- All of it ----

typedef LIST_OF(case_data) case_list;

// What the machine had to offer.
typedef struct {
    const char *device;
    const char *platform;
    text_list protections;
    bool weak_sandbox;
    const char *no_simulator; // why there was none
} run_conditions;

typedef struct {
    const lab *lab;
    uint64_t seed;
    const char *only_case; // or NULL
    case_list cases;
    run_conditions conditions;
    student_file host_file;
    student_file kernel_file;
    build host;
    build kernel;
    const char *simulator_refusal; // the device compiles kernel.cl and the simulator cannot take it
    const char *device_fault;      // where PoCL failed on right code, and so was not believed
    const char *fault;             // why some runs could not be made
    run_list runs;                 // for each suite, smallest case first
    LIST_OF(call_trial) trials;    // of the tasks that have `fail-calls`
    bool has_stand_ins;    // so a task's failure that is not in `kernel_faults` is the host's
    text_list tasks_apart; // those that are judged with stand-ins, in the simulator alone
    LIST_OF(kernel_fault) kernel_faults;
    const inspection *inspection; // in place of a lab, its files and its runs; else NULL
    const project_steps *project; // in an open project, which has an inspection if it ran
} evidence;

// Host or kernel file by its name, or NULL for any other name.
const student_file *evidence_file(const evidence *e, const char *name);

// Where a line that was reported in `file` really is.
source_place evidence_place(const evidence *e, const char *file, unsigned line);

// Whether the driver's runs of this kernel showed undefined behaviour.
bool kernel_is_unsafe(const evidence *e, const char *kernel);

bool task_is_apart(const evidence *e, const lab_suite *task);

// Whether the task was judged with a stand-in for this kernel.
bool task_replaces(const evidence *e, const char *task, const char *kernel);

bool task_launches(const evidence *e, const char *task, const char *kernel);

typedef struct {
    size_t runs;
    bool changed_nothing; // there were some, and all were right
} wipe_outcome;

// Of the task's runs that wiped this kernel's stores, or with NULL those beyond an allowance.
wipe_outcome wipe_outcome_of(const evidence *e, const lab_suite *task, const char *kernel);

// The task's run in which every store was wiped, or NULL.
const case_run *run_with_all_wiped(const evidence *e, const lab_suite *task);

// Whether the simulator, and not the code under test, stopped this run.
bool simulator_gave_up(const evidence *e, const case_run *r);

#endif
