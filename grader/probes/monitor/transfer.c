// Wraps the reads and writes between host memory and device memory.
#include <stdlib.h>

#include "access.h"
#include "pending.h"
#include "simulated/simulated.h"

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

static cl_int transfer(const request *asked, bool is_read, area device, region host)
{
    command *self = command_new(asked, &(transfer_details){device, host}, sizeof(transfer_details));
    area_check_host_access(&device, is_read, !is_read);
    command_hold(self, (object *)device.memory);
    object_hold((object *)device.memory);
    // The current specification allows a transfer of no bytes, though some releases refuse it.
    command_submit(self, region_bytes(&host) == 0 ? command_do_nothing
                         : is_read                ? run_read
                                                  : run_write);
    area_note_transfer(&device, is_read);
    object_drop((object *)device.memory);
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
