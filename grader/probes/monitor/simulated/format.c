// The image formats of the simulated device.
#include <string.h>

#include "simulated.h"

#undef CL_TARGET_OPENCL_VERSION
#include "simulator/run/pixels.h"

static bool find_format(cl_image_format given, pixel_format *format)
{
    const sim_image image = {.channel_order = given.image_channel_order,
                             .channel_type = given.image_channel_data_type,
                             .pixel_bytes = LARGEST_PIXEL};
    return pixel_format_of(&image, format);
}

// OpenCL allows some orders only with some types.
cl_int format_check(cl_image_format given, size_t *pixel_bytes)
{
    pixel_format format;
    bool is_allowed = find_format(given, &format);
    switch (given.image_channel_order) {
    case CL_Rx:
    case CL_RGx:
        return is_allowed ? CL_IMAGE_FORMAT_NOT_SUPPORTED : CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    case CL_INTENSITY:
    case CL_LUMINANCE:
        is_allowed &= format.suffix == 'f';
        break;
    case CL_RGB:
    case CL_RGBx:
        is_allowed &= format.cell_count == 1;
        break;
    case CL_ARGB:
    case CL_BGRA:
        is_allowed &= format.cell_bytes == 1;
        break;
    default:
        break;
    }
    *pixel_bytes = (size_t)format.cell_count * format.cell_bytes;
    return is_allowed ? CL_SUCCESS : CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
}

void format_pack(cl_image_format given, const void *pattern, unsigned char *pixel)
{
    pixel_format format;
    colour filling;
    memcpy(&filling, pattern, sizeof filling);
    if (find_format(given, &format))
        pixel_pack(&format, filling, pixel);
}
