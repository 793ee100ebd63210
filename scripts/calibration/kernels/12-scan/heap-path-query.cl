// Builds a heap of sums; each leaf adds the left siblings on its way to the root.
kernel void scan_groups(global const uint *in, global uint *out, global uint *totals,
                        local uint *scratch, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    uint v = i < n ? in[i] : 0;
    scratch[size + l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint w = size / 2; w; w /= 2) {
        if (l < w)
            scratch[w + l] = scratch[2 * (w + l)] + scratch[2 * (w + l) + 1];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    uint sum = 0;
    for (uint p = size + l; p > 1; p >>= 1)
        if (p & 1)
            sum += scratch[p - 1];
    uint before = sum;
    if (i < n)
        out[i] = before;
    if (l == size - 1)
        totals[get_group_id(0)] = before + v;
}
