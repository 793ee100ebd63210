// Folds four cells a round.
kernel void reduce_sum(global const int *in, global int *partial, local int *scratch, uint n)
{
    uint l = get_local_id(0), L = get_local_size(0), g = get_group_id(0), i = get_global_id(0);
    scratch[l] = i < n ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint w = L;
    while (w >= 4) {
        w /= 4;
        if (l < w)
            scratch[l] += scratch[l + w] + scratch[l + 2 * w] + scratch[l + 3 * w];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (l == 0)
        partial[g] = scratch[0] + (w == 2 ? scratch[1] : 0);
}
