// The two end work-items load the halos; the sum builds up in volatile global memory.
int fetch(global const int *in, long at, uint n)
{
    return at >= 0 && at < n ? in[at] : 0;
}

kernel void stencil(global const int *in, global int *out, local int *tile, uint n, uint radius)
{
    uint l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    uint cells = size + 2 * radius, base = i - l;
    tile[radius + l] = fetch(in, i, n);
    if (l == 0)
        for (uint j = 0; j < radius; j++)
            tile[j] = fetch(in, (long)base + j - radius, n);
    if (l == size - 1)
        for (uint j = 0; j < radius; j++)
            tile[radius + size + j] = fetch(in, (long)i + 1 + j, n);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i >= n)
        return;
    volatile global int *mine = out + i;
    *mine = 0;
    for (uint j = 0; j <= 2 * radius; j++)
        *mine += tile[l + j];
}
