// One work-item makes suffix sums; a prefix is the total less a suffix.
kernel void scan_groups(global const uint *in, global uint *out, global uint *totals,
                        local uint *scratch, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    uint v = i < n ? in[i] : 0;
    scratch[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l == size / 2) {
        volatile local uint *p = scratch + size - 1;
        for (; p != scratch; p--)
            p[-1] += *p;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint before = scratch[0] - scratch[l];
    if (i < n)
        out[i] = before;
    if (l == size - 1)
        totals[get_group_id(0)] = before + v;
}
