// Lab 08: a moving sum whose work-groups share their inputs in local memory.

// SOLUTION BEGIN
// in[i], or 0 outside the array. The index is signed, since the first halo lies before the start.
int value_or_zero(global const int *in, long i, uint n)
{
    return i >= 0 && i < n ? in[i] : 0;
}

// SOLUTION END
// out[i] = in[i - radius] + ... + in[i + radius] for each i < n, with zeros outside the array.
//   - Work-item i computes out[i]. n is at least 1.
//   - The local size is any number from 1 up, and the global size is n rounded up to a multiple.
//   - radius is at most the local size. It may be 0, or larger than n.
//   - `tile` has local size + 2 * radius cells, and starts unset.
kernel void stencil(global const int *in, global int *out, local int *tile, uint n, uint radius)
{
    // SOLUTION BEGIN
    //> // TODO: load this group's inputs into the tile, and then the halo on each side.
    //> // TODO: wait until the whole tile is there.
    //> // TODO: add up this work-item's window from the tile.
    const long i = get_global_id(0);
    const long size = get_local_size(0);
    const size_t lid = get_local_id(0);

    // Work-items beyond n load too: their neighbours need the zeros.
    tile[radius + lid] = value_or_zero(in, i, n);

    // The first `radius` work-items each bring one cell of either halo.
    if (lid < radius) {
        tile[lid] = value_or_zero(in, i - radius, n);
        tile[radius + size + lid] = value_or_zero(in, i + size, n);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // Only after the last barrier may a work-item drop out. tile[lid] holds in[i - radius].
    if (i < n) {
        int sum = 0;
        for (uint k = 0; k <= 2 * radius; k++)
            sum += tile[lid + k];
        out[i] = sum;
    }
    // SOLUTION END
}
