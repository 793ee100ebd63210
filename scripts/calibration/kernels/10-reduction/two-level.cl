// Sixteen column sums, then one short loop.
kernel void reduce_sum(global const int *in, global int *partial, local int *scratch, uint n)
{
    uint l = get_local_id(0), L = get_local_size(0), g = get_group_id(0), i = get_global_id(0);
    scratch[l] = i < n ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < 16) {
        int v = 0;
        for (uint j = l; j < L; j += 16)
            v += scratch[j];
        scratch[l] = v;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l == 0) {
        int v = 0;
        for (uint j = 0; j < min(L, 16u); j++)
            v += scratch[j];
        partial[g] = v;
    }
}
