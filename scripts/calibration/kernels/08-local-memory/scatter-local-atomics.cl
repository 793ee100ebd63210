// Scatters each input into the sums that need it with local atomics.
int fetch(global const int *in, long at, uint n)
{
    return at >= 0 && at < n ? in[at] : 0;
}

kernel void stencil(global const int *in, global int *out, local int *tile, uint n, uint radius)
{
    uint l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    uint cells = size + 2 * radius, base = i - l;
    tile[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint t = l; t < cells; t += size) {
        int v = fetch(in, (long)base + t - radius, n);
        for (uint j = 0; j <= 2 * radius; j++)
            if (t >= j && t - j < size)
                atomic_add(tile + (t - j), v);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n)
        out[i] = tile[l];
}
