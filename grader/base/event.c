// Writes an event as one line of JSON. It uses no JSON library, since it runs inside students'
// programs.
#include "base/event.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define NAME_OF(name, text) text,
const char *const event_kind_names[EVENT_KIND_COUNT] = {EVENT_KINDS(NAME_OF)};

enum { USUAL_ROOM = 8192 };

// As with snprintf, `length` counts what did not fit too.
typedef struct {
    char *text;
    size_t room, length;
} line_buffer;

__attribute__((format(printf, 2, 3))) static void put(line_buffer *out, const char *format, ...)
{
    const size_t at = out->length < out->room ? out->length : out->room;
    va_list arguments;
    va_start(arguments, format);
    out->length += (size_t)vsnprintf(out->text + at, out->room - at, format, arguments);
    va_end(arguments);
}

// JSON must be UTF-8 and a path or a log need not be, so each byte past ASCII gets a character of
// private use.
static void put_string(line_buffer *out, const char *text)
{
    put(out, "\"");
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c >= 0x80)
            put(out, "\\uef%02x", *c);
        else
            put(out, *c < ' ' || *c == '"' || *c == '\\' ? "\\u%04x" : "%c", *c);
    }
    put(out, "\"");
}

// JSON readers stop at signed 64-bit numbers.
static uint64_t readable(uint64_t number)
{
    return number < INT64_MAX ? number : INT64_MAX;
}

static void put_text(line_buffer *out, const char *key, const char *text)
{
    if (!text)
        return;
    put(out, ",\"%s\":", key);
    put_string(out, text);
}

static void put_number(line_buffer *out, const char *key, uint64_t number)
{
    put(out, ",\"%s\":%" PRIu64, key, readable(number));
}

static void put_sizes(line_buffer *out, const char *key, const size_t *sizes, size_t count)
{
    put(out, ",\"%s\":%s", key, sizes ? "[" : "null");
    for (size_t i = 0; sizes && i < count; i++)
        put(out, "%s%" PRIu64, i ? "," : "", readable(sizes[i]));
    put(out, "%s", sizes ? "]" : "");
}

static void put_measurements(line_buffer *out, const char *key, measurement_list list)
{
    put(out, ",\"%s\":{", key);
    for (size_t i = 0; i < list.count; i++)
        put(out, "%s\"%s\":%" PRIu64, i ? "," : "", list.items[i].measure,
            readable(list.items[i].value));
    put(out, "}");
}

static void put_lines(line_buffer *out, line_measurements_list lines)
{
    put(out, ",\"lines\":[");
    for (size_t i = 0; i < lines.count; i++) {
        put(out, "%s{\"line\":%u", i ? "," : "", lines.items[i].line);
        put_measurements(out, "counts", lines.items[i].measurements);
        put(out, "}");
    }
    put(out, "]");
}

static void put_frames(line_buffer *out, stack_frame_list frames)
{
    put(out, ",\"frames\":[");
    for (size_t i = 0; i < frames.count; i++) {
        put(out, "%s{\"module\":", i ? "," : "");
        put_string(out, frames.items[i].module);
        put_number(out, "offset", frames.items[i].offset);
        put(out, "}");
    }
    put(out, "]");
}

#define PUT_TEXT(member) put_text(out, #member, e->member);
#define PUT_NUMBER(member) put_number(out, #member, e->member)

// These are written even where they are 0.
static void put_members_of_kind(line_buffer *out, const probe_event *e)
{
    if (e->kind == EVENT_LAUNCH) {
        put_sizes(out, "global", e->global, e->dimensions);
        put_sizes(out, "local", e->has_local ? e->local : NULL, e->dimensions);
        PUT_NUMBER(limit);
        put(out, ",\"asked_limit\":%s,\"status\":%" PRId64, e->asked_limit ? "true" : "false",
            e->status);
    } else if (e->kind == EVENT_TRANSFER) {
        PUT_NUMBER(offset);
        PUT_NUMBER(bytes);
        PUT_NUMBER(buffer_bytes);
    } else if (e->kind == EVENT_COSTS) {
        put_measurements(out, "totals", e->totals);
        put_lines(out, e->lines);
    } else if (e->kind == EVENT_COUNTS) {
        PUT_NUMBER(findings);
        put_measurements(out, "counts", e->counts);
    }
}

static void put_event(line_buffer *out, const probe_event *e)
{
    put(out, "{\"event\":\"%s\"", event_kind_names[e->kind]);
    EVENT_TEXTS(PUT_TEXT)
    if (e->line)
        PUT_NUMBER(line);
    if (e->column)
        PUT_NUMBER(column);
    if (e->other_line)
        PUT_NUMBER(other_line);
    put_members_of_kind(out, e);
    if (e->process)
        put(out, ",\"process\":%" PRId64, e->process);
    if (e->has_frames)
        put_frames(out, e->frames);
    put(out, "}\n");
}

static bool write_line(int file, const line_buffer *line)
{
    ssize_t written = 0;
    while ((written = write(file, line->text, line->length)) < 0 && errno == EINTR)
        continue;
    return written == (ssize_t)line->length;
}

bool event_write(int file, const probe_event *e)
{
    char usual[USUAL_ROOM];
    line_buffer line = {usual, sizeof usual, 0};
    put_event(&line, e);
    if (line.length < line.room)
        return write_line(file, &line);

    const size_t room = line.length + 1;
    char *large = mmap(NULL, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (large == MAP_FAILED)
        return false;
    line = (line_buffer){large, room, 0};
    put_event(&line, e);
    const bool is_written = write_line(file, &line);
    munmap(large, room);
    return is_written;
}

// Opens the file for each line, since a student's program is free to close descriptors.
bool event_append(const char *path, const probe_event *e)
{
    const int saved_errno = errno;
    const int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644);
    const bool is_written = file >= 0 && event_write(file, e);
    if (file >= 0)
        close(file);
    errno = saved_errno;
    return is_written;
}

bool remark_is_about_values(const char *id)
{
    return strcmp(id, ID_SHIFT_WRAPS_ROUND) == 0 || strcmp(id, ID_SELECT_GIVEN_ONE) == 0 ||
           strcmp(id, ID_TRUE_TAKEN_FOR_ONE) == 0 || strcmp(id, ID_WIDENED_TOO_LATE) == 0;
}
