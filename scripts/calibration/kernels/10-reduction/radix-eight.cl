// A tree that adds up to eight cells in each round.
kernel void reduce_sum(global const int *in, global int *partial, local int *scratch, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    local uint *s = (local uint *)scratch;
    s[l] = i < n ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint live = size; live > 1;) {
        uint next = max(live >> 3, 1u);
        if (l < next) {
            uint v = 0;
            for (uint j = l; j < live; j += next)
                v += s[j];
            s[l] = v;
        }
        live = next;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (l == 0)
        partial[get_group_id(0)] = as_int(s[0]);
}
