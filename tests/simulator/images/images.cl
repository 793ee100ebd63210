// The kernels of images.c. Each takes an image of every type, so that a device compiles only two.
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

enum { LINE, LINE_BUFFER, LINES, PLANE, PLANES, VOLUME };
enum { WITHOUT_SAMPLER, AT_INTEGERS, AT_FLOATS };

#define READ(...)                                                                                  \
    (suffix == 'f'   ? as_uint4(read_imagef(__VA_ARGS__))                                          \
     : suffix == 'i' ? as_uint4(read_imagei(__VA_ARGS__))                                          \
                     : read_imageui(__VA_ARGS__))

#define SAMPLE(image, parts)                                                                       \
    (way == WITHOUT_SAMPLER ? READ(image, whole.parts)                                             \
     : way == AT_INTEGERS   ? READ(image, sampler, whole.parts)                                    \
                            : READ(image, sampler, at.parts))

kernel void read_pixels(read_only image1d_t line, read_only image1d_buffer_t line_buffer,
                        read_only image1d_array_t lines, read_only image2d_t plane,
                        read_only image2d_array_t planes, read_only image3d_t volume, int type,
                        int suffix, global const float4 *places, global uint4 *colours, int way,
                        sampler_t sampler)
{
    const float4 at = places[get_global_id(0)];
    const int4 whole = convert_int4_rtn(at);
    colours[get_global_id(0)] = type == LINE          ? SAMPLE(line, x)
                                : type == LINE_BUFFER ? READ(line_buffer, whole.x)
                                : type == LINES       ? SAMPLE(lines, xy)
                                : type == PLANE       ? SAMPLE(plane, xy)
                                : type == PLANES      ? SAMPLE(planes, xyzw)
                                                      : SAMPLE(volume, xyzw);
}

#define WRITE(...)                                                                                 \
    (suffix == 'f'   ? write_imagef(__VA_ARGS__, as_float4(colour))                                \
     : suffix == 'i' ? write_imagei(__VA_ARGS__, as_int4(colour))                                  \
                     : write_imageui(__VA_ARGS__, colour))

// Also leaves each image's width, height, depth or length, and format in place of the colours.
kernel void write_pixels(write_only image1d_t line, write_only image1d_buffer_t line_buffer,
                         write_only image1d_array_t lines, write_only image2d_t plane,
                         write_only image2d_array_t planes, write_only image3d_t volume, int type,
                         int suffix, global const float4 *places, global uint4 *colours)
{
    const int4 whole = convert_int4_rtn(places[get_global_id(0)]);
    const uint4 colour = colours[get_global_id(0)];
    int3 size = 1;
    if (type == LINE) {
        WRITE(line, whole.x);
        size.x = get_image_width(line);
    } else if (type == LINE_BUFFER) {
        WRITE(line_buffer, whole.x); // PoCL 3 cannot measure this type
    } else if (type == LINES) {
        WRITE(lines, whole.xy);
        size.xy = (int2)(get_image_width(lines), get_image_array_size(lines));
    } else if (type == PLANE) {
        WRITE(plane, whole.xy);
        size.xy = (int2)(get_image_width(plane), get_image_height(plane));
    } else if (type == PLANES) {
        WRITE(planes, whole);
        size = (int3)(get_image_dim(planes), get_image_array_size(planes));
    } else {
        WRITE(volume, whole);
        size = (int3)(get_image_dim(volume).xy, get_image_depth(volume));
    }
    const int format = get_image_channel_order(plane) << 16 | get_image_channel_data_type(plane);
    colours[get_global_id(0)] = as_uint4((int4)(size, format));
}
