// Turns a launch's counts into advice. The times say which limit matters and on which line, the other
// counts of that line say why, and cost_of_times() says what is left once that is mended.
#include "judge/advice.h"

#include <inttypes.h>

#include "course/catalogue.h"
#include "run/evidence.h"

enum { MOST_ADVICE = 3 };

// A second cause is told only if mending it would leave no more than this share of the cost.
#define WORTH_TELLING 0.9

// Work is serial if it keeps at most this share of a group's lanes busy, for at least this many
// accesses between two barriers. A tree leaves many lanes idle too, but only for a few accesses.
#define SERIAL_SHARE 0.15
enum { SERIAL_ACCESSES = 6 };

#define BIT(limit) (1U << LIMIT_TIME_##limit)
#define WAITING (BIT(BARRIERS) | BIT(LATENCY))
#define ALL_WORK (~(BIT(MEMORY) | BIT(GROUPS)))

static const char *const limit_names[LIMIT_COUNT] = {
    [LIMIT_TIME_MEMORY] = "the bandwidth of global memory",
    [LIMIT_TIME_CACHE] = "its requests to global memory",
    [LIMIT_TIME_LOCAL] = "local memory",
    [LIMIT_TIME_ARITHMETIC] = "the issue of instructions",
    [LIMIT_TIME_SLOW_MATH] = "slow arithmetic",
    [LIMIT_TIME_PRIVATE] = "a private array",
    [LIMIT_TIME_ATOMICS] = "atomic operations",
    [LIMIT_TIME_BARRIERS] = "waits at barriers",
    [LIMIT_TIME_LATENCY] = "waits for results",
    [LIMIT_TIME_GROUPS] = "the start of its groups",
};

typedef struct {
    pool *pool;
    const launch_counts *counts;
    line_measurements line;
} place;

// Why one line takes time, and what would become of that time.
typedef struct {
    diagnosis told;
    const char *mended; // starts the sentence on the gain
    unsigned limits;    // the times that would fall, as bits
    double kept;        // the share of them that would stay
} cause;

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

// The first line with the most of a measure. It has no counts if no line has any.
static place busiest(const place *from, const char *measure)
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
    cause c = {explained(at, stores ? MEASURE_STORE_BYTES : MEASURE_LOAD_BYTES),
               "With half as many requests", BIT(CACHE) | WAITING, 0.5};
    if (!stores)
        c.told.advice = "Use each loaded value more than once from a private variable, or load "
                        "vectors. A read of local memory takes about as long as one that the cache "
                        "serves.";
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
    if (retries > 0 && 2 * retries >= atomics(at))
        return (cause){SAID(at, ID_ATOMIC_RETRIES,
                            "This line's compare-and-swap fails %" PRIu64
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
    const place at = busiest(from, MEASURE_BARRIERS);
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

static cause cause_of(const place *at, cost_limit limit);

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

// A wait is often only the sign of slow work on the line that is waited for.
static cause waiting(const place *at, cost_limit limit)
{
    const cost_limit work = main_work(at);
    if (work == LIMIT_TIME_ATOMICS || work == LIMIT_TIME_PRIVATE || work == LIMIT_TIME_SLOW_MATH)
        return cause_of(at, work);
    const place chain = busiest(at, MEASURE_WARP_WAITS);
    if (is_serial(&chain) && here(at, MEASURE_BARRIERS) > 0)
        return serial_work(&chain);
    const bool few_at_a_time = busy_share(at) <= SERIAL_SHARE;
    if (total(at, MEASURE_BARRIERS) > 0 && (limit == LIMIT_TIME_BARRIERS || few_at_a_time))
        return barriers(at);
    return latency(at);
}

static cause cause_of(const place *at, cost_limit limit)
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

// ---- What mending a cause would gain ----

static void read_times(measurement_list counts, uint64_t times[LIMIT_COUNT])
{
    for (cost_limit limit = 0; limit < LIMIT_COUNT; limit++)
        times[limit] = measurement_of(counts, limit_measures[limit]);
}

static void lower(uint64_t times[LIMIT_COUNT], measurement_list part, const cause *c)
{
    for (cost_limit limit = 0; limit < LIMIT_COUNT; limit++) {
        const double saved = (double)measurement_of(part, limit_measures[limit]) * (1 - c->kept);
        if (c->limits & 1U << limit)
            times[limit] -= saved < (double)times[limit] ? (uint64_t)saved : times[limit];
    }
}

// The cause is mended on every line that has it.
static uint64_t cost_without(const place *at, cost_limit limit, const cause *found)
{
    uint64_t times[LIMIT_COUNT];
    read_times(at->counts->totals, times);
    if (text_equal(found->told.id, ID_MEMORY_BOUND))
        return times[LIMIT_TIME_MEMORY];
    if (at->line.measurements.count == 0 || text_equal(found->told.id, ID_TOO_MANY_BARRIERS)) {
        lower(times, at->counts->totals, found);
        return cost_of_times(times);
    }
    LIST_EACH(const line_measurements, line, at->counts->lines) {
        const place other = {at->pool, at->counts, *line};
        if (here(&other, limit_measures[limit]) == 0)
            continue;
        cause c = cause_of(&other, limit);
        // A line that loads waits mostly for that, however little else it does.
        if ((1U << limit & (BIT(LOCAL) | BIT(ARITHMETIC) | BIT(SLOW_MATH)) & c.limits) &&
            here(&other, MEASURE_LOAD_REQUESTS) > 0)
            c.limits &= ~WAITING;
        if (text_equal(c.told.id, found->told.id))
            lower(times, line->measurements, &c);
    }
    return cost_of_times(times);
}

static uint64_t cost_now(const launch_counts *counts)
{
    uint64_t times[LIMIT_COUNT];
    read_times(counts->totals, times);
    return cost_of_times(times);
}

speed_advice advice_on_limit(pool *p, const launch_counts *counts, cost_limit limit)
{
    const place at = busiest(&(place){p, counts, {0}}, limit_measures[limit]);
    const cause c = cause_of(&at, limit);
    speed_advice a = {limit, limit_names[limit], c.told, NULL, cost_without(&at, limit, &c)};
    a.cause.file = LAB_KERNEL_FILE;
    if (!a.cause.advice)
        a.cause.advice = catalogue_find(a.cause.id)->advice;
    a.gain = text_format(p, "%s, the kernel could be about %.1f times as fast.", c.mended,
                         (double)cost_now(counts) / (double)(a.cost_after > 0 ? a.cost_after : 1));
    if (text_equal(a.cause.id, ID_MEMORY_BOUND) &&
        (double)a.cost_after > WORTH_TELLING * (double)cost_now(counts))
        a.gain = "It is already at the memory's limit: all its other work adds about a tenth or "
                 "less.";
    return a;
}

// The limit without which the cost would be lowest.
static cost_limit main_limit(const launch_counts *counts)
{
    cost_limit most = LIMIT_TIME_MEMORY;
    uint64_t lowest = UINT64_MAX;
    for (cost_limit limit = 0; limit < LIMIT_COUNT; limit++) {
        uint64_t times[LIMIT_COUNT];
        read_times(counts->totals, times);
        times[limit] = 0;
        if (cost_of_times(times) < lowest) {
            lowest = cost_of_times(times);
            most = limit;
        }
    }
    return most;
}

static int by_gain(const void *left, const void *right)
{
    const speed_advice *a = left;
    const speed_advice *b = right;
    if (a->cost_after != b->cost_after)
        return a->cost_after < b->cost_after ? -1 : 1;
    return (int)a->limit - (int)b->limit;
}

// Of limits that take nearly as long as the main one, the one that can gain most leads.
static speed_advice leading(pool *p, const launch_counts *counts, advice_list mendable)
{
    const speed_advice first = advice_on_limit(p, counts, main_limit(counts));
    const uint64_t longest = measurement_of(counts->totals, limit_measures[first.limit]);
    LIST_EACH(const speed_advice, a, mendable)
        if (a->cost_after < first.cost_after &&
            measurement_of(counts->totals, limit_measures[a->limit]) >= longest - longest / 3)
            return *a;
    return first;
}

static bool is_told(advice_list list, const char *id)
{
    LIST_EACH(const speed_advice, a, list)
        if (text_equal(a->cause.id, id))
            return true;
    return false;
}

advice_list advice_for(pool *p, const launch_counts *counts)
{
    advice_list list = {0};
    advice_list mendable = {0};
    const uint64_t cost = cost_now(counts);
    if (cost == 0)
        return list;
    for (cost_limit limit = 0; limit < LIMIT_COUNT; limit++) {
        const speed_advice a = advice_on_limit(p, counts, limit);
        if (!text_equal(a.cause.id, ID_MEMORY_BOUND) &&
            measurement_of(counts->totals, limit_measures[limit]) > 0 &&
            (double)a.cost_after <= WORTH_TELLING * (double)cost)
            LIST_APPEND(p, mendable, a);
    }
    LIST_SORT(mendable, by_gain);
    LIST_APPEND(p, list, leading(p, counts, mendable));
    LIST_EACH(const speed_advice, a, mendable)
        if (list.count < MOST_ADVICE && !is_told(list, a->cause.id))
            LIST_APPEND(p, list, *a);
    return list;
}
