// Explicit halo loads; adds outwards from the centre.
kernel void stencil(global const int *in, global int *out, local int *tile, uint n, uint radius)
{
    uint l = get_local_id(0), L = get_local_size(0), g = get_group_id(0), i = get_global_id(0);
    tile[l + radius] = i < n ? in[i] : 0;
    if (l < radius) {
        tile[l] = i >= radius && i - radius < n ? in[i - radius] : 0;
        tile[l + L + radius] = (ulong)i + L < n ? in[i + L] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n) {
        int s = 0;
        s = tile[l + radius];
        for (uint j = 1; j <= radius; j++)
            s += tile[l + radius - j] + tile[l + radius + j];
        out[i] = s;
    }
}
