// Writes the monitor's events, each with its call stack, and keeps the counts.
#include "report.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <unwind.h>

#include "base/event.h"

enum { MAX_FINDINGS = 200, MAX_FUNCTIONS = 128 };

static struct {
    char path[2 * PATH_MAX];
    char executable[PATH_MAX];
    _Atomic uint64_t findings[MAX_FINDINGS];
    _Atomic unsigned findings_written;
    unsigned failed_calls, launch_events[2], transfer_events[2];
    size_t counts[HOST_MEASURE_COUNT];
    measurement calls[MAX_FUNCTIONS];
} state;

// The linker's names for the two ends of this library's code.
extern const char library_start[] __asm__("__ehdr_start") __attribute__((visibility("hidden")));
extern const char library_end[] __asm__("__etext") __attribute__((visibility("hidden")));

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *data)
{
    uintptr_t **next = data;
    uintptr_t address = _Unwind_GetIP(context);
    if (address && (address < (uintptr_t)library_start || address >= (uintptr_t)library_end))
        *next[0]++ = address - 1;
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

static bool is_new_finding(const char *id, const site *where)
{
    uint64_t key = hash_bytes(hash_text(id), where->frames, sizeof where->frames) | 1;
    for (size_t i = 0; i < MAX_FINDINGS; i++) {
        uint64_t found = 0;
        if (atomic_compare_exchange_strong(&state.findings[i], &found, key))
            return true;
        if (found == key)
            break;
    }
    return false;
}

void report_finding(const char *id, const site *where, const char *format, ...)
{
    if (!is_new_finding(id, where))
        return;
    char message[2 * MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    write_event((probe_event){.kind = EVENT_FINDING, .id = id, .message = message}, where);
    state.findings_written++;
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
