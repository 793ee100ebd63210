// Arithmetic on boxes of bytes.
#include "region.h"

#include <string.h>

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
