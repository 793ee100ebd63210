// Atomic operations.

// `a` neighbouring work-items share a cell, and cells are b words apart.
#define LOCAL_ATOMIC(name, operation)                                                              \
    BENCHMARK(name)                                                                                \
    {                                                                                              \
        local uint cells[1024];                                                                    \
        for (uint i = LOCAL_ID; i < 1024; i += get_local_size(0))                                  \
            cells[i] = 0;                                                                          \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        volatile local uint *cell = cells + LOCAL_ID / a * b % 1024;                               \
        uint sum = LANE;                                                                           \
        BY_EIGHT for (uint s = 0; s < steps; s++) operation;                                       \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        KEEP(sum + *cell);                                                                         \
    }

LOCAL_ATOMIC(local_add, sum += atomic_add(cell, LANE))
LOCAL_ATOMIC(local_add_unused, atomic_add(cell, LANE))
LOCAL_ATOMIC(local_add_known_cell, atomic_add(cells, LANE))
LOCAL_ATOMIC(local_inc, sum += atomic_inc(cell))
LOCAL_ATOMIC(local_inc_unused, atomic_inc(cell))
LOCAL_ATOMIC(local_add_chain, sum = atomic_add(cell, sum))
LOCAL_ATOMIC(local_swap, sum += atomic_cmpxchg(cell, s, s + 1))
LOCAL_ATOMIC(local_swap_chain, sum = atomic_cmpxchg(cell, sum, s))

// In a step, every work-item adds to the cell by compare-and-swap. Tallies the tries.
#define SWAP_LOOP(cell)                                                                            \
    uint tries = 0;                                                                                \
    for (uint s = 0; s < steps; s++) {                                                             \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        uint seen = *(cell), expected;                                                             \
        do {                                                                                       \
            expected = seen;                                                                       \
            seen = atomic_cmpxchg(cell, expected, expected + a);                                   \
            tries++;                                                                               \
        } while (seen != expected);                                                                \
    }                                                                                              \
    if (get_group_id(0) == 0)                                                                      \
    atomic_add(tally, tries)

BENCHMARK(local_swap_loop)
{
    volatile local uint cell[1];
    if (LOCAL_ID == 0)
        cell[0] = 0;
    SWAP_LOOP(cell);
}

BENCHMARK(global_swap_loop)
{
    SWAP_LOOP((volatile global uint *)data);
}

// The whole launch shares the first b cells.
#define GLOBAL_ATOMIC(name, operation)                                                             \
    BENCHMARK(name)                                                                                \
    {                                                                                              \
        volatile global uint *cell = data + ID * a % b;                                            \
        uint sum = ID * 2654435761u;                                                               \
        BY_EIGHT for (uint s = 0; s < steps; s++) operation;                                       \
        KEEP(sum);                                                                                 \
    }

GLOBAL_ATOMIC(global_add, atomic_add(cell, LANE))
GLOBAL_ATOMIC(global_add_first_lane, if (LANE == 0) atomic_add(cell, s))
GLOBAL_ATOMIC(global_add_known_cell, atomic_add(data, LANE))
GLOBAL_ATOMIC(global_inc_random, atomic_inc(data + mul_hi(sum = sum * 1664525 + 1013904223, b)))
GLOBAL_ATOMIC(global_add_chain, sum = atomic_add(cell, sum))
GLOBAL_ATOMIC(global_swap, sum += atomic_cmpxchg(cell, s, s + 1))
GLOBAL_ATOMIC(global_swap_chain, sum = atomic_cmpxchg(cell, sum, s))
