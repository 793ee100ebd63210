// The simulated device's images. Each release of PoCL has other formats, so it keeps an image as a
// buffer of pixels without gaps. An image of a buffer uses its root's bytes, and has none below.
#include <stdlib.h>
#include <string.h>

#include "simulated.h"

typedef struct image {
    cl_mem handle;
    cl_image_format format;
    cl_image_desc shape; // with 0 for the sizes that its type lacks
    size_t pixel_bytes, extent[3];
    struct image *next;
} image;

static image *images;

static image **slot_of(cl_mem handle)
{
    image **slot = &images;
    while (*slot && (*slot)->handle != handle)
        slot = &(*slot)->next;
    return slot;
}

static bool is_image_type(cl_mem_object_type type)
{
    return type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

static cl_int list_formats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                           cl_uint room, cl_image_format *formats, cl_uint *count)
{
    (void)context, (void)flags;
    if (!is_image_type(type) || (formats && room == 0))
        return CL_INVALID_VALUE;
    cl_uint found = 0;
    for (cl_uint order = CL_R; order <= CL_RGBx; order++) {
        for (cl_uint channel = CL_SNORM_INT8; channel <= CL_FLOAT; channel++) {
            const cl_image_format format = {order, channel};
            size_t unused = 0;
            if (format_check(format, &unused) == CL_SUCCESS && found++ < room && formats)
                formats[found - 1] = format;
        }
    }
    if (count)
        *count = found;
    return CL_SUCCESS;
}

static void add_side(image *self, size_t axis, size_t *side, size_t given, size_t limit)
{
    *side = self->extent[axis] = given;
    if (given == 0 || given > limit)
        call_fail(CL_INVALID_IMAGE_SIZE, "One of the image's sizes is %zu, and must be 1 to %zu.",
                  given, limit);
}

static void take_shape(image *self, const cl_image_desc *given)
{
    const cl_mem_object_type type = given->image_type;
    const bool is_view = type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
    const size_t limit = is_view                         ? IMAGE_BUFFER_PIXELS
                         : type == CL_MEM_OBJECT_IMAGE3D ? IMAGE_LAYERS
                                                         : IMAGE_SIDE;
    cl_image_desc *shape = &self->shape;
    if (!is_image_type(type) || given->num_mip_levels || given->num_samples ||
        (given->buffer && !is_view))
        call_fail(CL_INVALID_IMAGE_DESCRIPTOR, "The type is unknown, or a field that must be 0 in "
                                               "OpenCL 1.2 is not.");
    *shape = (cl_image_desc){.image_type = type};
    shape->buffer = given->buffer;
    add_side(self, 0, &shape->image_width, given->image_width, limit);
    if (type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE2D_ARRAY)
        add_side(self, 1, &shape->image_height, given->image_height, limit);
    if (type == CL_MEM_OBJECT_IMAGE3D)
        add_side(self, 2, &shape->image_depth, given->image_depth, limit);
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        add_side(self, type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 2, &shape->image_array_size,
                 given->image_array_size, IMAGE_LAYERS);
}

static size_t size_of(const image *self)
{
    return self->pixel_bytes * self->extent[0] * self->extent[1] * self->extent[2];
}

// Where the pixels lie on the host.
static region take_pitches(image *self, const cl_image_desc *given, const void *data)
{
    const size_t origin[3] = {0};
    const size_t extent[] = {self->extent[0] * self->pixel_bytes, self->extent[1], self->extent[2]};
    const bool has_slices = self->shape.image_depth || self->shape.image_array_size;
    size_t row_pitch = given->image_row_pitch;
    size_t slice_pitch = has_slices ? given->image_slice_pitch : 0;
    if (self->shape.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY && slice_pitch) {
        row_pitch = slice_pitch;
        slice_pitch = 0;
    }
    region host = {0};
    if (call_ok() && ((!data && (row_pitch || slice_pitch)) || row_pitch % self->pixel_bytes ||
                      !region_box(&host, (size_t)data, origin, extent, row_pitch, slice_pitch)))
        call_fail(CL_INVALID_IMAGE_DESCRIPTOR,
                  "The pitches, %zu and %zu bytes, do not suit the image, or come without data.",
                  given->image_row_pitch, given->image_slice_pitch);
    const bool is_row_array = self->shape.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    self->shape.image_row_pitch = host.row_pitch;
    self->shape.image_slice_pitch = is_row_array ? host.row_pitch
                                    : has_slices ? host.slice_pitch
                                                 : 0;
    return host;
}

static cl_mem create(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                     const cl_image_desc *shape, void *data, cl_int *status)
{
    image self = {.pixel_bytes = 1, .extent = {1, 1, 1}, .next = images};
    *status =
        format ? format_check(*format, &self.pixel_bytes) : CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    if (!format || !call_ok())
        return NULL;
    take_shape(&self, shape);
    const region host = take_pitches(&self, shape, data);
    const memory *viewed = call_ok() ? object_find(KIND_MEMORY, shape->buffer) : NULL;
    if (viewed && (data || viewed->pixel_bytes || viewed->size < size_of(&self)))
        call_fail(CL_INVALID_IMAGE_DESCRIPTOR,
                  "The image must fit in its buffer, and can have no data of its own.");
    if (!call_ok())
        return NULL;
    unsigned char *packed = data ? allocate(size_of(&self)) : NULL;
    if (packed)
        region_gather(&host, packed);
    self.format = *format;
    self.handle = below.clCreateBuffer(context, flags, viewed ? 1 : size_of(&self), packed, status);
    free(packed);
    if (self.handle)
        images = duplicate(&self, sizeof self);
    return self.handle;
}

// The monitor releases each object below just once.
static cl_int release(cl_mem handle)
{
    image **slot = slot_of(handle);
    image *self = *slot;
    if (self)
        *slot = self->next;
    free(self);
    return below.clReleaseMemObject(handle);
}

static cl_int describe_memory(cl_mem handle, cl_mem_info param_name, QUERY_PARAMETERS)
{
    const image *self = *slot_of(handle);
    if (self && param_name == CL_MEM_TYPE)
        return REPLY_WITH(cl_mem_object_type, self->shape.image_type);
    if (self && param_name == CL_MEM_SIZE)
        return REPLY_WITH(size_t, size_of(self));
    if (self && param_name == CL_MEM_ASSOCIATED_MEMOBJECT)
        return REPLY_WITH(cl_mem, self->shape.buffer);
    return below.clGetMemObjectInfo(handle, QUERY_ARGUMENTS);
}

static cl_int describe(cl_mem handle, cl_image_info name, QUERY_PARAMETERS)
{
    const image *self = *slot_of(handle);
    if (!self)
        return CL_INVALID_MEM_OBJECT;
    switch (name) {
    case CL_IMAGE_FORMAT:
        return reply_with(REPLY, &self->format, sizeof self->format);
    case CL_IMAGE_ELEMENT_SIZE:
        return REPLY_WITH(size_t, self->pixel_bytes);
    case CL_IMAGE_ROW_PITCH:
        return REPLY_WITH(size_t, self->shape.image_row_pitch);
    case CL_IMAGE_SLICE_PITCH:
        return REPLY_WITH(size_t, self->shape.image_slice_pitch);
    case CL_IMAGE_WIDTH:
        return REPLY_WITH(size_t, self->shape.image_width);
    case CL_IMAGE_HEIGHT:
        return REPLY_WITH(size_t, self->shape.image_height);
    case CL_IMAGE_DEPTH:
        return REPLY_WITH(size_t, self->shape.image_depth);
    case CL_IMAGE_ARRAY_SIZE:
        return REPLY_WITH(size_t, self->shape.image_array_size);
    case CL_IMAGE_BUFFER:
        return REPLY_WITH(cl_mem, self->shape.buffer);
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES:
        return REPLY_WITH(cl_uint, 0);
    default:
        return CL_INVALID_VALUE;
    }
}

static void repeat_colour(const memory *target, const void *pattern, unsigned char *pixels,
                          size_t size)
{
    format_pack(target->format, pattern, pixels);
    for (size_t at = target->pixel_bytes; at < size; at += target->pixel_bytes)
        memcpy(pixels + at, pixels, target->pixel_bytes);
}

cl_int simulated_set_pixels(const area *to, const area *from, const void *pattern,
                            cl_command_queue queue, cl_event *event)
{
    const memory *source = from->memory, *target = to->memory;
    if (source && source->pixel_bytes && target->pixel_bytes &&
        memcmp(&source->format, &target->format, sizeof source->format) != 0)
        return CL_IMAGE_FORMAT_MISMATCH;
    if (source && source->root == target->root && region_overlaps(&from->bytes, &to->bytes))
        return CL_MEM_COPY_OVERLAP;
    unsigned char *pixels = allocate(region_bytes(&to->bytes));
    cl_int status = source ? area_read(from, queue, pixels, NULL) : CL_SUCCESS;
    if (!source)
        repeat_colour(target, pattern, pixels, region_bytes(&to->bytes));
    if (status == CL_SUCCESS)
        status = area_write(to, queue, pixels, event);
    free(pixels);
    return status;
}

void install_images(void)
{
    real.clGetSupportedImageFormats = list_formats;
    real.clCreateImage = create;
    real.clReleaseMemObject = release;
    real.clGetMemObjectInfo = describe_memory;
    real.clGetImageInfo = describe;
}
