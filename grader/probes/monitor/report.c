// Builds each event as one line of JSON, and keeps the counts.
#include "report.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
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

enum { MAX_REPEATS = 300, MAX_FINDINGS = 200, MAX_FUNCTIONS = 128, LINE_BYTES = 16384 };

// Texts are cut this far before a line's end, which leaves room for the keys and numbers after them.
enum { CLOSING_BYTES = 1024 };

typedef struct {
    char text[LINE_BYTES];
    size_t length;
} line;

static struct {
    char path[2 * PATH_MAX];
    char executable[PATH_MAX];
    _Atomic uint64_t findings[MAX_FINDINGS];
    _Atomic unsigned findings_written;
    unsigned failed_calls, launch_events[2], transfer_events[2];
    size_t launches, bytes_read, bytes_written;
    size_t launches_beside_reads, launches_beside_writes, waits;
    struct {
        const char *name;
        size_t count;
    } calls[MAX_FUNCTIONS];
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

PRINTF_LIKE(2, 3) static void add(line *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t room = sizeof out->text - out->length;
    int length = vsnprintf(out->text + out->length, room, format, arguments);
    va_end(arguments);
    out->length += smaller((size_t)length, room - 1);
}

// JSON must be UTF-8 and a path need not be, so each byte past ASCII gets a character of private use.
static void add_string(line *out, const char *key, const char *text)
{
    add(out, "\"%s\":\"", key);
    for (const unsigned char *c = (const unsigned char *)text;
         *c && out->length < LINE_BYTES - CLOSING_BYTES; c++) {
        if (*c >= 0x80)
            add(out, "\\uef%02x", *c);
        else
            add(out, *c < ' ' || *c == '"' || *c == '\\' ? "\\u%04x" : "%c", *c);
    }
    add(out, "\",");
}

// JSON readers stop at signed 64-bit numbers.
static size_t readable(size_t number)
{
    return smaller(number, SIZE_MAX / 2);
}

static void add_sizes(line *out, const char *key, const size_t *sizes, unsigned count)
{
    add(out, "\"%s\":%s", key, sizes ? "[" : "null,");
    if (!sizes)
        return;
    for (unsigned i = 0; i < count; i++)
        add(out, "%s%zu", i ? "," : "", readable(sizes[i]));
    add(out, "],");
}

static void add_frames(line *out, const site *where)
{
    const char *separator = "";
    add(out, "\"frames\":[");
    for (size_t i = 0; i < SITE_FRAMES && where->frames[i] && out->length < LINE_BYTES / 2; i++) {
        Dl_info info;
        struct link_map *module = NULL;
        if (!dladdr1((void *)where->frames[i], &info, (void **)&module, RTLD_DL_LINKMAP))
            continue;
        add(out, "%s{", separator);
        add_string(out, "module", *module->l_name ? module->l_name : state.executable);
        add(out, "\"offset\":%zu}", readable(where->frames[i] - module->l_addr));
        separator = ",";
    }
    add(out, "]");
}

static void begin(line *out, const char *event)
{
    out->length = 0;
    add(out, "{\"event\":\"%s\",", event);
}

// Opens the file for each line, since the program is free to close descriptors.
static void finish(line *out)
{
    int saved_errno = errno;
    add(out, "}\n");
    int file = *state.path ? open(state.path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644) : -1;
    if (file >= 0) {
        while (write(file, out->text, out->length) < 0 && errno == EINTR)
            continue;
        close(file);
    }
    errno = saved_errno;
}

static void write_message(const char *event, const char *id, const site *where, const char *message)
{
    line out;
    begin(&out, event);
    add_string(&out, "id", id);
    add_string(&out, "message", message);
    add_frames(&out, where);
    finish(&out);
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
    write_message("finding", id, where, message);
    state.findings_written++;
}

static bool has_room(unsigned *events)
{
    return *events < MAX_REPEATS && ++*events;
}

void report_failed_call(const char *id, const site *where, const char *message)
{
    if (has_room(&state.failed_calls))
        write_message("call-failed", id, where, message);
}

void report_note(const char *event, const site *where, const char *const *fields)
{
    line out;
    begin(&out, event);
    for (; fields[0]; fields += 2)
        add_string(&out, fields[0], fields[1]);
    add(&out, "\"process\":%d%s", (int)getpid(), where ? "," : "");
    if (where)
        add_frames(&out, where);
    finish(&out);
}

void report_launch(const site *where, const launch_report *launch)
{
    state.launches += launch->status == 0;
    if (!has_room(&state.launch_events[launch->status == 0]))
        return;
    line out;
    begin(&out, "launch");
    add_string(&out, "kernel", launch->kernel);
    add_sizes(&out, "global", launch->global, launch->dimensions);
    add_sizes(&out, "local", launch->local, launch->dimensions);
    add(&out, "\"limit\":%zu,\"asked_limit\":%s,\"status\":%d,", readable(launch->limit),
        launch->asked_limit ? "true" : "false", launch->status);
    add_frames(&out, where);
    finish(&out);
}

void report_transfer(const site *where, bool is_read, size_t offset, size_t bytes,
                     size_t buffer_bytes)
{
    *(is_read ? &state.bytes_read : &state.bytes_written) += bytes;
    if (!has_room(&state.transfer_events[is_read]))
        return;
    line out;
    begin(&out, "transfer");
    add_string(&out, "direction", is_read ? "read" : "write");
    add(&out, "\"offset\":%zu,\"bytes\":%zu,\"buffer_bytes\":%zu,", readable(offset),
        readable(bytes), readable(buffer_bytes));
    add_frames(&out, where);
    finish(&out);
}

void report_overlap(bool is_read)
{
    *(is_read ? &state.launches_beside_reads : &state.launches_beside_writes) += 1;
}

void report_wait(void)
{
    state.waits++;
}

void report_successful_call(const char *name)
{
    for (size_t i = 0; i < MAX_FUNCTIONS; i++) {
        if (!state.calls[i].name || strcmp(state.calls[i].name, name) == 0) {
            state.calls[i].name = name;
            state.calls[i].count++;
            return;
        }
    }
}

void report_counts(void)
{
    line out;
    begin(&out, "counts");
    add(&out, "\"findings\":%u,", atomic_load(&state.findings_written));
    add(&out, "\"counts\":{\"launches\":%zu,\"bytes-read\":%zu,\"bytes-written\":%zu",
        state.launches, readable(state.bytes_read), readable(state.bytes_written));
    add(&out, ",\"launches-beside-reads\":%zu,\"launches-beside-writes\":%zu,\"waits\":%zu",
        state.launches_beside_reads, state.launches_beside_writes, state.waits);
    for (size_t i = 0; i < MAX_FUNCTIONS && state.calls[i].name; i++)
        add(&out, ",\"%s\":%zu", state.calls[i].name, state.calls[i].count);
    add(&out, "}");
    finish(&out);
}
