// Wrong kernels for host.c. ../hosted.cl has the controls.

constant sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

int2 here(void)
{
    return (int2)(get_global_id(0), get_global_id(1));
}

kernel void reads_output(global const int *from, global int *to)
{
    to[get_global_id(0)] = 1;
    to[get_global_id(0)] += from[0];
}

kernel void past_sub_buffer(global const int *from, global int *to)
{
    to[get_global_id(0) + 1] = from[0];
}

kernel void wrong_read_type(read_only image2d_t from, write_only image2d_t to)
{
    write_imagef(to, here(), convert_float4(read_imageui(from, here())));
}

kernel void linear_on_integers(read_only image2d_t from, write_only image2d_t to)
{
    write_imagef(to, here(), read_imagef(from, linear, here()));
}

kernel void past_the_edge(read_only image2d_t from, write_only image2d_t to)
{
    write_imagef(to, here() + (int2)(1, 0), (float4)(0));
}

kernel void rows_collide(read_only image2d_t from, write_only image2d_t to)
{
    write_imagef(to, (int2)(here().x, get_local_id(1)), (float4)(here().y / 8.0f));
}
