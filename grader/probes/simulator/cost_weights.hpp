// The measure `cost`: one estimate of a launch's relative time, from its other counts.
#ifndef SIMULATOR_COST_WEIGHTS_HPP
#define SIMULATOR_COST_WEIGHTS_HPP

#include "counts.hpp"

namespace clkit
{

// In units of one warp instruction. Whole numbers give the same cost on every machine.
constexpr uint64_t LOAD_SECTOR_WEIGHT = 4;
constexpr uint64_t STORE_SECTOR_WEIGHT = 8;
constexpr uint64_t LOCAL_PASS_WEIGHT = 4;
constexpr uint64_t GLOBAL_ATOMIC_WEIGHT = 8;
constexpr uint64_t HOTTEST_ATOMIC_WEIGHT = 200;
constexpr uint64_t LOCAL_ATOMIC_WEIGHT = 1;
constexpr uint64_t LOCAL_COLLISION_WEIGHT = 4;
constexpr uint64_t BARRIER_WEIGHT = 8;

inline uint64_t estimated_cost(const Counts &counts)
{
    return counts.instructions + LOAD_SECTOR_WEIGHT * counts.load_sectors +
           STORE_SECTOR_WEIGHT * counts.store_sectors + LOCAL_PASS_WEIGHT * counts.local_passes +
           GLOBAL_ATOMIC_WEIGHT * counts.global_atomics +
           HOTTEST_ATOMIC_WEIGHT * counts.hottest_atomic +
           LOCAL_ATOMIC_WEIGHT * counts.local_atomics +
           LOCAL_COLLISION_WEIGHT * counts.local_collisions + BARRIER_WEIGHT * counts.barriers;
}

} // namespace clkit

#endif
