// Walks the whole tile and multiplies by a window mask.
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
    int sum = 0;
    for (uint t = cells; t-- > 0;)
        sum += tile[t] * (int)(abs_diff(t, l + radius) <= radius);
    if (i < n)
        out[i] = sum;
}
