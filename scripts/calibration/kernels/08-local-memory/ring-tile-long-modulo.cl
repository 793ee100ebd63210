// Keeps the tile as a ring, with a 64-bit remainder at each access.
int fetch(global const int *in, long at, uint n)
{
    return at >= 0 && at < n ? in[at] : 0;
}

kernel void stencil(global const int *in, global int *out, local int *tile, uint n, uint radius)
{
    uint l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    uint cells = size + 2 * radius, base = i - l;
    for (uint t = l; t < cells; t += size)
        tile[((ulong)base + t) % cells] = fetch(in, (long)base + t - radius, n);
    barrier(CLK_LOCAL_MEM_FENCE);
    long sum = 0;
    for (ulong j = 0; j <= 2 * radius; j++)
        sum += tile[(i + j) % cells];
    if (i < n)
        out[i] = (int)sum;
}
