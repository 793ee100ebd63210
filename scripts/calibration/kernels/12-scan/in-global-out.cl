// Scans in the volatile output array itself.
kernel void scan_groups(global const uint *in, global uint *out, global uint *totals,
                        local uint *scratch, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    uint v = i < n ? in[i] : 0;
    volatile global uint *p = out;
    if (i < n)
        p[i] = v;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (uint d = 1; d < size; d *= 2) {
        uint add = i < n && l >= d ? p[i - d] : 0;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (i < n)
            p[i] += add;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    if (i < n) {
        if (l == size - 1 || i == n - 1)
            totals[get_group_id(0)] = p[i];
        p[i] -= v;
    }
}
