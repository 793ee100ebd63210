// Wraps the calls that make and describe buffers and images.
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "settings.h"

#define DATA_FLAGS ((cl_mem_flags)(CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR))
#define DEVICE_ACCESS_FLAGS                                                                        \
    ((cl_mem_flags)(CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY))

enum { MAX_MARKED_BYTES = 256 << 20, MAX_KNOCKED_OUT_BYTES = 1 << 30, WIDEST_PIXEL_BYTES = 16 };
enum { MOST_FORMATS = 512, MOST_DEVICES = 64 };

// How an object is made below.
typedef struct {
    cl_mem_flags flags;
    void *data;
    void *marks; // to free afterwards
} creation;

region memory_region(const memory *self)
{
    return region_span(self->offset, self->size);
}

void memory_report_at_end(const memory *self)
{
    if (self->base.keepers == 0) // a buffer that is kept may stay mapped
        map_report_open(self);
    if (region_bytes(&self->lost_write) > 0)
        report_advice(&self->lost_write_map,
                      "The program changed memory that %s had mapped only for reading. Whether "
                      "that changes the %s depends on the device.",
                      self->lost_write_map.call, self->base.noun);
    if (self->is_unfetched && self->host_pointer)
        report_finding(
            ID_HOST_POINTER_NOT_MAPPED, &self->base.site,
            "%s wrote to this %s of %zu bytes, made with CL_MEM_USE_HOST_PTR, but the "
            "program never mapped or read it. The host's array still has its old values.",
            self->writer.call, self->base.noun, self->size);
}

static void at_death(api_object *base)
{
    memory *self = (memory *)base;
    if (!base->is_inherited)
        memory_report_at_end(self);
    map_forget(self);
    access_forget(self);
    snapshot_drop(&self->first_contents);
    sim_memory_free(&self->simulated);
    intake_forget(self);
    failure_close(FAILED_READ, base->serial, ANY);
    callback_schedule(&self->destructors);
}

static size_t image_size(const memory *image, cl_image_info name)
{
    size_t size = 0;
    real.clGetImageInfo(image->base.handle, name, sizeof size, &size, NULL);
    return size ? size : 1;
}

static void describe_image(memory *self)
{
    bool is_row_array = self->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    bool is_plane_array = self->type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    self->base.noun = "image";
    self->pixel_bytes = image_size(self, CL_IMAGE_ELEMENT_SIZE);
    self->extent[0] = image_size(self, CL_IMAGE_WIDTH);
    self->extent[1] = image_size(self, is_row_array ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_HEIGHT);
    self->extent[2] = image_size(self, is_plane_array ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_DEPTH);
    self->host_pitches[0] = self->pixel_bytes * self->extent[0];
    self->host_pitches[1] = self->host_pitches[0] * self->extent[1];
    self->size = self->host_pitches[1] * self->extent[2];
}

void memory_describe(memory *self)
{
    cl_mem handle = self->base.handle;
    real.clGetMemObjectInfo(handle, CL_MEM_TYPE, sizeof self->type, &self->type, NULL);
    real.clGetMemObjectInfo(handle, CL_MEM_SIZE, sizeof self->size, &self->size, NULL);
    if (self->type != CL_MEM_OBJECT_BUFFER)
        describe_image(self);
    self->root = self;
    self->may_hold_data = true;
    self->base.at_death = at_death;
}

static bool has_several(cl_mem_flags flags)
{
    return (flags & (flags - 1)) != 0;
}

// A host pointer is copied from. The monitor enforces the host's access itself, because it reads
// buffers to map them. Faulty flags go down unchanged, to be refused there.
static creation creation_for(cl_mem_flags flags, void *host_ptr, size_t bytes)
{
    creation below = {.flags = flags, .data = host_ptr};
    bool uses_host = flags & CL_MEM_USE_HOST_PTR;
    if (has_several(flags & HOST_ACCESS_FLAGS) || has_several(flags & DATA_FLAGS) ||
        (uses_host && (flags & CL_MEM_ALLOC_HOST_PTR)) || !host_ptr != !(flags & DATA_FLAGS))
        return below;
    below.flags &= ~(HOST_ACCESS_FLAGS | DATA_FLAGS);
    if (!host_ptr && bytes > 0 && bytes <= MAX_MARKED_BYTES)
        below.data = below.marks = memset(pool_must_have(malloc(bytes)), DEVICE_POISON, bytes);
    if (below.data)
        below.flags |= CL_MEM_COPY_HOST_PTR;
    return below;
}

static void add_root(cl_mem handle, api_object *context, cl_mem_flags flags, void *host_ptr)
{
    memory *self = object_create(KIND_MEMORY, handle, context);
    if (!self)
        return;
    self->base.bytes = self->size;
    self->flags = flags;
    self->host_pointer = flags & CL_MEM_USE_HOST_PTR ? host_ptr : NULL;
    self->may_hold_data = host_ptr != NULL;
    simulated_add_memory(self, host_ptr != NULL);
    if (self->host_pointer && !self->pixel_bytes && real.is_simulated) {
        const region host = region_span((size_t)host_ptr, self->size);
        self->first_contents = snapshot_new(&host, host_ptr);
    }
    if (flags & CL_MEM_COPY_HOST_PTR)
        report_transfer(call_site(), false, 0, self->size, self->size);
}

// A sub-buffer, or an image of a buffer's bytes.
static void add_view(cl_mem handle, memory *parent, cl_mem_flags flags, size_t offset)
{
    memory *self = object_create(KIND_MEMORY, handle, (api_object *)parent);
    if (!self || !parent)
        return;
    self->flags = flags | (parent->flags & (DATA_FLAGS | CL_MEM_ALLOC_HOST_PTR));
    if (!(flags & DEVICE_ACCESS_FLAGS))
        self->flags |= parent->flags & DEVICE_ACCESS_FLAGS;
    if (!(flags & HOST_ACCESS_FLAGS))
        self->flags |= parent->flags & HOST_ACCESS_FLAGS;
    self->root = parent->root;
    self->offset = parent->offset + offset;
    self->host_pointer = parent->host_pointer ? parent->host_pointer + offset : NULL;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr)
{
    api_object *parent = object_use(KIND_CONTEXT, context);
    call_about("%zu bytes", size);
    // A right host may size a buffer by a count that no kernel stored.
    if ((settings.knock_out || settings.failing_call > 0) && size > MAX_KNOCKED_OUT_BYTES)
        call_fail(CL_INVALID_BUFFER_SIZE, "That is more than the device can hold.");
    region host = region_span((size_t)host_ptr, flags & DATA_FLAGS && host_ptr ? size : 0);
    pending_use_now(&host);
    creation below = creation_for(flags, host_ptr, size);
    cl_mem buffer = CREATE(clCreateBuffer, context, below.flags, size, below.data);
    free(below.marks);
    add_root(buffer, parent, flags, host_ptr);
    return buffer;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode_ret)
{
    ENTER(clCreateBuffer, context, flags, size, host_ptr, errcode_ret);
    return call_end_with(create_buffer(context, flags, size, host_ptr), errcode_ret);
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t size, void *host_ptr,
                                    cl_int *errcode_ret)
{
    ENTER(clCreateBufferWithProperties, context, properties, flags, size, host_ptr, errcode_ret);
    cl_mem buffer = properties && *properties ? CREATE(clCreateBufferWithProperties, context,
                                                       properties, flags, size, host_ptr)
                                              : create_buffer(context, flags, size, host_ptr);
    return call_end_with(buffer, errcode_ret);
}

// Some drivers refuse the offset only when a command uses the sub-buffer, and the simulator would not.
static void check_alignment(const memory *whole, size_t origin)
{
    const api_object *context = whole->root->base.parent;
    cl_device_id devices[MOST_DEVICES];
    size_t bytes = 0, least = SIZE_MAX;
    if (!context || real.clGetContextInfo(context->handle, CL_CONTEXT_DEVICES, sizeof devices,
                                          (void *)devices, &bytes) != CL_SUCCESS)
        return;
    for (size_t i = 0; i < bytes / sizeof(cl_device_id); i++) {
        cl_uint bits = 0;
        real.clGetDeviceInfo(devices[i], CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, NULL);
        least = smaller(least, bits / CHAR_BIT);
    }
    if (least > 0 && origin % least != 0)
        call_fail_as(ID_SUB_BUFFER_MISALIGNED, CL_MISALIGNED_SUB_BUFFER_OFFSET,
                     "The origin is byte %zu, and this device needs a multiple of %zu.", origin,
                     least);
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags,
                         cl_buffer_create_type buffer_create_type, const void *buffer_create_info,
                         cl_int *errcode_ret)
{
    ENTER(clCreateSubBuffer, buffer, flags, buffer_create_type, buffer_create_info, errcode_ret);
    memory *parent = object_use(KIND_MEMORY, buffer);
    const cl_buffer_region *range = buffer_create_info;
    if (parent && range && buffer_create_type == CL_BUFFER_CREATE_TYPE_REGION)
        check_alignment(parent, range->origin);
    cl_mem part = CREATE(clCreateSubBuffer, buffer, flags & ~HOST_ACCESS_FLAGS, buffer_create_type,
                         buffer_create_info);
    add_view(part, parent, flags, part && range ? range->origin : 0);
    return call_end_with(part, errcode_ret);
}

// Enough bytes for the image in any format, or 0 if it should not be marked as unset.
static size_t bytes_to_mark(const cl_image_desc *shape)
{
    cl_mem_object_type type = shape->image_type;
    bool is_array = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    bool has_height = type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE2D_ARRAY;
    const size_t extent[] = {shape->image_width, has_height ? shape->image_height : 1,
                             type == CL_MEM_OBJECT_IMAGE3D ? shape->image_depth : 1,
                             is_array ? shape->image_array_size : 1};
    size_t bytes = WIDEST_PIXEL_BYTES;
    for (size_t i = 0; i < COUNT_OF(extent); i++)
        if (__builtin_mul_overflow(bytes, extent[i], &bytes))
            return 0;
    return shape->buffer || shape->image_row_pitch || shape->image_slice_pitch ? 0 : bytes;
}

static void note_host_pitches(memory *image, const cl_image_desc *shape)
{
    size_t *pitches = image->host_pitches;
    if (shape->image_row_pitch)
        pitches[0] = shape->image_row_pitch;
    if (shape->image_slice_pitch && image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        pitches[0] = shape->image_slice_pitch;
    pitches[1] = pitches[0] * image->extent[1];
    if (shape->image_slice_pitch > pitches[1])
        pitches[1] = shape->image_slice_pitch;
}

static bool is_listed(cl_context context, cl_mem_object_type type, const cl_image_format *format)
{
    cl_image_format listed[MOST_FORMATS];
    cl_uint count = 0;
    if (real.clGetSupportedImageFormats(context, CL_MEM_READ_WRITE, type, MOST_FORMATS, listed,
                                        &count) != CL_SUCCESS)
        return true;
    for (size_t i = 0; i < smaller(count, MOST_FORMATS); i++)
        if (memcmp(&listed[i], format, sizeof *format) == 0)
            return true;
    return false;
}

// A format that GPUs and the simulator have is no mistake, though some builds of PoCL lack it.
static void note_lack(cl_context context, cl_mem_object_type type, const cl_image_format *format)
{
    size_t pixel_bytes = 0;
    char what[MESSAGE_BYTES];
    if (!format || format_check(*format, &pixel_bytes) != CL_SUCCESS ||
        is_listed(context, type, format))
        return;
    snprintf(what, sizeof what, "images of channel order 0x%x and type 0x%x",
             format->image_channel_order, format->image_channel_data_type);
    report_note((probe_event){.kind = EVENT_DEVICE_LACKS, .what = what}, NULL);
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *shape, void *host_ptr)
{
    api_object *parent = object_use(KIND_CONTEXT, context);
    if (!shape) {
        call_fail(CL_INVALID_IMAGE_DESCRIPTOR, "The description is NULL.");
        return NULL;
    }
    bool is_view = shape->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
    memory *viewed = is_view ? object_use(KIND_MEMORY, shape->buffer) : NULL;
    creation below = creation_for(flags, host_ptr, bytes_to_mark(shape));
    cl_mem handle = CREATE(clCreateImage, context, below.flags, format, shape, below.data);
    if (parent && !handle)
        note_lack(context, shape->image_type, format);
    free(below.marks);
    if (is_view)
        add_view(handle, viewed, flags, 0);
    else
        add_root(handle, parent, flags, host_ptr);
    memory *image = call_ok() ? object_find(KIND_MEMORY, handle) : NULL;
    if (image) {
        image->format = *format;
        note_host_pitches(image, shape);
    }
    return handle;
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                     const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode_ret)
{
    ENTER(clCreateImage, context, flags, image_format, image_desc, host_ptr, errcode_ret);
    cl_mem image = create_image(context, flags, image_format, image_desc, host_ptr);
    return call_end_with(image, errcode_ret);
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
                                   cl_mem_flags flags, const cl_image_format *image_format,
                                   const cl_image_desc *image_desc, void *host_ptr,
                                   cl_int *errcode_ret)
{
    ENTER(clCreateImageWithProperties, context, properties, flags, image_format, image_desc,
          host_ptr, errcode_ret);
    cl_mem image = properties && *properties
                       ? CREATE(clCreateImageWithProperties, context, properties, flags,
                                image_format, image_desc, host_ptr)
                       : create_image(context, flags, image_format, image_desc, host_ptr);
    return call_end_with(image, errcode_ret);
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                       size_t image_width, size_t image_height, size_t image_row_pitch,
                       void *host_ptr, cl_int *errcode_ret)
{
    ENTER(clCreateImage2D, context, flags, image_format, image_width, image_height, image_row_pitch,
          host_ptr, errcode_ret);
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                           .image_width = image_width,
                           .image_height = image_height,
                           .image_row_pitch = image_row_pitch};
    return call_end_with(create_image(context, flags, image_format, &shape, host_ptr), errcode_ret);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                       size_t image_width, size_t image_height, size_t image_depth,
                       size_t image_row_pitch, size_t image_slice_pitch, void *host_ptr,
                       cl_int *errcode_ret)
{
    ENTER(clCreateImage3D, context, flags, image_format, image_width, image_height, image_depth,
          image_row_pitch, image_slice_pitch, host_ptr, errcode_ret);
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE3D,
                           .image_width = image_width,
                           .image_height = image_height,
                           .image_depth = image_depth,
                           .image_row_pitch = image_row_pitch,
                           .image_slice_pitch = image_slice_pitch};
    return call_end_with(create_image(context, flags, image_format, &shape, host_ptr), errcode_ret);
}

cl_int clGetMemObjectInfo(cl_mem memobj, cl_mem_info param_name, QUERY_PARAMETERS)
{
    ENTER(clGetMemObjectInfo, memobj, QUERY_ARGUMENTS);
    query asked = QUERY_ABOUT(memobj);
    const memory *self = object_use(KIND_MEMORY, memobj);
    bool is_ours = self && !self->base.is_foreign;
    if (is_ours && param_name == CL_MEM_REFERENCE_COUNT)
        query_answer_number(&asked, object_reference_count(&self->base));
    else if (is_ours && param_name == CL_MEM_FLAGS)
        query_answer_number(&asked, self->flags);
    else if (is_ours && param_name == CL_MEM_HOST_PTR)
        query_answer_number(&asked, (uintptr_t)self->host_pointer);
    else if (self && param_name == CL_MEM_MAP_COUNT)
        query_answer_number(&asked, map_count(self));
    else
        FORWARD(real.clGetMemObjectInfo(memobj, QUERY_ARGUMENTS));
    return query_end(&asked);
}

cl_int clSetMemObjectDestructorCallback(cl_mem memobj,
                                        void(CL_CALLBACK *pfn_notify)(cl_mem, void *),
                                        void *user_data)
{
    ENTER(clSetMemObjectDestructorCallback, memobj, pfn_notify, user_data);
    memory *self = object_use(KIND_MEMORY, memobj);
    if (!pfn_notify)
        call_fail(CL_INVALID_VALUE, "The callback is NULL.");
    if (self && call_ok())
        callback_add(
            &self->destructors,
            &(callback){.on_memory = pfn_notify, .handle = memobj, .user_data = user_data});
    return call_end();
}
