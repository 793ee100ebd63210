// Adds the window four cells at a time with vload4.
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
    if (i >= n)
        return;
    int4 s = 0;
    uint j = 0, w = 2 * radius + 1;
    for (; j + 4 <= w; j += 4)
        s += vload4(0, tile + l + j);
    for (; j < w; j++)
        s.x += tile[l + j];
    out[i] = s.x + s.y + s.z + s.w;
}
