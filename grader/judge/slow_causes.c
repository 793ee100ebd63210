// A time says that a line is slow, and the line's other counts say why.
#include "judge/slow_causes.h"

#include <inttypes.h>

#include "run/evidence.h"

// Work is serial if it keeps at most this share of a group's lanes busy, for at least this many
// accesses between two barriers. A tree leaves many lanes idle too, but only for a few accesses.
#define SERIAL_SHARE 0.15
enum { SERIAL_ACCESSES = 6 };

static uint64_t here(const place *at, const char *measure)
{
    return measurement_of(at->line.measurements, measure);
}

static uint64_t total(const place *at, const char *measure)
{
    return measurement_of(at->counts->totals, measure);
}

static double share(uint64_t part, uint64_t whole)
{
    return part < whole ? (double)part / (double)whole : 1;
}

place busiest_line(const place *from, const char *measure)
{
    place at = {from->pool, from->counts, {0}};
    LIST_EACH(const line_measurements, line, at.counts->lines)
        if (measurement_of(line->measurements, measure) > here(&at, measure))
            at.line = *line;
    return at;
}

// What a check on that measure would say, if the kernel had only this line.
static diagnosis explained(const place *at, const char *measure)
{
    line_measurements line = at->line;
    launch_counts alone = *at->counts;
    alone.totals = line.measurements;
    alone.lines = (line_measurements_list){&line, 1};
    diagnosis d = counts_explain(at->pool, &alone, measure, 0);
    d.line = line.line;
    return d;
}

#define SAID(at, diagnosis_id, ...)                                                                \
    ((diagnosis){.id = (diagnosis_id),                                                             \
                 .message = text_format((at)->pool, __VA_ARGS__),                                  \
                 .line = (at)->line.line})

// ---- Lanes and warps that do nothing ----

static double busy_lanes(const place *at)
{
    const uint64_t lanes = here(at, MEASURE_INSTRUCTIONS) * at->counts->warp_width;
    return lanes > 0 ? 1 - share(here(at, MEASURE_IDLE_LANES), lanes) : 1;
}

static uint64_t atomics(const place *at)
{
    return here(at, MEASURE_GLOBAL_ATOMICS) + here(at, MEASURE_LOCAL_ATOMICS);
}

// Of all the group's lanes, while this line is on its chain.
static double busy_share(const place *at)
{
    const uint64_t requests = here(at, MEASURE_LOAD_REQUESTS) + here(at, MEASURE_STORE_REQUESTS) +
                              here(at, MEASURE_LOCAL_REQUESTS);
    return share(requests, here(at, MEASURE_WARP_WAITS)) * busy_lanes(at);
}

static bool is_serial(const place *at)
{
    return atomics(at) == 0 && busy_share(at) <= SERIAL_SHARE &&
           here(at, MEASURE_LONGEST_CHAIN) >= SERIAL_ACCESSES &&
           here(at, MEASURE_WARP_WAITS) >= SERIAL_ACCESSES * total(at, MEASURE_BARRIERS);
}

static cause serial_work(const place *at)
{
    return (cause){SAID(at, ID_SERIAL_WORK,
                        "A few work-items make %" PRIu64 " accesses on this line, one after "
                        "another, while the rest of their group does nothing.",
                        here(at, MEASURE_LONGEST_CHAIN)),
                   "If the whole group shared that work", WAITING, busy_share(at)};
}

// ---- A cause for each limit ----

static cause global_accesses(const place *at, cost_limit limit)
{
    const bool stores = here(at, MEASURE_STORE_SECTORS) > here(at, MEASURE_LOAD_SECTORS);
    const char *measure = stores ? MEASURE_STORE_SECTORS : MEASURE_LOAD_SECTORS;
    const uint64_t least =
        here(at, stores ? MEASURE_STORE_SECTORS_LEAST : MEASURE_LOAD_SECTORS_LEAST);
    const double needed = share(least, here(at, measure));
    if (needed <= 0.5)
        return (cause){explained(at, measure), "With neighbouring addresses",
                       BIT(CACHE) | WAITING | 1U << limit, needed};
    if (limit == LIMIT_TIME_MEMORY)
        return (cause){.told = SAID(at, ID_MEMORY_BOUND, "This line moves the most data."),
                       .mended = "If nothing else took any time"};
    if (here(at, MEASURE_IMAGE_READS) > here(at, measure))
        return (cause){explained(at, MEASURE_IMAGE_READS), "With half as many reads",
                       BIT(CACHE) | WAITING, 0.5};
    if (busy_lanes(at) <= 0.25)
        return (cause){explained(at, MEASURE_IDLE_LANES), "With every lane at work", ALL_WORK,
                       busy_lanes(at)};
    const uint64_t lanes = here(at, MEASURE_LOAD_REQUESTS) * at->counts->warp_width;
    const uint64_t bytes = here(at, MEASURE_LOAD_BYTES);
    if (!stores && bytes > 0 && bytes <= 2 * lanes && busy_lanes(at) > 0.5) {
        diagnosis told = SAID(at, ID_HIGH_COST, "Each lane loads only a byte or two at a time.");
        told.advice = "Load several elements at once, as a vector or as one wider integer.";
        return (cause){told, "With half as many loads, each twice as wide", BIT(CACHE) | WAITING,
                       0.5};
    }
    cause c = {explained(at, stores ? MEASURE_STORE_BYTES : MEASURE_LOAD_BYTES),
               "With half as many requests", BIT(CACHE) | WAITING, 0.5};
    c.told.advice =
        stores
            ? "Store each element only once, and let a warp's store fill whole "
              "sectors. A vector moves in one piece only through a pointer to its own type."
            : "Use each loaded value more than once from a private variable, or load "
              "vectors. A read of local memory takes about as long as one that the cache serves.";
    return c;
}

static cause local_accesses(const place *at)
{
    const double conflicts =
        share(here(at, MEASURE_BANK_CONFLICTS), here(at, MEASURE_LOCAL_PASSES));
    if (here(at, MEASURE_BANK_CONFLICTS) > 0 && conflicts >= 0.5)
        return (cause){explained(at, MEASURE_BANK_CONFLICTS), "Without the conflicts",
                       BIT(LOCAL) | WAITING, 1 - conflicts};
    return (cause){explained(at, MEASURE_LOCAL_REQUESTS), "With half as many requests",
                   BIT(LOCAL) | WAITING, 0.5};
}

static cause instructions(const place *at)
{
    if (busy_lanes(at) <= 0.5)
        return (cause){explained(at, MEASURE_IDLE_LANES), "With every lane at work", ALL_WORK,
                       busy_lanes(at)};
    return (cause){
        SAID(at, ID_TOO_MUCH_ARITHMETIC, "This line has %.0f%% of the instructions.",
             100 * share(here(at, MEASURE_TIME_ARITHMETIC), total(at, MEASURE_TIME_ARITHMETIC))),
        "With half as many instructions", BIT(ARITHMETIC) | WAITING, 0.5};
}

static cause slow_math(const place *at)
{
    return (cause){SAID(at, ID_SLOW_MATH,
                        "This line has a division, a remainder, a double or a function that costs "
                        "several ordinary instructions."),
                   "Without such operations", BIT(SLOW_MATH) | WAITING, 0};
}

static cause private_array(const place *at)
{
    return (cause){SAID(at, ID_PRIVATE_ARRAY_IN_MEMORY,
                        "This line uses a private array that is kept in memory, and not in "
                        "registers."),
                   "With the values in registers", BIT(PRIVATE) | WAITING, 0};
}

static cause atomic_operations(const place *at)
{
    const unsigned limits = BIT(ATOMICS) | WAITING;
    const uint64_t retries = here(at, MEASURE_ATOMIC_RETRIES);
    // More failures than the launch made tries are those that a full GPU's groups would cause.
    if (retries > atomics(at))
        return (cause){SAID(at, ID_ATOMIC_RETRIES,
                            "On a full GPU, this line's compare-and-swap would fail about %" PRIu64
                            " times, since all groups compete for the same cells.",
                            retries),
                       "If every try succeeded", ALL_WORK, 0};
    if (retries > 0 && 2 * retries >= atomics(at))
        return (cause){SAID(at, ID_ATOMIC_RETRIES,
                            "This line's compare-and-swap fails about %" PRIu64
                            " times, since another work-item has changed the cell first.",
                            retries),
                       "If every try succeeded", ALL_WORK, 0};
    const bool is_local = here(at, MEASURE_LOCAL_ATOMICS) > here(at, MEASURE_GLOBAL_ATOMICS);
    const char *collisions = is_local ? MEASURE_LOCAL_COLLISIONS : MEASURE_GLOBAL_COLLISIONS;
    if (here(at, collisions) > 0 && 2 * here(at, collisions) >= atomics(at))
        return (cause){explained(at, collisions), "Without the collisions", limits,
                       1 - share(here(at, collisions), atomics(at))};
    return (cause){explained(at, is_local ? MEASURE_LOCAL_ATOMICS : MEASURE_GLOBAL_ATOMICS),
                   "With a tenth as many", limits, 0.1};
}

static cause barriers(const place *from)
{
    const place at = busiest_line(from, MEASURE_BARRIERS);
    return (cause){explained(&at, MEASURE_BARRIERS), "With half as many barriers", WAITING, 0.5};
}

static cause latency(const place *at)
{
    enum { FEW_WARPS = 32 };
    const uint64_t resident = total(at, MEASURE_RESIDENT_GROUPS);
    const double warps = (double)resident * (double)at->counts->work_items /
                         (double)(total(at, MEASURE_GROUPS) * at->counts->warp_width + 1);
    cause c = {SAID(at, ID_EXPOSED_LATENCY,
                    "Warps wait longest for this line, and a compute unit has room for %" PRIu64
                    " group%s to take turns.",
                    resident, text_plural(resident)),
               "With twice as much under way at once", WAITING, 0.5};
    if (warps >= FEW_WARPS && here(at, MEASURE_LOAD_REQUESTS) > 0)
        c.told.advice = "Let each work-item load several values before it uses the first. A test "
                        "or a barrier between two loads can make the second wait for the first.";
    else if (warps >= FEW_WARPS)
        c.told.advice = "Each step here needs the result of the last. Give each work-item several "
                        "results to work on that do not depend on each other.";
    return c;
}

static cause starting_groups(const place *at)
{
    diagnosis told = counts_explain(at->pool, at->counts, MEASURE_GROUPS, 0);
    told.id = ID_TOO_MANY_GROUPS;
    return (cause){told, "With a quarter as many groups", BIT(GROUPS), 0.25};
}

// The limit to which this line adds most by its own work.
static cost_limit main_work(const place *at)
{
    cost_limit most = LIMIT_TIME_MEMORY;
    for (cost_limit limit = 0; limit < LIMIT_COUNT; limit++)
        if (!(WAITING & 1U << limit) &&
            here(at, limit_measures[limit]) > here(at, limit_measures[most]))
            most = limit;
    return most;
}

// What is left of a wait once barriers and slow work are ruled out.
static cause waiting_for_results(const place *at)
{
    if (at->line.line == 0)
        return (cause){
            SAID(at, ID_TOO_MANY_GROUPS,
                 "Each group does so little that much of its time goes on starting and ending."),
            "With a quarter as many groups", WAITING | BIT(GROUPS), 0.25};
    const uint64_t loads = here(at, MEASURE_LOAD_REQUESTS);
    const bool cache_serves_most = here(at, MEASURE_TIME_CACHE) > 2 * here(at, MEASURE_TIME_MEMORY);
    if (cache_serves_most && here(at, MEASURE_LOAD_SECTORS) > 2 * loads)
        return global_accesses(at, LIMIT_TIME_CACHE);
    return latency(at);
}

// A wait is often only the sign of slow work on the line that is waited for.
static cause waiting(const place *at, cost_limit limit)
{
    const cost_limit work = main_work(at);
    const bool waits_for_loads =
        here(at, MEASURE_LOAD_REQUESTS) > 0 && here(at, MEASURE_ATOMIC_RETRIES) == 0 &&
        here(at, limit_measures[work]) <
            (here(at, MEASURE_TIME_LATENCY) + here(at, MEASURE_TIME_BARRIERS)) / 2;
    if (!waits_for_loads && 1U << work & (BIT(ATOMICS) | BIT(PRIVATE) | BIT(SLOW_MATH)))
        return slow_cause(at, work);
    const place chain = busiest_line(at, MEASURE_WARP_WAITS);
    if (is_serial(&chain) && here(at, MEASURE_BARRIERS) > 0)
        return serial_work(&chain);
    // At its only barrier or two, a group just waits for its slowest load.
    const bool has_many_barriers =
        total(at, MEASURE_BARRIERS) * at->counts->warp_width > 2 * at->counts->work_items;
    if (has_many_barriers && (limit == LIMIT_TIME_BARRIERS || busy_share(at) <= SERIAL_SHARE))
        return barriers(at);
    const place slowest =
        limit == LIMIT_TIME_BARRIERS ? busiest_line(at, MEASURE_TIME_LATENCY) : *at;
    return waiting_for_results(&slowest);
}

cause slow_cause(const place *at, cost_limit limit)
{
    const unsigned shared_work = BIT(CACHE) | BIT(LOCAL) | BIT(ARITHMETIC) | WAITING;
    if ((shared_work & 1U << limit) && is_serial(at))
        return serial_work(at);
    switch (limit) {
    case LIMIT_TIME_MEMORY:
    case LIMIT_TIME_CACHE:
        return global_accesses(at, limit);
    case LIMIT_TIME_LOCAL:
        return local_accesses(at);
    case LIMIT_TIME_ARITHMETIC:
        return instructions(at);
    case LIMIT_TIME_SLOW_MATH:
        return slow_math(at);
    case LIMIT_TIME_PRIVATE:
        return private_array(at);
    case LIMIT_TIME_ATOMICS:
        return atomic_operations(at);
    case LIMIT_TIME_GROUPS:
        return starting_groups(at);
    default:
        return waiting(at, limit);
    }
}
