// Eight chains hand a running sum along, one barrier for each step.
kernel void reduce_sum(global const int *in, global int *partial, local int *scratch, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    local uint *s = (local uint *)scratch;
    s[l] = i < n ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint lanes = min(size, 8u);
    for (uint at = size - lanes; at > 0; at -= lanes) {
        if (l >= at && l < at + lanes)
            s[l - lanes] += s[l];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (l == 0)
        for (uint j = 1; j < lanes; j++)
            s[0] += s[j];
    if (l == 0)
        partial[get_group_id(0)] = as_int(s[0]);
}
