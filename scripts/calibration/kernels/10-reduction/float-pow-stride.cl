// Counts rounds, and gets each stride from pow.
kernel void reduce_sum(global const int *in, global int *partial, local int *scratch, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    local uint *s = (local uint *)scratch;
    s[l] = i < n ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    int rounds = (int)round(log2((float)size));
    for (int r = 0; r < rounds; r++) {
        uint d = (uint)round(pow(2.0f, (float)r));
        if (fmod((float)l, 2.0f * d) == 0.0f)
            s[l] += s[l + d];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (l == 0)
        partial[get_group_id(0)] = as_int(s[0]);
}
