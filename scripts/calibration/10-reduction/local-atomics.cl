// Atomic additions to four local cells, which the first work-item adds up.
kernel void reduce_sum(global const int *in, global int *partial, local int *scratch, uint n)
{
    const uint i = get_global_id(0);
    const uint lid = get_local_id(0);
    scratch[lid] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n)
        atomic_add(&scratch[lid % 4], in[i]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid == 0)
        partial[get_group_id(0)] = scratch[0] + scratch[1] + scratch[2] + scratch[3];
}
