// Scans the low and high 16 bits separately with a volatile helper.
uint scan(volatile local uint *s, uint v, uint l, uint size)
{
    s[2 * l] = v;
    for (uint d = 1; d < size; d *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        s[2 * l + 1] = s[2 * l] + (l / d ? s[2 * (l - d)] : 0);
        barrier(CLK_LOCAL_MEM_FENCE);
        s[2 * l] = s[2 * l + 1];
    }
    return s[2 * l];
}

kernel void scan_groups(global const uint *in, global uint *out, global uint *totals,
                        local uint *scratch, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    uint v = i < n ? in[i] : 0;
    uint lo = scan(scratch, v & 65535, l, size), hi = scan(scratch, v >> 16, l, size);
    uint before = lo + (hi << 16) - v;
    if (i < n)
        out[i] = before;
    if (l == size - 1)
        totals[get_group_id(0)] = before + v;
}
