// Local, global and private memory. Unless a kernel says otherwise, neighbouring lanes are `a`
// elements apart.

// Each turn reads from a new place, so no load can be moved out of the loop.
#define READ_ROWS(type, array)                                                                     \
    type sum = 0;                                                                                  \
    ROLLED for (uint s = 0; s < steps; s += 32)                                                    \
    {                                                                                              \
        const uint first = (LANE * a + s) % 1024;                                                  \
        UNROLLED for (uint k = 0; k < 32; k++) sum += (array + first)[k * 32];                     \
    }

#define TILE(type, value)                                                                          \
    local type tile[2048];                                                                         \
    for (uint i = LOCAL_ID; i < 2048; i += get_local_size(0))                                      \
        tile[i] = (value);                                                                         \
    barrier(CLK_LOCAL_MEM_FENCE)

BENCHMARK(local_load)
{
    TILE(float, (float)i);
    READ_ROWS(float, tile);
    KEEP(sum);
}

BENCHMARK(local_load_wide)
{
    TILE(float4, (float4)(i, a, b, launch));
    READ_ROWS(float4, tile);
    KEEP(sum.x + sum.y + sum.z + sum.w);
}

// Whether the compiler merges the loads along a row of 16, and what that gains. A warp reads from
// `a` rows at once. A step is one float.
#define ALONG_ROWS(name, type, count, value)                                                       \
    BENCHMARK(name)                                                                                \
    {                                                                                              \
        local type tile[128][count];                                                               \
        for (uint i = LOCAL_ID; i < 128 * count; i += get_local_size(0))                           \
            tile[i / count][i % count] = (value);                                                  \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        type sum = 0;                                                                              \
        ROLLED for (uint s = 0; s < steps; s += 64)                                                \
        {                                                                                          \
            const uint y = (LANE * a / 32 + s / 32) % 32;                                          \
            UNROLLED for (uint k = 0; k < 4 * count; k++) sum +=                                   \
                tile[y + k / count * 32][k % count];                                               \
        }                                                                                          \
        KEEP(dot(sum, sum));                                                                       \
    }

ALONG_ROWS(local_row, float, 16, (float)i)
ALONG_ROWS(local_row_wide, float4, 4, (float4)(i, a, b, launch))

BENCHMARK(local_store)
{
    TILE(uint, i);
    volatile local uint *mine = tile + LOCAL_ID * a % 1024;
    for (uint s = 0; s < steps; s += 32) {
        UNROLLED for (uint k = 0; k < 32; k++) mine[k * 32] = s;
    }
    KEEP(tile[b]);
}

BENCHMARK(local_chase)
{
    TILE(uint, (i + a) % 2048);
    uint at = LANE;
    BY_EIGHT for (uint s = 0; s < steps; s++) at = tile[at];
    KEEP(at);
}

BENCHMARK(cached_load)
{
    READ_ROWS(float, (global const float *)data);
    KEEP(sum);
}

BENCHMARK(cached_load_wide)
{
    READ_ROWS(float4, (global const float4 *)data);
    KEEP(sum.x + sum.y + sum.z + sum.w);
}

// Each launch starts elsewhere, so that it does not find the last one's path in a cache.
BENCHMARK(global_chase)
{
    uint at = (uint)((ulong)launch * 40503 * 4096 % b) + LANE;
    BY_EIGHT for (uint s = 0; s < steps; s++) at = data[at];
    KEEP(at);
}

// The whole launch goes round and round the first b words. Where lanes are far apart, each round
// starts a line further on, so that it does not come back to the same few lines. A volatile load
// goes past L1.
#define SWEEP(name, access)                                                                        \
    BENCHMARK(name)                                                                                \
    {                                                                                              \
        const uint jump = (uint)((get_global_size(0) * a + (a > 32 ? 32 : 0)) % b);                \
        const ulong place = (ulong)ID * a;                                                         \
        uint at = (uint)((place + (a > 32 ? place / b * 512 : 0)) % b), sum = 0;                   \
        BY_EIGHT for (uint s = 0; s < steps; s++)                                                  \
        {                                                                                          \
            access;                                                                                \
            at = min(at + jump, at + jump - b);                                                    \
        }                                                                                          \
        KEEP(sum);                                                                                 \
    }

SWEEP(sweep_load, sum += ((volatile global uint *)data)[at])
SWEEP(sweep_store, data[at] = s)
SWEEP(sweep_atomic, atomic_add(data + at, s))

// Each word has one reader, so a group that lags gains nothing from one that leads.
BENCHMARK(sweep_own)
{
    const uint jump = get_global_size(0) * a, span = b / jump * jump;
    uint at = ID * a, sum = 0;
    BY_EIGHT for (uint s = 0; s < steps; s++)
    {
        sum += ((volatile global uint *)data)[at];
        at = min(at + jump, at + jump - span);
    }
    KEEP(sum);
}

// From the first b words to the next b, in vectors, to keep enough loads under way.
BENCHMARK(sweep_copy)
{
    global uint4 *vectors = (global uint4 *)data;
    const uint count = b / 4, jump = get_global_size(0);
    uint at = ID;
    for (uint s = 0; s < steps; s++) {
        vectors[count + at] = vectors[at];
        at = min(at + jump, at + jump - count);
    }
}

// A step uses a cell that only the run can tell: one for all lanes if a is 0, else each its own.
#define PRIVATE(name, bits, access)                                                                \
    BENCHMARK(name)                                                                                \
    {                                                                                              \
        uint cells[1 << bits], chance = ID * a * 2654435761u + b, sum = 0;                         \
        for (uint i = 0; i < 1 << bits; i++)                                                       \
            cells[i] = (i + b) % (1 << bits);                                                      \
        BY_EIGHT for (uint s = 0; s < steps; s++)                                                  \
        {                                                                                          \
            chance = chance * 1664525 + 1013904223;                                                \
            const uint at = chance >> (32 - bits);                                                 \
            access;                                                                                \
        }                                                                                          \
        KEEP(sum + cells[b % (1 << bits)]);                                                        \
    }

PRIVATE(private_update_16, 4, cells[at] += s)
PRIVATE(private_update_64, 6, cells[at] += s)
PRIVATE(private_update_256, 8, cells[at] += s)
PRIVATE(private_load_16, 4, sum += cells[at])
PRIVATE(private_load_64, 6, sum += cells[at])
PRIVATE(private_load_256, 8, sum += cells[at])
PRIVATE(private_chase, 6, sum = cells[sum])
