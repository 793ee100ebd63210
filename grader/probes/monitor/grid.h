// The shape of a launch, and the limits that it must keep.
#ifndef MONITOR_GRID_H
#define MONITOR_GRID_H

#include "kernel.h"

typedef struct {
    cl_uint dimensions;
    bool has_offset, has_local;
    size_t offset[3], global[3], local[3];
} grid;

// Fails the call as an OpenCL 1.2 GPU would. Under a profile, chooses a local size if none is given.
void grid_check(grid *shape, const kernel_record *kernel, cl_device_id device);

// Gives the cause if the device below refused the shape.
void grid_explain(const grid *shape);

#endif
