// Scenes about maps, host pointers, images and the lives of objects.
#include "scene.h"

SCENE(map_is_missing_for_a_host_pointer, "host-pointer-not-mapped")
{
    OK(launch(queue, twice(in, new_buffer(CL_MEM_USE_HOST_PTR, results)), N, 0));
    OK(clFinish(queue));
    EXPECT(holds_multiples(results, 0));
}

SCENE(commands_on_no_bytes, RIGHT)
{
    const int pattern = 7;
    OK(launch(queue, twice(in, out), N, 0));
    OK(clEnqueueWriteBuffer(queue, out, CL_TRUE, 0, 0, numbers, NO_EVENTS));
    OK(clEnqueueCopyBuffer(queue, in, out, 0, 0, 0, NO_EVENTS));
    OK(clEnqueueFillBuffer(queue, out, &pattern, sizeof pattern, 0, 0, NO_EVENTS));
    OK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, 0, results, 0, NULL, new_event()));
    fetch(queue, out);
    EXPECT(holds_multiples(results, 2));
}

SCENE(map_of_a_host_pointer, RIGHT)
{
    int middle[N] = {0};
    cl_mem between = new_buffer(CL_MEM_USE_HOST_PTR, middle);
    cl_mem last = new_buffer(CL_MEM_USE_HOST_PTR, results);
    OK(launch(queue, twice(new_buffer(CL_MEM_USE_HOST_PTR, numbers), between), N, 0));
    OK(launch(queue, twice(between, last), N, 0));
    EXPECT(map(last, CL_MAP_READ) == results && holds_multiples(results, 4));
    unmap(last, results);
    OK(clFinish(queue));
}

SCENE(map_is_open_for_writing, "launch-while-mapped")
{
    int *mapped = map(in, CL_MAP_WRITE);
    OK(launch(queue, twice(in, out), N, 0));
    unmap(in, mapped);
}

SCENE(map_is_open_for_reading_an_output, "launch-while-mapped")
{
    int *mapped = map(out, CL_MAP_READ);
    OK(launch(queue, twice(in, out), N, 0));
    unmap(out, mapped);
}

SCENE(map_is_open_for_reading_an_input, RIGHT)
{
    int *mapped = map(in, CL_MAP_READ);
    OK(launch(queue, twice(in, out), N, 0));
    unmap(in, mapped);
}

SCENE(map_is_left_open, "map-not-undone")
{
    map(in, CL_MAP_READ);
}

SCENE(map_and_every_other_way_to_set_data, RIGHT)
{
    const cl_map_flags ways[] = {CL_MAP_WRITE, CL_MAP_READ | CL_MAP_WRITE,
                                 CL_MAP_WRITE_INVALIDATE_REGION};
    for (size_t i = 0; i < 3; i++) {
        cl_mem buffer = new_buffer(i ? CL_MEM_ALLOC_HOST_PTR : CL_MEM_HOST_WRITE_ONLY, NULL);
        unmap(buffer, memcpy(map(buffer, ways[i]), numbers, BYTES));
        OK(launch(queue, twice(buffer, out), N, 0));
        fetch(queue, out);
        EXPECT(holds_multiples(results, 2));
    }
    const int zero = 0;
    cl_mem filled = new_buffer(0, NULL), copied = new_buffer(CL_MEM_HOST_NO_ACCESS, NULL);
    OK(clEnqueueFillBuffer(queue, filled, &zero, sizeof zero, 0, BYTES, NO_EVENTS));
    OK(clEnqueueCopyBuffer(queue, filled, copied, 0, 0, BYTES, NO_EVENTS));
    OK(launch(queue, twice(copied, out), N, 0));
    fetch(queue, out);
    EXPECT(holds_multiples(results, 0));
    EXPECT(clEnqueueReadBuffer(queue, copied, CL_TRUE, 0, BYTES, results, NO_EVENTS) ==
           CL_INVALID_OPERATION);
}

SCENE(map_as_a_staging_area, RIGHT)
{
    cl_mem pinned = new_buffer(CL_MEM_ALLOC_HOST_PTR, NULL);
    int *staging = memcpy(map(pinned, CL_MAP_WRITE), numbers, BYTES);
    OK(clEnqueueWriteBuffer(queue, out, CL_FALSE, 0, BYTES, staging, NO_EVENTS));
    unmap(pinned, staging);
    fetch(queue, out);
    EXPECT(holds_multiples(results, 1));
}

SCENE(map_and_copy_images, RIGHT)
{
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    const size_t origin[3] = {0}, whole[] = {8, 8, 1}, corner[] = {2, 3, 0}, part[] = {4, 2, 1};
    cl_mem source = clCreateImage2D(context, CL_MEM_USE_HOST_PTR, &format, 8, 8, 0, numbers, NULL);
    cl_mem target = clCreateImage2D(context, 0, &format, 8, 8, 0, NULL, NULL);
    OK(clEnqueueReadImage(queue, target, CL_TRUE, origin, whole, 0, 0, results, NO_EVENTS));
    EXPECT(results[N - 1] == UNSET);
    OK(clEnqueueCopyImage(queue, source, target, origin, origin, whole, NO_EVENTS));
    const cl_mem images[] = {source, target};
    for (size_t i = 0; i < 2; i++) {
        size_t pitch = 0;
        int *mapped = clEnqueueMapImage(queue, images[i], CL_TRUE, CL_MAP_READ, corner, part,
                                        &pitch, NULL, NO_EVENTS, NULL);
        EXPECT(mapped[0] == 26 && mapped[pitch / sizeof(int) + 3] == 37);
        unmap(images[i], mapped);
    }
    OK(clEnqueueCopyImageToBuffer(queue, target, out, origin, whole, 0, NO_EVENTS));
    OK(clReleaseMemObject(source));
    OK(clReleaseMemObject(target));
    fetch(queue, out);
    EXPECT(holds_multiples(results, 1));
}

SCENE(life_starts_unset, RIGHT)
{
    fetch(queue, out);
    EXPECT(results[0] == UNSET && results[N - 1] == UNSET);
}

SCENE(life_never_ends_for_events, "leaked-object")
{
    cl_event event;
    for (volatile int i = 0; i < 3; i++)
        OK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &event));
}

SCENE(life_never_ends_after_a_retain, "leaked-object")
{
    cl_mem buffer = clCreateBuffer(context, 0, BYTES, NULL, NULL);
    OK(clRetainMemObject(buffer));
    OK(clReleaseMemObject(buffer));
}

SCENE(life_is_cut_short_by_an_error, RIGHT)
{
    EXPECT(clCreateBuffer(context, 0, BYTES, NULL, NULL) && strdup("lost"));
    exit(1);
}

SCENE(life_ends_twice, "double-release")
{
    cl_mem first = clCreateBuffer(context, 0, BYTES, NULL, NULL);
    OK(clReleaseMemObject(first));
    cl_mem second = new_buffer(0, NULL);
    EXPECT(clReleaseMemObject(first) == CL_INVALID_MEM_OBJECT);
    fetch(queue, second);
}

SCENE(life_ends_before_a_launch, "use-after-release")
{
    cl_mem buffer = clCreateBuffer(context, 0, BYTES, NULL, NULL);
    cl_kernel kernel = twice(in, buffer);
    OK(clReleaseMemObject(buffer));
    EXPECT(launch(queue, kernel, N, 0) != CL_SUCCESS);
}

SCENE(life_ends_before_a_wait, "use-after-release")
{
    cl_event event;
    OK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &event));
    OK(clReleaseEvent(event));
    EXPECT(clWaitForEvents(1, &event) == CL_INVALID_EVENT);
}

static void CL_CALLBACK note_death(cl_mem buffer, void *flag)
{
    (void)buffer;
    *(bool *)flag = true;
}

SCENE(life_goes_on_in_a_sub_buffer, RIGHT)
{
    bool has_died = false;
    const cl_buffer_region half = {BYTES / 2, BYTES / 2};
    cl_mem whole = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, numbers, NULL);
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &half, NULL);
    OK(clSetMemObjectDestructorCallback(whole, note_death, &has_died));
    OK(clReleaseMemObject(whole));
    OK(launch(queue, twice(part, out), N / 2, 0));
    EXPECT(!has_died);
    OK(clReleaseMemObject(part));
    fetch(queue, out);
    EXPECT(results[0] == N);
}

SCENE(life_of_many_objects_reuses_handles, RIGHT)
{
    for (int i = 0; i < 9000; i++) {
        OK(clReleaseMemObject(clCreateBuffer(context, 0, 4, NULL, NULL)));
        OK(clReleaseSampler(clCreateSampler(context, 0, CL_ADDRESS_NONE, CL_FILTER_NEAREST, NULL)));
    }
}

SCENE(life_of_all_kernels_in_a_program, RIGHT)
{
    cl_kernel kernels[4];
    OK(clCreateKernelsInProgram(built_program(), 4, kernels, NULL));
    for (size_t i = 0; i < 4; i++)
        OK(clReleaseKernel(kernels[i]));
}

static void CL_CALLBACK check_build(cl_program program, void *unused)
{
    (void)unused;
    cl_build_status status;
    OK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status,
                             NULL));
}

SCENE(life_of_a_linked_program, RIGHT)
{
    const char *source = "kernel void k(global int *to) { to[0] = 5; }";
    cl_program part = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    OK(clCompileProgram(part, 1, &device, NULL, 0, NULL, NULL, check_build, NULL));
    cl_program whole = clLinkProgram(context, 1, &device, NULL, 1, &part, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(whole, "k", NULL);
    OK(clReleaseProgram(part));
    OK(clReleaseProgram(whole));
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    OK(clEnqueueTask(queue, kernel, NO_EVENTS));
    OK(clReleaseKernel(kernel));
    fetch(queue, out);
    EXPECT(results[0] == 5);
}
