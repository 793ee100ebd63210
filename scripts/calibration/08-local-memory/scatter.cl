// The tile holds the sums, and each input is added to every window that it is in.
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
    tile[lid] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = lid - r; k < size + r; k += size) {
        const int value = value_or_zero(in, i - lid + k, n);
        for (int to = max(k - r, 0); to <= min(k + r, size - 1); to++)
            atomic_add(&tile[to], value);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n)
        out[i] = tile[lid];
}
