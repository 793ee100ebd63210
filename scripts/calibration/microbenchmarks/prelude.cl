// What every microbenchmark shares. The host puts this text before each file's own.

// Each work-item takes `steps` steps. The plan gives `a` and `b`, so the compiler knows neither.
// `launch` differs from one launch to the next, and tally[0] is reported.
#define BENCHMARK(name)                                                                            \
    kernel void name(global uint *data, global uint *tally, uint steps, uint a, uint b, uint launch)

#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#define BY_EIGHT _Pragma("unroll 8")

#define ID ((uint)get_global_id(0))
#define LOCAL_ID ((uint)get_local_id(0))
#define LANE (LOCAL_ID % 32)

// A store that never happens, which the compiler cannot know. So it must compute the value.
#define KEEP(value)                                                                                \
    if (steps == UINT_MAX)                                                                         \
    data[ID] = (uint)(value)

// Runs before each benchmark: each of the first b words names the word that lies a words on.
BENCHMARK(link_words)
{
    for (uint i = ID; i < b; i += get_global_size(0))
        data[i] = (i + a) % b;
}
