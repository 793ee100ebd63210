// Reads the probes' events, which docs/probes.md lists. A line that is not understood may have been
// a finding, so the run is marked, and the lines around it are still read.
#include "run/events.h"

#include <limits.h>
#include <string.h>

#include "base/encoding.h"
#include "base/event.h"

enum { MOST_EVENTS = 5000, LONGEST_EVENT = 1 << 20, MOST_FRAMES = 32, LONGEST_MESSAGE = 2000 };

enum { OVER_BUDGET_STATUS = 96 };

// The probes write the bytes 0x80 to 0xff as U+EF80 to U+EFFF, which in UTF-8 are EE BE 80 and up.
const char *events_bytes(pool *p, const json_t *event, const char *key)
{
    const char *text = json_string_value(json_object_get(event, key));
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

static const char *text_field(pool *p, const json_t *event, const char *key)
{
    const char *text = events_bytes(p, event, key);
    return text ? encoding_printable(p, text, LONGEST_MESSAGE) : NULL;
}

static uint64_t as_number(const json_t *value)
{
    json_int_t number = json_integer_value(value);
    return number > 0 ? (uint64_t)number : 0;
}

static unsigned line_field(const json_t *event, const char *key)
{
    uint64_t line = as_number(json_object_get(event, key));
    return line <= INT_MAX ? (unsigned)line : 0;
}

static code_location read_place(pool *p, const json_t *event)
{
    code_location where = {.line = line_field(event, "line")};
    const json_t *frames = json_object_get(event, "frames");
    for (size_t i = 0; i < json_array_size(frames) && i < MOST_FRAMES; i++) {
        const json_t *item = json_array_get(frames, i);
        frame f = {events_bytes(p, item, "module"), as_number(json_object_get(item, "offset"))};
        if (f.module)
            LIST_APPEND(p, where.stack, f);
    }
    return where;
}

bool events_read_finding(pool *p, const json_t *event, finding *found)
{
    *found = (finding){.id = text_field(p, event, "id"),
                       .message = text_field(p, event, "message"),
                       .place = read_place(p, event),
                       .other_line = line_field(event, "other_line")};
    if (!json_object_get(event, "frames"))
        found->kernel = text_field(p, event, "kernel");
    if (found->kernel)
        found->place.file = LAB_KERNEL_FILE;
    return found->id && found->message;
}

static bool read_finding(pool *p, const json_t *event, finding_list *findings)
{
    finding found;
    if (!events_read_finding(p, event, &found))
        return false;
    LIST_APPEND(p, *findings, found);
    return true;
}

static void read_sizes(const json_t *array, size_t sizes[3])
{
    for (size_t i = 0; i < 3; i++)
        sizes[i] = i < json_array_size(array) ? as_number(json_array_get(array, i)) : 1;
}

static bool read_launch(pool *p, const json_t *event, run *r)
{
    const json_t *global = json_object_get(event, "global");
    launch l = {.kernel = text_field(p, event, "kernel"),
                .dimensions = json_array_size(global),
                .asked_limit = json_is_true(json_object_get(event, "asked_limit")),
                .refused = json_integer_value(json_object_get(event, "status")) != 0,
                .limit = as_number(json_object_get(event, "limit")),
                .place = read_place(p, event)};
    read_sizes(global, l.global);
    read_sizes(json_object_get(event, "local"), l.local);
    l.has_local = json_is_array(json_object_get(event, "local")) && l.local[0] > 0 &&
                  l.local[1] > 0 && l.local[2] > 0;
    // A host can ask for any number of dimensions, and is then refused.
    if (!l.kernel || l.dimensions < 1 || l.dimensions > 3)
        return l.refused;
    LIST_APPEND(p, r->launches, l);
    return true;
}

static void read_transfer(pool *p, const json_t *event, run *r)
{
    transfer t = {.to_host = text_equal(text_field(p, event, "direction"), "read"),
                  .bytes = as_number(json_object_get(event, "bytes")),
                  .place = read_place(p, event)};
    LIST_APPEND(p, r->transfers, t);
}

static measurement_list read_measurements(pool *p, const json_t *object, const char *key)
{
    json_t *counts = json_object_get(object, key);
    measurement_list measurements = {0};
    for (void *it = json_object_iter(counts); it; it = json_object_iter_next(counts, it)) {
        measurement t = {encoding_one_line(p, json_object_iter_key(it), 100),
                         as_number(json_object_iter_value(it))};
        LIST_APPEND(p, measurements, t);
    }
    return measurements;
}

static bool read_counts(pool *p, const json_t *event, run *r)
{
    if (!json_is_object(json_object_get(event, "counts")))
        return false;
    r->measurements = read_measurements(p, event, "counts");
    bool has_launches = r->launches.count >= RUN_RECORDED_LAUNCHES ||
                        r->launches.count >= run_measurement(r, MEASURE_LAUNCHES);
    r->monitor_finished =
        has_launches && r->findings.count >= as_number(json_object_get(event, "findings"));
    return true;
}

static void read_costs(pool *p, const json_t *event, run *r)
{
    r->measurements = read_measurements(p, event, "totals");
    r->lines.count = 0;
    const json_t *lines = json_object_get(event, "lines");
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *item = json_array_get(lines, i);
        line_measurements line = {line_field(item, "line"), read_measurements(p, item, "counts")};
        LIST_APPEND(p, r->lines, line);
    }
}

// A platform may have no devices, as Mesa's often do, and the program has got past that.
static void forget_fruitless_searches(run *r)
{
    size_t kept = 0;
    for (size_t i = 0; i < r->failed_calls.count; i++)
        if (!text_equal(r->failed_calls.items[i].id, ID_DEVICE_NOT_FOUND))
            r->failed_calls.items[kept++] = r->failed_calls.items[i];
    r->failed_calls.count = kept;
}

static bool read_event(pool *p, const json_t *event, run *r)
{
    const char *kind = json_string_value(json_object_get(event, "event"));
    if (text_equal(kind, "finding"))
        return read_finding(p, event, &r->findings);
    if (text_equal(kind, "call-failed"))
        return read_finding(p, event, &r->failed_calls);
    if (text_equal(kind, "launch"))
        return read_launch(p, event, r);
    if (text_equal(kind, "counts"))
        return read_counts(p, event, r);
    if (text_equal(kind, "watching"))
        r->simulator_watched = true;
    else if (text_equal(kind, "over-budget"))
        r->over_budget = r->simulated && r->ending == RUN_EXITED && r->code == OVER_BUDGET_STATUS;
    else if (text_equal(kind, "device-lacks"))
        r->device_lacks = text_field(p, event, "what");
    else if (text_equal(kind, "device-found"))
        forget_fruitless_searches(r);
    else if (text_equal(kind, "transfer"))
        read_transfer(p, event, r);
    else if (!text_equal(kind, "costs"))
        return false;
    else if (r->counted)
        read_costs(p, event, r);
    return true;
}

void run_read_events(pool *p, const char *lines, run *r)
{
    for (size_t count = 0; *lines && count < MOST_EVENTS; count++) {
        size_t length = strcspn(lines, "\n");
        json_t *event = length <= LONGEST_EVENT ? json_loadb(lines, length, 0, NULL) : NULL;
        // A program that is stopped can leave half a line, and is judged by how it ended.
        bool was_cut_off = lines[length] == '\0' && !run_succeeded(r);
        if (!read_event(p, event, r) && !was_cut_off)
            r->events_unreadable = true;
        json_decref(event);
        lines += length + (lines[length] == '\n');
    }
    if (*lines)
        r->events_unreadable = true;
}
