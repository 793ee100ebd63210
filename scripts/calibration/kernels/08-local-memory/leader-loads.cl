// One work-item loads the whole tile.
kernel void stencil(global const int *in, global int *out, local int *tile, uint n, uint radius)
{
    uint l = get_local_id(0), L = get_local_size(0), g = get_group_id(0), i = get_global_id(0);
    if (l == 0)
        for (uint t = 0; t < L + 2 * radius; t++) {
            long p = (long)g * L + t - radius;
            tile[t] = p >= 0 && p < n ? in[p] : 0;
        }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n) {
        int s = 0;
        for (uint j = 0; j <= 2 * radius; j++)
            s += tile[l + j];
        out[i] = s;
    }
}
