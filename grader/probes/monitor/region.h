// A box of bytes: rows of equal width, in slices. It starts at an offset in device memory, or at
// an address in host memory.
#ifndef MONITOR_REGION_H
#define MONITOR_REGION_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t start;
    size_t width, rows, slices;
    size_t row_pitch, slice_pitch;
} region;

region region_span(size_t start, size_t bytes);

// A box at `origin` in a larger one. The first of each triple is in bytes, and a pitch of 0 means
// no gaps. Returns false if the box is empty, or its pitches are too small, or it overflows.
bool region_box(region *box, size_t base, const size_t origin[3], const size_t extent[3],
                size_t row_pitch, size_t slice_pitch);

size_t region_bytes(const region *box);
size_t region_end(const region *box);

// Rows are numbered through all the slices.
size_t region_row_count(const region *box);
size_t region_row_start(const region *box, size_t row);
unsigned char *region_host_row(const region *box, size_t row);

bool region_overlaps(const region *a, const region *b);

// May say no for an outer box with gaps.
bool region_covers(const region *outer, const region *inner);

// Copy between host memory and the same bytes without gaps.
void region_gather(const region *host, unsigned char *packed);
void region_scatter(const region *host, const unsigned char *packed);

#endif
