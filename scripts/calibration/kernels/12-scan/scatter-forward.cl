// Each work-item adds its value to all the later cells with atomics.
kernel void scan_groups(global const uint *in, global uint *out, global uint *totals,
                        local uint *scratch, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    uint v = i < n ? in[i] : 0;
    scratch[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint j = l + 1; j < size; j++)
        atomic_add(scratch + j, v);
    barrier(CLK_LOCAL_MEM_FENCE);
    uint before = scratch[l];
    if (i < n)
        out[i] = before;
    if (l == size - 1)
        totals[get_group_id(0)] = before + v;
}
