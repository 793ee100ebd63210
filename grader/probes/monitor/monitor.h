// What all of the monitor's wrappers use. monitor.c opens with the theory of operation.
#ifndef MONITOR_MONITOR_H
#define MONITOR_MONITOR_H

#include "probes/spirv/spirv.h"
#include "real.h"

// monitor.c: memory.

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

// These end the program if memory runs out. New memory is zero.
void *allocate(size_t bytes);
void *duplicate(const void *data, size_t bytes);
void *resize_array(void *array, size_t old_count, size_t new_count, size_t element_bytes);

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

// report.c: writes events to the file that CLKIT_EVENTS names, as they happen.

enum { SITE_FRAMES = 8, MESSAGE_BYTES = 640 };

// An OpenCL call, and where the program made it. Unused frames are 0.
typedef struct {
    const char *call;
    uintptr_t frames[SITE_FRAMES];
} site;

#define ENUMERATE_HOST_MEASURE(name, ...) HOST_##name,
typedef enum { HOST_MEASURES(ENUMERATE_HOST_MEASURE) HOST_MEASURE_COUNT } host_measure;

site site_here(const char *call);
bool site_equals(const site *a, const site *b);

// Reads CLKIT_EVENTS, and forgets what was counted, reported and failed so far.
void report_start(void);

// Reports once for each id and site. It allocates nothing and needs no lock, so the handlers of
// faults may call it.
void report_finding(const char *id, const site *where, const char *format, ...) PRINTF_LIKE(3, 4);

// The same for what is no fault, but may not work everywhere.
void report_advice(const site *where, const char *format, ...) PRINTF_LIKE(2, 3);

void report_failed_call(const char *id, const site *where, const char *message);

// Adds this process's id to the event, and the frames of `where` unless that is NULL.
void report_note(probe_event note, const site *where);

void report_launch(const site *where, probe_event launch);
void report_transfer(const site *where, bool is_read, size_t offset, size_t size,
                     size_t buffer_bytes);
void report_count(host_measure measure, size_t more);
void report_successful_call(const char *name);
void report_counts(void);

// report.c: failed calls that the program has not made good. The monitor cannot see whether a
// status was tested, so it reports one only when a later call depends on what failed.

#define ANY UINT64_MAX

typedef enum {
    // Topic            subject              detail
    FAILED_CREATION = 1, // a kind of object
    FAILED_BUILD,        // a program
    FAILED_ARGUMENT,     // a kernel           the argument's index
    FAILED_QUERY,        // a handle           the parameter
    FAILED_LAUNCH,       // a writable buffer  a hash of the kernel's name
    FAILED_WRITE,        // a buffer
    FAILED_READ,         // a buffer
} failure_topic;

typedef struct {
    failure_topic topic;
    uint64_t subject, detail;
    site site;
    char message[MESSAGE_BYTES];
} failure;

// Notes that the current call failed.
void failure_open(failure_topic topic, uint64_t subject, uint64_t detail);
void failure_close(failure_topic topic, uint64_t subject, uint64_t detail);
const failure *failure_find(failure_topic topic, uint64_t subject, uint64_t detail);

// Reports the failure, if it is not NULL. The text continues "The program carried on and".
void failure_ignored(const failure *failed, const char *format, ...) PRINTF_LIKE(2, 3);

// monitor.c: the frame around every wrapped call.
//
// One lock covers the monitor's state and the implementation below it. A call's first failure
// sticks, so a wrapper makes its checks one after another and tests call_ok() before it acts.

// Starts a wrapper. A call from within another, as a loader or a native kernel makes, passes
// straight through.
#define ENTER(function, ...)                                                                       \
    do {                                                                                           \
        if (!call_begin(#function))                                                                \
            return real.function(__VA_ARGS__);                                                     \
    } while (0)

// Makes a real call unless a check has failed, and takes its status.
#define FORWARD(expression) ((void)(call_ok() && call_take(expression)))

// The same for a function that returns a handle and has errcode_ret last.
#define CREATE(function, ...) (call_ok() ? real.function(__VA_ARGS__, call_errcode()) : NULL)

// The whole of a wrapper that makes an object in `context` and has nothing to add.
#define WRAP_CREATION(kind, function, ...)                                                         \
    ENTER(function, context, __VA_ARGS__, errcode_ret);                                            \
    api_object *parent = object_use(KIND_CONTEXT, context);                                        \
    void *created = CREATE(function, context, __VA_ARGS__);                                        \
    object_create(kind, created, parent);                                                          \
    return call_end_with(created, errcode_ret)

bool call_begin(const char *name);
cl_int call_end(void);
void *call_end_with(void *result, cl_int *errcode_ret);

// Whether this thread is in a wrapper, and whether it runs the program's callbacks.
bool call_is_inside(void);
bool call_is_from_callback(void);

bool call_ok(void);
cl_int call_status(void);
cl_int *call_errcode(void);
const site *call_site(void);

// Takes a status from below, and says whether the call is still sound.
bool call_take(cl_int status);

// Fails the call, with a sentence that says why.
#define call_fail(status, ...) call_fail_as(NULL, status, __VA_ARGS__)
void call_fail_as(const char *id, cl_int status, const char *format, ...) PRINTF_LIKE(3, 4);

// Describes a failure that came from below. `id` may be NULL for the general one.
void call_explain(const char *id, const char *format, ...) PRINTF_LIKE(2, 3);

// Names what the call is about, such as a kernel, for the message if it fails.
void call_about(const char *format, ...) PRINTF_LIKE(1, 2);

// "clFinish failed with CL_INVALID_COMMAND_QUEUE. The command queue is NULL."
const char *call_failure(void);

// The diagnosis that names why the call failed, or NULL for the general one.
const char *call_failure_id(void);

// Lets other threads in until one of them ends a call.
void call_wait(void);

// trial.c: for the settings `list-calls` and `fail-call`. It may fail the call that has just begun.

void trial_begin_call(void);

// What takes the place of the event that the failed call was to give, or NULL.
void *trial_spare_event(void);

// object.c: a record for each OpenCL object, found by its handle.
//
// The monitor counts references itself and owns one real reference. It keeps that one for a while
// after the object's death, so that no new object gets the same handle.

typedef enum {
    KIND_DEVICE,
    KIND_CONTEXT,
    KIND_QUEUE,
    KIND_MEMORY,
    KIND_SAMPLER,
    KIND_PROGRAM,
    KIND_KERNEL,
    KIND_EVENT,
} object_kind;

typedef struct api_object api_object;

// The first member of each kind's record.
struct api_object {
    object_kind kind;
    void *handle;
    uint64_t serial; // never reused, unlike a handle
    site site;       // of its creation
    const char *noun;
    size_t references;                  // the program's
    size_t holders;                     // objects, commands and callbacks that keep it alive
    size_t keepers;                     // at the end: the places in static variables that hold it
    size_t bytes;                       // of device memory
    bool is_foreign;                    // made by a function that the monitor does not wrap
    bool is_inherited;                  // made before a fork
    bool is_gone;                       // released below too
    api_object *parent;                 // which it holds
    void (*at_death)(api_object *self); // frees what only a living object needs; may be NULL
    api_object *next_in_bucket, *next_dead;
};

// Makes a record of the kind's type, with one reference. If the call has failed, notes that instead
// and returns NULL.
void *object_create(object_kind kind, void *handle, api_object *parent);

// The two halves of object_create, for a record that is needed before its handle.
void *object_new(object_kind kind, api_object *parent);
void object_register(api_object *self, void *handle);

// The record, alive or dead, or NULL.
void *object_find(object_kind kind, const void *handle);
bool object_is_alive(const api_object *self);

// The record of a handle that the program passed. Fails the call and returns NULL if it is unsound.
void *object_use(object_kind kind, void *handle);

void object_retain(object_kind kind, void *handle);
void object_release(object_kind kind, void *handle);
size_t object_reference_count(const api_object *self);

// Both accept NULL.
void object_hold(api_object *self);
void object_drop(api_object *self);

void object_disown_all(void);
void object_report_at_exit(void);

// heap.c: the program's own memory.

// Visits each word that its static variables hold or lead to, and reports the blocks that they do
// not lead to. Says whether they led to any.
bool heap_report_at_exit(void (*visit)(const void *value));

// versions.c: follows each call that succeeded.
void versions_note_call(void);

// monitor.c: the program's callbacks. The monitor runs them itself, once it has let go of its lock.

typedef void(CL_CALLBACK *program_notify)(cl_program, void *);

typedef struct callback {
    // One of the three is set.
    void(CL_CALLBACK *on_event)(cl_event, cl_int, void *);
    void(CL_CALLBACK *on_memory)(cl_mem, void *);
    program_notify on_program;
    void *handle;
    void *user_data;
    cl_int status;
    api_object *held; // dropped after the callback, or NULL
    struct callback *next;
} callback;

// Puts a copy at the front of a list.
void callback_add(callback **list, const callback *added);

// Makes a list's callbacks due, and empties it.
void callback_schedule(callback **list);

// query.c: answers the clGet*Info calls, and checks the size of the program's variable.

typedef struct {
    const void *subject;
    cl_uint name;
    size_t size;
    void *value;
    size_t *size_ret;
} query;

// A wrapper's last four parameters, which have these names in the OpenCL headers.
#define QUERY_PARAMETERS size_t param_value_size, void *param_value, size_t *param_value_size_ret
#define QUERY_ARGUMENTS param_name, param_value_size, param_value, param_value_size_ret
#define QUERY_ABOUT(subject) ((query){subject, QUERY_ARGUMENTS})

// Returns a status and fails no call, since the monitor asks the simulated device too.
cl_int reply_with(const query *to, const void *value, size_t bytes);

void query_answer(const query *asked, const void *value, size_t bytes);

// Answers with the width that the parameter has.
void query_answer_number(const query *asked, cl_ulong number);

// Checks the query and ends the call.
cl_int query_end(const query *asked);

// The monitor's own question. The caller frees the text, which is empty for a program that was
// linked, or made from a binary.
char *query_source(cl_program program);

// device.c: platforms and devices, as the profile makes them look.

typedef struct {
    size_t group, items[3], local_bytes;
} device_limits;

device_limits device_limits_of(cl_device_id device);

// The code that a broken-query setting gives this query, or CL_SUCCESS.
cl_int machine_broken_status(const query *asked);

// program.c: kernels that the grader has compiled already.

// The handle to make the program's kernels from.
cl_program prebuilt_for_kernels(cl_program program);

// Makes the build that was put off, if there is one.
void prebuilt_settle(cl_program program);

// kernel.c: kernels and their arguments.

typedef struct {
    bool is_set;
    size_t size;
    void *value; // NULL for local memory
    // For a buffer, an image or a sampler. An argument does not keep its object alive.
    void *handle;
    object_kind kind;
    uint64_t serial;
} argument;

// What is known about all the kernels with one name.
typedef struct kernel_history {
    char *name;
    bool asked_limit;
    uint64_t last_arguments; // a hash of those of the latest successful launch
    uint64_t last_program;   // the serial of the one that the journal last named
    struct kernel_history *next;
} kernel_history;

typedef struct {
    api_object base;
    kernel_history *history;
    argument *arguments;
    cl_uint argument_count;
} kernel_record;

void kernel_describe(kernel_record *kernel);

// The largest group that the settings allow the kernel.
size_t kernel_profile_limit(const kernel_record *kernel);

// The same, or the device's own limit for the kernel if that is lower.
size_t kernel_group_limit(const kernel_record *kernel, cl_device_id device);

// The argument's object, or NULL if it has none or that one has been released.
api_object *argument_object(const argument *given);

argument *arguments_copy(const argument *arguments, cl_uint count);
void arguments_free(argument *arguments, cl_uint count);

void kernel_forget_history(void);

// report.c: what `clkit inspect` must be told about a program that it did not build, which is the
// source that each kernel came from, and the failed call that the program stopped at. All of it is
// off without that setting.

void journal_begin_call(void);
void journal_end_call(const char *failure_id);

// The current call has tried to build this program.
void journal_build(cl_program program);

// The kernel is about to run.
void journal_launch(const kernel_record *kernel);

void journal_exit(int status);

#endif
