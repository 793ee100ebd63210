// Every work-item sums the group, and one result is kept.
kernel void reduce_sum(global const int *in, global int *partial, local int *scratch, uint n)
{
    uint l = get_local_id(0), L = get_local_size(0), g = get_group_id(0), i = get_global_id(0);
    scratch[l] = i < n ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    int v = 0;
    for (uint j = 0; j < L; j++)
        v += scratch[j];
    barrier(CLK_LOCAL_MEM_FENCE);
    scratch[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l == 0)
        partial[g] = scratch[0];
}
