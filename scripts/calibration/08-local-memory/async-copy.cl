// The tile is cleared, and then filled by async_work_group_copy.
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
    for (int k = lid; k < size + 2 * r; k += size)
        tile[k] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const int start = i - lid - r;
    const int first = max(start, 0);
    const int end = min(start + size + 2 * r, (int)n);
    event_t copied = async_work_group_copy(tile + first - start, in + first, end - first, 0);
    wait_group_events(1, &copied);
    int sum = 0;
    for (int k = 0; k <= 2 * r; k++)
        sum += tile[lid + k];
    if (i < n)
        out[i] = sum;
}
