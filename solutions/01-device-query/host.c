// Lab 01: finding a machine's OpenCL devices, and asking them about themselves.
#include "host.h"

#include <stdlib.h>
#include <string.h>

// SOLUTION BEGIN
//> // Add functions of your own wherever they help.
// Appends the platform's devices to an array that holds *count of them.
static cl_int add_devices(cl_platform_id platform, cl_device_id **devices, size_t *count)
{
    cl_uint more;
    const cl_int error = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &more);
    if (error == CL_DEVICE_NOT_FOUND)
        return CL_SUCCESS; // a driver without its hardware
    if (error != CL_SUCCESS)
        return error;

    cl_device_id *grown = realloc(*devices, (*count + more) * sizeof(cl_device_id));
    if (grown == NULL)
        return CL_OUT_OF_HOST_MEMORY;
    cl_device_id *added = grown + *count;
    *devices = grown;
    *count += more;
    return clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, more, added, NULL);
}

// Asks for a value whose size only the driver knows. On success the caller frees *value.
static cl_int query_allocated(cl_device_id device, cl_device_info property, void **value)
{
    size_t size;
    cl_int error = clGetDeviceInfo(device, property, 0, NULL, &size);
    if (error != CL_SUCCESS)
        return error;

    *value = malloc(size);
    if (*value == NULL)
        return CL_OUT_OF_HOST_MEMORY;
    error = clGetDeviceInfo(device, property, size, *value, NULL);
    if (error != CL_SUCCESS)
        free(*value);
    return error;
}

// The type is a set of bits, and CL_DEVICE_TYPE_DEFAULT may be among them.
static device_kind kind_of(cl_device_type type)
{
    if (type & CL_DEVICE_TYPE_GPU)
        return KIND_GPU;
    if (type & CL_DEVICE_TYPE_CPU)
        return KIND_CPU;
    if (type & CL_DEVICE_TYPE_ACCELERATOR)
        return KIND_ACCELERATOR;
    return KIND_OTHER;
}

// Each variable has exactly the type that OpenCL gives its property, so sizeof is always right.
static cl_int query_numbers(cl_device_id device, device_report *report)
{
    cl_device_type type = 0;
    cl_device_local_mem_type memory_type = 0;
    const struct {
        cl_device_info property;
        size_t size;
        void *value;
    } queries[] = {
        {CL_DEVICE_TYPE, sizeof type, &type},
        {CL_DEVICE_MAX_COMPUTE_UNITS, sizeof report->compute_units, &report->compute_units},
        {CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof report->max_group_size, &report->max_group_size},
        {CL_DEVICE_GLOBAL_MEM_SIZE, sizeof report->global_memory_bytes,
         &report->global_memory_bytes},
        {CL_DEVICE_LOCAL_MEM_SIZE, sizeof report->local_memory_bytes, &report->local_memory_bytes},
        {CL_DEVICE_LOCAL_MEM_TYPE, sizeof memory_type, &memory_type},
    };

    for (size_t i = 0; i < sizeof queries / sizeof queries[0]; i++) {
        const cl_int error =
            clGetDeviceInfo(device, queries[i].property, queries[i].size, queries[i].value, NULL);
        if (error != CL_SUCCESS)
            return error;
    }
    report->kind = kind_of(type);
    report->local_memory_is_dedicated = memory_type == CL_LOCAL;
    return CL_SUCCESS;
}

// The device has one size for each of its dimensions: at least three, and perhaps more.
static cl_int query_item_sizes(cl_device_id device, device_report *report)
{
    void *sizes;
    const cl_int error = query_allocated(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, &sizes);
    if (error != CL_SUCCESS)
        return error;
    memcpy(report->max_item_sizes, sizes, sizeof report->max_item_sizes);
    free(sizes);
    return CL_SUCCESS;
}

static cl_int query_name(cl_device_id device, device_report *report)
{
    void *name;
    const cl_int error = query_allocated(device, CL_DEVICE_NAME, &name);
    if (error != CL_SUCCESS)
        return error;
    report->name = name;
    return CL_SUCCESS;
}

// Leaves *picked alone if no device has the type.
static cl_int find_type(const cl_device_id *devices, size_t count, cl_device_type wanted,
                        cl_device_id *picked)
{
    for (size_t i = 0; i < count; i++) {
        cl_device_type type;
        const cl_int error = clGetDeviceInfo(devices[i], CL_DEVICE_TYPE, sizeof type, &type, NULL);
        if (error != CL_SUCCESS)
            return error;
        if (type & wanted) {
            *picked = devices[i];
            break;
        }
    }
    return CL_SUCCESS;
}
// SOLUTION END

cl_int list_devices(cl_device_id **devices, size_t *count)
{
    *devices = NULL;
    *count = 0;

    // SOLUTION BEGIN
    //> // TODO: ask how many platforms there are, allocate an array, and fetch them.
    //> //       clGetPlatformIDs
    //> // TODO: for each platform, ask how many devices it has, grow *devices, and fetch them.
    //> //       clGetDeviceIDs
    //> return CL_SUCCESS;
    cl_uint platform_count;
    cl_int error = clGetPlatformIDs(0, NULL, &platform_count);
    if (error != CL_SUCCESS)
        return error;
    cl_platform_id *platforms = malloc(platform_count * sizeof(cl_platform_id));
    if (platforms == NULL)
        return CL_OUT_OF_HOST_MEMORY;

    error = clGetPlatformIDs(platform_count, platforms, NULL);
    for (cl_uint i = 0; i < platform_count && error == CL_SUCCESS; i++)
        error = add_devices(platforms[i], devices, count);

    free(platforms);
    if (error != CL_SUCCESS)
        free(*devices);
    return error;
    // SOLUTION END
}

cl_int describe_device(cl_device_id device, device_report *report)
{
    // SOLUTION BEGIN
    //> // One query, as a pattern for the others.
    //> cl_int error = clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS,
    //>                                sizeof report->compute_units, &report->compute_units, NULL);
    //> if (error != CL_SUCCESS)
    //>     return error;
    //>
    //> // TODO: max_group_size, max_item_sizes and the two memory sizes.
    //> // TODO: kind and local_memory_is_dedicated. Each needs a variable of OpenCL's own type.
    //> // TODO: name. Ask for its size first.
    //> return CL_SUCCESS;
    // The name comes last, so that no failure has to free it.
    cl_int error = query_numbers(device, report);
    if (error == CL_SUCCESS)
        error = query_item_sizes(device, report);
    if (error == CL_SUCCESS)
        error = query_name(device, report);
    return error;
    // SOLUTION END
}

cl_int pick_device(cl_device_type wanted, cl_device_id *picked)
{
    // SOLUTION BEGIN
    //> // TODO: go through the devices for one of the wanted type, or else take the first.
    //> return CL_DEVICE_NOT_FOUND;
    cl_device_id *devices;
    size_t count;
    cl_int error = list_devices(&devices, &count);
    if (error != CL_SUCCESS)
        return error;

    if (count == 0) {
        error = CL_DEVICE_NOT_FOUND;
    } else {
        *picked = devices[0]; // the fallback
        error = find_type(devices, count, wanted, picked);
    }
    free(devices);
    return error;
    // SOLUTION END
}
