// Kernels whose counts are worked out by hand, for tests/simulator/costs.bats.
//
// An "expect" line holds totals of the kernel that follows. A launch is one warp of 32 work-items
// with 32 banks, unless "launch" lines replace lines of its launch.txt. `data` has 4096 ints.
#define USUAL global int *data, local int *tile
#define ID get_global_id(0)
#define WAIT barrier(CLK_LOCAL_MEM_FENCE)

// ---- Global memory ----

// 32 ints are 128 bytes, or 4 sectors, each way.
// expect load-requests=1 load-sectors=4 load-sectors-least=4 load-bytes=128
// expect store-requests=1 store-sectors=4 store-sectors-least=4 store-bytes=128
// expect local-requests=0 barriers=0 idle-lanes=0 longest-chain=2
// A load, an addition and a store.
// expect instructions=3
// expect warp-waits=2 groups=1
kernel void coalesced(USUAL)
{
    data[ID] += 1;
}

// Loads are 8 bytes apart and span 256 bytes. Stores are 32 bytes apart, a sector each.
// expect load-sectors=8 load-sectors-least=4 store-sectors=32 store-sectors-least=4
kernel void strided(USUAL)
{
    data[1024 + 8 * ID] = data[2 * ID];
}

// expect load-requests=1 load-sectors=1 load-sectors-least=1 load-bytes=128
kernel void broadcast(USUAL)
{
    data[ID] = data[100];
}

// Bytes 4 to 131 lie in sectors 0 to 4.
// expect store-sectors=5 store-sectors-least=4
kernel void misaligned(USUAL)
{
    data[ID + 1] = 0;
}

// A warp is 4 rows of 8. Along rows that is 4 runs of 32 bytes, and down columns it is 8 runs of
// 16 bytes. There are 2 warps.
// launch global 8 8
// launch local 8 8
// expect load-requests=2 load-sectors=8 store-sectors=16 store-sectors-least=8
kernel void two_dimensions(USUAL)
{
    data[1024 + 64 * ID + get_global_id(1)] = data[64 * get_global_id(1) + ID];
}

// A warp does not reach into the next group: 4 groups of 8 make 4 requests of one sector, and 24
// lanes are idle in each of the 4 stores.
// launch local 8
// expect store-requests=4 store-sectors=4 instructions=4 idle-lanes=96
// Each group is a whole warp that waits for one store.
// expect warp-waits=4 groups=4
kernel void small_groups(USUAL)
{
    data[ID] = 0;
}

// 32 times 16 bytes are 16 sectors, in one request.
// expect load-requests=1 load-sectors=16 store-requests=1 store-sectors=16 store-bytes=512
kernel void vectors(USUAL)
{
    vstore4(vload4(ID, data), ID, data + 1024);
}

// The source names the vector 4 times, but it is loaded once. Each work-item stores 4 bytes, 16
// apart from its neighbour's, and loads nothing to do so.
// expect load-requests=1 load-bytes=512 store-bytes=128 store-sectors=16 store-sectors-least=4
kernel void swizzles(USUAL)
{
    global int4 *v = (global int4 *)data;
    v[32 + ID].y = v[ID].x + v[ID].y + v[ID].z + v[ID].w;
}

// A store may change the cell, so the second load counts.
// expect load-requests=2 store-requests=2
kernel void load_after_store(USUAL)
{
    data[32 + ID] = data[ID];
    data[64 + ID] = data[ID];
}

typedef struct {
    int part[3];
} triple;

// 32 times 12 bytes are 12 sectors.
// expect load-requests=1 load-sectors=12 store-requests=1 store-sectors=12
kernel void struct_copy(USUAL)
{
    global triple *t = (global triple *)data;
    t[32 + ID] = t[ID];
}

// 72 ints are dealt out as 32, 32 and 8: 4 + 4 + 1 sectors. The wait is a barrier.
// expect load-requests=3 load-sectors=9 load-bytes=288 local-passes=3 barriers=1 longest-chain=6
kernel void group_copy(USUAL)
{
    event_t copied = async_work_group_copy(tile, data, 72, 0);
    wait_group_events(1, &copied);
}

// 4 rows of 16 ints are dealt out as two requests of 32, and each work-item gets 2 elements.
// expect load-requests=2 load-sectors=8 local-requests=2 longest-chain=4
kernel void row_copies(USUAL)
{
    event_t copied = 0;
    for (int row = 0; row < 4; row++)
        copied = async_work_group_copy(tile + 16 * row, data + 64 * row, 16, copied);
    wait_group_events(1, &copied);
}

constant int table[2] = {5, 6};

// Only the table is in memory.
// expect load-requests=1 load-bytes=128
kernel void first_values(USUAL)
{
    int zeros[8] = {0};
    int weights[3] = {1, 2, 1};
    data[ID] = zeros[ID % 8] + weights[ID % 3] + table[ID % 2];
}

// Two elements of each vector are stored, and nothing is loaded.
// expect load-requests=0 store-bytes=256 store-sectors=16 store-sectors-least=8
kernel void two_elements(USUAL)
{
    ((global int4 *)data)[ID].zw = (int2)(1, 2);
}

// expect load-requests=0 store-requests=0
kernel void printing(USUAL)
{
    printf("%s", "");
}

// ---- Which lanes run together ----

// Each lane stores once, but in 4 different turns. Each turn's 8 lanes touch all 4 sectors.
// expect store-requests=4 store-sectors=16 store-sectors-least=4
kernel void guard_in_loop(USUAL)
{
    for (uint turn = 0; turn < 4; turn++)
        if (ID % 4 == turn)
            data[ID] = 0;
}

// The inner loop takes 1 turn for even lanes and 2 for odd ones, and they meet again for each of
// the 3 outer turns: 3 * 2 requests, each within one row of 4 sectors.
// expect store-requests=6 store-sectors=24 longest-chain=6
kernel void uneven_inner_loop(USUAL)
{
    for (uint row = 0; row < 3; row++)
        for (uint turn = 0; turn <= ID % 2; turn++)
            data[32 * row + ID] = 0;
}

// The same as guard_in_loop.
// expect store-requests=4 store-sectors=16
kernel void loop_by_goto(USUAL)
{
    uint turn = 0;
again:
    if (ID % 4 == turn)
        data[ID] = 0;
    if (++turn < 4)
        goto again;
}

void clear(global int *cell)
{
    *cell = 0;
}

// Half of the warp makes the first call, 2 sectors, and all of it the second, 4 sectors.
// expect store-requests=2 store-sectors=6
kernel void two_calls(USUAL)
{
    if (ID < 16)
        clear(data + ID);
    clear(data + 64 + ID);
}

// All lanes compare and branch. 24 sit out the store.
// expect instructions=3 idle-lanes=24
kernel void idle_lanes(USUAL)
{
    if (ID < 8)
        data[ID] = 0;
}

// Keeping the condition in a variable adds nothing.
// expect instructions=3
kernel void named_condition(USUAL)
{
    const bool is_first = ID < 8;
    if (is_first)
        data[ID] = 0;
}

// ---- Local memory ----

// One store goes to two arrays, and is one request. Word 0 of each is in bank 0.
// expect local-requests=1 local-passes=2
kernel void two_arrays(USUAL)
{
    local int other[16];
    (ID < 16 ? tile : other)[ID % 16] = 0;
}

// A row takes 1 pass. A column of a tile 32 wide lies in one bank, and takes 32.
// expect local-requests=2 local-passes=33 bank-conflicts=31
kernel void unpadded_tile(USUAL)
{
    local int square[32][32];
    square[0][ID] = 0;
    square[ID][1] = 0;
}

// Word 33 * i + 1 is in bank i + 1.
// expect local-requests=2 local-passes=2 bank-conflicts=0
kernel void padded_tile(USUAL)
{
    local int square[32][33];
    square[0][ID] = 0;
    square[ID][1] = 0;
}

// A stride of 2 puts 2 words in each even bank. One word for all lanes takes 1 pass.
// expect local-passes=3 bank-conflicts=1
kernel void local_broadcast(USUAL)
{
    tile[2 * ID] = 0;
    WAIT;
    data[ID] = tile[0];
}

// 4 phases of 8 lanes, each of which covers the 32 banks once.
// expect local-requests=1 local-passes=4 bank-conflicts=0
kernel void local_vectors(USUAL)
{
    vstore4((int4)0, ID, tile);
}

// With every second vector, a phase's lanes 0 and 4 share banks, and so on.
// expect local-passes=8 bank-conflicts=4
kernel void strided_local_vectors(USUAL)
{
    vstore4((int4)0, 2 * ID, tile);
}

// 4 lanes share each word.
// expect local-passes=1 bank-conflicts=0
kernel void local_bytes(USUAL)
{
    ((local char *)tile)[ID] = 0;
}

// ---- Atomic operations, barriers and the chain ----

// Each of 4 warps has 4 addresses, so 28 lanes collide. Each cell gets 128 / 4 operations, half of
// them from each group.
// launch global 128
// launch local 64
// expect global-atomics=128 global-collisions=112 hottest-atomic=32 longest-chain=16
// expect local-atomics=0 load-requests=0 store-requests=0
kernel void global_atomics(USUAL)
{
    atomic_inc(data + ID % 4);
}

// expect local-atomics=32 local-collisions=31 hottest-atomic=0 longest-chain=32
kernel void local_atomics(USUAL)
{
    atomic_inc(tile);
}

// One lane wins each turn, so 32 + 31 + ... + 1 lanes try.
// expect local-atomics=528 local-collisions=496 atomic-retries=496
kernel void retries(USUAL)
{
    if (ID == 0)
        tile[0] = 0;
    WAIT;
    int seen = 0;
    while (atomic_cmpxchg(tile, seen, seen + 1) != seen)
        seen++;
}

// A group of 64 makes 6 rounds. With the first barrier that is 7, for 2 warps in each of 2 groups.
// The chain is 1 store, then 2 loads and a store in each round.
// launch global 128
// launch local 64
// expect barriers=28 longest-chain=19
// All 4 warps stay for the whole chain, although only the first of each group adds.
// expect warp-waits=76 groups=2
kernel void tree(USUAL)
{
    const size_t lid = get_local_id(0);
    tile[lid] = 1;
    WAIT;
    for (size_t stride = 32; stride > 0; stride /= 2) {
        if (lid < stride)
            tile[lid] += tile[lid + stride];
        WAIT;
    }
}

// In the second group one work-item makes 10 stores, and after the barrier another makes 20.
// launch global 64
// expect longest-chain=30
// The first group's chain is 2, and each group is one warp.
// expect warp-waits=32 groups=2
kernel void slowest_group(USUAL)
{
    for (int i = 0; i < (ID == 40 ? 10 : 1); i++)
        data[ID] = i;
    WAIT;
    for (int i = 0; i < (ID == 50 ? 20 : 1); i++)
        data[ID] = i;
}

// ---- Other devices ----

// One warp of 64: 256 bytes are 8 sectors, and 64 words take 2 passes of 32 banks.
// launch count 64 32
// launch global 64
// launch local 64
// expect store-requests=1 store-sectors=8 local-passes=2 bank-conflicts=0 barriers=1
kernel void wide_warp(USUAL)
{
    data[ID] = 0;
    tile[ID] = 0;
    WAIT;
}

// 2 phases of 16 lanes, all in bank 0.
// launch count 32 16
// expect local-passes=32 bank-conflicts=30
kernel void few_banks(USUAL)
{
    tile[16 * ID] = 0;
}
