// Holds launches to the device's limits and to the rules of OpenCL 1.2.
#include "grid.h"

#include <stdio.h>

#include "base/event.h"
#include "device.h"
#include "settings.h"

enum { SIZES_BYTES = 72 };

// "16 x 8"
static const char *spell(char text[SIZES_BYTES], const size_t *sizes, cl_uint dimensions)
{
    size_t length = 0;
    for (cl_uint i = 0; i < dimensions; i++)
        length += (size_t)snprintf(text + length, SIZES_BYTES - length, "%s%zu", i ? " x " : "",
                                   sizes[i]);
    return text;
}

static size_t product(const size_t *sizes, cl_uint dimensions)
{
    size_t total = 1;
    for (cl_uint i = 0; i < dimensions; i++)
        if (__builtin_mul_overflow(total, sizes[i], &total))
            return SIZE_MAX;
    return total;
}

static bool is_divisible(const grid *shape)
{
    for (cl_uint i = 0; shape->has_local && i < shape->dimensions; i++)
        if (shape->local[i] && shape->global[i] % shape->local[i] != 0)
            return false;
    return true;
}

void grid_explain(const grid *shape)
{
    char global[SIZES_BYTES], local[SIZES_BYTES];
    spell(global, shape->global, shape->dimensions);
    if (call_status() == CL_INVALID_GLOBAL_WORK_SIZE && !product(shape->global, shape->dimensions))
        call_explain(ID_EMPTY_LAUNCH, "The global size is %s, so there are no work-items.", global);
    if (call_status() == CL_INVALID_WORK_GROUP_SIZE && !is_divisible(shape))
        call_explain(ID_GRID_NOT_DIVISIBLE,
                     "The global size, %s, is not a multiple of the local size, %s.", global,
                     spell(local, shape->local, shape->dimensions));
}

static void check_group(const grid *shape, const device_limits *limits, size_t kernel_limit)
{
    char local[SIZES_BYTES];
    spell(local, shape->local, shape->dimensions);
    size_t items = product(shape->local, shape->dimensions);
    size_t limit = smaller(kernel_limit, limits->group);
    if (items == 0)
        call_fail(CL_INVALID_WORK_GROUP_SIZE, "The local size is %s.", local);
    if (items > limit)
        call_fail_as(ID_GROUP_TOO_LARGE, CL_INVALID_WORK_GROUP_SIZE,
                     "The local size is %s, but %s allows at most %zu work-items in a group.",
                     local, limit < limits->group ? "on this device the kernel" : "this device",
                     limit);
    for (cl_uint i = 0; i < shape->dimensions; i++)
        if (shape->local[i] > limits->items[i])
            call_fail_as(
                ID_GROUP_TOO_LARGE, CL_INVALID_WORK_ITEM_SIZE,
                "The local size is %s, but this device allows at most %zu in dimension %u.", local,
                limits->items[i], i);
}

// An argument with no value is local memory, unless it has the size of a null buffer.
static size_t local_argument_bytes(const kernel_record *kernel)
{
    size_t bytes = 0;
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        const argument *given = &kernel->arguments[i];
        if (!given->value && given->size != sizeof(cl_mem))
            bytes += smaller(given->size, SIZE_MAX - bytes);
    }
    return bytes;
}

static void check_local_memory(const kernel_record *kernel, cl_device_id device,
                               const device_limits *limits)
{
    cl_ulong bytes = 0;
    real.clGetKernelWorkGroupInfo(kernel->base.handle, device, CL_KERNEL_LOCAL_MEM_SIZE,
                                  sizeof bytes, &bytes, NULL);
    // PoCL 6 always answers 0.
    if (bytes == 0)
        bytes = local_argument_bytes(kernel);
    if (bytes > limits->local_bytes)
        call_fail_as(ID_LOCAL_MEMORY_TOO_LARGE, CL_OUT_OF_RESOURCES,
                     "A group needs %zu bytes of local memory, but this device has %zu.",
                     (size_t)bytes, limits->local_bytes);
}

// The size that the kernel requires, or else the largest divisors that fit.
static void choose_local(grid *shape, cl_kernel kernel, cl_device_id device,
                         const device_limits *limits, size_t room)
{
    shape->has_local = true;
    real.clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                  sizeof shape->local, shape->local, NULL);
    if (shape->local[0])
        return;
    for (cl_uint i = 0; i < shape->dimensions; i++) {
        size_t size = smaller(room, limits->items[i]);
        while (size > 1 && shape->global[i] % size != 0)
            size--;
        shape->local[i] = size;
        room /= size;
    }
}

void grid_check(grid *shape, const kernel_record *kernel, cl_device_id device)
{
    device_limits limits = device_limits_of(device);
    size_t limit = kernel_group_limit(kernel, device);
    // Later versions allow empty and ragged grids, so without a profile the device decides.
    bool is_strict = settings.profile.type != 0 || real.is_simulated;
    if (is_strict && product(shape->global, shape->dimensions) == 0)
        call_take(CL_INVALID_GLOBAL_WORK_SIZE);
    if (is_strict && !shape->has_local)
        choose_local(shape, kernel->base.handle, device, &limits, smaller(limit, limits.group));
    // NVIDIA's driver names a limit of 256 for kernels that it runs in groups of 1024. Under a
    // profile, a real device is left to enforce its own.
    if (shape->has_local)
        check_group(shape, &limits, is_strict ? settings.profile.kernel_group : limit);
    if (is_strict && !is_divisible(shape))
        call_take(CL_INVALID_WORK_GROUP_SIZE);
    check_local_memory(kernel, device, &limits);
}
