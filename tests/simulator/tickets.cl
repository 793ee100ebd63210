// Each work-item stores its place in the order in which its group reached an atomic operation.
kernel void k(global const int *in, global int *out, local int *scratch, uint n)
{
    if (get_local_id(0) == 0)
        scratch[0] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    int ticket = atomic_inc(scratch);
    if (get_global_id(0) < n)
        out[get_global_id(0)] = ticket;
}
