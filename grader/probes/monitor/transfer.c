// Wraps the commands that move bytes: reads, writes, copies and fills.
#include <stdlib.h>
#include <string.h>

#include "command.h"

// Between host memory and device memory.

typedef struct {
    area device;
    region host;
} transfer_details;

static cl_int run_read(command *self, cl_command_queue queue, cl_event *event)
{
    const transfer_details *details = self->details;
    unsigned char *packed = allocate(region_bytes(&details->host));
    cl_int status = area_read(&details->device, queue, packed, event);
    if (status != CL_SUCCESS) {
        free(packed);
        return status;
    }
    access_read(self, &details->device);
    simulated_host_read(&details->device);
    snapshot_excuse(&details->host);
    pending_add_read(self, &details->host, &details->host, packed);
    return CL_SUCCESS;
}

static cl_int run_write(command *self, cl_command_queue queue, cl_event *event)
{
    const transfer_details *details = self->details;
    unsigned char *packed = pending_take(self, &details->host);
    cl_int status = area_write(&details->device, queue, packed, event);
    if (status != CL_SUCCESS) {
        free(packed);
        return status;
    }
    access_write(self, &details->device, true);
    simulated_host_wrote(&details->device);
    pending_add_write(self, &details->host, packed);
    return CL_SUCCESS;
}

// The current specification allows a command on no bytes.
static void advise_if_empty(const area *part)
{
    if (call_ok() && region_bytes(&part->bytes) == 0)
        report_advice(call_site(),
                      "%s was given a size of 0. Some drivers refuse that with CL_INVALID_VALUE, "
                      "so skip the call when there is nothing to move.",
                      call_site()->call);
}

static cl_int transfer(const enqueuing *asked, bool is_read, area device, region host)
{
    command *self = command_new(asked, &(transfer_details){device, host}, sizeof(transfer_details));
    area_check_host_access(&device, is_read, !is_read);
    command_hold(self, (api_object *)device.memory);
    object_hold((api_object *)device.memory);
    command_submit(self, region_bytes(&host) == 0 ? command_do_nothing
                         : is_read                ? run_read
                                                  : run_write);
    advise_if_empty(&device);
    area_note_transfer(&device, is_read);
    object_drop((api_object *)device.memory);
    return call_end();
}

static region host_span(const void *pointer, size_t bytes)
{
    if (!pointer)
        call_fail(CL_INVALID_VALUE, "The host pointer is NULL.");
    return region_span((size_t)pointer, bytes);
}

static region host_box(const void *pointer, const size_t *origin, const size_t *extent,
                       size_t row_pitch, size_t slice_pitch)
{
    region box = host_span(pointer, 0);
    if (!origin || !extent || !region_box(&box, box.start, origin, extent, row_pitch, slice_pitch))
        call_fail(CL_INVALID_VALUE,
                  "The region is empty, or the host's pitches (%zu and %zu bytes) are too small.",
                  row_pitch, slice_pitch);
    return box;
}

static region host_pixels(const void *pointer, const area *pixels, size_t row_pitch,
                          size_t slice_pitch)
{
    const size_t origin[3] = {0};
    const size_t extent[] = {pixels->bytes.width, pixels->extent[1], pixels->extent[2]};
    if (pixels->memory && pixels->memory->type == CL_MEM_OBJECT_IMAGE1D_ARRAY && slice_pitch)
        return host_box(pointer, origin, extent, slice_pitch, 0);
    return host_box(pointer, origin, extent, row_pitch, slice_pitch);
}

cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                           size_t offset, size_t size, void *ptr, EVENT_PARAMETERS)
{
    ENTER(clEnqueueReadBuffer, command_queue, buffer, blocking_read, offset, size, ptr,
          EVENT_ARGUMENTS);
    area device = area_of_buffer(buffer, offset, size);
    return transfer(REQUEST(CL_COMMAND_READ_BUFFER, blocking_read), true, device,
                    host_span(ptr, size));
}

cl_int clEnqueueWriteBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write,
                            size_t offset, size_t size, const void *ptr, EVENT_PARAMETERS)
{
    ENTER(clEnqueueWriteBuffer, command_queue, buffer, blocking_write, offset, size, ptr,
          EVENT_ARGUMENTS);
    area device = area_of_buffer(buffer, offset, size);
    return transfer(REQUEST(CL_COMMAND_WRITE_BUFFER, blocking_write), false, device,
                    host_span(ptr, size));
}

cl_int clEnqueueReadBufferRect(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                               const size_t *buffer_origin, const size_t *host_origin,
                               const size_t *extent, size_t buffer_row_pitch,
                               size_t buffer_slice_pitch, size_t host_row_pitch,
                               size_t host_slice_pitch, void *ptr, EVENT_PARAMETERS)
{
    ENTER(clEnqueueReadBufferRect, command_queue, buffer, blocking_read, buffer_origin, host_origin,
          extent, buffer_row_pitch, buffer_slice_pitch, host_row_pitch, host_slice_pitch, ptr,
          EVENT_ARGUMENTS);
    area device =
        area_of_rectangle(buffer, buffer_origin, extent, buffer_row_pitch, buffer_slice_pitch);
    return transfer(REQUEST(CL_COMMAND_READ_BUFFER_RECT, blocking_read), true, device,
                    host_box(ptr, host_origin, extent, host_row_pitch, host_slice_pitch));
}

cl_int clEnqueueWriteBufferRect(cl_command_queue command_queue, cl_mem buffer,
                                cl_bool blocking_write, const size_t *buffer_origin,
                                const size_t *host_origin, const size_t *extent,
                                size_t buffer_row_pitch, size_t buffer_slice_pitch,
                                size_t host_row_pitch, size_t host_slice_pitch, const void *ptr,
                                EVENT_PARAMETERS)
{
    ENTER(clEnqueueWriteBufferRect, command_queue, buffer, blocking_write, buffer_origin,
          host_origin, extent, buffer_row_pitch, buffer_slice_pitch, host_row_pitch,
          host_slice_pitch, ptr, EVENT_ARGUMENTS);
    area device =
        area_of_rectangle(buffer, buffer_origin, extent, buffer_row_pitch, buffer_slice_pitch);
    return transfer(REQUEST(CL_COMMAND_WRITE_BUFFER_RECT, blocking_write), false, device,
                    host_box(ptr, host_origin, extent, host_row_pitch, host_slice_pitch));
}

cl_int clEnqueueReadImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_read,
                          const size_t *origin, const size_t *extent, size_t row_pitch,
                          size_t slice_pitch, void *ptr, EVENT_PARAMETERS)
{
    ENTER(clEnqueueReadImage, command_queue, image, blocking_read, origin, extent, row_pitch,
          slice_pitch, ptr, EVENT_ARGUMENTS);
    area device = area_of_image(image, origin, extent);
    return transfer(REQUEST(CL_COMMAND_READ_IMAGE, blocking_read), true, device,
                    host_pixels(ptr, &device, row_pitch, slice_pitch));
}

cl_int clEnqueueWriteImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_write,
                           const size_t *origin, const size_t *extent, size_t input_row_pitch,
                           size_t input_slice_pitch, const void *ptr, EVENT_PARAMETERS)
{
    ENTER(clEnqueueWriteImage, command_queue, image, blocking_write, origin, extent,
          input_row_pitch, input_slice_pitch, ptr, EVENT_ARGUMENTS);
    area device = area_of_image(image, origin, extent);
    return transfer(REQUEST(CL_COMMAND_WRITE_IMAGE, blocking_write), false, device,
                    host_pixels(ptr, &device, input_row_pitch, input_slice_pitch));
}

// Within the device.

enum { MAX_PATTERN_BYTES = 128, COLOUR_BYTES = 16 };

typedef struct {
    area from, to; // a fill has no source
    unsigned char pattern[MAX_PATTERN_BYTES];
    size_t pattern_bytes;
} copy_details;

static cl_int enqueue_below(const command *self, cl_command_queue queue, cl_event *event)
{
    const copy_details *details = self->details;
    const area *from = &details->from, *to = &details->to;
    cl_mem source = from->memory ? from->memory->base.handle : NULL;
    cl_mem target = to->memory->base.handle;
    if (real.is_simulated && (to->memory->pixel_bytes || (source && from->memory->pixel_bytes)))
        return simulated_set_pixels(to, from, details->pattern, queue, event);
    switch (self->asked.type) {
    case CL_COMMAND_COPY_BUFFER:
        return real.clEnqueueCopyBuffer(queue, source, target, from->origin[0], to->origin[0],
                                        to->extent[0], 0, NULL, event);
    case CL_COMMAND_COPY_BUFFER_RECT:
        return real.clEnqueueCopyBufferRect(
            queue, source, target, from->origin, to->origin, to->extent, from->bytes.row_pitch,
            from->bytes.slice_pitch, to->bytes.row_pitch, to->bytes.slice_pitch, 0, NULL, event);
    case CL_COMMAND_COPY_IMAGE:
        return real.clEnqueueCopyImage(queue, source, target, from->origin, to->origin, to->extent,
                                       0, NULL, event);
    case CL_COMMAND_COPY_IMAGE_TO_BUFFER:
        return real.clEnqueueCopyImageToBuffer(queue, source, target, from->origin, from->extent,
                                               to->origin[0], 0, NULL, event);
    case CL_COMMAND_COPY_BUFFER_TO_IMAGE:
        return real.clEnqueueCopyBufferToImage(queue, source, target, from->origin[0], to->origin,
                                               to->extent, 0, NULL, event);
    case CL_COMMAND_FILL_BUFFER:
        return real.clEnqueueFillBuffer(queue, target, details->pattern, details->pattern_bytes,
                                        to->origin[0], to->extent[0], 0, NULL, event);
    default:
        return real.clEnqueueFillImage(queue, target, details->pattern, to->origin, to->extent, 0,
                                       NULL, event);
    }
}

static cl_int run_copy(command *self, cl_command_queue queue, cl_event *event)
{
    const copy_details *details = self->details;
    cl_int status = enqueue_below(self, queue, event);
    if (status != CL_SUCCESS)
        return status;
    if (details->from.memory) {
        access_read(self, &details->from);
        simulated_host_copied(&details->to, &details->from);
    } else {
        simulated_host_wrote(&details->to);
    }
    access_write(self, &details->to, false);
    return status;
}

static cl_int copy(const enqueuing *asked, const copy_details *details)
{
    command *self = command_new(asked, details, sizeof *details);
    command_hold(self, (api_object *)details->from.memory);
    command_hold(self, (api_object *)details->to.memory);
    command_submit(self, region_bytes(&details->to.bytes) == 0 ? command_do_nothing : run_copy);
    advise_if_empty(&details->to);
    if (!call_ok())
        area_note_transfer(&details->to, false);
    return call_end();
}

static cl_int fill(const enqueuing *asked, area to, const void *pattern, size_t bytes)
{
    copy_details details = {.to = to, .pattern_bytes = bytes};
    if (!pattern || bytes == 0 || bytes > MAX_PATTERN_BYTES || (bytes & (bytes - 1)))
        call_fail(CL_INVALID_VALUE, "The pattern must have 1, 2, 4, 8, 16, 32, 64 or 128 bytes.");
    else
        memcpy(details.pattern, pattern, bytes);
    return copy(asked, &details);
}

cl_int clEnqueueCopyBuffer(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
                           size_t src_offset, size_t dst_offset, size_t size, EVENT_PARAMETERS)
{
    ENTER(clEnqueueCopyBuffer, command_queue, src_buffer, dst_buffer, src_offset, dst_offset, size,
          EVENT_ARGUMENTS);
    copy_details details = {.from = area_of_buffer(src_buffer, src_offset, size)};
    details.to = area_of_buffer(dst_buffer, dst_offset, size);
    return copy(REQUEST(CL_COMMAND_COPY_BUFFER, false), &details);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
                               const size_t *src_origin, const size_t *dst_origin,
                               const size_t *extent, size_t src_row_pitch, size_t src_slice_pitch,
                               size_t dst_row_pitch, size_t dst_slice_pitch, EVENT_PARAMETERS)
{
    ENTER(clEnqueueCopyBufferRect, command_queue, src_buffer, dst_buffer, src_origin, dst_origin,
          extent, src_row_pitch, src_slice_pitch, dst_row_pitch, dst_slice_pitch, EVENT_ARGUMENTS);
    copy_details details = {
        .from = area_of_rectangle(src_buffer, src_origin, extent, src_row_pitch, src_slice_pitch)};
    details.to = area_of_rectangle(dst_buffer, dst_origin, extent, dst_row_pitch, dst_slice_pitch);
    return copy(REQUEST(CL_COMMAND_COPY_BUFFER_RECT, false), &details);
}

cl_int clEnqueueCopyImage(cl_command_queue command_queue, cl_mem src_image, cl_mem dst_image,
                          const size_t *src_origin, const size_t *dst_origin, const size_t *extent,
                          EVENT_PARAMETERS)
{
    ENTER(clEnqueueCopyImage, command_queue, src_image, dst_image, src_origin, dst_origin, extent,
          EVENT_ARGUMENTS);
    copy_details details = {.from = area_of_image(src_image, src_origin, extent)};
    details.to = area_of_image(dst_image, dst_origin, extent);
    return copy(REQUEST(CL_COMMAND_COPY_IMAGE, false), &details);
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue command_queue, cl_mem src_image,
                                  cl_mem dst_buffer, const size_t *src_origin, const size_t *extent,
                                  size_t dst_offset, EVENT_PARAMETERS)
{
    ENTER(clEnqueueCopyImageToBuffer, command_queue, src_image, dst_buffer, src_origin, extent,
          dst_offset, EVENT_ARGUMENTS);
    copy_details details = {.from = area_of_image(src_image, src_origin, extent)};
    details.to = area_of_buffer(dst_buffer, dst_offset, region_bytes(&details.from.bytes));
    return copy(REQUEST(CL_COMMAND_COPY_IMAGE_TO_BUFFER, false), &details);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue command_queue, cl_mem src_buffer,
                                  cl_mem dst_image, size_t src_offset, const size_t *dst_origin,
                                  const size_t *extent, EVENT_PARAMETERS)
{
    ENTER(clEnqueueCopyBufferToImage, command_queue, src_buffer, dst_image, src_offset, dst_origin,
          extent, EVENT_ARGUMENTS);
    copy_details details = {.to = area_of_image(dst_image, dst_origin, extent)};
    details.from = area_of_buffer(src_buffer, src_offset, region_bytes(&details.to.bytes));
    return copy(REQUEST(CL_COMMAND_COPY_BUFFER_TO_IMAGE, false), &details);
}

cl_int clEnqueueFillBuffer(cl_command_queue command_queue, cl_mem buffer, const void *pattern,
                           size_t pattern_size, size_t offset, size_t size, EVENT_PARAMETERS)
{
    ENTER(clEnqueueFillBuffer, command_queue, buffer, pattern, pattern_size, offset, size,
          EVENT_ARGUMENTS);
    return fill(REQUEST(CL_COMMAND_FILL_BUFFER, false), area_of_buffer(buffer, offset, size),
                pattern, pattern_size);
}

cl_int clEnqueueFillImage(cl_command_queue command_queue, cl_mem image, const void *fill_color,
                          const size_t *origin, const size_t *extent, EVENT_PARAMETERS)
{
    ENTER(clEnqueueFillImage, command_queue, image, fill_color, origin, extent, EVENT_ARGUMENTS);
    return fill(REQUEST(CL_COMMAND_FILL_IMAGE, false), area_of_image(image, origin, extent),
                fill_color, COLOUR_BYTES);
}

// Memory follows the commands that use it anyway, so a migration only takes its place in the order.
cl_int clEnqueueMigrateMemObjects(cl_command_queue command_queue, cl_uint num_mem_objects,
                                  const cl_mem *mem_objects, cl_mem_migration_flags flags,
                                  EVENT_PARAMETERS)
{
    ENTER(clEnqueueMigrateMemObjects, command_queue, num_mem_objects, mem_objects, flags,
          EVENT_ARGUMENTS);
    command *self = command_new(REQUEST(CL_COMMAND_MIGRATE_MEM_OBJECTS, false), NULL, 0);
    if (num_mem_objects == 0 || !mem_objects)
        call_fail(CL_INVALID_VALUE, "The list of objects is empty.");
    for (cl_uint i = 0; mem_objects && i < num_mem_objects; i++)
        object_use(KIND_MEMORY, mem_objects[i]);
    command_submit(self, command_do_nothing);
    return call_end();
}
