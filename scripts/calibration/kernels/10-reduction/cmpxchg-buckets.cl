// Adds into one cell for each eight inputs with compare-and-swap loops, then adds those.
void add(volatile local uint *p, uint v)
{
    uint guess = 0, seen;
    while ((seen = atomic_cmpxchg(p, guess, guess + v)) != guess)
        guess = seen;
}

kernel void reduce_sum(global const int *in, global int *partial, local int *scratch, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    local uint *s = (local uint *)scratch;
    s[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n)
        add(s + l / 8, in[i]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l == 0)
        for (uint j = 1; j < (size + 7) / 8; j++)
            s[0] += s[j];
    if (l == 0)
        partial[get_group_id(0)] = as_int(s[0]);
}
