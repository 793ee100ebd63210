// Builds a Fenwick tree with local atomics, then queries it.
kernel void scan_groups(global const uint *in, global uint *out, global uint *totals,
                        local uint *scratch, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    uint v = i < n ? in[i] : 0;
    scratch[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint p = l; p < size; p |= p + 1)
        atomic_add(scratch + p, v);
    barrier(CLK_LOCAL_MEM_FENCE);
    uint sum = 0;
    for (uint p = l; p; p &= p - 1)
        sum += scratch[p - 1];
    uint before = sum;
    if (i < n)
        out[i] = before;
    if (l == size - 1)
        totals[get_group_id(0)] = before + v;
}
