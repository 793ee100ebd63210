// The monitor watches a program's OpenCL calls from LD_PRELOAD. docs/probes.md says what it reports.
//
// It keeps the order of commands itself (order.c) and gives the device one at a time (command.c),
// so nothing depends on timing. The program is shown only what OpenCL promises: data arrives once
// the host has waited for it (pending.c), and device memory is never host memory (map.c).
//
// This file begins and ends each call, and the process.
#include "call.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/event.h"
#include "callback.h"
#include "failure.h"
#include "journal.h"
#include "kernel.h"
#include "object.h"
#include "ocl_error.h"
#include "pending.h"
#include "settings.h"
#include "simulated/simulated.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t call_ended = PTHREAD_COND_INITIALIZER;
static pid_t process;

static _Thread_local struct {
    bool is_inside;
    site site;
    cl_int status;
    const char *id;
    char subject[MESSAGE_BYTES / 4];
    char reason[MESSAGE_BYTES / 2];
    char failure[MESSAGE_BYTES];
} call;

void monitor_lock(void)
{
    pthread_mutex_lock(&lock);
    call.is_inside = true;
}

void monitor_unlock(void)
{
    call.is_inside = false;
    pthread_mutex_unlock(&lock);
}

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
    failure_forget_all();
    kernel_forget_history();
    journal_forget();
    if (real.is_simulated)
        simulated_start();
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
    return true;
}

cl_int call_end(void)
{
    cl_int status = call.status;
    if (status == CL_SUCCESS)
        report_successful_call(call.site.call);
    else
        report_failed_call(call.id ? call.id : ID_CALL_FAILED, &call.site, call_failure());
    journal_end_call(call.id ? call.id : ID_CALL_FAILED);
    bool has_callbacks = callback_claim_due();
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

void call_fail(cl_int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (call_ok() && !call_take(status))
        set_reason(NULL, format, arguments);
    va_end(arguments);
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

static void end_process(int status, void *unused)
{
    (void)unused;
    if (!real_is_present())
        return;
    bool was_inside = call.is_inside;
    if (!was_inside)
        monitor_lock();
    notice_new_process();
    // A program that gives up need not tidy up.
    if (status == 0 && !was_inside) {
        pending_report_at_exit();
        object_report_at_exit();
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
