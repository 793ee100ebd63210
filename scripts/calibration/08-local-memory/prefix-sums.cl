// A window is the difference of two running sums. The halos must not outnumber the group.
int value_or_zero(global const int *in, int i, uint n)
{
    return i >= 0 && i < n ? in[i] : 0;
}

kernel void stencil(global const int *in, global int *out, local int *tile, uint n, uint radius)
{
    const int i = get_global_id(0);
    const int lid = get_local_id(0);
    const int size = get_local_size(0);
    const int r = radius;
    const int cells = size + 2 * r;
    const int far = lid + size;
    for (int k = lid; k < cells; k += size)
        tile[k] = value_or_zero(in, i - lid - r + k, n);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = 1; step < cells; step *= 2) {
        const int for_near = lid >= step ? tile[lid - step] : 0;
        const int for_far = far < cells ? tile[far - step] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        tile[lid] += for_near;
        if (far < cells)
            tile[far] += for_far;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < n)
        out[i] = tile[lid + 2 * r] - (lid > 0 ? tile[lid - 1] : 0);
}
