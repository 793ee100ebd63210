// Reloads the tile for each offset of the window, between two barriers.
int fetch(global const int *in, long at, uint n)
{
    return at >= 0 && at < n ? in[at] : 0;
}

kernel void stencil(global const int *in, global int *out, local int *tile, uint n, uint radius)
{
    uint l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    uint cells = size + 2 * radius, base = i - l;
    int sum = 0;
    for (int d = -(int)radius; d <= (int)radius; d++) {
        tile[l] = fetch(in, (long)i + d, n);
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += tile[l];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < n)
        out[i] = sum;
}
