// Adds four cells a turn.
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
        uint j = 0;
        for (; j + 3 <= 2 * radius; j += 4)
            s += tile[l + j] + tile[l + j + 1] + tile[l + j + 2] + tile[l + j + 3];
        for (; j <= 2 * radius; j++)
            s += tile[l + j];
        out[i] = s;
    }
}
