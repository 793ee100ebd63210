// Two pointers walk inwards from the ends of the window.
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
    local int *lo = tile + l, *hi = lo + 2 * radius;
    int sum = 0;
    while (lo != hi)
        sum += *lo++ + *hi--;
    if (i < n)
        out[i] = sum + *lo;
}
