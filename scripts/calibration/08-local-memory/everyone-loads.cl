// Every work-item loads the whole tile.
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
    for (int k = 0; k < size + 2 * r; k++)
        tile[k] = value_or_zero(in, i - lid - r + k, n);
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = 0;
    for (int k = 0; k <= 2 * r; k++)
        sum += tile[lid + k];
    if (i < n)
        out[i] = sum;
}
