// Turns the tile into sums of pairs, which halves the window loop.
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
    int sum = tile[l + 2 * radius], p[3];
    for (uint q = 0; q < 3; q++) {
        uint t = l + q * size;
        p[q] = t + 1 < cells ? tile[t] + tile[t + 1] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint q = 0; q < 3; q++)
        if (l + q * size < cells)
            tile[l + q * size] = p[q];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint j = 0; j < radius; j++)
        sum += tile[l + 2 * j];
    if (i < n)
        out[i] = sum;
}
