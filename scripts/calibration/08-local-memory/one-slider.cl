// The first work-item slides one window along the tile, as on a CPU.
int value_or_zero(global const int *in, int i, uint n)
{
    return i >= 0 && i < n ? in[i] : 0;
}

kernel void stencil(global const int *in, global int *out, local int *tile, uint n, uint radius)
{
    const int i = get_global_id(0);
    const int lid = get_local_id(0);
    const int r = radius;
    const int cells = get_local_size(0) + 2 * r;
    for (int k = lid; k < cells; k += get_local_size(0))
        tile[k] = value_or_zero(in, i - lid - r + k, n);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid != 0)
        return;
    int sum = 0;
    for (int k = 0; k < 2 * r; k++)
        sum += tile[k];
    for (int k = 0; k < get_local_size(0) && i + k < n; k++) {
        sum += tile[k + 2 * r];
        out[i + k] = sum;
        sum -= tile[k];
    }
}
