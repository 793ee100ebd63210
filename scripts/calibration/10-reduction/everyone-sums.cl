// Every work-item adds up all the scratch cells, and stores the same sum.
kernel void reduce_sum(global const int *in, global int *partial, local int *scratch, uint n)
{
    const uint i = get_global_id(0);
    const uint lid = get_local_id(0);
    const uint size = get_local_size(0);
    scratch[lid] = i < n ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = 0;
    for (uint k = 0; k < size; k++)
        sum += scratch[k];
    partial[get_group_id(0)] = sum;
}
