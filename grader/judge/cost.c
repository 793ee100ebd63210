// Says why a kernel's count is high. One measure can be high for two reasons: accesses are badly
// placed, or there are too many of them. The other counts tell which.
#include <inttypes.h>

#include "judge/verdict.h"

typedef struct {
    pool *pool;
    const launch_counts *counts;
    const char *measure;
    uint64_t goal;
    line_measurements line; // the one to blame
} question;

// The measures of one direction of global memory.
typedef struct {
    const char *word;
    const char *requests, *sectors, *least, *bytes;
    const char *scattered, *repeated;
} direction;

static const direction directions[] = {
    {"load", MEASURE_LOAD_REQUESTS, MEASURE_LOAD_SECTORS, MEASURE_LOAD_SECTORS_LEAST,
     MEASURE_LOAD_BYTES, ID_SCATTERED_LOADS, ID_REPEATED_LOADS},
    {"store", MEASURE_STORE_REQUESTS, MEASURE_STORE_SECTORS, MEASURE_STORE_SECTORS_LEAST,
     MEASURE_STORE_BYTES, ID_SCATTERED_STORES, ID_REPEATED_STORES},
};

static uint64_t total(const question *q, const char *measure)
{
    return measurement_of(q->counts->totals, measure);
}

static uint64_t on_line(const question *q, const char *measure)
{
    return measurement_of(q->line.measurements, measure);
}

static uint64_t excess(measurement_list measurements, const char *measure, const char *less)
{
    uint64_t count = measurement_of(measurements, measure);
    uint64_t allowed = measurement_of(measurements, less);
    return count > allowed ? count - allowed : 0;
}

// The first line with the most of `measure`, beyond `less` if that is not NULL.
static line_measurements worst_line(const launch_counts *counts, const char *measure,
                                    const char *less)
{
    line_measurements worst = {0};
    LIST_EACH(const line_measurements, line, counts->lines)
        if (excess(line->measurements, measure, less) > excess(worst.measurements, measure, less))
            worst = *line;
    return worst;
}

static const char *amount(const question *q, uint64_t count, const char *noun)
{
    const char *ending = count == 1 ? "" : text_ends(noun, "s") ? "es" : "s";
    return text_format(q->pool, "%" PRIu64 " %s%s", count, noun, ending);
}

static const char *average(const question *q, uint64_t sum, uint64_t count)
{
    if (count == 0 || sum % count == 0)
        return text_format(q->pool, "%" PRIu64, count ? sum / count : 0);
    return text_format(q->pool, "%.1f", (double)sum / (double)count);
}

#define BLAME(q, diagnosis_id, ...)                                                                \
    ((diagnosis){.id = (diagnosis_id),                                                             \
                 .message = text_format((q)->pool, __VA_ARGS__),                                   \
                 .file = LAB_KERNEL_FILE,                                                          \
                 .line = (q)->line.line})

// Placing is to blame if it wastes half of the count, or if mending it would reach the goal.
static bool placing_is_to_blame(const question *q, uint64_t least)
{
    return least <= q->goal || total(q, q->measure) >= 2 * least;
}

// Nothing is moved twice, but by so few lanes at a time that most of each sector is wasted.
static bool few_lanes_are_to_blame(const question *q, const direction *way)
{
    enum { SECTOR_BYTES = 32 };
    uint64_t bytes = total(q, way->bytes);
    return bytes <= q->goal * SECTOR_BYTES && bytes <= total(q, way->requests) * SECTOR_BYTES / 4;
}

static diagnosis explain_global(question *q, const direction *way)
{
    const bool counts_sectors = text_equal(q->measure, way->sectors);
    if (counts_sectors && placing_is_to_blame(q, total(q, way->least))) {
        q->line = worst_line(q->counts, way->sectors, way->least);
        return BLAME(q, way->scattered, "Each warp's %s touches %s sectors where %s would do.",
                     way->word, average(q, on_line(q, way->sectors), on_line(q, way->requests)),
                     average(q, on_line(q, way->least), on_line(q, way->requests)));
    }
    const uint64_t bytes = on_line(q, way->bytes);
    if (counts_sectors && few_lanes_are_to_blame(q, way))
        return BLAME(q, ID_IDLE_LANES,
                     "Few lanes take part in each %s, so a warp moves only %s bytes at a time and "
                     "pays for a sector of 32.",
                     way->word, average(q, bytes, on_line(q, way->requests)));
    const char *each =
        text_format(q->pool, ", %s for each work-item", average(q, bytes, q->counts->work_items));
    return BLAME(q, way->repeated, "This line %ss %s of global memory%s, in %s.", way->word,
                 amount(q, bytes, "byte"), q->counts->work_items > 0 ? each : "",
                 amount(q, on_line(q, way->requests), "request"));
}

static diagnosis explain_conflicts(const question *q)
{
    uint64_t requests = on_line(q, MEASURE_LOCAL_REQUESTS);
    uint64_t least = excess(q->line.measurements, MEASURE_LOCAL_PASSES, MEASURE_BANK_CONFLICTS);
    return BLAME(q, ID_BANK_CONFLICTS,
                 "Each warp's access to local memory takes %s passes where %s would do.",
                 average(q, on_line(q, MEASURE_LOCAL_PASSES), requests),
                 average(q, least, requests));
}

static diagnosis explain_local(const question *q)
{
    uint64_t least = excess(q->counts->totals, MEASURE_LOCAL_PASSES, MEASURE_BANK_CONFLICTS);
    if (text_equal(q->measure, MEASURE_LOCAL_PASSES) && placing_is_to_blame(q, least))
        return counts_explain(q->pool, q->counts, MEASURE_BANK_CONFLICTS, q->goal);
    return BLAME(q, ID_TOO_MANY_LOCAL_ACCESSES, "This line makes %s to local memory.",
                 amount(q, on_line(q, MEASURE_LOCAL_REQUESTS), "request"));
}

static diagnosis explain_atomics(const question *q)
{
    return BLAME(q, ID_TOO_MANY_ATOMICS, "This line makes %s on %s memory.",
                 amount(q, on_line(q, q->measure), "atomic operation"),
                 text_equal(q->measure, MEASURE_LOCAL_ATOMICS) ? "local" : "global");
}

static diagnosis explain_collisions(const question *q)
{
    const bool is_local = text_equal(q->measure, MEASURE_LOCAL_COLLISIONS);
    uint64_t atomics = on_line(q, is_local ? MEASURE_LOCAL_ATOMICS : MEASURE_GLOBAL_ATOMICS);
    return BLAME(q, ID_ATOMIC_COLLISIONS,
                 "Of this line's %s, %" PRIu64
                 " must wait for another lane of the same warp, which updates the same cell.",
                 amount(q, atomics, "atomic operation"), on_line(q, q->measure));
}

static diagnosis explain_hottest(const question *q)
{
    return BLAME(q, ID_ATOMIC_COLLISIONS,
                 "This line makes %s on one cell of global memory, one after another.",
                 amount(q, on_line(q, q->measure), "atomic operation"));
}

static diagnosis explain_image_reads(const question *q)
{
    return BLAME(q, ID_TOO_MANY_IMAGE_READS, "The kernel makes %s, %s for each work-item.",
                 amount(q, total(q, q->measure), "image read"),
                 average(q, total(q, q->measure), q->counts->work_items));
}

static diagnosis explain_barriers(const question *q)
{
    return BLAME(q, ID_TOO_MANY_BARRIERS, "Warps wait at this barrier %s.",
                 amount(q, on_line(q, q->measure), "time"));
}

static diagnosis explain_idle(const question *q)
{
    return BLAME(q, ID_IDLE_LANES, "While a warp runs this line, %s of its %u lanes do nothing.",
                 average(q, on_line(q, q->measure), on_line(q, MEASURE_INSTRUCTIONS)),
                 q->counts->warp_width);
}

static diagnosis explain_instructions(const question *q)
{
    uint64_t lanes = total(q, q->measure) * q->counts->warp_width;
    if (2 * total(q, MEASURE_IDLE_LANES) >= lanes)
        return counts_explain(q->pool, q->counts, MEASURE_IDLE_LANES, q->goal);
    return BLAME(q, ID_HIGH_COST, "Warps run %s on this line.",
                 amount(q, on_line(q, q->measure), "instruction"));
}

static diagnosis explain_chain(const question *q)
{
    if (!text_equal(q->measure, MEASURE_LONGEST_CHAIN))
        return counts_explain(q->pool, q->counts, MEASURE_LONGEST_CHAIN, q->goal);
    bool queues =
        on_line(q, MEASURE_GLOBAL_COLLISIONS) > 0 || on_line(q, MEASURE_LOCAL_COLLISIONS) > 0;
    return BLAME(q, ID_SERIAL_WORK, "A group waits while this line makes %s one after another%s.",
                 amount(q, on_line(q, q->measure), "access"),
                 queues ? ": atomic operations on one cell take turns" : "");
}

// No line starts a group, so none is blamed.
static diagnosis explain_groups(const question *q)
{
    diagnosis d = BLAME(q, ID_HIGH_COST, "The launch has %s, and each takes time to start.",
                        amount(q, total(q, q->measure), "group"));
    d.line = 0;
    return d;
}

// For `cost`, and for the times that it is made of.
static diagnosis explain_time(const question *q)
{
    const advice_list all = advice_for(q->pool, q->counts);
    if (all.count == 0)
        return BLAME(q, ID_HIGH_COST, "The counts do not show what takes the time.");
    speed_advice advice = all.items[0];
    for (cost_limit limit = 0; limit < LIMIT_COUNT; limit++)
        if (text_equal(q->measure, limit_measures[limit]))
            return advice_on_limit(q->pool, q->counts, limit).cause;
    advice.cause.message = text_format(q->pool, "The kernel is limited by %s. %s %s",
                                       advice.limit_name, advice.cause.message, advice.gain);
    return advice.cause;
}

diagnosis counts_explain(pool *p, const launch_counts *counts, const char *measure, uint64_t goal)
{
    static const struct {
        const char *measure;
        diagnosis (*explain)(const question *q);
    } explainers[] = {
        {MEASURE_LOCAL_REQUESTS, explain_local},
        {MEASURE_LOCAL_PASSES, explain_local},
        {MEASURE_BANK_CONFLICTS, explain_conflicts},
        {MEASURE_GLOBAL_ATOMICS, explain_atomics},
        {MEASURE_LOCAL_ATOMICS, explain_atomics},
        {MEASURE_GLOBAL_COLLISIONS, explain_collisions},
        {MEASURE_LOCAL_COLLISIONS, explain_collisions},
        {MEASURE_HOTTEST_ATOMIC, explain_hottest},
        {MEASURE_IMAGE_READS, explain_image_reads},
        {MEASURE_BARRIERS, explain_barriers},
        {MEASURE_INSTRUCTIONS, explain_instructions},
        {MEASURE_IDLE_LANES, explain_idle},
        {MEASURE_LONGEST_CHAIN, explain_chain},
        {MEASURE_WARP_WAITS, explain_chain},
        {MEASURE_GROUPS, explain_groups},
    };
    question q = {p, counts, measure, goal, worst_line(counts, measure, NULL)};
    for (const direction *way = directions; way < directions + COUNT_OF(directions); way++)
        if (text_list_has(words_of(p, way->requests, way->sectors, way->least, way->bytes, NULL),
                          measure))
            return explain_global(&q, way);
    for (size_t i = 0; i < COUNT_OF(explainers); i++)
        if (text_equal(measure, explainers[i].measure))
            return explainers[i].explain(&q);
    return explain_time(&q);
}

launch_counts counts_of_run(const case_run *r)
{
    return (launch_counts){r->measurements, r->lines, r->data->spec->device->warp_width,
                           r->launches.count > 0 ? launch_items(&r->launches.items[0]) : 0};
}

diagnosis cost_explain(pool *p, const case_run *r, const char *measure, uint64_t goal)
{
    const launch_counts counts = counts_of_run(r);
    return counts_explain(p, &counts, measure, goal);
}
