// A few work-items load eight inputs each; one adds their sums.
kernel void reduce_sum(global const int *in, global int *partial, local int *scratch, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    local uint *s = (local uint *)scratch;
    uint workers = (size + 7) / 8, at = i - l + 8 * l, end = min(n, i - l + size);
    if (l < workers) {
        uint v = 0;
        if (at + 8 <= end) {
            uint8 p = as_uint8(vload8(0, in + at));
            uint4 q = p.lo + p.hi;
            v = q.x + q.y + q.z + q.w;
        } else {
            for (; at < end; at++)
                v += in[at];
        }
        s[l] = v;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l == 0)
        for (uint j = 1; j < workers; j++)
            s[0] += s[j];
    if (l == 0)
        partial[get_group_id(0)] = as_int(s[0]);
}
