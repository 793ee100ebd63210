// Adds the low and high halves of each input to the result with global atomics.
kernel void reduce_sum(global const int *in, global int *partial, local int *scratch, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    local uint *s = (local uint *)scratch;
    volatile global uint *p = (global uint *)partial + get_group_id(0);
    if (l == 0)
        *p = 0;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (i < n) {
        uint v = in[i];
        atomic_add(p, v & 0xffffu);
        atomic_add(p, v & 0xffff0000u);
    }
}
