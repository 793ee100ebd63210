// Reads down columns and writes along rows.
kernel void transpose(global const float *in, global float *out, uint width, uint height)
{
    const uint x = get_group_id(0) * TILE + get_local_id(1);
    const uint y = get_group_id(1) * TILE + get_local_id(0);
    if (x < width && y < height)
        out[x * height + y] = in[y * width + x];
}
