// Zeroes the tile, then copies its valid part asynchronously.
kernel void stencil(global const int *in, global int *out, local int *tile, uint n, uint radius)
{
    uint l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    uint cells = size + 2 * radius, base = i - l;
    for (uint t = l; t < cells; t += size)
        tile[t] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint from = base > radius ? base - radius : 0, to = min(n, base + size + radius);
    event_t e = async_work_group_copy(tile + (from + radius - base), in + from, to - from, 0);
    wait_group_events(1, &e);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i >= n)
        return;
    int sum = 0;
    for (uint j = 0; j <= 2 * radius; j++)
        sum += tile[l + j];
    out[i] = sum;
}
