// Kernels whose times are worked out by hand, for tests/simulator/timing.bats.
//
// A "cycles" line holds a limit of the kernel that follows, and the cycles of one compute unit that it
// stands for, in the terms of gpu.h. A launch is 4 groups of 256, or 32 warps. `data` has 65536 ints.
#define USUAL global int *data, local int *tile
#define ID get_global_id(0)
#define LOCAL_ID get_local_id(0)
#define WAIT barrier(CLK_LOCAL_MEM_FENCE)

// 1024 ints are 128 sectors, which DRAM reads once although two loads touch them.
// cycles time-memory 128 * (DRAM_READ_SECTOR_CYCLES + DRAM_WRITE_SECTOR_CYCLES)
// cycles time-groups 4 * GROUP_START_CYCLES
// cycles time-barriers 0
kernel void streams(USUAL)
{
    data[4096 + ID] = data[ID] + data[ID ^ 32];
}

// Every group reads the same table, so only the stores reach DRAM.
// cycles time-memory 128 * DRAM_WRITE_SECTOR_CYCLES
kernel void shares_a_table(USUAL)
{
    data[4096 + ID] = data[LOCAL_ID];
}

// Each lane's store is alone in its line, and L2 takes far longer over that than L1.
// cycles time-cache 1024 * L2_SCATTERED_STORE_CYCLES
kernel void scatters(USUAL)
{
    data[32 * ID] = 1;
}

// Each of a warp's 8 loads fetches its 4 sectors from L2 again. Its store costs L2 a little more.
// cycles time-cache 32 * 8 * 4 * L2_LOAD_SECTOR_CYCLES to 32 * (8 * 4 * L2_LOAD_SECTOR_CYCLES + 4 * L2_STORE_SECTOR_CYCLES)
kernel void polls(USUAL)
{
    volatile global int *cell = data + ID;
    int sum = 0;
    for (int i = 0; i < 8; i++)
        sum += *cell;
    data[4096 + ID] = sum;
}

// Without `volatile` in the cast, only the last store would be left.
// cycles time-local 32 * 8 * LOCAL_STORE_CYCLES
kernel void stores_again(USUAL)
{
    for (int i = 0; i < 8; i++)
        ((volatile local int *)tile)[LOCAL_ID] = i;
}

// Each warp's store has 8 words in each of 4 banks.
// cycles time-local 32 * (LOCAL_STORE_CYCLES + 7 * LOCAL_CONFLICT_CYCLES)
kernel void conflicts(USUAL)
{
    tile[8 * LOCAL_ID] = 1;
}

// Four lanes add to each cell.
// cycles time-atomics 32 * (LOCAL_ATOMIC_CYCLES + 3 * LOCAL_ATOMIC_UNUSED_COLLISION_CYCLES)
kernel void collides(USUAL)
{
    atomic_add(&tile[LOCAL_ID / 4], 5);
}

// The compiler sees the one cell, and makes one operation of a warp's.
// cycles time-atomics 32 * LOCAL_ATOMIC_CYCLES
kernel void combines(USUAL)
{
    atomic_add(tile, 5);
}

// All groups share one line, which serves a request while every unit waits.
// cycles time-atomics 32 * GLOBAL_ATOMIC_LINE_ELAPSED * UNITS
kernel void shares_cells(USUAL)
{
    atomic_add(&data[LOCAL_ID % 32], 5);
}

// Each of a group's 256 lanes tries about 128 times, where one warp alone would try 16 times.
// cycles time-atomics 4 * 256 * 128 * LOCAL_SWAP_COLLISION_CYCLES
kernel void contends(USUAL)
{
    if (LOCAL_ID == 0)
        tile[0] = 0;
    WAIT;
    int seen = tile[0], expected;
    WAIT;
    do {
        expected = seen;
        seen = atomic_cmpxchg(tile, expected, expected + 1);
    } while (seen != expected);
}

void swap_back(volatile global int *cell)
{
    int old;
    do {
        old = atomic_xchg(cell, 0);
    } while (atomic_cmpxchg(cell, 0, old) != 0);
}

// No two lanes of a group meet, but every group uses the same 256 cells.
kernel void swaps_shared_cells(USUAL)
{
    swap_back(&data[LOCAL_ID]);
}

kernel void swaps_own_cells(USUAL)
{
    swap_back(&data[ID]);
}

// One store and one load with an index that is known only at run time.
// cycles time-private 32 * 2 * PRIVATE_SMALL_UNIFORM_CYCLES
kernel void spills(USUAL)
{
    int cells[8];
    cells[get_work_dim() + 3] = (int)ID;
    data[ID] = cells[get_local_size(0) / 64];
}

// cycles time-private 0
kernel void keeps_registers(USUAL)
{
    int cells[8];
    for (int i = 0; i < 8; i++)
        cells[i] = (int)ID * i;
    data[ID] = cells[3] + cells[7];
}

// A chain of 100 loads, each from DRAM, in groups of which 8 are resident. That is most of the wait.
// cycles time-latency 4 * 100 * DRAM_LATENCY / 8 to 4 * 130 * DRAM_LATENCY / 8
kernel void chases(USUAL)
{
    int at = (int)get_group_id(0) * 16384;
    for (int i = 0; i < 100; i++)
        at += 32 + (data[at] & (int)get_global_offset(0));
    data[ID] = at;
}

// The same by one warp, while the 7 others of its group wait at a barrier.
// cycles time-barriers 4 * 100 * DRAM_LATENCY / 8 * 7 / 8 to 4 * 130 * DRAM_LATENCY / 8 * 7 / 8
kernel void chases_alone(USUAL)
{
    int at = (int)get_group_id(0) * 16384;
    for (int i = 0; LOCAL_ID == 0 && i < 100; i++)
        at += 32 + (data[at] & (int)get_global_offset(0));
    WAIT;
    data[ID] = at;
}

// ---- Three spellings of one reduction ----

kernel void spelled_plainly(USUAL)
{
    const uint lid = LOCAL_ID;
    tile[lid] = data[ID];
    WAIT;
    for (uint stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
        if (lid < stride)
            tile[lid] += tile[lid + stride];
        WAIT;
    }
    if (lid == 0)
        data[8192 + get_group_id(0)] = tile[0];
}

kernel void spelled_at_length(USUAL)
{
    const int value = data[get_group_id(0) * get_local_size(0) + get_local_id(0)];
    *(tile + get_local_id(0)) = value * 1 + 0;
    WAIT;
    int live = (int)get_local_size(0);
    while (live > 1) {
        live = live >> 1;
        const bool takes_part = (int)get_local_id(0) < live;
        if (takes_part == true) {
            int pair[2];
            for (int k = 0; k < 2; k++)
                pair[k] = tile[(int)get_local_id(0) + k * live];
            tile[get_local_id(0)] = pair[0] + pair[1];
        }
        WAIT;
    }
    if (get_local_id(0) != 0)
        return;
    data[8192 + get_group_id(0)] = *tile;
}

void add_cell(local int *to, local const int *from)
{
    *to = *to + *from;
}

kernel void spelled_with_a_helper(USUAL)
{
    const size_t lid = LOCAL_ID;
    tile[lid] = data[ID];
    for (size_t stride = get_local_size(0) / 2; stride != 0; stride >>= 1) {
        WAIT;
        if (stride > lid)
            add_cell(&tile[lid], &tile[lid + stride]);
    }
    if (!lid)
        data[8192 + get_group_id(0)] = tile[lid];
}
