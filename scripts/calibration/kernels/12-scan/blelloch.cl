// Blelloch with compact work-items.
kernel void scan_groups(global const uint *in, global uint *out, global uint *totals,
                        local uint *scratch, uint n)
{
    uint l = get_local_id(0), L = get_local_size(0), g = get_group_id(0), i = get_global_id(0);
    uint v = i < n ? in[i] : 0;
    scratch[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint s = 1; s < L; s *= 2) {
        uint j = (l + 1) * 2 * s - 1;
        if (j < L)
            scratch[j] += scratch[j - s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (l == 0)
        scratch[L - 1] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint s = L / 2; s > 0; s /= 2) {
        uint j = (l + 1) * 2 * s - 1;
        if (j < L) {
            uint t = scratch[j - s];
            scratch[j - s] = scratch[j];
            scratch[j] += t;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < n)
        out[i] = scratch[l];
    if (l == L - 1)
        totals[g] = scratch[l] + v;
}
