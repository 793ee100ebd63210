// Folds the live cells over like a sheet of paper.
kernel void reduce_sum(global const int *in, global int *partial, local int *scratch, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    local uint *s = (local uint *)scratch;
    s[l] = i < n ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint live = size; live != 1; live /= 2) {
        if (2 * l < live)
            s[l] += s[live - 1 - l];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (l == 0)
        partial[get_group_id(0)] = as_int(s[0]);
}
