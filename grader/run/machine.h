// The machine that grades, in four parts: a scratch folder with the tools (scratch.c), an OpenCL
// device (device.c), limits, and a sandbox to run commands in (both command.c). machine.c finds them.
#ifndef RUN_MACHINE_H
#define RUN_MACHINE_H

#include "course/course.h"
#include "sandbox/server.h"

// Host code is built by the compiler that built build/probes/libprogram.a: their sanitizers must
// match.
#define MACHINE_CC "gcc"

// Where 32 bits of an address are random, as in many containers, a movable program sometimes lands
// on the heap of gcc 12's AddressSanitizer and dies as it starts.
#define FIXED_ADDRESS "-no-pie"

// In a command's folder: the kernels that were compiled ahead of it, or that it compiles.
#define CACHE_FOLDER "cache"

// Likewise, the lab's stand-ins, if the command uses any.
#define STAND_IN_LIBRARY "stand-ins.so"

// ---- The scratch folder ----

// Jobs read the probes from here and not from the checkout, which a job's user id may be unable to
// enter and whose path LD_PRELOAD may be unable to name.
typedef struct {
    const char *folder;
    const char *tools; // copies of the probes and of the course's headers
} scratch_folder;

bool scratch_open(pool *p, const course *c, scratch_folder *s, fault *f);

// A new, empty folder that only its owner can enter.
const char *scratch_new_folder(pool *p, const scratch_folder *s, fault *f);

// A new folder that every job's user id can read.
const char *scratch_new_public_folder(pool *p, const scratch_folder *s, fault *f);

const char *scratch_tool(pool *p, const scratch_folder *s, const char *name);

// ---- The device ----

// How an OpenCL driver differs from one that the grader knows nothing of, which has all zeros.
typedef struct {
    bool is_self_contained;      // it needs no GPU's files and none of the user's variables
    bool can_fork;               // it checks without threads, so a process that started it can fork
    bool takes_prebuilt;         // a run may be given a kernel's binary that was compiled ahead
    bool names_processor;        // its device is "KIND-PROCESSOR", with another KIND at full speed
    bool yields_to_simulator;    // where it breaks down on right code; see overrule.c
    const char *missing_builtin; // how a build's error starts if it lacks a built-in function
} driver_quirks;

typedef struct {
    const char *name; // in full
    const char *platform;
    driver_quirks quirks;
    bool needs_topology; // it was not found until the processors were described to its driver
    bool optimises;      // whether it may optimise the kernels that it checks
} opencl_device;

// ---- Limits on all commands ----

// At the deadline a command ends with SANDBOX_WALL_LIMIT, and no other starts.
typedef struct {
    double deadline;         // from limits_deadline_in(), or 0 for none
    unsigned most_memory_mb; // for any one command, or 0
} machine_limits;

double limits_deadline_in(unsigned seconds);
bool limits_cut_short(const machine_limits *limits, const sandbox_outcome *outcome);

// ---- The machine ----

typedef struct {
    const course *course;
    scratch_folder scratch;
    opencl_device device;
    machine_limits limits;
    sandbox_protections protections;
    const char *toolchain;    // the clang and llvm-spirv that the simulator needs, or NULL
    const char *no_simulator; // why there are none, and how to get them
    sandbox_server *compiler; // has no process until machine_warm_compiler()
} machine;

// `device` is a spec as ocl_choose_device() takes it, or NULL for PoCL.
const machine *machine_open(pool *p, const course *c, const char *device, fault *f);

// For commands that are ON_NOTHING, and the driver's ON_SIMULATOR. It needs no OpenCL driver.
machine *machine_open_without_device(pool *p, const course *c, fault *f);

// For a run that will compile many kernels: each then costs PoCL a fraction of the time.
void machine_warm_compiler(pool *p, const machine *m);

void machine_close(const machine *m);

#define PROTECTIONS_WEAK                                                                           \
    "the sandbox is weak here: this machine has neither Landlock (Linux 5.13) nor the seccomp "    \
    "notifications that stand in for it (Linux 5.9), so the code can use files outside its job"

#define PROTECTIONS_WARNING "Warning: " PROTECTIONS_WEAK ". Check only code that you trust."

// As a record lists them: "limits", "seccomp", "landlock-6" and so on.
text_list protections_in_force(pool *p, sandbox_protections has);

// A line for those that are in force, one for those that are not, and a warning if they are weak.
const char *protections_describe(pool *p, sandbox_protections has);

// ---- Commands ----

typedef enum { ON_NOTHING, ON_SIMULATOR, ON_DEVICE } backend;

// How a command that is ON_SIMULATOR is simulated.
typedef struct {
    uint64_t budget;      // the steps that each run may take, or 0 for no limit
    unsigned group_scale; // multiplies the steps after which a group has hung, unless it is 0
    bool has_doubles;
    text_list stand_ins;       // the kernels that STAND_IN_LIBRARY replaces
    bool stand_ins_are_strict; // they also refuse a launch that breaks a mere assumption
} simulation;

// One command for the sandbox.
typedef struct {
    const char *stage; // its name in a profile
    text_list argv;
    const char *folder;
    backend backend;
    simulation simulation;
    bool builds_kernel; // it is `driver build`, which a warm compiler can serve
    bool monitored;
    bool at_full_speed;   // PoCL keeps its threads and its optimiser
    text_list variables;  // NAME=VALUE, in place of any usual ones of those names
    const char *readable; // one more folder, or NULL
    unsigned cpu_seconds; // 0 for a compiler's allowance
    unsigned wall_seconds;
    unsigned memory_mb;
} job_command;

// The outcome's output belongs to the pool.
sandbox_outcome command_run(pool *p, const machine *m, const job_command *c);

// For the course's own commands: anything but status 0 is a fault. `doing` starts the message.
const char *command_must_run(pool *p, const machine *m, const job_command *c, const char *doing,
                             fault *f);

// ---- Between those files ----

// Fills in m->device. `wanted` is as for machine_open().
bool device_find(pool *p, machine *m, const char *wanted, fault *f);

// What a sandboxed command needs in its environment, and must be able to read, to reach the device.
void device_add_variables(pool *p, const opencl_device *d, const job_command *c,
                          text_list *variables);
void device_add_readable(pool *p, text_list *readable);

// The same for a user's own program, whose kernels are simulated. PoCL may write in `folder`.
bool device_add_inspect_variables(pool *p, const char *folder, text_list *variables, fault *f);

// The part of that which leaves PoCL the only driver, unless the user has chosen the drivers.
bool device_hide_other_drivers(pool *p, const char *folder, text_list *variables, fault *f);

// `names` ends with NULL. Of those that the user has set, these add NAME=VALUE, or the path that the value names.
void environment_pass_on(pool *p, const char *const *names, text_list *variables);
void environment_add_paths(pool *p, const char *const *names, text_list *readable);

// NAME=VALUE, with the user's own value if they have set one.
const char *environment_unless_set(pool *p, const char *name, const char *value);

#endif
