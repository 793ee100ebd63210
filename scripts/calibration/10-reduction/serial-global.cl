// The first work-item adds up the inputs where they lie.
kernel void reduce_sum(global const int *in, global int *partial, local int *scratch, uint n)
{
    const uint i = get_global_id(0);
    const uint lid = get_local_id(0);
    const uint size = get_local_size(0);
    if (lid != 0)
        return;
    int sum = 0;
    for (uint k = i; k < i + size && k < n; k++)
        sum += in[k];
    partial[get_group_id(0)] = sum;
}
