// Each work-item loads its own cell, and the first loads both halos.
int value_or_zero(global const int *in, int i, uint n)
{
    return i >= 0 && i < n ? in[i] : 0;
}

kernel void stencil(global const int *in, global int *out, local int *tile, uint n, uint radius)
{
    const int i = get_global_id(0);
    const int lid = get_local_id(0);
    const int r = radius;
    const int size = get_local_size(0);
    tile[r + lid] = value_or_zero(in, i, n);
    for (int k = 0; lid == 0 && k < r; k++) {
        tile[k] = value_or_zero(in, i - r + k, n);
        tile[r + size + k] = value_or_zero(in, i + size + k, n);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = 0;
    for (int k = 0; k <= 2 * r; k++)
        sum += tile[lid + k];
    if (i < n)
        out[i] = sum;
}
