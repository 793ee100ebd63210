// Sklansky scan, one barrier a round.
kernel void scan_groups(global const uint *in, global uint *out, global uint *totals,
                        local uint *scratch, uint n)
{
    uint l = get_local_id(0), L = get_local_size(0), g = get_group_id(0), i = get_global_id(0);
    uint v = i < n ? in[i] : 0;
    scratch[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint s = 1; s < L; s *= 2) {
        if (l & s)
            scratch[l] += scratch[(l & ~(s - 1)) - 1];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < n)
        out[i] = scratch[l] - v;
    if (l == L - 1)
        totals[g] = scratch[l] - v + v;
}
