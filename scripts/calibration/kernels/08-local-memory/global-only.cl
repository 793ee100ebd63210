// Reads each window straight from global memory.
kernel void stencil(global const int *in, global int *out, local int *tile, uint n, uint radius)
{
    uint l = get_local_id(0), L = get_local_size(0), g = get_group_id(0), i = get_global_id(0);
    if (i < n) {
        int s = 0;
        for (long p = (long)i - radius; p <= (long)i + radius; p++)
            if (p >= 0 && p < n)
                s += in[p];
        out[i] = s;
    }
}
