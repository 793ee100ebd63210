// Each adds all earlier local cells.
kernel void scan_groups(global const uint *in, global uint *out, global uint *totals,
                        local uint *scratch, uint n)
{
    uint l = get_local_id(0), L = get_local_size(0), g = get_group_id(0), i = get_global_id(0);
    uint v = i < n ? in[i] : 0;
    scratch[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint s = 0;
    for (uint j = 0; j < l; j++)
        s += scratch[j];
    if (i < n)
        out[i] = s;
    if (l == L - 1)
        totals[g] = s + v;
}
