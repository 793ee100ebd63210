// Checks the ranges that commands name, and moves their bytes.
#include <string.h>

#include "command.h"

// Arithmetic on boxes of bytes.

region region_span(size_t start, size_t bytes)
{
    return (region){start, bytes, 1, 1, bytes, bytes};
}

// Adds a * b to the sum, and says whether that fits.
static bool add_product(size_t *sum, size_t a, size_t b)
{
    size_t product;
    return !__builtin_mul_overflow(a, b, &product) && !__builtin_add_overflow(*sum, product, sum);
}

bool region_box(region *box, size_t base, const size_t origin[3], const size_t extent[3],
                size_t row_pitch, size_t slice_pitch)
{
    size_t slice_bytes = 0;
    row_pitch = row_pitch ? row_pitch : extent[0];
    if (!extent[0] || !extent[1] || !extent[2] || !add_product(&slice_bytes, row_pitch, extent[1]))
        return false;
    slice_pitch = slice_pitch ? slice_pitch : slice_bytes;
    if (row_pitch < extent[0] || slice_pitch < slice_bytes || !add_product(&base, origin[0], 1) ||
        !add_product(&base, origin[1], row_pitch) || !add_product(&base, origin[2], slice_pitch))
        return false;
    *box = (region){base, extent[0], extent[1], extent[2], row_pitch, slice_pitch};
    return add_product(&base, extent[2], slice_pitch);
}

size_t region_bytes(const region *box)
{
    return box->width * region_row_count(box);
}

size_t region_end(const region *box)
{
    size_t rows = region_row_count(box);
    return rows ? region_row_start(box, rows - 1) + box->width : box->start;
}

size_t region_row_count(const region *box)
{
    return box->rows * box->slices;
}

size_t region_row_start(const region *box, size_t row)
{
    return box->start + row / box->rows * box->slice_pitch + row % box->rows * box->row_pitch;
}

unsigned char *region_host_row(const region *box, size_t row)
{
    return (unsigned char *)region_row_start(box, row);
}

bool region_overlaps(const region *a, const region *b)
{
    if (!region_bytes(a) || !region_bytes(b) || region_end(a) <= b->start ||
        region_end(b) <= a->start)
        return false;
    // Both lists of rows ascend, so they can be walked together.
    for (size_t i = 0, j = 0; i < region_row_count(a) && j < region_row_count(b);) {
        if (region_row_start(a, i) + a->width <= region_row_start(b, j))
            i++;
        else if (region_row_start(b, j) + b->width <= region_row_start(a, i))
            j++;
        else
            return true;
    }
    return false;
}

bool region_covers(const region *outer, const region *inner)
{
    return region_end(outer) - outer->start == region_bytes(outer) &&
           outer->start <= inner->start && region_end(inner) <= region_end(outer);
}

void region_gather(const region *host, unsigned char *packed)
{
    for (size_t row = 0; row < region_row_count(host); row++)
        memcpy(packed + row * host->width, region_host_row(host, row), host->width);
}

void region_scatter(const region *host, const unsigned char *packed)
{
    for (size_t row = 0; row < region_row_count(host); row++)
        memcpy(region_host_row(host, row), packed + row * host->width, host->width);
}

// Parts of buffers and images.

static const size_t no_offset[3];

static area start_area(cl_mem handle, bool wants_image)
{
    area part = {.memory = object_use(KIND_MEMORY, handle)};
    if (part.memory && wants_image != (part.memory->pixel_bytes > 0))
        call_fail(CL_INVALID_MEM_OBJECT, "It needs %s.",
                  wants_image ? "an image, not a buffer" : "a buffer, not an image");
    return part;
}

area area_of_buffer(cl_mem buffer, size_t offset, size_t size)
{
    area part = start_area(buffer, false);
    if (!part.memory)
        return part;
    if (offset > part.memory->size || size > part.memory->size - offset)
        call_fail(CL_INVALID_VALUE,
                  "%zu bytes from offset %zu do not fit in a buffer of %zu bytes.", size, offset,
                  part.memory->size);
    part.origin[0] = offset;
    part.extent[0] = size;
    part.bytes = region_span(part.memory->offset + offset, size);
    return part;
}

static bool take_box(area *part, const size_t *origin, const size_t *extent)
{
    if (!origin || !extent) {
        call_fail(CL_INVALID_VALUE, "The origin or the region is NULL.");
        return false;
    }
    memcpy(part->origin, origin, sizeof part->origin);
    memcpy(part->extent, extent, sizeof part->extent);
    return part->memory && call_ok();
}

area area_of_rectangle(cl_mem buffer, const size_t *origin, const size_t *extent, size_t row_pitch,
                       size_t slice_pitch)
{
    area part = start_area(buffer, false);
    part.is_rectangle = true;
    if (!take_box(&part, origin, extent))
        return part;
    const memory *whole = part.memory;
    if (!region_box(&part.bytes, whole->offset, origin, extent, row_pitch, slice_pitch) ||
        region_end(&part.bytes) > whole->offset + whole->size)
        call_fail(CL_INVALID_VALUE,
                  "The region of %zu x %zu x %zu bytes is empty, or does not fit its pitches or "
                  "the buffer of %zu bytes.",
                  extent[0], extent[1], extent[2], whole->size);
    return part;
}

static void place_pixels(area *part)
{
    const memory *image = part->memory;
    size_t pixel = image->pixel_bytes;
    const size_t origin[] = {part->origin[0] * pixel, part->origin[1], part->origin[2]};
    const size_t extent[] = {part->extent[0] * pixel, part->extent[1], part->extent[2]};
    size_t row_pitch = image->extent[0] * pixel;
    region_box(&part->bytes, image->offset, origin, extent, row_pitch,
               row_pitch * image->extent[1]);
}

area area_of_image(cl_mem image, const size_t *origin, const size_t *extent)
{
    area part = start_area(image, true);
    if (!take_box(&part, origin, extent))
        return part;
    const size_t *whole = part.memory->extent;
    for (size_t i = 0; i < 3; i++)
        if (extent[i] == 0 || origin[i] > whole[i] || extent[i] > whole[i] - origin[i])
            call_fail(CL_INVALID_VALUE,
                      "The region of %zu x %zu x %zu pixels at (%zu, %zu, %zu) is empty, or does "
                      "not fit in an image of %zu x %zu x %zu.",
                      extent[0], extent[1], extent[2], origin[0], origin[1], origin[2], whole[0],
                      whole[1], whole[2]);
    place_pixels(&part);
    return part;
}

area area_of_whole(memory *whole)
{
    area part = {.memory = whole, .bytes = memory_region(whole), .extent = {whole->size}};
    if (whole->pixel_bytes) {
        memcpy(part.extent, whole->extent, sizeof part.extent);
        place_pixels(&part);
    }
    return part;
}

void area_check_host_access(const area *part, bool reads, bool writes)
{
    cl_mem_flags flags = part->memory ? part->memory->flags : 0;
    if (reads && (flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)))
        call_fail(CL_INVALID_OPERATION, "The object's flags do not let the host read it.");
    if (writes && (flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY)))
        call_fail(CL_INVALID_OPERATION, "The object's flags do not let the host write it.");
}

// The simulated device keeps an image in a buffer.
static area as_kept(const area *part)
{
    const region *box = &part->bytes;
    if (!real.is_simulated || !part->memory->pixel_bytes)
        return *part;
    return (area){.memory = part->memory->root,
                  .bytes = *box,
                  .is_rectangle = true,
                  .origin = {box->start},
                  .extent = {box->width, box->rows, box->slices}};
}

cl_int area_read(const area *part, cl_command_queue queue, void *packed, cl_event *event)
{
    const area kept = as_kept(part);
    part = &kept;
    cl_mem handle = part->memory->base.handle;
    if (part->memory->pixel_bytes && !part->is_rectangle)
        return real.clEnqueueReadImage(queue, handle, CL_TRUE, part->origin, part->extent, 0, 0,
                                       packed, 0, NULL, event);
    if (part->is_rectangle)
        return real.clEnqueueReadBufferRect(queue, handle, CL_TRUE, part->origin, no_offset,
                                            part->extent, part->bytes.row_pitch,
                                            part->bytes.slice_pitch, 0, 0, packed, 0, NULL, event);
    return real.clEnqueueReadBuffer(queue, handle, CL_TRUE, part->origin[0], part->extent[0],
                                    packed, 0, NULL, event);
}

cl_int area_write(const area *part, cl_command_queue queue, const void *packed, cl_event *event)
{
    const area kept = as_kept(part);
    part = &kept;
    cl_mem handle = part->memory->base.handle;
    if (part->memory->pixel_bytes && !part->is_rectangle)
        return real.clEnqueueWriteImage(queue, handle, CL_TRUE, part->origin, part->extent, 0, 0,
                                        packed, 0, NULL, event);
    if (part->is_rectangle)
        return real.clEnqueueWriteBufferRect(queue, handle, CL_TRUE, part->origin, no_offset,
                                             part->extent, part->bytes.row_pitch,
                                             part->bytes.slice_pitch, 0, 0, packed, 0, NULL, event);
    return real.clEnqueueWriteBuffer(queue, handle, CL_TRUE, part->origin[0], part->extent[0],
                                     packed, 0, NULL, event);
}

void area_note_transfer(const area *part, bool is_read)
{
    const memory *whole = part->memory;
    if (!whole)
        return;
    if (call_ok())
        report_transfer(call_site(), is_read, part->bytes.start - whole->offset,
                        region_bytes(&part->bytes), whole->size);
    else if (region_bytes(&part->bytes) > 0 || part->is_rectangle || whole->pixel_bytes)
        failure_open(is_read ? FAILED_READ : FAILED_WRITE, whole->root->base.serial, 0);
}
