// One work-item scans in global memory.
kernel void scan_groups(global const uint *in, global uint *out, global uint *totals,
                        local uint *scratch, uint n)
{
    uint l = get_local_id(0), L = get_local_size(0), g = get_group_id(0), i = get_global_id(0);
    uint v = i < n ? in[i] : 0;
    if (l == 0) {
        uint s = v;
        out[i] = 0;
        for (uint j = 1; j < L && i + j < n; j++) {
            out[i + j] = s;
            s += in[i + j];
        }
        totals[g] = s;
    }
}
