// Reads the probes' events (base/event.h): first one line, and then a run's worth. A line that is
// not understood may have been a finding, so the run is marked, and the lines around it are still
// read.
#include "run/events.h"

#include <jansson.h>
#include <limits.h>
#include <string.h>

#include "base/encoding.h"

enum { MOST_EVENTS = 5000, LONGEST_EVENT = 1 << 20, MOST_FRAMES = 32, LONGEST_MESSAGE = 2000 };

// The probes write the bytes 0x80 to 0xff as U+EF80 to U+EFFF, which in UTF-8 are EE BE 80 and up.
static const char *read_text(pool *p, const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    if (!text)
        return NULL;
    char *plain = pool_alloc(p, strlen(text) + 1);
    for (char *out = plain; *text; out++) {
        if (text[0] == '\xee' && (text[1] == '\xbe' || text[1] == '\xbf')) {
            *out = (char)((text[1] & 1) << 6 | (unsigned char)text[2]);
            text += 3;
        } else {
            *out = *text++;
        }
    }
    return plain;
}

static uint64_t as_number(const json_t *value)
{
    json_int_t number = json_integer_value(value);
    return number > 0 ? (uint64_t)number : 0;
}

static unsigned read_line_number(const json_t *object, const char *key)
{
    uint64_t line = as_number(json_object_get(object, key));
    return line <= INT_MAX ? (unsigned)line : 0;
}

static void read_sizes(const json_t *array, size_t sizes[3])
{
    for (size_t i = 0; i < 3; i++)
        sizes[i] = i < json_array_size(array) ? as_number(json_array_get(array, i)) : 1;
}

static stack_frame_list read_frames(pool *p, const json_t *array)
{
    stack_frame_list frames = {0};
    for (size_t i = 0; i < json_array_size(array) && i < MOST_FRAMES; i++) {
        const json_t *item = json_array_get(array, i);
        stack_frame f = {read_text(p, item, "module"), as_number(json_object_get(item, "offset"))};
        if (f.module)
            LIST_APPEND(p, frames, f);
    }
    return frames;
}

static measurement_list read_measurements(pool *p, const json_t *object, const char *key)
{
    json_t *counts = json_object_get(object, key);
    measurement_list measurements = {0};
    for (void *it = json_object_iter(counts); it; it = json_object_iter_next(counts, it)) {
        measurement m = {encoding_one_line(p, json_object_iter_key(it), 100),
                         as_number(json_object_iter_value(it))};
        LIST_APPEND(p, measurements, m);
    }
    return measurements;
}

static line_measurements_list read_lines(pool *p, const json_t *array)
{
    line_measurements_list lines = {0};
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *item = json_array_get(array, i);
        line_measurements line = {read_line_number(item, "line"),
                                  read_measurements(p, item, "counts")};
        LIST_APPEND(p, lines, line);
    }
    return lines;
}

static event_kind read_kind(const json_t *object)
{
    const char *name = json_string_value(json_object_get(object, "event"));
    event_kind kind = 0;
    while (kind < EVENT_KIND_COUNT && !text_equal(name, event_kind_names[kind]))
        kind++;
    return kind;
}

#define READ_TEXT(member) e->member = read_text(p, object, #member);
#define READ_NUMBER(member) e->member = as_number(json_object_get(object, #member))

static void read_members(pool *p, const json_t *object, probe_event *e)
{
    *e = (probe_event){.kind = read_kind(object),
                       .line = read_line_number(object, "line"),
                       .column = read_line_number(object, "column"),
                       .other_line = read_line_number(object, "other_line"),
                       .has_frames = json_object_get(object, "frames") != NULL,
                       .frames = read_frames(p, json_object_get(object, "frames")),
                       .dimensions = json_array_size(json_object_get(object, "global")),
                       .has_local = json_is_array(json_object_get(object, "local")),
                       .asked_limit = json_is_true(json_object_get(object, "asked_limit")),
                       .status = json_integer_value(json_object_get(object, "status")),
                       .totals = read_measurements(p, object, "totals"),
                       .lines = read_lines(p, json_object_get(object, "lines")),
                       .counts = read_measurements(p, object, "counts"),
                       .process = json_integer_value(json_object_get(object, "process"))};
    EVENT_TEXTS(READ_TEXT)
    READ_NUMBER(limit);
    READ_NUMBER(offset);
    READ_NUMBER(bytes);
    READ_NUMBER(buffer_bytes);
    READ_NUMBER(findings);
    read_sizes(json_object_get(object, "global"), e->global);
    read_sizes(json_object_get(object, "local"), e->local);
}

static bool has_grid(const probe_event *e)
{
    return e->kernel && e->dimensions >= 1 && e->dimensions <= 3;
}

static bool is_complete(const probe_event *e, const json_t *object)
{
    switch (e->kind) {
    case EVENT_FINDING:
    case EVENT_REMARK:
    case EVENT_CALL_FAILED:
    case EVENT_BUILD_FAILED:
    case EVENT_STUCK:
        return e->id && e->message;
    case EVENT_ADVICE:
        return e->message != NULL;
    case EVENT_LAUNCH: // a host can ask for any number of dimensions, and is then refused
        return has_grid(e) || e->status != 0;
    case EVENT_CALL_SITE:
        return e->call != NULL;
    case EVENT_COUNTS:
        return json_is_object(json_object_get(object, "counts"));
    default:
        return e->kind < EVENT_KIND_COUNT;
    }
}

bool event_read(pool *p, const char *line, size_t length, probe_event *e)
{
    json_t *object = length <= LONGEST_EVENT ? json_loadb(line, length, 0, NULL) : NULL;
    read_members(p, object, e);
    bool ok = is_complete(e, object);
    json_decref(object);
    return ok;
}

static const char *printable(pool *p, const char *text)
{
    return text ? encoding_printable(p, text, LONGEST_MESSAGE) : NULL;
}

static code_location place_of(const probe_event *e)
{
    return (code_location){.line = e->line, .column = e->line ? e->column : 0, .stack = e->frames};
}

finding event_as_finding(pool *p, const probe_event *e)
{
    finding found = {.id = printable(p, e->id),
                     .message = printable(p, e->message),
                     .kernel = e->has_frames ? NULL : printable(p, e->kernel),
                     .place = place_of(e),
                     .other_line = e->other_line};
    if (found.kernel)
        found.place.file = LAB_KERNEL_FILE;
    return found;
}

static void add_launch(pool *p, const probe_event *e, case_run *r)
{
    launch l = {.kernel = printable(p, e->kernel),
                .dimensions = e->dimensions,
                .has_local = e->has_local && e->local[0] > 0 && e->local[1] > 0 && e->local[2] > 0,
                .asked_limit = e->asked_limit,
                .refused = e->status != 0,
                .limit = e->limit,
                .place = place_of(e)};
    memcpy(l.global, e->global, sizeof l.global);
    memcpy(l.local, e->local, sizeof l.local);
    if (has_grid(e))
        LIST_APPEND(p, r->launches, l);
}

// A stand-in has no lines of the student's, so what it finds lies at its launch.
static void add_finding(pool *p, const probe_event *e, case_run *r)
{
    finding found = event_as_finding(p, e);
    LIST_EACH(const launch, l, r->launches)
        if (!l->refused && text_equal(l->kernel, found.kernel))
            found.launch = l->place;
    if (found.kernel && text_list_has(r->stand_ins, found.kernel)) {
        found.place = found.launch;
        found.other_line = 0;
    }
    LIST_APPEND(p, r->findings, found);
}

static void add_counts(const probe_event *e, case_run *r)
{
    r->measurements = e->counts;
    bool has_launches = r->launches.count >= MOST_REPEATED_EVENTS ||
                        r->launches.count >= run_measurement(r, MEASURE_LAUNCHES);
    r->monitor_finished = has_launches && r->findings.count >= e->findings;
}

// A platform may have no devices, as Mesa's often do, and the program has got past that.
static void forget_fruitless_searches(case_run *r)
{
    size_t kept = 0;
    for (size_t i = 0; i < r->failed_calls.count; i++)
        if (!text_equal(r->failed_calls.items[i].id, ID_DEVICE_NOT_FOUND))
            r->failed_calls.items[kept++] = r->failed_calls.items[i];
    r->failed_calls.count = kept;
}

// Returns false for a kind that no probe writes while it grades.
static bool add_event(pool *p, const probe_event *e, case_run *r)
{
    switch (e->kind) {
    case EVENT_FINDING:
        add_finding(p, e, r);
        return true;
    case EVENT_REMARK:
        LIST_APPEND(p, r->remarks, event_as_finding(p, e));
        return true;
    case EVENT_CALL_FAILED:
        LIST_APPEND(p, r->failed_calls, event_as_finding(p, e));
        return true;
    case EVENT_CALL_SITE:
        LIST_APPEND(p, r->calls, ((call_place){printable(p, e->call), place_of(e)}));
        return true;
    case EVENT_ADVICE:
        LIST_APPEND(p, r->advice, event_as_finding(p, e));
        return true;
    case EVENT_KEPT:
        r->keeps_things = true;
        return true;
    case EVENT_LAUNCH:
        add_launch(p, e, r);
        return true;
    case EVENT_TRANSFER:
        LIST_APPEND(p, r->transfers,
                    ((transfer){text_equal(e->direction, DIRECTION_READ), e->bytes, place_of(e)}));
        return true;
    case EVENT_COUNTS:
        add_counts(e, r);
        return true;
    case EVENT_COSTS:
        if (r->counted) {
            r->measurements = e->totals;
            r->lines = e->lines;
        }
        return true;
    case EVENT_WATCHING:
        r->simulator_watched = true;
        return true;
    case EVENT_OVER_BUDGET:
        r->over_budget = r->simulated && r->ending == RUN_EXITED && r->code == EXIT_OVER_BUDGET;
        return true;
    case EVENT_DEVICE_LACKS:
        r->device_lacks = printable(p, e->what);
        return true;
    case EVENT_DEVICE_FOUND:
        forget_fruitless_searches(r);
        return true;
    default:
        return false;
    }
}

void run_read_events(pool *p, const char *lines, case_run *r)
{
    for (size_t count = 0; *lines && count < MOST_EVENTS; count++) {
        size_t length = strcspn(lines, "\n");
        probe_event e;
        // A program that is stopped can leave half a line, and is judged by how it ended.
        bool was_cut_off = lines[length] == '\0' && !run_succeeded(r);
        if (!(event_read(p, lines, length, &e) && add_event(p, &e, r)) && !was_cut_off)
            r->events_unreadable = true;
        lines += length + (lines[length] == '\n');
    }
    if (*lines)
        r->events_unreadable = true;
}
