// Accesses that come close to the ends of their arrays.

kernel void guarded(global const int *in, global int *out, local int *scratch, uint n)
{
    const uint i = get_global_id(0);
    if (i < n)
        out[i] = (i > 0 ? in[i - 1] : 0) + (i + 1 < n ? in[i + 1] : 0);
}

kernel void from_the_end(global const int *in, global int *out, local int *scratch, uint n)
{
    global const int *end = in + n;
    const int i = get_global_id(0);
    if (i < n)
        out[i] = end[-1 - i];
}

kernel void flat_tile(global const int *in, global int *out, local int *scratch, uint n)
{
    local int tile[4][8];
    const uint i = get_global_id(0);
    const uint l = get_local_id(0);
    (&tile[0][0])[l] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n)
        out[i] = tile[3 - l / 8][l % 8];
}

kernel void vectors_that_fit(global const int *in, global int *out, local int *scratch, uint n)
{
    const uint i = get_global_id(0);
    if (i < n / 4)
        ((global int4 *)out)[i] = vload4(0, in + min(4 * i + 1, n - 4));
}

kernel void whole_rows(global const int *in, global int *out, local int *scratch, uint n)
{
    int grid[3][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}};
    const uint i = get_global_id(0);
    int sum = 0;
    for (const int *cell = grid[i % 3]; cell != &grid[i % 3][4]; cell++)
        sum += *cell;
    if (i < n)
        out[i] = sum + grid[2][i % 4] + ((const int *)grid)[i % 12];
}

typedef struct {
    int counts[3];
    int total;
} tally;

kernel void whole_members(global const int *in, global int *out, local int *scratch, uint n)
{
    global const tally *all = (global const tally *)in;
    const uint i = get_global_id(0);
    if (i < n)
        out[i] = all[i / 4].counts[i % 3] + all[i / 4].total + ((global const int *)all)[i];
}

// The compiler stores these as structs of the given values and the zeros, which an index may cross.
kernel void partly_initialised(global const int *in, global int *out, local int *scratch, uint n)
{
    constant int flat[40] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    constant int rows[12][20] = {{1}, {2, 3}};
    constant struct {
        int first, rest[20];
    } records[12] = {{1, {2}}};
    int mine[40] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    int my_rows[12][20] = {{1}, {2, 3}};
    const uint i = get_global_id(0);
    if (i < n)
        out[i] = flat[i % 40] + flat[39] + (flat + 5)[i % 35] + rows[i % 12][i % 20] +
                 rows[0][i % 20] + rows[1][i % 20] + records[i % 12].rest[i % 20] +
                 records[0].rest[i % 20] + mine[i % 40] + my_rows[i % 12][i % 20];
}
