// All add atomically to the global partial.
kernel void reduce_sum(global const int *in, global int *partial, local int *scratch, uint n)
{
    uint l = get_local_id(0), L = get_local_size(0), g = get_group_id(0), i = get_global_id(0);
    if (l == 0)
        partial[g] = 0;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (i < n)
        atomic_add(partial + g, in[i]);
}
