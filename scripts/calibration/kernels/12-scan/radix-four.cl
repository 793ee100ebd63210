// Adds three earlier cells in each round, between two buffers.
kernel void scan_groups(global const uint *in, global uint *out, global uint *totals,
                        local uint *scratch, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    uint v = i < n ? in[i] : 0;
    scratch[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint from = 0, sum = v;
    for (uint d = 1; d < size; d *= 4) {
        for (uint q = 1; q < 4; q++)
            if (l >= q * d)
                sum += scratch[from + l - q * d];
        from ^= size;
        scratch[from + l] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    uint before = sum - v;
    if (i < n)
        out[i] = before;
    if (l == size - 1)
        totals[get_group_id(0)] = before + v;
}
