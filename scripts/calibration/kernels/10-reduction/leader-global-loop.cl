// One work-item adds straight from global memory.
kernel void reduce_sum(global const int *in, global int *partial, local int *scratch, uint n)
{
    uint l = get_local_id(0), L = get_local_size(0), g = get_group_id(0), i = get_global_id(0);
    if (l == 0) {
        int v = 0;
        for (uint j = 0; j < L && i + j < n; j++)
            v += in[i + j];
        partial[g] = v;
    }
}
