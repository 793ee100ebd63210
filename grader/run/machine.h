// The machine: a temporary folder with copies of the probes, and what this machine offers.
//
// Jobs read the probes from here and not from the checkout, which a job's user id may be unable to
// enter and whose path LD_PRELOAD may be unable to name.
#ifndef RUN_MACHINE_H
#define RUN_MACHINE_H

#include "course/course.h"
#include "sandbox/server.h"

// Host code is built by the compiler that built build/probes/libprogram.a: their sanitizers must
// match.
#define MACHINE_CC "gcc"

typedef struct {
    const course *course;
    const char *folder;
    const char *tools;        // the probes and the course's headers
    const char *toolchain;    // the clang and llvm-spirv that the simulator needs, or NULL
    const char *no_simulator; // why there are none, and how to get them
    const char *device;       // its full name
    const char *platform;
    sandbox_protections protections;
    sandbox_server *compiler; // has no process until machine_warm_compiler()
    bool is_pocl;
    bool invents_topology; // PoCL found no device until it was told what processors there are
    bool optimises;        // whether PoCL may optimise the kernels that it checks
    bool plain;            // no sanitizers, and the monitor only where a case needs its simulations
    double deadline;       // from machine_deadline_in(), or 0 for none
    unsigned most_memory_mb; // for any one command, or 0
} machine;

typedef enum { ON_NOTHING, ON_SIMULATOR, ON_DEVICE } backend;

// How a command that is ON_SIMULATOR is simulated.
typedef struct {
    uint64_t budget;      // the steps that each run may take, or 0 for no limit
    unsigned group_scale; // multiplies the steps after which a group has hung, unless it is 0
    bool has_doubles;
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
    const char *readable; // one more folder, or NULL
    unsigned cpu_seconds; // 0 for a compiler's allowance
    unsigned wall_seconds;
    unsigned memory_mb;
} command;

// `device` is a spec as ocl_choose_device() takes it, or NULL for PoCL.
const machine *machine_open(pool *p, const course *c, const char *device, fault *f);

// For commands that are ON_NOTHING, and the driver's ON_SIMULATOR. It needs no OpenCL driver.
machine *machine_open_without_device(pool *p, const course *c, fault *f);

// For a run that will compile many kernels: each then costs PoCL a fraction of the time.
void machine_warm_compiler(pool *p, const machine *w);

void machine_close(const machine *w);

// A new, empty folder that only its owner can enter.
const char *machine_new_folder(pool *p, const machine *w, fault *f);

// A new folder that every job's user id can read.
const char *machine_new_public_folder(pool *p, const machine *w, fault *f);

const char *machine_tool(pool *p, const machine *w, const char *name);

// At the deadline a command ends with SANDBOX_WALL_LIMIT, and no other starts.
#define MACHINE_OUT_OF_TIME "The time for grading ran out before this was judged."
double machine_deadline_in(unsigned seconds);
bool machine_cut_short(const machine *w, const sandbox_outcome *outcome);
bool machine_out_of_time(const machine *w);

// The outcome's output belongs to the pool.
sandbox_outcome machine_run(pool *p, const machine *w, const command *c);

// For the course's own commands: anything but status 0 is a fault. `doing` starts the message.
const char *machine_must_run(pool *p, const machine *w, const command *c, const char *doing,
                             fault *f);

// A list from the arguments, which end with NULL.
text_list words_of(pool *p, ...) __attribute__((sentinel));

#endif
