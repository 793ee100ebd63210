// Atomic additions straight to the group's result.
kernel void reduce_sum(global const int *in, global int *partial, local int *scratch, uint n)
{
    const uint i = get_global_id(0);
    const uint lid = get_local_id(0);
    const uint size = get_local_size(0);
    if (lid == 0)
        partial[i / size] = 0;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (i < n)
        atomic_add(&partial[i / size], in[i]);
}
