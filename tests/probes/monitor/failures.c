// Scenes about failed calls and queries.
#include "scene.h"

enum { TOO_LARGE = 1 << 20 };

SCENE(failed_launch_then_read, "failed-call-ignored")
{
    launch(queue, twice(in, out), TOO_LARGE, TOO_LARGE);
    fetch(queue, out);
}

SCENE(failed_launch_then_wait, "failed-call-ignored")
{
    const size_t size = TOO_LARGE;
    cl_event event = (cl_event)numbers; // stands for what an unset variable holds
    clEnqueueNDRangeKernel(queue, twice(in, out), 1, NULL, &size, &size, 0, NULL, &event);
    EXPECT(clWaitForEvents(1, &event) == CL_INVALID_EVENT);
}

SCENE(failed_launch_then_retry, RIGHT)
{
    cl_kernel kernel = twice(in, out);
    EXPECT(launch(queue, kernel, N, TOO_LARGE) == CL_INVALID_WORK_GROUP_SIZE);
    OK(launch(queue, kernel, N, 8));
    // A search for the largest group ends with a refusal too.
    EXPECT(launch(queue, kernel, N, TOO_LARGE) == CL_INVALID_WORK_GROUP_SIZE);
    fetch(queue, out);
}

SCENE(failed_launch_then_another_kernel, RIGHT)
{
    cl_kernel tiled = new_kernel("tiled", in, out);
    OK(clSetKernelArg(tiled, 2, 64 << 20, NULL));
    EXPECT(launch(queue, tiled, N, 8) == CL_OUT_OF_RESOURCES);
    OK(launch(queue, twice(in, out), N, 8));
    fetch(queue, out);
}

SCENE(failed_argument_then_launch, "failed-call-ignored")
{
    cl_kernel kernel = twice(in, out);
    clSetKernelArg(kernel, 1, 1, &out);
    launch(queue, kernel, N, 0);
}

SCENE(failed_write_then_launch, "failed-call-ignored")
{
    clEnqueueWriteBuffer(queue, in, CL_TRUE, 4, BYTES, numbers, NO_EVENTS);
    OK(launch(queue, twice(in, out), N, 0));
}

SCENE(failed_creation_then_use, "failed-call-ignored")
{
    cl_mem nothing = clCreateBuffer(context, 0, 0, NULL, NULL);
    twice(in, nothing);
}

SCENE(failed_creation_then_clean_up, RIGHT)
{
    clReleaseMemObject(clCreateBuffer(context, 0, 0, NULL, NULL));
}

static cl_program fail_to_build(void)
{
    const char *source = "kernel void k(";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    EXPECT(clBuildProgram(program, 0, NULL, NULL, NULL, NULL) == CL_BUILD_PROGRAM_FAILURE);
    return program;
}

SCENE(failed_build_then_kernel, "failed-call-ignored")
{
    cl_program program = fail_to_build();
    clCreateKernel(program, "k", NULL);
    clReleaseProgram(program);
}

SCENE(failed_build_then_log, RIGHT)
{
    cl_program program = fail_to_build();
    size_t size;
    OK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
    clReleaseProgram(program);
}

SCENE(query_too_narrow, "query-wrong-size")
{
    cl_uint type;
    EXPECT(clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL) == CL_INVALID_VALUE);
}

SCENE(query_too_wide, "query-wrong-size")
{
    size_t units;
    OK(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
}

SCENE(query_of_a_name_ignored, "failed-call-ignored")
{
    char name[2];
    cl_uint units;
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    OK(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
}

SCENE(query_with_retries_probes_and_spare_room, RIGHT)
{
    char name[1024];
    size_t sizes[8], size;
    EXPECT(clGetDeviceInfo(device, CL_DEVICE_NAME, 2, name, NULL) == CL_INVALID_VALUE);
    OK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
    EXPECT(clGetDeviceInfo(device, 0x4fff, sizeof size, &size, NULL) == CL_INVALID_VALUE);
    OK(clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes, NULL));
    OK(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof size, sizes, &size));
}
