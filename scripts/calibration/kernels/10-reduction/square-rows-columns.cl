// Sees scratch as a square: adds its columns, then their sums.
kernel void reduce_sum(global const int *in, global int *partial, local int *scratch, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    local uint *s = (local uint *)scratch;
    s[l] = i < n ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint side = 1u << ((31 - clz(size)) / 2), v = 0;
    if (l < side) {
        for (uint j = l; j < size; j += side)
            v += s[j];
        s[l] = v;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l == 0) {
        for (uint j = 1; j < side; j++)
            v += s[j];
        partial[get_group_id(0)] = as_int(v);
    }
}
