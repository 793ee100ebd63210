// Scenes for what the simulator finds only if the monitor describes memory rightly.
#include "scene.h"

enum { ROW = 8 * sizeof(int), HALF = BYTES / 2 };

static const size_t corner[3], left_half[] = {ROW / 2, 8, 1}, right[] = {ROW / 2, 0, 0};

static void use_every_cell(cl_mem buffer)
{
    OK(launch(queue, twice(buffer, out), N, 0));
    fetch(queue, out);
}

static cl_mem with_left_half_written(void)
{
    cl_mem buffer = new_buffer(CL_MEM_READ_WRITE, NULL);
    OK(clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, corner, corner, left_half, ROW, 0, ROW, 0,
                                numbers, NO_EVENTS));
    return buffer;
}

SCENE(marks_stay_between_the_rows_of_a_write, "unset-value")
{
    use_every_cell(with_left_half_written());
}

SCENE(marks_go_where_set_rows_are_copied, RIGHT)
{
    cl_mem buffer = with_left_half_written();
    OK(clEnqueueCopyBufferRect(queue, with_left_half_written(), buffer, corner, right, left_half,
                               ROW, 0, ROW, 0, NO_EVENTS));
    use_every_cell(buffer);
}

SCENE(marks_come_with_a_copy_of_unset_bytes, "unset-value")
{
    OK(clEnqueueCopyBuffer(queue, out, in, 0, BYTES - 4, 4, NO_EVENTS));
    use_every_cell(in);
}

static void pass_through_an_image(cl_mem buffer)
{
    const size_t square[] = {4, 4, 1};
    cl_mem image = clCreateImage2D(context, 0, &(cl_image_format){CL_RGBA, CL_SIGNED_INT32}, 4, 4,
                                   0, NULL, NULL);
    cl_mem back = new_buffer(CL_MEM_READ_WRITE, NULL);
    OK(clEnqueueCopyBufferToImage(queue, buffer, image, 0, corner, square, NO_EVENTS));
    OK(clEnqueueCopyImageToBuffer(queue, image, back, corner, square, 0, NO_EVENTS));
    OK(clReleaseMemObject(image));
    use_every_cell(back);
}

SCENE(marks_pass_through_an_image, "unset-value")
{
    pass_through_an_image(with_left_half_written());
}

SCENE(marks_are_not_made_by_an_image, RIGHT)
{
    pass_through_an_image(in);
}

static cl_mem half_of(cl_mem whole, size_t offset)
{
    const cl_buffer_region range = {offset, HALF};
    return clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &range, NULL);
}

SCENE(marks_go_with_a_fill_of_a_sub_buffer, RIGHT)
{
    cl_mem whole = new_buffer(CL_MEM_READ_WRITE, NULL), upper = half_of(whole, HALF);
    OK(clEnqueueFillBuffer(queue, upper, &(int){7}, sizeof(int), 0, HALF, NO_EVENTS));
    cl_mem lower = half_of(whole, 0);
    OK(launch(queue, twice(upper, lower), N / 2, 0));
    use_every_cell(whole);
    EXPECT(results[0] == 28 && results[N - 1] == 14);
    OK(clReleaseMemObject(upper));
    OK(clReleaseMemObject(lower));
}

SCENE(marks_are_seen_by_a_map_for_reading, "unset-value")
{
    OK(launch(queue, twice(with_left_half_written(), out), N, 0));
    unmap(out, map(out, CL_MAP_READ));
}

SCENE(marks_are_not_seen_outside_a_read, RIGHT)
{
    OK(launch(queue, twice(with_left_half_written(), out), N, 0));
    OK(clEnqueueReadBufferRect(queue, out, CL_TRUE, corner, corner, left_half, ROW, 0, ROW, 0,
                               results, NO_EVENTS));
    unmap(out, map(out, CL_MAP_WRITE));
}

SCENE(bounds_are_those_of_a_sub_buffer, "out-of-range-write")
{
    cl_mem lower = half_of(out, 0);
    OK(launch(queue, twice(in, lower), N / 2 + 1, 0));
    OK(clReleaseMemObject(lower));
}

static void read_a_table_of(size_t bytes)
{
    cl_kernel kernel = kernel_from("kernel void k(constant int *t, global int *to) { *to = *t; }");
    cl_mem table = clCreateBuffer(context, CL_MEM_READ_ONLY, bytes, NULL, NULL);
    OK(clEnqueueFillBuffer(queue, table, &(int){7}, sizeof(int), 0, bytes, NO_EVENTS));
    OK(set_memory(kernel, 0, table));
    OK(set_memory(kernel, 1, out));
    OK(clEnqueueTask(queue, kernel, NO_EVENTS));
    OK(clReleaseMemObject(table));
}

SCENE(bounds_of_constant_memory_are_passed, "constant-memory-limit")
{
    read_a_table_of(65540);
}

SCENE(bounds_of_constant_memory_are_met, RIGHT)
{
    read_a_table_of(65536);
}
