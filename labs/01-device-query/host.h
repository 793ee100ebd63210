// Lab 01: the functions that you write in host.c.
//
// None of them ends the program. Each returns CL_SUCCESS, or else the code of the OpenCL call that
// failed. After a failure the caller uses no result and frees nothing.
#ifndef HOST_H
#define HOST_H

#include <stdbool.h>
#include <stddef.h>

#include "ocl.h"

typedef enum { KIND_OTHER, KIND_CPU, KIND_GPU, KIND_ACCELERATOR } device_kind;

typedef struct {
    char *name; // the whole name, from malloc; the caller frees it
    device_kind kind;
    cl_uint compute_units;
    size_t max_group_size;
    size_t max_item_sizes[3]; // for the first three dimensions
    cl_ulong global_memory_bytes;
    cl_ulong local_memory_bytes;
    bool local_memory_is_dedicated; // its type is CL_LOCAL
} device_report;

// Finds every device of every platform, in the order in which OpenCL lists them. Stores their
// number in *count, and in *devices an array from malloc, which the caller frees.
// Having no device is not an error: *count is then 0, and *devices may be NULL.
cl_int list_devices(cl_device_id **devices, size_t *count);

// Fills in every field of *report.
cl_int describe_device(cl_device_id device, device_report *report);

// Stores in *picked the first device, in the order of list_devices, that has the type `wanted`:
// CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_CPU or CL_DEVICE_TYPE_ACCELERATOR. If none has it, falls back
// to the first device of all. Returns CL_DEVICE_NOT_FOUND if there is no device.
cl_int pick_device(cl_device_type wanted, cl_device_id *picked);

#endif
