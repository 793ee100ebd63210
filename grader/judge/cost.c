// Says why a kernel's count is high. One measure can be high for two reasons: accesses are badly
// placed, or there are too many of them. The other counts tell which.
#include <inttypes.h>

#include "base/event.h"
#include "judge/verdict.h"

typedef struct {
    pool *pool;
    const run *run;
    const char *measure;
    uint64_t goal;
} question;

// The measures of one direction of global memory.
typedef struct {
    const char *word;
    const char *requests;
    const char *sectors;
    const char *least;
    const char *bytes;
    const char *scattered;
    const char *repeated;
} direction;

static const direction loads = {"load",
                                MEASURE_LOAD_REQUESTS,
                                MEASURE_LOAD_SECTORS,
                                MEASURE_LOAD_SECTORS_LEAST,
                                MEASURE_LOAD_BYTES,
                                ID_SCATTERED_LOADS,
                                ID_REPEATED_LOADS};
static const direction stores = {"store",
                                 MEASURE_STORE_REQUESTS,
                                 MEASURE_STORE_SECTORS,
                                 MEASURE_STORE_SECTORS_LEAST,
                                 MEASURE_STORE_BYTES,
                                 ID_SCATTERED_STORES,
                                 ID_REPEATED_STORES};

static uint64_t total(const question *q, const char *measure)
{
    return run_measurement(q->run, measure);
}

static uint64_t excess(measurement_list measurements, const char *measure, const char *less)
{
    uint64_t count = measurement_of(measurements, measure);
    uint64_t allowed = measurement_of(measurements, less);
    return count > allowed ? count - allowed : 0;
}

// The first line with the most of `measure`, beyond `less` if that is not NULL.
static line_measurements worst_line(const question *q, const char *measure, const char *less)
{
    line_measurements worst = {0};
    for (size_t i = 0; i < q->run->lines.count; i++) {
        const line_measurements *line = &q->run->lines.items[i];
        if (excess(line->measurements, measure, less) > excess(worst.measurements, measure, less))
            worst = *line;
    }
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

static diagnosis blame(const char *id, line_measurements line, const char *message)
{
    return (diagnosis){.id = id, .message = message, .file = LAB_KERNEL_FILE, .line = line.line};
}

static diagnosis scattered(const question *q, const direction *way)
{
    line_measurements line = worst_line(q, way->sectors, way->least);
    uint64_t requests = measurement_of(line.measurements, way->requests);
    return blame(way->scattered, line,
                 text_format(q->pool, "Each warp's %s touches %s sectors where %s would do.",
                             way->word,
                             average(q, measurement_of(line.measurements, way->sectors), requests),
                             average(q, measurement_of(line.measurements, way->least), requests)));
}

static diagnosis repeated(const question *q, const direction *way, const char *measure)
{
    line_measurements line = worst_line(q, measure, NULL);
    uint64_t bytes = measurement_of(line.measurements, way->bytes);
    size_t items = q->run->launches.count > 0 ? launch_items(&q->run->launches.items[0]) : 0;
    const char *each =
        items > 0 ? text_format(q->pool, ", %s for each work-item", average(q, bytes, items)) : "";
    return blame(
        way->repeated, line,
        text_format(q->pool, "This line %ss %s of global memory%s, in %s.", way->word,
                    amount(q, bytes, "byte"), each,
                    amount(q, measurement_of(line.measurements, way->requests), "request")));
}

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

static diagnosis few_lanes(const question *q, const direction *way)
{
    line_measurements line = worst_line(q, way->sectors, NULL);
    return blame(ID_IDLE_LANES, line,
                 text_format(q->pool,
                             "Few lanes take part in each %s, so a warp moves only %s bytes at a "
                             "time and pays for a sector of 32.",
                             way->word,
                             average(q, measurement_of(line.measurements, way->bytes),
                                     measurement_of(line.measurements, way->requests))));
}

static diagnosis explain_global(const question *q)
{
    const direction *way = text_starts(q->measure, "load") ? &loads : &stores;
    if (text_equal(q->measure, way->sectors) && placing_is_to_blame(q, total(q, way->least)))
        return scattered(q, way);
    if (text_equal(q->measure, way->sectors) && few_lanes_are_to_blame(q, way))
        return few_lanes(q, way);
    return repeated(q, way, q->measure);
}

static diagnosis explain_conflicts(const question *q)
{
    line_measurements line = worst_line(q, MEASURE_BANK_CONFLICTS, NULL);
    uint64_t requests = measurement_of(line.measurements, MEASURE_LOCAL_REQUESTS);
    return blame(
        ID_BANK_CONFLICTS, line,
        text_format(
            q->pool, "Each warp's access to local memory takes %s passes where %s would do.",
            average(q, measurement_of(line.measurements, MEASURE_LOCAL_PASSES), requests),
            average(q, excess(line.measurements, MEASURE_LOCAL_PASSES, MEASURE_BANK_CONFLICTS),
                    requests)));
}

static diagnosis explain_local(const question *q)
{
    uint64_t least = excess(q->run->measurements, MEASURE_LOCAL_PASSES, MEASURE_BANK_CONFLICTS);
    if (text_equal(q->measure, MEASURE_LOCAL_PASSES) && placing_is_to_blame(q, least))
        return explain_conflicts(q);
    line_measurements line = worst_line(q, q->measure, NULL);
    return blame(ID_TOO_MANY_LOCAL_ACCESSES, line,
                 text_format(q->pool, "This line makes %s to local memory.",
                             amount(q, measurement_of(line.measurements, MEASURE_LOCAL_REQUESTS),
                                    "request")));
}

static const char *memory_of(const question *q)
{
    return text_starts(q->measure, "local") ? "local" : "global";
}

static diagnosis explain_atomics(const question *q)
{
    line_measurements line = worst_line(q, q->measure, NULL);
    return blame(
        ID_TOO_MANY_ATOMICS, line,
        text_format(q->pool, "This line makes %s on %s memory.",
                    amount(q, measurement_of(line.measurements, q->measure), "atomic operation"),
                    memory_of(q)));
}

static diagnosis explain_collisions(const question *q)
{
    line_measurements line = worst_line(q, q->measure, NULL);
    const char *atomics = text_format(q->pool, "%s-atomics", memory_of(q));
    return blame(
        ID_ATOMIC_COLLISIONS, line,
        text_format(q->pool,
                    "Of this line's %s, %" PRIu64
                    " must wait for another lane of the same warp, which updates the same cell.",
                    amount(q, measurement_of(line.measurements, atomics), "atomic operation"),
                    measurement_of(line.measurements, q->measure)));
}

static diagnosis explain_hottest(const question *q)
{
    line_measurements line = worst_line(q, MEASURE_HOTTEST_ATOMIC, NULL);
    return blame(ID_ATOMIC_COLLISIONS, line,
                 text_format(q->pool,
                             "This line makes %s on one cell of global memory, one after another.",
                             amount(q, measurement_of(line.measurements, MEASURE_HOTTEST_ATOMIC),
                                    "atomic operation")));
}

static diagnosis explain_image_reads(const question *q)
{
    size_t items = q->run->launches.count > 0 ? launch_items(&q->run->launches.items[0]) : 0;
    return blame(ID_TOO_MANY_IMAGE_READS, worst_line(q, MEASURE_IMAGE_READS, NULL),
                 text_format(q->pool, "The kernel makes %s, %s for each work-item.",
                             amount(q, total(q, MEASURE_IMAGE_READS), "image read"),
                             average(q, total(q, MEASURE_IMAGE_READS), items)));
}

static diagnosis explain_barriers(const question *q)
{
    line_measurements line = worst_line(q, MEASURE_BARRIERS, NULL);
    return blame(
        ID_TOO_MANY_BARRIERS, line,
        text_format(q->pool, "Warps wait at this barrier %s.",
                    amount(q, measurement_of(line.measurements, MEASURE_BARRIERS), "time")));
}

static diagnosis explain_idle(const question *q)
{
    line_measurements line = worst_line(q, MEASURE_IDLE_LANES, NULL);
    return blame(ID_IDLE_LANES, line,
                 text_format(q->pool, "While a warp runs this line, %s of its %u lanes do nothing.",
                             average(q, measurement_of(line.measurements, MEASURE_IDLE_LANES),
                                     measurement_of(line.measurements, MEASURE_INSTRUCTIONS)),
                             q->run->data->spec->device->warp_width));
}

static diagnosis explain_instructions(const question *q)
{
    uint64_t lanes = total(q, MEASURE_INSTRUCTIONS) * q->run->data->spec->device->warp_width;
    if (2 * total(q, MEASURE_IDLE_LANES) >= lanes)
        return explain_idle(q);
    line_measurements line = worst_line(q, MEASURE_INSTRUCTIONS, NULL);
    return blame(ID_HIGH_COST, line,
                 text_format(q->pool, "Warps run %s on this line.",
                             amount(q, measurement_of(line.measurements, MEASURE_INSTRUCTIONS),
                                    "instruction")));
}

static diagnosis explain_chain(const question *q)
{
    line_measurements line = worst_line(q, MEASURE_LONGEST_CHAIN, NULL);
    const char *accesses =
        amount(q, measurement_of(line.measurements, MEASURE_LONGEST_CHAIN), "access");
    bool queues = measurement_of(line.measurements, MEASURE_GLOBAL_COLLISIONS) > 0 ||
                  measurement_of(line.measurements, MEASURE_LOCAL_COLLISIONS) > 0;
    return blame(ID_SERIAL_WORK, line,
                 text_format(q->pool, "A group waits while this line makes %s one after another%s.",
                             accesses, queues ? ": atomic operations on one cell take turns" : ""));
}

// No line starts a group, so none is blamed.
static diagnosis explain_groups(const question *q)
{
    return blame(ID_HIGH_COST, (line_measurements){0},
                 text_format(q->pool, "The launch has %s, and each takes time to start.",
                             amount(q, total(q, MEASURE_GROUPS), "group")));
}

// The weights are the simulator's, so this names the largest count of memory work, each of which
// is one turn of some part of the GPU.
static diagnosis largest_part(const question *q)
{
    static const char *const parts[] = {MEASURE_LOAD_SECTORS,     MEASURE_STORE_SECTORS,
                                        MEASURE_LOCAL_PASSES,     MEASURE_GLOBAL_ATOMICS,
                                        MEASURE_LOCAL_COLLISIONS, MEASURE_BARRIERS};
    question part = {q->pool, q->run, parts[0], 0};
    for (size_t i = 1; i < COUNT_OF(parts); i++)
        if (total(q, parts[i]) > total(q, part.measure))
            part.measure = parts[i];
    if (total(q, part.measure) == 0)
        return explain_instructions(q);
    if (text_ends(part.measure, "sectors"))
        return explain_global(&part);
    if (text_equal(part.measure, MEASURE_LOCAL_PASSES))
        return explain_local(&part);
    if (text_equal(part.measure, MEASURE_GLOBAL_ATOMICS))
        return explain_atomics(&part);
    return text_equal(part.measure, MEASURE_BARRIERS) ? explain_barriers(&part)
                                                      : explain_collisions(&part);
}

static diagnosis explain_cost(const question *q)
{
    diagnosis d = largest_part(q);
    d.id = ID_HIGH_COST;
    return d;
}

diagnosis cost_explain(pool *p, const run *r, const char *measure, uint64_t goal)
{
    static const struct {
        const char *prefix;
        diagnosis (*explain)(const question *q);
    } explainers[] = {
        {"load-", explain_global},
        {"store-", explain_global},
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
    question q = {p, r, measure, goal};
    for (size_t i = 0; i < COUNT_OF(explainers); i++)
        if (text_starts(measure, explainers[i].prefix))
            return explainers[i].explain(&q);
    return explain_cost(&q);
}
