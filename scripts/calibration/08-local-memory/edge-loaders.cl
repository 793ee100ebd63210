// Each work-item loads its own cell, and the first few load a cell of each halo.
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
    tile[lid + r] = value_or_zero(in, i, n);
    if (lid < r) {
        tile[lid] = value_or_zero(in, i - r, n);
        tile[lid + r + size] = value_or_zero(in, i + size, n);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = 0;
    for (int k = 0; k <= 2 * r; k++)
        sum += tile[lid + k];
    if (i < n)
        out[i] = sum;
}
