// Scenes about what the specification leaves undefined: mapped and shared memory, and flushes.
#include "scene.h"

enum { HALF = BYTES / 2 };

static int *map_part(cl_mem buffer, cl_map_flags flags, size_t offset)
{
    return clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, offset, HALF, NO_EVENTS, NULL);
}

static cl_mem part_of(cl_mem whole, size_t offset, size_t bytes, cl_int *status)
{
    const cl_buffer_region range = {offset, bytes};
    return clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &range, status);
}

SCENE(map_for_writing_is_copied_from, "used-while-mapped")
{
    int *mapped = map(in, CL_MAP_WRITE);
    OK(clEnqueueCopyBuffer(queue, in, out, 0, 0, BYTES, NO_EVENTS));
    unmap(in, mapped);
}

SCENE(map_for_reading_is_filled_through_a_sub_buffer, "used-while-mapped")
{
    cl_mem upper = part_of(in, HALF, HALF, NULL);
    int *mapped = map(in, CL_MAP_READ);
    OK(clEnqueueFillBuffer(queue, upper, &(int){0}, sizeof(int), 0, HALF, NO_EVENTS));
    unmap(in, mapped);
    OK(clReleaseMemObject(upper));
}

SCENE(map_twice_for_writing, "used-while-mapped")
{
    int *whole = map(in, CL_MAP_WRITE), *half = map_part(in, CL_MAP_WRITE, HALF);
    unmap(in, half);
    unmap(in, whole);
}

SCENE(map_beside_readers_and_other_bytes, RIGHT)
{
    int *first = map(in, CL_MAP_READ), *second = map(in, CL_MAP_READ);
    OK(clEnqueueCopyBuffer(queue, in, out, 0, 0, BYTES, NO_EVENTS));
    unmap(in, first);
    unmap(in, second);
    first = map_part(out, CL_MAP_WRITE, 0);
    second = map_part(out, CL_MAP_WRITE, HALF);
    unmap(out, second);
    OK(clEnqueueWriteBuffer(queue, out, CL_TRUE, HALF, HALF, numbers, NO_EVENTS));
    unmap(out, first);
}

SCENE(map_for_reading_is_written_through, "wrote-through-read-map")
{
    int *mapped = map(in, CL_MAP_READ);
    mapped[3] = -1;
    unmap(in, mapped);
    fetch(queue, in);
}

SCENE(map_for_reading_as_scratch_or_staging, RIGHT)
{
    int *mapped = map(in, CL_MAP_READ);
    mapped[3] = -1;
    unmap(in, mapped);
    mapped = map(out, CL_MAP_READ);
    OK(clEnqueueWriteBuffer(queue, in, CL_TRUE, 0, BYTES, numbers, NO_EVENTS));
    OK(clEnqueueReadBuffer(queue, in, CL_TRUE, 0, BYTES, mapped, NO_EVENTS));
    unmap(out, mapped);
    fetch(queue, out);
}

SCENE(map_is_used_after_its_unmap, "use-after-unmap")
{
    int *mapped = map(in, CL_MAP_READ);
    unmap(in, mapped);
    results[0] = mapped[1];
}

SCENE(map_again_and_again, RIGHT)
{
    for (int i = 0; i < N; i++) {
        int *mapped = map(in, CL_MAP_READ | CL_MAP_WRITE);
        mapped[i] *= 3;
        unmap(in, mapped);
    }
    fetch(queue, in);
    EXPECT(holds_multiples(results, 3));
}

SCENE(map_of_one_array_in_two_buffers, "arguments-overlap")
{
    cl_mem to = new_buffer(CL_MEM_USE_HOST_PTR, numbers);
    OK(launch(queue, twice(new_buffer(CL_MEM_USE_HOST_PTR, numbers), to), N, 0));
    fetch(queue, to);
}

SCENE(cells_of_a_buffer_and_its_sub_buffer, "arguments-overlap")
{
    cl_mem lower = part_of(in, 0, HALF, NULL);
    OK(launch(queue, twice(in, lower), N / 2, 0));
    OK(clReleaseMemObject(lower));
}

SCENE(cells_of_a_host_pointer_are_filled_late, "host-pointer-changed")
{
    cl_mem from = new_buffer(CL_MEM_USE_HOST_PTR, results);
    memcpy(results, numbers, BYTES);
    OK(launch(queue, twice(from, out), N, 0));
}

SCENE(cells_of_a_host_pointer_are_freed_early, "host-pointer-changed")
{
    int *array = calloc(N, sizeof *array);
    cl_mem from = new_buffer(CL_MEM_USE_HOST_PTR, array);
    free(array);
    OK(launch(queue, twice(from, out), N, 0));
}

SCENE(cells_of_a_host_pointer_change_rightly, RIGHT)
{
    cl_mem from = new_buffer(CL_MEM_USE_HOST_PTR, numbers);
    cl_kernel kernel = twice(from, out);
    numbers[N - 1] = -1;
    OK(launch(queue, kernel, N / 2, 0));
    OK(clFinish(queue));
    OK(clEnqueueWriteBuffer(queue, from, CL_TRUE, 0, BYTES, numbers, NO_EVENTS));
    OK(launch(queue, kernel, N, 0));
    fetch(queue, out);
    EXPECT(results[N - 1] == -2);
}

SCENE(life_of_a_misaligned_sub_buffer_never_starts, RIGHT)
{
    cl_int status = CL_SUCCESS;
    EXPECT(!part_of(in, sizeof(int), HALF, &status) && status == CL_MISALIGNED_SUB_BUFFER_OFFSET);
}

// A marker in a new queue, which is returned, and one in `queue` that waits for it.
static cl_command_queue relay(cl_event events[2])
{
    cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
    OK(clEnqueueMarkerWithWaitList(other, 0, NULL, &events[0]));
    OK(clEnqueueMarkerWithWaitList(queue, 1, &events[0], &events[1]));
    return other;
}

static void end_relay(cl_command_queue other, cl_event events[2])
{
    OK(clFinish(queue));
    OK(clReleaseEvent(events[0]));
    OK(clReleaseEvent(events[1]));
    if (other)
        OK(clReleaseCommandQueue(other));
}

static cl_int status_of(cl_event event)
{
    cl_int status = CL_QUEUED;
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}

SCENE(wait_for_a_queue_that_is_not_flushed, "queue-not-flushed")
{
    cl_event events[2];
    end_relay(relay(events), events);
}

SCENE(wait_after_each_kind_of_flush, RIGHT)
{
    for (int way = 0; way < 5; way++) {
        cl_event events[2];
        cl_command_queue other = relay(events);
        if (way == 0)
            OK(clFlush(other));
        else if (way == 1)
            OK(clFinish(other));
        else if (way == 2)
            fetch(other, in);
        else if (way == 3)
            OK(clWaitForEvents(2, (cl_event[]){events[1], events[0]}));
        else
            OK(clReleaseCommandQueue(other));
        end_relay(way == 4 ? NULL : other, events);
    }
}

SCENE(wait_by_polling_without_a_flush, "queue-not-flushed")
{
    cl_event *marker = new_event();
    OK(clEnqueueMarkerWithWaitList(queue, 0, NULL, marker));
    while (status_of(*marker) != CL_COMPLETE)
        continue;
}

SCENE(wait_after_a_look_at_the_status, RIGHT)
{
    cl_event *marker = new_event();
    OK(clEnqueueMarkerWithWaitList(queue, 0, NULL, marker));
    EXPECT(status_of(*marker) == CL_QUEUED);
    OK(clWaitForEvents(1, marker));
    EXPECT(status_of(*marker) == CL_COMPLETE);
}
