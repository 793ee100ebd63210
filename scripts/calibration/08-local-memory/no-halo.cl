// The tile has no halo, so cells beyond it are read from global memory.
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
    tile[lid] = value_or_zero(in, i, n);
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = 0;
    for (int k = -r; k <= r; k++)
        sum += lid + k >= 0 && lid + k < size ? tile[lid + k] : value_or_zero(in, i + k, n);
    if (i < n)
        out[i] = sum;
}
