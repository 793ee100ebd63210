// All that the monitor says: its events, each with its call stack, and its counts.
#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <link.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <unwind.h>

#include "base/file.h"
#include "command.h"
#include "settings.h"

enum { MAX_FINDINGS = 200, MAX_ADVICE = 20, MAX_FUNCTIONS = 128 };

static struct {
    char path[2 * PATH_MAX];
    char executable[PATH_MAX];
    _Atomic uint64_t findings[MAX_FINDINGS];
    _Atomic uint64_t advice[MAX_ADVICE];
    _Atomic unsigned findings_written;
    unsigned failed_calls, launch_events[2], transfer_events[2];
    size_t counts[HOST_MEASURE_COUNT];
    measurement calls[MAX_FUNCTIONS];
    size_t failures_opened;
    const char *stuck_at; // the failed call that no real work has followed, or NULL
} state;

// The linker's names for the two ends of this library's code.
extern const char library_start[] __asm__("__ehdr_start") __attribute__((visibility("hidden")));
extern const char library_end[] __asm__("__etext") __attribute__((visibility("hidden")));

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *data)
{
    uintptr_t **next = data;
    int is_exact = 0; // as after a signal, and not the address that a call returns to
    uintptr_t address = _Unwind_GetIPInfo(context, &is_exact);
    if (address && (address < (uintptr_t)library_start || address >= (uintptr_t)library_end))
        *next[0]++ = is_exact ? address : address - 1;
    return next[0] == next[1] ? _URC_END_OF_STACK : _URC_NO_REASON;
}

site site_here(const char *call)
{
    site here = {.call = call};
    uintptr_t *next_and_end[] = {here.frames, here.frames + SITE_FRAMES};
    _Unwind_Backtrace(add_frame, (void *)next_and_end);
    return here;
}

bool site_equals(const site *a, const site *b)
{
    return memcmp(a->frames, b->frames, sizeof a->frames) == 0;
}

void report_start(void)
{
    memset(&state, 0, sizeof state);
    if (readlink("/proc/self/exe", state.executable, sizeof state.executable - 1) < 0)
        snprintf(state.executable, sizeof state.executable, "%s", program_invocation_name);

    // The program may change its directory later.
    const char *path = getenv("CLKIT_EVENTS");
    char folder[PATH_MAX];
    if (path && *path && *path != '/' && getcwd(folder, sizeof folder))
        snprintf(state.path, sizeof state.path, "%s/%s", folder, path);
    else if (path)
        snprintf(state.path, sizeof state.path, "%s", path);
}

static void write_event(probe_event e, const site *where)
{
    stack_frame frames[SITE_FRAMES];
    e.has_frames = where != NULL;
    e.frames.items = frames;
    for (size_t i = 0; where && i < SITE_FRAMES && where->frames[i]; i++) {
        Dl_info info;
        struct link_map *module = NULL;
        if (dladdr1((void *)where->frames[i], &info, (void **)&module, RTLD_DL_LINKMAP))
            frames[e.frames.count++] =
                (stack_frame){*module->l_name ? module->l_name : state.executable,
                              where->frames[i] - module->l_addr};
    }
    if (*state.path)
        event_append(state.path, &e);
}

static bool is_new(_Atomic uint64_t *seen, size_t room, const char *id, const site *where)
{
    uint64_t key = hash_bytes(hash_text(id), where->frames, sizeof where->frames) | 1;
    for (size_t i = 0; i < room; i++) {
        uint64_t found = 0;
        if (atomic_compare_exchange_strong(&seen[i], &found, key))
            return true;
        if (found == key)
            break;
    }
    return false;
}

void report_finding(const char *id, const site *where, const char *format, ...)
{
    if (!is_new(state.findings, MAX_FINDINGS, id, where))
        return;
    char message[2 * MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    write_event((probe_event){.kind = EVENT_FINDING, .id = id, .message = message}, where);
    state.findings_written++;
}

void report_advice(const site *where, const char *format, ...)
{
    if (!is_new(state.advice, MAX_ADVICE, format, where))
        return;
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    write_event((probe_event){.kind = EVENT_ADVICE, .message = message}, where);
}

static bool has_room(unsigned *events)
{
    return *events < MOST_REPEATED_EVENTS && ++*events;
}

void report_failed_call(const char *id, const site *where, const char *message)
{
    if (has_room(&state.failed_calls))
        write_event((probe_event){.kind = EVENT_CALL_FAILED, .id = id, .message = message}, where);
}

void report_note(probe_event note, const site *where)
{
    note.process = getpid();
    write_event(note, where);
}

void report_count(host_measure measure, size_t more)
{
    state.counts[measure] += more;
}

void report_launch(const site *where, probe_event launch)
{
    report_count(HOST_LAUNCHES, launch.status == 0);
    if (has_room(&state.launch_events[launch.status == 0]))
        write_event(launch, where);
}

void report_transfer(const site *where, bool is_read, size_t offset, size_t size,
                     size_t buffer_bytes)
{
    report_count(is_read ? HOST_BYTES_READ : HOST_BYTES_WRITTEN, size);
    if (has_room(&state.transfer_events[is_read]))
        write_event((probe_event){.kind = EVENT_TRANSFER,
                                  .direction = is_read ? DIRECTION_READ : DIRECTION_WRITE,
                                  .offset = offset,
                                  .bytes = size,
                                  .buffer_bytes = buffer_bytes},
                    where);
}

void report_successful_call(const char *name)
{
    for (size_t i = 0; i < MAX_FUNCTIONS; i++) {
        if (!state.calls[i].measure || strcmp(state.calls[i].measure, name) == 0) {
            state.calls[i].measure = name;
            state.calls[i].value++;
            return;
        }
    }
}

#define COUNTED_MEASURE(name, ...) {MEASURE_##name, state.counts[HOST_##name]},

void report_counts(void)
{
    measurement all[HOST_MEASURE_COUNT + MAX_FUNCTIONS] = {HOST_MEASURES(COUNTED_MEASURE)};
    size_t count = HOST_MEASURE_COUNT;
    for (size_t i = 0; i < MAX_FUNCTIONS && state.calls[i].measure; i++)
        all[count++] = state.calls[i];
    write_event((probe_event){.kind = EVENT_COUNTS,
                              .counts = {all, count},
                              .findings = atomic_load(&state.findings_written)},
                NULL);
}

// The latest failed calls, which are reported once a later call depends on one.

enum { MAX_FAILURES = 64 };

static failure failures[MAX_FAILURES];

static bool matches(const failure *failed, failure_topic topic, uint64_t subject, uint64_t detail)
{
    return failed->topic == topic && (subject == ANY || failed->subject == subject) &&
           (detail == ANY || failed->detail == detail);
}

void failure_open(failure_topic topic, uint64_t subject, uint64_t detail)
{
    failure_close(topic, subject, detail);
    failure *failed = &failures[state.failures_opened++ % MAX_FAILURES];
    *failed = (failure){.topic = topic, .subject = subject, .detail = detail, .site = *call_site()};
    snprintf(failed->message, sizeof failed->message, "%s", call_failure());
}

void failure_close(failure_topic topic, uint64_t subject, uint64_t detail)
{
    for (size_t i = 0; i < smaller(state.failures_opened, MAX_FAILURES); i++)
        if (matches(&failures[i], topic, subject, detail))
            failures[i].topic = 0;
}

const failure *failure_find(failure_topic topic, uint64_t subject, uint64_t detail)
{
    for (size_t i = 0; i < smaller(state.failures_opened, MAX_FAILURES); i++)
        if (matches(&failures[i], topic, subject, detail))
            return &failures[i];
    return NULL;
}

void failure_ignored(const failure *failed, const char *format, ...)
{
    if (!failed)
        return;
    char sequel[MESSAGE_BYTES / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sequel, sizeof sequel, format, arguments);
    va_end(arguments);
    report_finding(ID_FAILED_CALL_IGNORED, &failed->site, "%s The program carried on and %s.",
                   failed->message, sequel);
}

// The events of `clkit inspect`. Long texts go into files that are named by their hash.

enum { NAME_BYTES = 20 };

static bool has_begun;

// What a program may still do after it has given up: ask why, and tidy up.
static bool is_winding_down(const char *call)
{
    return strstr(call, "Info") || text_starts(call, "clRelease") || text_starts(call, "clF") ||
           text_starts(call, "clWait") || text_starts(call, "clEnqueueUnmap");
}

void journal_begin_call(void)
{
    if (settings.journal && !has_begun)
        report_note((probe_event){.kind = EVENT_FIRST_CALL}, NULL);
    has_begun = true;
}

void journal_end_call(const char *failure_id)
{
    const char *call = call_site()->call;
    if (!settings.journal)
        return;
    // A question that failed may have been a probe, so a later failure takes its place.
    if (!call_ok() &&
        (!state.stuck_at || (text_starts(state.stuck_at, "clGet") && !is_winding_down(call)))) {
        state.stuck_at = call;
        report_note((probe_event){.kind = EVENT_STUCK, .id = failure_id, .message = call_failure()},
                    call_site());
    } else if (call_ok() && state.stuck_at &&
               (!is_winding_down(call) || strcmp(call, state.stuck_at) == 0)) {
        state.stuck_at = NULL;
        report_note((probe_event){.kind = EVENT_CARRIED_ON, .call = call}, NULL);
    }
}

// Takes over the text.
static void save(char *text, char name[NAME_BYTES])
{
    char path[PATH_MAX];
    snprintf(name, NAME_BYTES, "%016" PRIx64, hash_text(text));
    snprintf(path, sizeof path, "%s/%s", settings.journal, name);
    if (!path_exists(path))
        file_write(path, bytes_of(text), NULL);
    free(text);
}

static char *log_of(cl_program program)
{
    cl_device_id device = NULL;
    size_t size = 0;
    real.clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof(cl_device_id), (void *)&device, NULL);
    real.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *text = allocate(size + 1);
    real.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, text, NULL);
    return text;
}

void journal_build(cl_program program)
{
    char source[NAME_BYTES], log[NAME_BYTES], folder[PATH_MAX];
    if (!settings.journal)
        return;
    save(query_source(program), source);
    report_note((probe_event){.kind = EVENT_SOURCE,
                              .source = source,
                              .folder = getcwd(folder, sizeof folder) ? folder : "."},
                NULL);
    if (call_status() != CL_BUILD_PROGRAM_FAILURE && call_status() != CL_COMPILE_PROGRAM_FAILURE)
        return;
    save(log_of(program), log);
    const char *id = call_failure_id() ? call_failure_id() : ID_KERNEL_COMPILE_ERROR;
    report_note((probe_event){.kind = EVENT_BUILD_FAILED,
                              .id = id,
                              .message = call_failure(),
                              .source = source,
                              .log = log},
                call_site());
}

void journal_launch(const kernel_record *kernel)
{
    const api_object *program = kernel->base.parent;
    char source[NAME_BYTES];
    if (!settings.journal || !program || kernel->history->last_program == program->serial)
        return;
    kernel->history->last_program = program->serial;
    save(real.is_simulated ? pool_must_have(strdup(simulated_source_of(kernel->base.handle)))
                           : query_source(program->handle),
         source);
    report_note(
        (probe_event){.kind = EVENT_RUNNING, .kernel = kernel->history->name, .source = source},
        NULL);
}

void journal_exit(int status)
{
    if (state.stuck_at)
        report_note((probe_event){.kind = status == 0 ? EVENT_ENDED_WELL : EVENT_GAVE_UP,
                                  .call = state.stuck_at},
                    NULL);
}
