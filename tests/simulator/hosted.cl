// Right kernels for host.c. mistakes/hosted.cl has the wrong ones.

constant sampler_t nearest = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void copy(global const int *from, global int *to)
{
    to[get_global_id(0)] = from[get_global_id(0)];
}

kernel void blur(read_only image2d_t from, write_only image2d_t to)
{
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (at.x >= get_image_width(to) || at.y >= get_image_dim(to).y)
        return;
    float4 colour;
    colour.x = read_imagef(from, nearest, at - 1).x +
               read_imagef(from, linear, convert_float2(at)).x + read_imagef(from, at).x;
    write_imagef(to, at, colour / 3);
}
