// The last work-item makes a prefix sum of the tile; windows are differences.
int fetch(global const int *in, long at, uint n)
{
    return at >= 0 && at < n ? in[at] : 0;
}

kernel void stencil(global const int *in, global int *out, local int *tile, uint n, uint radius)
{
    uint l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    uint cells = size + 2 * radius, base = i - l;
    for (uint t = l; t < cells; t += size)
        tile[t] = fetch(in, (long)base + t - radius, n);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l == size - 1)
        for (uint t = 1; t < cells; t++)
            tile[t] += tile[t - 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n)
        out[i] = tile[l + 2 * radius] - (l ? tile[l - 1] : 0);
}
