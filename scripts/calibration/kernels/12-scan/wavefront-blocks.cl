// Blocks of eight take turns, each starting from the end of the last.
kernel void scan_groups(global const uint *in, global uint *out, global uint *totals,
                        local uint *scratch, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    uint v = i < n ? in[i] : 0;
    scratch[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    local uint *done = scratch + size;
    for (uint at = 0; at < size; at += 8) {
        if (l >= at && l < at + 8) {
            uint sum = at ? done[at - 1] : 0;
            for (uint j = at; j <= l; j++)
                sum += scratch[j];
            done[l] = sum;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    uint before = done[l] - v;
    if (i < n)
        out[i] = before;
    if (l == size - 1)
        totals[get_group_id(0)] = before + v;
}
