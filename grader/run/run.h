// One run of one case, and all that was seen of it. Whatever it holds came from the sandbox, so
// its text has been made printable and nothing in it is trusted to be sensible.
#ifndef RUN_RUN_H
#define RUN_RUN_H

#include "base/event.h"
#include "course/case_data.h"

// A place in the student's files. A call stack stands in for it until locate_runs() has run.
typedef struct {
    const char *file;
    unsigned line;
    stack_frame_list stack;
} code_location;

typedef struct {
    const char *id;
    const char *message;
    const char *kernel; // for what was found inside a kernel, else NULL
    code_location place;
    unsigned other_line;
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

typedef struct {
    ocl_array values;
    const char *problem; // why there are none, or NULL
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
    bool counted;     // the simulator is asked for the kernel's costs
    bool traced;      // and to record the launch, for `clkit trace`
    bool knocked_out; // its launches did nothing
    bool void_result; // it ran natively and proves nothing: a kernel was unsafe, or PoCL failed
    bool over_budget; // the simulator left off, which is no fault; its findings stand
    bool cut_short;   // the machine's deadline came first, so it counts as not made
    run_ending ending;
    int code;           // the exit status or the signal
    const char *errors; // the end of what it printed to standard error
    finding_list findings;
    bool monitor_finished;    // its last event came, and so did as many findings as that counts
    bool simulator_watched;   // the simulator said that it was there
    bool events_unreadable;   // some event could not be read, so a lack of findings proves nothing
    const char *device_lacks; // what the program asked of it that the simulator has, or NULL
    finding_list failed_calls;
    LIST_OF(launch) launches;
    LIST_OF(transfer) transfers;
    measurement_list measurements; // the monitor's for a program, and the simulator's for a kernel
    line_measurements_list lines;
    run_output *outputs;   // one for each of data->answers
    const char *recording; // if traced, the text of that record, unchecked
} run;

typedef LIST_OF(run) run_list;

// Reads what a run left in `folder`/`name`. Returns false if it never ended.
bool run_read(pool *p, const char *folder, const char *name, run *r);

// The readers of its parts. Any text is safe to pass.
void run_read_events(pool *p, const char *lines, run *r);
void run_read_sanitizer_report(pool *p, const char *errors, run *r);

// Puts on record the launch that the driver is to make, as the monitor does for a host.
void run_note_planned_launch(pool *p, run *r);

bool run_succeeded(const run *r);
const finding *run_find(const run *r, const char *id);
uint64_t run_measurement(const run *r, const char *measure);
uint64_t measurement_of(measurement_list measurements, const char *measure); // 0 if it is not there

size_t launch_items(const launch *l);
size_t launch_group_size(const launch *l); // 0 without a local size

#endif
