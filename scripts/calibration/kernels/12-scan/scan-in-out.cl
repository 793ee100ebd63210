// Hillis and Steele in the global output.
kernel void scan_groups(global const uint *in, global uint *out, global uint *totals,
                        local uint *scratch, uint n)
{
    uint l = get_local_id(0), L = get_local_size(0), g = get_group_id(0), i = get_global_id(0);
    uint v = i < n ? in[i] : 0;
    if (i < n)
        out[i] = v;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (uint s = 1; s < L; s *= 2) {
        uint t = i < n && l >= s ? out[i - s] : 0;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (i < n)
            out[i] += t;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    if (i < n) {
        if (l == L - 1 || i == n - 1)
            totals[g] = out[i];
        out[i] -= v;
    }
}
