// Lab 03: the functions that you write in host.c.
//
// In all of them, each local size divides its global size, and no size is 0. Data goes to and from
// the device by mapping. When a function returns, its results are in the caller's arrays, nothing
// is still mapped, and every OpenCL object that it created is released. The session stays open.
#ifndef HOST_H
#define HOST_H

#include <stdbool.h>
#include <stddef.h>

#include "ocl.h"

// Where the ids go. Each array has one element for each work-item.
typedef struct {
    cl_uint *global_ids;
    cl_uint *local_ids;
    cl_uint *group_ids;
} id_arrays;

// Runs the kernel ids_1d on n work-items in groups of `local`, fills `ids` and returns true.
// Returns false if the device cannot run a group that large; `ids` may then hold anything.
bool record_ids_1d(const ocl_session *session, size_t n, size_t local, id_arrays ids);

// The same for the kernel ids_2d, on `width` columns and `height` rows of work-items, in groups of
// `group_width` columns and `group_height` rows.
bool record_ids_2d(const ocl_session *session, size_t width, size_t height, size_t group_width,
                   size_t group_height, id_arrays ids);

// Runs the kernel paint_groups on `groups` groups of `local` work-items, which the device allows.
// `colors` has one element for each group, and `cells` gets one for each work-item.
void paint_cells(const ocl_session *session, const cl_uint *colors, size_t groups, size_t local,
                 cl_uint *cells);

#endif
