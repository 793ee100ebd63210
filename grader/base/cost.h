// The measure `cost`: a launch's time on the described GPU, from the times of its limits. All are in
// tenths of a picosecond (docs/cost-model.md).
#ifndef BASE_COST_H
#define BASE_COST_H

#include "base/event.h"

// LIMIT_TIME_MEMORY, LIMIT_TIME_CACHE and so on.
#define ENUMERATE_LIMIT(name, text) LIMIT_##name,
typedef enum { KERNEL_LIMITS(ENUMERATE_LIMIT) LIMIT_COUNT } cost_limit;

extern const char *const limit_measures[LIMIT_COUNT];

// Times that share a unit of the GPU add up, and units overlap. Lowering a time never raises it.
uint64_t cost_of_times(const uint64_t times[LIMIT_COUNT]);

#endif
