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
    cost += 100 * counts.load_sectors;
    cost += 105 * counts.store_sectors;
    cost += 68 * counts.local_passes;
    cost += 385 * counts.barriers;
    cost += 65 * counts.global_atomics;
    cost += 1886 * counts.global_collisions;
    cost += 21 * counts.local_atomics;
    cost += 0 * counts.local_collisions;
    cost += 2000 * counts.hottest_atomic;
    return cost;
}

} // namespace clkit

#endif
