// All add atomically to one local cell.
kernel void reduce_sum(global const int *in, global int *partial, local int *scratch, uint n)
{
    uint l = get_local_id(0), L = get_local_size(0), g = get_group_id(0), i = get_global_id(0);
    if (l == 0)
        scratch[0] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n)
        atomic_add(scratch, in[i]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l == 0)
        partial[g] = scratch[0];
}
