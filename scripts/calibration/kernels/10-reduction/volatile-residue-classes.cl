// Four work-items walk all the cells and add those of their own residue.
kernel void reduce_sum(global const int *in, global int *partial, local int *scratch, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    local uint *s = (local uint *)scratch;
    s[l] = i < n ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint workers = min(size, 4u);
    volatile ulong v = 0;
    if (l < workers)
        for (uint j = 0; j < size; j++)
            if (j % workers == l)
                v += s[j];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < workers)
        s[l] = (uint)v;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l == 0)
        for (uint j = 1; j < workers; j++)
            s[0] += s[j];
    if (l == 0)
        partial[get_group_id(0)] = as_int(s[0]);
}
