// Wraps every tile index with a needless 64-bit modulo.
kernel void stencil(global const int *in, global int *out, local int *tile, uint n, uint radius)
{
    uint l = get_local_id(0), L = get_local_size(0), g = get_group_id(0), i = get_global_id(0);
    for (uint t = l; t < L + 2 * radius; t += L) {
        long p = (long)g * L + t - radius;
        tile[t] = p >= 0 && p < n ? in[p] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n) {
        int s = 0;
        for (uint j = 0; j <= 2 * radius; j++)
            s += tile[((ulong)l + j) % (get_local_size(0) + 2 * radius)];
        out[i] = s;
    }
}
