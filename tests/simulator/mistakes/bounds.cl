// Accesses outside an array, or against its rules. right/bounds.cl has the controls.

kernel void no_guard(global const int *in, global int *out, local int *scratch, uint n)
{
    const uint i = get_global_id(0);
    out[i] = in[i];
}

kernel void below_unsigned(global const int *in, global int *out, local int *scratch, uint n)
{
    const uint i = get_global_id(0);
    if (i < n)
        out[i] = in[i - 1];
}

kernel void below_signed(global const int *in, global int *out, local int *scratch, uint n)
{
    const int i = get_global_id(0);
    if (i < n)
        out[i - 1] = in[i];
}

kernel void past_scratch(global const int *in, global int *out, local int *scratch, uint n)
{
    const uint l = get_local_id(0);
    scratch[l + 1] = 1;
}

kernel void past_tile(global const int *in, global int *out, local int *scratch, uint n)
{
    local int tile[4][8];
    const uint l = get_local_id(0);
    tile[l / 8 + 1][l % 8] = 1;
}

kernel void past_private(global const int *in, global int *out, local int *scratch, uint n)
{
    int first[4] = {1, 2, 3, 4};
    int second[4] = {5, 6, 7, 8};
    const uint i = get_global_id(0);
    if (i < n)
        out[i] = first[i - 1] + second[0];
}

constant int table[3] = {1, 2, 3};

kernel void past_table(global const int *in, global int *out, local int *scratch, uint n)
{
    const uint i = get_global_id(0);
    if (i < n)
        out[i] = table[i % 4];
}

kernel void vector_tail(global const int *in, global int *out, local int *scratch, uint n)
{
    if (get_global_id(0) == 0)
        out[0] = vload4(0, in + n - 2).x;
}

kernel void atomic_past_end(global const int *in, global int *out, local int *scratch, uint n)
{
    atomic_xchg(&out[n], 1);
}

kernel void writes_input(global const int *in, global int *out, local int *scratch, uint n)
{
    const uint i = get_global_id(0);
    if (i < n)
        ((global int *)in)[i] = 0;
}

kernel void misaligned(global const int *in, global int *out, local int *scratch, uint n)
{
    if (get_global_id(0) == 0)
        out[0] = (*(global const int4 *)(in + 1)).y;
}

kernel void flood_then_race(global const int *in, global int *out, local int *scratch, uint n)
{
    for (uint j = 0; j < 200; j++)
        out[n + j] = in[n + j];
    out[0] = get_global_id(0);
}

kernel void into_the_next_row(global const int *in, global int *out, local int *scratch, uint n)
{
    local int tile[5][8];
    const uint l = get_local_id(0);
    tile[l / 8][l % 8 + 1] = 1;
}

kernel void into_the_row_before(global const int *in, global int *out, local int *scratch, uint n)
{
    int grid[3][4] = {{0}};
    const int i = get_global_id(0);
    if (i < n)
        out[i] = grid[1][i % 4 - 1];
}

typedef struct {
    int counts[3];
    int total;
} tally;

kernel void into_the_next_member(global const int *in, global int *out, local int *scratch, uint n)
{
    tally mine = {{0, 0, 0}, 0};
    mine.counts[get_local_id(0) % 4] = 1;
}

kernel void member_in_a_buffer(global const int *in, global int *out, local int *scratch, uint n)
{
    global const tally *all = (global const tally *)in;
    const uint i = get_global_id(0);
    if (i < 4)
        out[i] = all[1].counts[i];
}

constant int too_many[16385] = {1};

kernel void constant_over_limit(global const int *in, global int *out, local int *scratch, uint n)
{
    if (get_global_id(0) == 0)
        out[0] = too_many[n];
}

// The compiler stores an array that ends in zeros as a struct.
typedef int short_row[20];
constant int few_given[100] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
constant short_row few_rows[12] = {{1}, {2, 3}};
constant tally few_tallies[10] = {{{1}, 2}};

kernel void past_the_zeros(global const int *in, global int *out, local int *scratch, uint n)
{
    int mine[100] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    constant short inner[50] = {1, 2};
    if (get_global_id(0) > 0)
        return;
    out[0] = few_given[n];
    out[0] = few_rows[n - 88][3];
    out[0] = few_tallies[n - 90].total;
    out[0] = mine[n];
    out[0] = inner[n];
}

kernel void into_a_row_of_zeros(global const int *in, global int *out, local int *scratch, uint n)
{
    if (get_global_id(0) == 0)
        out[0] = few_rows[n - 99][n - 80];
}
