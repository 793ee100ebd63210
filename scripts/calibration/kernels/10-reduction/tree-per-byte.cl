// Runs a tree for each byte of the inputs, for fear of overflow.
kernel void reduce_sum(global const int *in, global int *partial, local int *scratch, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    local uint *s = (local uint *)scratch;
    uint v = i < n ? in[i] : 0, total = 0;
    for (uint shift = 0; shift < 32; shift += 8) {
        s[l] = v >> shift & 255;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint d = size / 2; d; d /= 2) {
            if (l < d)
                s[l] += s[l + d];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        total += s[0] << shift;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (l == 0)
        partial[get_group_id(0)] = as_int(total);
}
