// Barriers, the start of groups, and how many groups run at once.

BENCHMARK(barriers)
{
    float x = LANE;
    BY_EIGHT for (uint s = 0; s < steps; s++)
    {
        x = x * x + 1;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    KEEP(x);
}

BENCHMARK(nothing)
{
    KEEP(a);
}

// Tallies the most groups that were ever under way together, each with `bytes` of local memory.
#define RESIDENT(bytes)                                                                            \
    BENCHMARK(resident_##bytes)                                                                    \
    {                                                                                              \
        volatile local uint room[bytes / 4];                                                       \
        if (LOCAL_ID == 0) {                                                                       \
            atomic_max(tally, atomic_inc(tally + 1) + 1);                                          \
            room[a] = a;                                                                           \
            uint at = a;                                                                           \
            for (uint s = 0; s < steps; s++)                                                       \
                at = room[at];                                                                     \
            room[a] = atomic_dec(tally + 1 + at);                                                  \
        }                                                                                          \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        KEEP(room[a]);                                                                             \
    }

RESIDENT(16)
RESIDENT(7168)
RESIDENT(8192)
RESIDENT(10240)
RESIDENT(11264)
RESIDENT(12288)
RESIDENT(16384)
RESIDENT(18432)
RESIDENT(24576)
RESIDENT(32768)
RESIDENT(37888)
RESIDENT(45056)
RESIDENT(46080)

// A group's whole life is a load from DRAM and a store. Its local memory lets only a few run at once.
BENCHMARK(short_life)
{
    volatile local uint room[46080 / 4];
    room[LOCAL_ID] = data[ID & (b - 1)];
    data[b + (ID & (b - 1))] = room[LOCAL_ID];
}
