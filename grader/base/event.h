// An event is one thing that a probe saw (docs/probes.md). base/event.c writes it, as a line of
// JSON, and run/events.c reads it. This header also holds every name that the probes, the simulator
// and the grader share, so that a misspelt one does not compile.
#ifndef BASE_EVENT_H
#define BASE_EVENT_H

#include <stdbool.h>
#include <stdint.h>

#include "base/pool.h"

// Memory is filled with these, so that a cell that nothing wrote can be told from a wrong one.
enum {
    DEVICE_POISON = 0xbe, // new device memory, and what a read out of range gives in the simulator
    HOST_POISON = 0xcd,   // a task's outputs, by a lab's main.c, as LAB_UNWRITTEN_BYTE
    PENDING_POISON = 0xdb // the destination of a read, until the host has waited for it
};

// The statuses of a process whose kernel the simulator does not finish.
enum { EXIT_OVER_BUDGET = 96, EXIT_KERNEL_HANG = 97 };

// How long a launch would take if one thing alone limited it. base/cost.h makes `cost` of these.
#define KERNEL_LIMITS(X)                                                                           \
    X(TIME_MEMORY, "time-memory")                                                                  \
    X(TIME_CACHE, "time-cache")                                                                    \
    X(TIME_LOCAL, "time-local")                                                                    \
    X(TIME_ARITHMETIC, "time-arithmetic")                                                          \
    X(TIME_SLOW_MATH, "time-slow-math")                                                            \
    X(TIME_PRIVATE, "time-private")                                                                \
    X(TIME_ATOMICS, "time-atomics")                                                                \
    X(TIME_BARRIERS, "time-barriers")                                                              \
    X(TIME_LATENCY, "time-latency")                                                                \
    X(TIME_GROUPS, "time-groups")

// What the simulator counts for a launch (docs/cost-model.md).
#define KERNEL_MEASURES(X)                                                                         \
    X(LOAD_REQUESTS, "load-requests")                                                              \
    X(LOAD_SECTORS, "load-sectors")                                                                \
    X(LOAD_SECTORS_LEAST, "load-sectors-least")                                                    \
    X(LOAD_BYTES, "load-bytes")                                                                    \
    X(STORE_REQUESTS, "store-requests")                                                            \
    X(STORE_SECTORS, "store-sectors")                                                              \
    X(STORE_SECTORS_LEAST, "store-sectors-least")                                                  \
    X(STORE_BYTES, "store-bytes")                                                                  \
    X(LOCAL_REQUESTS, "local-requests")                                                            \
    X(LOCAL_PASSES, "local-passes")                                                                \
    X(BANK_CONFLICTS, "bank-conflicts")                                                            \
    X(GLOBAL_ATOMICS, "global-atomics")                                                            \
    X(GLOBAL_COLLISIONS, "global-collisions")                                                      \
    X(HOTTEST_ATOMIC, "hottest-atomic")                                                            \
    X(LOCAL_ATOMICS, "local-atomics")                                                              \
    X(LOCAL_COLLISIONS, "local-collisions")                                                        \
    X(ATOMIC_RETRIES, "atomic-retries")                                                            \
    X(IMAGE_READS, "image-reads")                                                                  \
    X(BARRIERS, "barriers")                                                                        \
    X(INSTRUCTIONS, "instructions")                                                                \
    X(IDLE_LANES, "idle-lanes")                                                                    \
    X(LONGEST_CHAIN, "longest-chain")                                                              \
    X(WARP_WAITS, "warp-waits")                                                                    \
    X(GROUPS, "groups")                                                                            \
    X(RESIDENT_GROUPS, "resident-groups")                                                          \
    KERNEL_LIMITS(X)

// What the monitor counts for a program, besides its calls of each OpenCL function. The last four
// columns put a count into words: "The program" VERB, the number, ONE or MANY, and the REST.
#define HOST_MEASURES(X)                                                                           \
    X(LAUNCHES, "launches", "launches", "kernel", "kernels", "")                                   \
    X(LAUNCHES_BESIDE_READS, "launches-beside-reads", "leaves", "launch", "launches",              \
      " free to run during a read from the device")                                                \
    X(LAUNCHES_BESIDE_WRITES, "launches-beside-writes", "leaves", "launch", "launches",            \
      " free to run during a write to the device")                                                 \
    X(WAITS, "waits", "waits for the device", "time", "times", "")                                 \
    X(BYTES_READ, "bytes-read", "reads", "byte", "bytes", " back from the device")                 \
    X(BYTES_WRITTEN, "bytes-written", "writes", "byte", "bytes", " to the device")

#define DEFINE_MEASURE(name, text) static const char MEASURE_##name[] = text;
#define DEFINE_HOST_MEASURE(name, text, ...) DEFINE_MEASURE(name, text)
KERNEL_MEASURES(DEFINE_MEASURE)
HOST_MEASURES(DEFINE_HOST_MEASURE)
DEFINE_MEASURE(COST, "cost")

#define DIAGNOSIS_HEADING(title)
#define DIAGNOSIS(name, id, ...) static const char ID_##name[] = id;
#include "base/diagnoses.def"
#undef DIAGNOSIS
#undef DIAGNOSIS_HEADING

// The id of every kind of race starts with this.
static const char RACE_ID_PREFIX[] = "race-";

// Each kind, with the members of probe_event that it has. A `?` marks one that it may lack.
#define EVENT_KINDS(X)                                                                             \
    X(WATCHING, "watching")         /* the simulator is there */                                   \
    X(FINDING, "finding")           /* id, message; frames, or kernel, line?, other_line? */       \
    X(REMARK, "remark")             /* id, message, kernel, line?; legal, but may explain */       \
    X(COSTS, "costs")               /* kernel, totals, lines */                                    \
    X(OVER_BUDGET, "over-budget")   /* and then EXIT_OVER_BUDGET */                                \
    X(DEVICE_LACKS, "device-lacks") /* what */                                                     \
    X(DEVICE_FOUND, "device-found") /* earlier searches that found none explain nothing */         \
    X(ADVICE, "advice")             /* message, frames; it costs no points */                      \
    X(KEPT, "kept")                 /* statics hold objects or memory at the end */                \
    X(CALL_FAILED, "call-failed")   /* id, message, frames */                                      \
    X(CALL_SITE, "call-site")       /* call, frames; for the setting `list-calls` */               \
    X(LAUNCH, "launch")     /* kernel, global, local, limit, asked_limit, status, frames */        \
    X(TRANSFER, "transfer") /* direction, offset, bytes, buffer_bytes, frames */                   \
    X(COUNTS, "counts")     /* counts, findings; the monitor's last */                             \
    /* Only for `clkit inspect`, and each with its process: */                                     \
    X(FIRST_CALL, "first-call")     /* the program uses OpenCL */                                  \
    X(SOURCE, "source")             /* source, folder; a build has ended */                        \
    X(BUILD_FAILED, "build-failed") /* id, message, frames, source, log */                         \
    X(RUNNING, "running")           /* kernel, source; if that is another than before */           \
    X(STUCK, "stuck")               /* id, message, frames; a call has failed */                   \
    X(CARRIED_ON, "carried-on")     /* call; real work has followed that */                        \
    X(ENDED_WELL, "ended-well")     /* call; it exits with 0 while stuck */                        \
    X(GAVE_UP, "gave-up")           /* call; it exits with another status while stuck */

#define ENUMERATE_EVENT(name, text) EVENT_##name,
typedef enum { EVENT_KINDS(ENUMERATE_EVENT) EVENT_KIND_COUNT } event_kind;

extern const char *const event_kind_names[EVENT_KIND_COUNT];

// The monitor counts every launch, transfer and failed call, and writes this many of each sort.
enum { MOST_REPEATED_EVENTS = 300 };

// A run's intake is what its launches took from the host: their scalar arguments, and each byte that
// the host put on the device and a kernel read. It is kept beside the events, in words that hold 0
// for every other byte. There is no file if it would be larger than this.
#define INTAKE_SUFFIX ".intake"
enum { INTAKE_WORD = 8, MOST_INTAKE_BYTES = 8 << 20 };

// A transfer's direction.
static const char DIRECTION_READ[] = "read";
static const char DIRECTION_WRITE[] = "write";

// What a simulated launch did to one element of an output. The driver saves these in
// out/NAME.stores, unless the output has more than MOST_STORES elements.
typedef struct {
    uint32_t line : 24; // of the last store
    uint32_t is_stored : 1;
    uint32_t remarks : 7; // bit k: the value depends on what the run's remark k is about
} cell_store;

enum { MOST_STORES = 1 << 20, LAST_STORE_LINE = 0xffffff, MOST_STORE_REMARKS = 7 };

// Right code does these things on purpose, so they are blamed only for the cells that they bear on.
bool remark_is_about_values(const char *id);

// One call in a stack, as addr2line takes it.
typedef struct {
    const char *module;
    uint64_t offset;
} stack_frame;

typedef LIST_OF(stack_frame) stack_frame_list; // innermost first

typedef struct {
    const char *measure;
    uint64_t value;
} measurement;

typedef LIST_OF(measurement) measurement_list;

// What the simulator counted on one line of the kernel.
typedef struct {
    unsigned line;
    measurement_list measurements;
} line_measurements;

typedef LIST_OF(line_measurements) line_measurements_list;

// A member's name is also its key in the line. A text may hold any bytes, and is NULL if absent.
typedef struct {
    event_kind kind;
    const char *id; // of a diagnosis
    // Only what happened: the grader adds where, why it matters and what to try.
    const char *message;
    const char *kernel;
    unsigned line, other_line; // in the kernel, or 0
    unsigned column;           // on `line`, in bytes from 1, or 0
    bool has_frames;
    stack_frame_list frames;

    size_t dimensions, global[3], local[3];
    bool has_local;
    size_t limit;     // on the kernel's groups
    bool asked_limit; // the program has asked for that
    int64_t status;   // of the call

    const char *direction;
    size_t offset, bytes, buffer_bytes;

    measurement_list totals; // the simulator's, for a launch
    line_measurements_list lines;
    measurement_list counts; // the monitor's, for a process
    size_t findings;         // how many the monitor has written

    const char *what;
    const char *call;
    const char *source, *log; // the names of files in the folder of the setting `inspect`
    const char *folder;       // the build's working folder
    int64_t process;          // or 0
} probe_event;

#define EVENT_TEXTS(X)                                                                             \
    X(id) X(kernel) X(message) X(direction) X(what) X(call) X(source) X(log) X(folder)

// Both write the line at once, so that no other writer's lines mix with it. They take no lock and
// call no malloc, so the handler of a fault may use them.
bool event_write(int file, const probe_event *e);
bool event_append(const char *path, const probe_event *e); // leaves errno as it was

#endif
