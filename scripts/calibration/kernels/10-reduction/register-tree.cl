// Keeps the running sum in a register.
kernel void reduce_sum(global const int *in, global int *partial, local int *scratch, uint n)
{
    uint l = get_local_id(0), L = get_local_size(0), g = get_group_id(0), i = get_global_id(0);
    int v = i < n ? in[i] : 0;
    scratch[l] = v;
    for (uint s = L / 2; s > 0; s /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < s)
            scratch[l] = v += scratch[l + s];
    }
    if (l == 0)
        partial[g] = v;
}
