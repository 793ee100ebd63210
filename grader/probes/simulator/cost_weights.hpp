// The measure `cost`: one estimate of a launch's relative time, from its other counts.
// `make calibrate-fit` writes this file (docs/calibration.md).
#ifndef SIMULATOR_COST_WEIGHTS_HPP
#define SIMULATOR_COST_WEIGHTS_HPP

#include "counts.hpp"

namespace clkit
{

// Whole numbers give the same cost on every machine.
inline uint64_t estimated_cost(const Counts &counts)
{
    uint64_t cost = 0;
    cost += 10 * counts.instructions;
    cost += 131 * counts.load_sectors;
    cost += 147 * counts.store_sectors;
    cost += 97 * counts.local_passes;
    cost += 423 * counts.barriers;
    cost += 56 * counts.global_atomics;
    cost += 2497 * counts.global_collisions;
    cost += 8 * counts.local_atomics;
    cost += 0 * counts.local_collisions;
    cost += 0 * counts.warp_waits;
    cost += 16082 * counts.groups;
    cost += 2000 * counts.hottest_atomic;
    return cost;
}

} // namespace clkit

#endif
