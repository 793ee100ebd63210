// Reads along rows and writes down columns.
kernel void transpose(global const float *in, global float *out, uint width, uint height)
{
    const uint x = get_global_id(0);
    const uint y = get_global_id(1);
    if (x < width && y < height)
        out[x * height + y] = in[y * width + x];
}
