// Turns a launch's counts into advice. The times say which limit matters and on which line, the other
// counts of that line say why, and cost_of_times() says what is left once that is mended.
#include "judge/advice.h"

#include "course/catalogue.h"
#include "judge/slow_causes.h"
#include "run/evidence.h"

enum { MOST_ADVICE = 3 };

// A second cause is told only if mending it would leave no more than this share of the cost.
#define WORTH_TELLING 0.9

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
        if (measurement_of(line->measurements, limit_measures[limit]) == 0)
            continue;
        cause c = slow_cause(&other, limit);
        // A line that loads waits mostly for that, however little else it does.
        if (!(1U << limit & (BIT(MEMORY) | BIT(CACHE) | WAITING)) &&
            c.limits == (1U << limit | WAITING) &&
            measurement_of(line->measurements, MEASURE_LOAD_REQUESTS) > 0)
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
    const place at = busiest_line(&(place){p, counts, {0}}, limit_measures[limit]);
    const cause c = slow_cause(&at, limit);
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
