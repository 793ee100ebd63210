// What the simulator and the monitor write: events, costs and the recording of a launch.
#include <limits.h>

#include "fuzz.h"
#include "judge/judge.h"
#include "run/events.h"

static void check_findings(pool *p, finding_list findings)
{
    for (size_t i = 0; i < findings.count; i++) {
        const finding *found = &findings.items[i];
        REQUIRE(found->id && is_printable(p, found->id));
        REQUIRE(found->message && is_printable(p, found->message));
        REQUIRE(is_printable(p, found->kernel));
        REQUIRE(found->place.line <= INT_MAX && found->other_line <= INT_MAX);
    }
}

static void check_measurements(pool *p, measurement_list measurements)
{
    for (size_t i = 0; i < measurements.count; i++)
        REQUIRE(is_printable(p, measurements.items[i].measure) &&
                measurements.items[i].value <= INT64_MAX);
}

// The checks divide by a group's size.
static void check_launch(pool *p, const launch *l)
{
    REQUIRE(l->kernel && is_printable(p, l->kernel));
    REQUIRE(l->dimensions >= 1 && l->dimensions <= 3);
    REQUIRE(l->has_local == (launch_group_size(l) > 0));
}

// Each row of one list numbers an item of another at this place.
static void check_references(const json_t *root, const char *from, size_t place, const char *to)
{
    const json_t *rows = json_object_get(root, from);
    for (size_t i = 0; i < json_array_size(rows); i++)
        REQUIRE((size_t)json_integer_value(json_array_get(json_array_get(rows, i), place)) <
                json_array_size(json_object_get(root, to)));
}

static void check_recording(pool *p, const char *text)
{
    json_t *root = recording_parse(text);
    check_references(root, "accesses", 0, "arrays");
    check_references(root, "accesses", 8, "moves");
    check_references(root, "moves", 3, "scopes");
    check_references(root, "changes", 0, "moves");
    check_references(root, "changes", 1, "variables");
    check_references(root, "feeds", 0, "accesses");
    const json_t *scopes = json_object_get(root, "scopes");
    for (size_t i = 0; i < json_array_size(scopes); i++)
        REQUIRE(json_integer_value(json_object_get(json_array_get(scopes, i), "parent")) <
                (json_int_t)i);
    REQUIRE(!root == !trace_page_data(p, text, &(trace_subject){0}));
    json_decref(root);
}

void fuzz_events(pool *p, bytes input)
{
    case_run r = {.counted = true};
    run_read_events(p, input.data, &r);
    check_findings(p, r.findings);
    check_findings(p, r.failed_calls);
    check_measurements(p, r.measurements);
    for (size_t i = 0; i < r.lines.count; i++)
        check_measurements(p, r.lines.items[i].measurements);
    for (size_t i = 0; i < r.launches.count; i++)
        check_launch(p, &r.launches.items[i]);
    check_recording(p, input.data);
}
