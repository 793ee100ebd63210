// The first work-item counts all of the group's bytes, so the local bins need no atomics.
kernel void histogram(global const uchar *data, global uint *bins, uint n)
{
    local uint counts[256];
    for (uint bin = get_local_id(0); bin < 256; bin += get_local_size(0))
        counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint share = (n - 1) / get_num_groups(0) + 1;
    const uint first = get_group_id(0) * share;
    if (get_local_id(0) == 0)
        for (uint i = first; i < first + share && i < n; i++)
            counts[data[i]]++;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = get_local_id(0); bin < 256; bin += get_local_size(0))
        atomic_add(&bins[bin], counts[bin]);
}
