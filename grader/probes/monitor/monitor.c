// The monitor is preloaded into a program, and wraps each of its OpenCL calls. docs/probes.md says
// what it reports.
//
// Theory of operation. A driver lets most mistakes pass: it is quick enough, or shares the host's
// memory, or keeps a released object a little longer. The monitor shows the program only what
// OpenCL promises, so such a mistake has the same effect in every run, and can be named.
//
// - A wrapper starts with ENTER, checks its arguments, passes the call to the implementation
//   "below" (real.h), and ends with call_end(). One lock covers all of that.
// - Every handle has a record, whose references the monitor counts itself (object.c).
// - Each command runs to its end as it is enqueued, so nothing depends on timing. A vector clock
//   keeps the order that OpenCL promises, and what the host knows to be complete (command.c).
//   Commands that share bytes are judged by that order alone (access.c).
// - A read's data arrives only once the host has waited for it (pending.c), and device memory is
//   never host memory (map.c). A command looks queued until its queue is flushed (flush.c).
// - At the end, an object or a block that no static variable leads to has leaked (heap.c).
// - The settings change what the device looks like (device.c). With CLKIT_SIMULATE, simulated/
//   replaces the functions below for devices, programs and kernels, and runs launches itself.
// - What it sees goes to a file as events (report.c). The monitor gives no points.
//
// This file begins and ends each call, and the process.
#include <dlfcn.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "command.h"
#include "ocl_error.h"
#include "settings.h"

// Memory.

void *allocate(size_t bytes)
{
    return pool_must_have(calloc(1, bytes ? bytes : 1));
}

void *duplicate(const void *data, size_t bytes)
{
    void *copy = allocate(bytes);
    return bytes ? memcpy(copy, data, bytes) : copy;
}

void *resize_array(void *array, size_t old_count, size_t new_count, size_t element_bytes)
{
    char *larger = pool_must_have(reallocarray(array, new_count, element_bytes));
    memset(larger + old_count * element_bytes, 0, (new_count - old_count) * element_bytes);
    return larger;
}

// The functions that the monitor forwards to.

real_api real;

static void real_load(void)
{
    // A module that was opened with dlopen keeps its loader out of the global search order.
    void *library = dlsym(RTLD_NEXT, "clGetPlatformIDs")
                        ? RTLD_NEXT
                        : dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_NOLOAD);
#define FIND(name) real.name = library ? (__typeof__(name) *)dlsym(library, #name) : NULL;
    REAL_FUNCTIONS(FIND)

    real.is_simulated = getenv("CLKIT_SIMULATE") != NULL;
    if (real.is_simulated)
        simulated_install();
}

// The lock, and the call that this thread is in.

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t call_ended = PTHREAD_COND_INITIALIZER;
static pid_t process;

static _Thread_local struct {
    bool is_inside;
    bool is_from_callback;
    site site;
    cl_int status;
    const char *id;
    char subject[MESSAGE_BYTES / 4];
    char reason[MESSAGE_BYTES / 2];
    char failure[MESSAGE_BYTES];
} call;

static void monitor_lock(void)
{
    pthread_mutex_lock(&lock);
    call.is_inside = true;
}

static void monitor_unlock(void)
{
    call.is_inside = false;
    pthread_mutex_unlock(&lock);
}

// The program's callbacks run on a thread of their own, as with drivers. The caller waits for them,
// so that their effects come at the same point in every run.

// A callback may need a mutex that the caller holds, so the wait has to end.
enum { LONGEST_WAIT_NS = 250000000, NS_PER_SECOND = 1000000000 };

static callback *due;
static bool is_running;

void callback_add(callback **list, const callback *added)
{
    callback *copy = duplicate(added, sizeof *added);
    copy->next = *list;
    *list = copy;
    object_hold(copy->held);
}

void callback_schedule(callback **list)
{
    callback **end = &due;
    while (*end)
        end = &(*end)->next;
    *end = *list;
    *list = NULL;
}

static void *run_all(void *unused)
{
    monitor_lock();
    while (due) {
        callback *next = due;
        due = next->next;
        monitor_unlock();
        call.is_from_callback = true;
        if (next->on_event)
            next->on_event(next->handle, next->status, next->user_data);
        else if (next->on_memory)
            next->on_memory(next->handle, next->user_data);
        else
            next->on_program(next->handle, next->user_data);
        call.is_from_callback = false;
        monitor_lock();
        object_drop(next->held);
        free(next);
    }
    is_running = false;
    monitor_unlock();
    return unused;
}

static void callback_run_due(void)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_all, NULL) != 0) {
        run_all(NULL);
        return;
    }
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += LONGEST_WAIT_NS;
    deadline.tv_sec += deadline.tv_nsec / NS_PER_SECOND;
    deadline.tv_nsec %= NS_PER_SECOND;
    if (pthread_timedjoin_np(thread, NULL, &deadline) != 0)
        pthread_detach(thread);
}

// Calls, and the process.

// A forked child has files of its own, and does not answer for what its parent did.
static void notice_new_process(void)
{
    if (process == getpid())
        return;
    process = getpid();
    report_start();
    settings_load();
    object_disown_all();
    pending_disown_all();
    kernel_forget_history();
    if (real.is_simulated)
        events_announce_watching();
}

bool call_begin(const char *name)
{
    if (call.is_inside)
        return false;
    call.site = site_here(name);
    call.status = CL_SUCCESS;
    call.id = NULL;
    call.subject[0] = call.reason[0] = '\0';
    monitor_lock();
    if (!real.clGetPlatformIDs)
        real_load();
    notice_new_process();
    journal_begin_call();
    trial_begin_call();
    return true;
}

cl_int call_end(void)
{
    cl_int status = call.status;
    if (status == CL_SUCCESS)
        versions_note_call();
    if (status == CL_SUCCESS)
        report_successful_call(call.site.call);
    else
        report_failed_call(call.id ? call.id : ID_CALL_FAILED, &call.site, call_failure());
    journal_end_call(call.id ? call.id : ID_CALL_FAILED);
    const bool has_callbacks = due && !is_running;
    is_running |= has_callbacks;
    pthread_cond_broadcast(&call_ended);
    monitor_unlock();
    if (has_callbacks)
        callback_run_due();
    return status;
}

void *call_end_with(void *result, cl_int *errcode_ret)
{
    if (errcode_ret)
        *errcode_ret = call.status;
    call_end();
    return result;
}

bool call_is_inside(void)
{
    return call.is_inside;
}

bool call_is_from_callback(void)
{
    return call.is_from_callback;
}

bool call_ok(void)
{
    return call.status == CL_SUCCESS;
}

cl_int call_status(void)
{
    return call.status;
}

cl_int *call_errcode(void)
{
    return &call.status;
}

const site *call_site(void)
{
    return &call.site;
}

bool call_take(cl_int status)
{
    if (call_ok())
        call.status = status;
    return call_ok();
}

PRINTF_LIKE(2, 0) static void set_reason(const char *id, const char *format, va_list arguments)
{
    if (call_ok() || *call.reason)
        return;
    call.id = id;
    vsnprintf(call.reason, sizeof call.reason, format, arguments);
}

void call_fail_as(const char *id, cl_int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (call_ok() && !call_take(status))
        set_reason(id, format, arguments);
    va_end(arguments);
}

void call_explain(const char *id, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_reason(id, format, arguments);
    va_end(arguments);
}

void call_about(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(call.subject, sizeof call.subject, format, arguments);
    va_end(arguments);
}

const char *call_failure(void)
{
    snprintf(call.failure, sizeof call.failure, "%s%s%s failed with %s. %s", call.site.call,
             *call.subject ? " for " : "", call.subject, ocl_error_name(call.status),
             *call.reason ? call.reason : ocl_error_cause(call.status));
    return call.failure;
}

const char *call_failure_id(void)
{
    return call.id;
}

void call_wait(void)
{
    pthread_cond_wait(&call_ended, &lock);
}

static void ignore_word(const void *value)
{
    (void)value;
}

static void end_process(int status, void *unused)
{
    (void)unused;
    if (!real.clGetPlatformIDs && !dlsym(RTLD_NEXT, "clGetPlatformIDs"))
        return; // this process has no OpenCL library
    bool was_inside = call.is_inside;
    if (!was_inside)
        monitor_lock();
    notice_new_process();
    // A program that gives up need not tidy up, unless the task has `tidies-up`.
    if (status == 0 && !was_inside) {
        pending_report_at_exit();
        object_report_at_exit();
    } else if (settings.failing_call > 0 && !was_inside) {
        heap_report_at_exit(ignore_word);
    }
    journal_exit(status);
    report_counts();
    if (!was_inside)
        monitor_unlock();
}

// Exit handlers run last to first, so this one follows the program's own and all destructors.
__attribute__((constructor)) static void start_process(void)
{
    on_exit(end_process, NULL);
}
