// Scenes that need settings, which monitor.bats gives them.
#include <stdio.h>

#include "probes/monitor/parameter.h"
#include "scene.h"

static cl_ulong ask(cl_device_id asked, cl_device_info name)
{
    cl_ulong value = 0;
    size_t size;
    OK(clGetDeviceInfo(asked, name, sizeof value, &value, &size));
    return value;
}

// profile gpu 256 24 4096
SCENE(profile_limits, RIGHT)
{
    cl_uint count = 1;
    size_t items[3], limit, multiple;
    EXPECT(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 0, NULL, &count) == CL_DEVICE_NOT_FOUND);
    OK(clReleaseContext(clCreateContextFromType(NULL, CL_DEVICE_TYPE_GPU, NULL, NULL, NULL)));
    EXPECT(count == 0 && ask(device, CL_DEVICE_TYPE) == CL_DEVICE_TYPE_GPU);
    EXPECT(ask(device, CL_DEVICE_MAX_WORK_GROUP_SIZE) == 256);
    EXPECT(ask(device, CL_DEVICE_LOCAL_MEM_SIZE) == 4096);
    OK(clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof items, items, NULL));
    EXPECT(items[0] == 256);

    cl_kernel kernel = new_kernel("group_size", in, out), tiled = new_kernel("tiled", in, out);
    EXPECT(launch(queue, kernel, N, 32) == CL_INVALID_WORK_GROUP_SIZE);
    EXPECT(launch(queue, kernel, N, 24) == CL_INVALID_WORK_GROUP_SIZE);
    EXPECT(launch(queue, kernel, 0, 8) == CL_INVALID_GLOBAL_WORK_SIZE);
    EXPECT(launch(queue, tiled, N, 8) == CL_INVALID_KERNEL_ARGS);
    OK(clSetKernelArg(tiled, 2, 4100, NULL));
    EXPECT(launch(queue, tiled, N, 8) == CL_OUT_OF_RESOURCES);

    OK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit,
                                NULL));
    OK(clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
                                sizeof multiple, &multiple, NULL));
    OK(launch(queue, kernel, 63, 0));
    fetch(queue, out);
    EXPECT(limit == 24 && multiple == 8 && results[0] == 21);

    char options[64];
    OK(clGetProgramBuildInfo(built_program(), device, CL_PROGRAM_BUILD_OPTIONS, sizeof options,
                             options, NULL));
    EXPECT(strstr(options, "-cl-std=CL1.2") != NULL);
}

// knock-out, and duration twice 500 7000
SCENE(knock_out, RIGHT)
{
    cl_event *ran = new_event();
    cl_command_type type;
    cl_ulong start, end;
    launch_after(queue, twice(in, out), NULL, ran);
    fetch(queue, out);
    OK(clGetEventInfo(*ran, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
    OK(clGetEventProfilingInfo(*ran, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    OK(clGetEventProfilingInfo(*ran, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    EXPECT(results[1] == UNSET && type == CL_COMMAND_NDRANGE_KERNEL && end - start == 7000);
}

SCENE(knock_out_refuses_a_buffer_of_unset_size, RIGHT)
{
    cl_int error;
    launch_after(queue, twice(in, out), NULL, NULL);
    fetch(queue, out);
    EXPECT(!clCreateBuffer(context, CL_MEM_READ_WRITE, (cl_uint)results[1], NULL, &error));
    EXPECT(error == CL_INVALID_BUFFER_SIZE);
}

static void find_devices(cl_device_id devices[2])
{
    cl_platform_id platforms[2];
    cl_uint count;
    OK(clGetPlatformIDs(2, platforms, &count));
    EXPECT(count == 2);
    EXPECT(clGetDeviceIDs(platforms[0], CL_DEVICE_TYPE_ALL, 0, NULL, &count) ==
           CL_DEVICE_NOT_FOUND);
    OK(clGetDeviceIDs(platforms[1], CL_DEVICE_TYPE_ALL, 2, devices, &count));
    OK(clGetDeviceIDs(platforms[1], CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL));
    EXPECT(count == 2 && device == devices[1]);
}

SCENE(machine_answers, RIGHT)
{
    cl_device_id devices[2];
    find_devices(devices);
    size_t size;
    EXPECT(clGetDeviceInfo(devices[0], CL_DEVICE_LOCAL_MEM_SIZE, 0, NULL, &size) ==
           CL_OUT_OF_HOST_MEMORY);
    EXPECT(ask(device, CL_DEVICE_GLOBAL_MEM_SIZE) == 0x200000000);
    EXPECT(ask(device, CL_DEVICE_MAX_COMPUTE_UNITS) == 56);
    OK(clGetDeviceInfo(device, CL_DEVICE_NAME, 0, NULL, &size));
    EXPECT(size == 2001);
    for (cl_uint name = CL_DEVICE_TYPE; name <= CL_DEVICE_PRINTF_BUFFER_SIZE; name++)
        if (name != 0x1033) // an extension's
            OK(clGetDeviceInfo(device, name, 0, NULL, &size));
}

SCENE(machine_error_is_kept_for_later, RIGHT)
{
    cl_device_id devices[2];
    find_devices(devices);
    size_t size;
    cl_int first = clGetDeviceInfo(devices[0], CL_DEVICE_LOCAL_MEM_SIZE, 0, NULL, &size);
    ask(devices[0], CL_DEVICE_TYPE);
    EXPECT(first == CL_OUT_OF_HOST_MEMORY);
}

// The monitor's table of sizes must agree with the implementation.
SCENE(sizes_of_device_parameters, RIGHT)
{
    for (cl_uint name = CL_DEVICE_TYPE; name <= CL_DEVICE_PRINTF_BUFFER_SIZE; name++) {
        const parameter *known = parameter_numbered(name);
        size_t size;
        if (!known || known->shape != SHAPE_FIXED)
            continue;
        fprintf(stderr, "%s\n", known->name);
        OK(clGetDeviceInfo(device, name, 0, NULL, &size));
        EXPECT(size == known->bytes);
    }
}
