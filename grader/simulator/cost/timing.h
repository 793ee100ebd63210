// The timing model: how long each limit would hold a launch on the described GPU, line by line
// (docs/cost-model.md). The watcher of counts tells it what the launch does.
#ifndef SIMULATOR_COST_TIMING_H
#define SIMULATOR_COST_TIMING_H

#include "base/cost.h"
#include "simulator/cost/lines.h"
#include "simulator/watch/requests.h"

typedef struct timing timing;

timing *timing_new(run *r, const line_table *lines);
void timing_entered(timing *t, const block *b);

// `passes` are those of a load or a store of local memory.
void timing_served(timing *t, const request *q, size_t passes);

// It takes those of private arrays, of images and of a group's copies, and passes over the rest.
void timing_accessed(timing *t, const memory_access *a);
void timing_met(timing *t, const instruction *barrier);
void timing_group_ended(timing *t);

// Fills in the times of each line, in the unit of `cost`.
void timing_end(timing *t, uint64_t (*times)[LIMIT_COUNT]);
unsigned timing_resident_groups(const timing *t);

// After the end: how many of a line's compare-and-swaps the other groups of a full GPU would spoil.
uint64_t timing_spoiled_swaps(const timing *t, size_t line);

#endif
