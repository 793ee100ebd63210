// Sklansky scan: the upper half of each block adds the end of the lower half.
kernel void scan_groups(global const uint *in, global uint *out, global uint *totals,
                        local uint *scratch, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    uint v = i < n ? in[i] : 0;
    scratch[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint d = 1; d < size; d <<= 1) {
        if (l & d)
            scratch[l] += scratch[(l & ~(d - 1)) - 1];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    uint before = scratch[l] - v;
    if (i < n)
        out[i] = before;
    if (l == size - 1)
        totals[get_group_id(0)] = before + v;
}
