// host-count: something that the monitor counts is in range, in every run that gave the answer.
#include <inttypes.h>

#include "base/event.h"
#include "judge/compare.h"
#include "judge/verdict.h"

static const char *count_text(pool *p, const char *measure, uint64_t count)
{
    const char *s = text_plural(count);
    if (text_equal(measure, MEASURE_LAUNCHES))
        return text_format(p, "launches %" PRIu64 " kernel%s", count, s);
    if (text_starts(measure, "launches-beside-"))
        return text_format(p, "leaves %" PRIu64 " launch%s free to run during a %s the device",
                           count, count == 1 ? "" : "es",
                           text_ends(measure, "reads") ? "read from" : "write to");
    if (text_equal(measure, MEASURE_WAITS))
        return text_format(p, "waits for the device %" PRIu64 " time%s", count, s);
    if (text_equal(measure, MEASURE_BYTES_READ))
        return text_format(p, "reads %" PRIu64 " byte%s back from the device", count, s);
    if (text_equal(measure, MEASURE_BYTES_WRITTEN))
        return text_format(p, "writes %" PRIu64 " byte%s to the device", count, s);
    return text_format(p, "calls %s %" PRIu64 " time%s", measure, count, s);
}

void judge_host_count(verdict *v, const lab_suite *suite, run_list runs)
{
    (void)suite;
    const lab_check *check = v->check;
    for (size_t n = 0; n < runs.count; n++) {
        const run *r = &runs.items[n];
        if (r->knocked_out || simulator_gave_up(v->evidence, r))
            continue;
        uint64_t count = run_measurement(r, check->measure);
        bool too_few = count < check->at_least;
        if (!compare_run_is_right(r)) {
            verdict_skip(v, "It is counted once the outputs are right.");
        } else if (run_find(r, ID_MONITOR_SILENCED)) {
            verdict_skip(v, "The record of the program's calls is incomplete.");
        } else if (r->events_unreadable && !r->monitor_finished) {
            continue; // a count that was lost is not 0, and the gap makes this check an error
        } else if (too_few || count > check->at_most) {
            const char *message = text_format(v->pool, "The program %s. The task %s %" PRIu64 ".",
                                              count_text(v->pool, check->measure, count),
                                              too_few ? "needs at least" : "allows at most",
                                              too_few ? check->at_least : check->at_most);
            verdict_fail(
                v, r,
                (diagnosis){.id = check->diagnosis, .message = message, .file = LAB_HOST_FILE});
        }
    }
}
