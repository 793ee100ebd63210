#include "base/cost.h"

#include <math.h>

#define NAME_OF(name, text) text,
const char *const limit_measures[LIMIT_COUNT] = {KERNEL_LIMITS(NAME_OF)};

// These work at the same time.
typedef enum { UNIT_MEMORY, UNIT_ACCESS, UNIT_ISSUE, UNIT_WAITING, UNIT_START, UNIT_COUNT } unit;

static const unit UNIT_OF[LIMIT_COUNT] = {
    [LIMIT_TIME_MEMORY] = UNIT_MEMORY,   [LIMIT_TIME_CACHE] = UNIT_ACCESS,
    [LIMIT_TIME_LOCAL] = UNIT_ACCESS,    [LIMIT_TIME_PRIVATE] = UNIT_ACCESS,
    [LIMIT_TIME_ATOMICS] = UNIT_ACCESS,  [LIMIT_TIME_ARITHMETIC] = UNIT_ISSUE,
    [LIMIT_TIME_SLOW_MATH] = UNIT_ISSUE, [LIMIT_TIME_BARRIERS] = UNIT_WAITING,
    [LIMIT_TIME_LATENCY] = UNIT_WAITING, [LIMIT_TIME_GROUPS] = UNIT_START,
};

// The fourth root of the sum of fourth powers is a maximum with a rounded corner: two units that are
// equally busy get in each other's way, and take 1.19 times as long as one.
uint64_t cost_of_times(const uint64_t times[LIMIT_COUNT])
{
    double busy[UNIT_COUNT] = {0};
    for (cost_limit limit = 0; limit < LIMIT_COUNT; limit++)
        busy[UNIT_OF[limit]] += (double)times[limit];
    double sum = 0;
    for (unit u = 0; u < UNIT_COUNT; u++) {
        const double square = busy[u] * busy[u];
        sum += square * square;
    }
    const double cost = sqrt(sqrt(sum)) + 0.5;
    return cost < 0x1p63 ? (uint64_t)cost : INT64_MAX;
}
