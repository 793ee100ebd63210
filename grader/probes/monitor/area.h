// The part of a buffer or an image that a command names.
#ifndef MONITOR_AREA_H
#define MONITOR_AREA_H

#include "memory.h"

typedef struct {
    memory *memory; // NULL if the handle was unsound
    region bytes;   // within the root; an image counts as having no gaps
    bool is_rectangle;
    size_t origin[3], extent[3]; // in pixels for an image, else in bytes
} area;

// These check what the program passed, and fail the call if it is faulty.
area area_of_buffer(cl_mem buffer, size_t offset, size_t size);
area area_of_rectangle(cl_mem buffer, const size_t *origin, const size_t *extent, size_t row_pitch,
                       size_t slice_pitch);
area area_of_image(cl_mem image, const size_t *origin, const size_t *extent);
void area_check_host_access(const area *part, bool reads, bool writes);

area area_of_whole(memory *whole);

// Blocking transfers of the area's bytes, with no gaps between them.
cl_int area_read(const area *part, cl_command_queue queue, void *packed, cl_event *event);
cl_int area_write(const area *part, cl_command_queue queue, const void *packed, cl_event *event);

// Reports a transfer of the current call, or notes that it failed.
void area_note_transfer(const area *part, bool is_read);

#endif
