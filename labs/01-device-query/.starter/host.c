// Lab 01: finding a machine's OpenCL devices, and asking them about themselves.
#include "host.h"

#include <stdlib.h>
#include <string.h>

// Add functions of your own wherever they help.

cl_int list_devices(cl_device_id **devices, size_t *count)
{
    *devices = NULL;
    *count = 0;

    // TODO: ask how many platforms there are, allocate an array, and fetch them.
    //       clGetPlatformIDs
    // TODO: for each platform, ask how many devices it has, grow *devices, and fetch them.
    //       clGetDeviceIDs
    return CL_SUCCESS;
}

cl_int describe_device(cl_device_id device, device_report *report)
{
    // One query, as a pattern for the others.
    cl_int error = clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS,
                                   sizeof report->compute_units, &report->compute_units, NULL);
    if (error != CL_SUCCESS)
        return error;

    // TODO: max_group_size, max_item_sizes and the two memory sizes.
    // TODO: kind and local_memory_is_dedicated. Each needs a variable of OpenCL's own type.
    // TODO: name. Ask for its size first.
    return CL_SUCCESS;
}

cl_int pick_device(cl_device_type wanted, cl_device_id *picked)
{
    // TODO: go through the devices for one of the wanted type, or else take the first.
    return CL_DEVICE_NOT_FOUND;
}
