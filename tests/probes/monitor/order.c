// Scenes about several queues, out-of-order queues, user events and threads.
#include <pthread.h>

#include "scene.h"

enum { UNORDERED = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, THREADS = 4 };

SCENE(order_lacks_write_before_kernel, "missing-dependency")
{
    cl_command_queue other = new_queue(0);
    OK(clEnqueueWriteBuffer(other, in, CL_FALSE, 0, BYTES, numbers, NO_EVENTS));
    OK(launch(queue, twice(in, out), N, 0));
    OK(clFinish(other));
}

SCENE(order_lacks_kernel_before_read, "missing-dependency")
{
    cl_command_queue other = new_queue(0);
    OK(launch(queue, twice(in, out), N, 0));
    fetch(other, out);
}

SCENE(order_lacks_kernel_before_kernel, "missing-dependency")
{
    cl_command_queue loose = new_queue(UNORDERED);
    OK(launch(loose, twice(in, out), N, 0));
    OK(clEnqueueMarkerWithWaitList(loose, NO_EVENTS));
    OK(launch(loose, twice(out, new_buffer(CL_MEM_READ_WRITE, NULL)), N, 0));
    OK(clFinish(loose));
}

SCENE(order_lacks_read_before_write_of_host_memory, "missing-dependency")
{
    cl_command_queue other = new_queue(0);
    OK(clEnqueueReadBuffer(queue, in, CL_FALSE, 0, BYTES, results, NO_EVENTS));
    OK(clEnqueueWriteBuffer(other, out, CL_TRUE, 0, BYTES, results, NO_EVENTS));
    OK(clFinish(queue));
}

SCENE(order_by_events_markers_and_barriers, RIGHT)
{
    cl_command_queue loose = new_queue(UNORDERED);
    cl_kernel forth = twice(in, out), back = twice(out, in);
    cl_event *first = new_event(), *marker = new_event(), *last = new_event();
    launch_after(queue, forth, NULL, first);
    launch_after(loose, back, first, NULL);
    OK(clEnqueueBarrier(loose));
    launch_after(loose, forth, NULL, NULL);
    OK(clEnqueueMarker(loose, marker));
    launch_after(loose, back, marker, last);
    OK(clFlush(loose));
    OK(clEnqueueWaitForEvents(queue, 1, last));
    fetch(queue, in);
    EXPECT(holds_multiples(results, 16));
}

SCENE(order_is_not_needed_for_halves, RIGHT)
{
    cl_command_queue queues[] = {queue, new_queue(0)};
    cl_kernel kernel = twice(in, out);
    const size_t half = N / 2, bytes = BYTES / 2;
    for (size_t i = 0; i < 2; i++) {
        size_t first = i * half;
        OK(clEnqueueWriteBuffer(queues[i], in, CL_FALSE, i * bytes, bytes, numbers + first,
                                NO_EVENTS));
        OK(clEnqueueNDRangeKernel(queues[i], kernel, 1, &first, &half, NULL, NO_EVENTS));
        OK(clEnqueueReadBuffer(queues[i], out, CL_FALSE, i * bytes, bytes, results + first,
                               NO_EVENTS));
    }
    OK(clFinish(queues[0]));
    OK(clFinish(queues[1]));
    EXPECT(holds_multiples(results, 2));
}

SCENE(order_is_not_needed_for_readers, RIGHT)
{
    cl_command_queue loose = new_queue(UNORDERED);
    OK(launch(loose, twice(in, out), N, 0));
    OK(launch(loose, twice(in, new_buffer(CL_MEM_WRITE_ONLY, NULL)), N, 0));
    fetch(loose, in);
}

SCENE(order_of_a_crowd, RIGHT)
{
    cl_command_queue loose = new_queue(UNORDERED);
    enum { CROWD = 1500 };
    static int copies[CROWD];
    for (size_t i = 0; i < CROWD; i++)
        OK(clEnqueueReadBuffer(loose, in, CL_FALSE, i % N * sizeof(int), sizeof(int), &copies[i],
                               NO_EVENTS));
    OK(clFinish(loose));
    for (int i = 0; i < CROWD; i++)
        EXPECT(copies[i] == i % N);
}

SCENE(order_by_a_user_event, RIGHT)
{
    cl_event *gate = new_event(), *ran = new_event();
    *gate = clCreateUserEvent(context, NULL);
    cl_kernel kernel = twice(in, out);
    launch_after(queue, kernel, gate, ran);
    OK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &in));
    int *mapped = clEnqueueMapBuffer(queue, out, CL_FALSE, CL_MAP_READ, 0, BYTES, NO_EVENTS, NULL);

    const int seven = 7;
    cl_command_queue other = new_queue(0);
    OK(clEnqueueWriteBuffer(other, in, CL_TRUE, 0, sizeof seven, &seven, NO_EVENTS));
    cl_int status;
    OK(clGetEventInfo(*ran, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    EXPECT(status > CL_COMPLETE);
    OK(clSetUserEventStatus(*gate, CL_COMPLETE));
    OK(clFinish(queue));
    EXPECT(mapped[0] == 14 && mapped[5] == 10);
    unmap(out, mapped);
    cl_ulong time;
    OK(clGetEventProfilingInfo(*ran, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL));
}

SCENE(order_is_cancelled_by_a_user_event, RIGHT)
{
    cl_event *gate = new_event(), *ran = new_event();
    *gate = clCreateUserEvent(context, NULL);
    launch_after(queue, twice(in, in), gate, ran);
    OK(clSetUserEventStatus(*gate, -1));
    EXPECT(clWaitForEvents(1, ran) == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    fetch(queue, in);
    EXPECT(holds_multiples(results, 1));
}

static void CL_CALLBACK negate_first(void *block)
{
    int *values = *(int **)block;
    values[1] = -values[1];
}

SCENE(order_of_a_native_kernel, RIGHT)
{
    cl_mem block = in;
    const void *place = &block;
    OK(clEnqueueNativeKernel(queue, negate_first, &block, sizeof(cl_mem), 1, &in, &place,
                             NO_EVENTS));
    OK(clEnqueueMigrateMemObjects(queue, 1, &in, CL_MIGRATE_MEM_OBJECT_HOST, NO_EVENTS));
    fetch(queue, in);
    EXPECT(results[1] == -1);
}

static void *copy_often(void *gate)
{
    int copy[N];
    cl_command_queue own = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    for (int i = 0; i < 20; i++) {
        OK(clEnqueueReadBuffer(own, in, CL_FALSE, 0, BYTES, copy, 1, gate, NULL));
        OK(clFinish(own));
        EXPECT(holds_multiples(copy, 1));
    }
    OK(clReleaseCommandQueue(own));
    return NULL;
}

SCENE(order_among_threads, RIGHT)
{
    pthread_t threads[THREADS];
    cl_event *gate = new_event();
    *gate = clCreateUserEvent(context, NULL);
    for (int i = 0; i < THREADS; i++)
        EXPECT(pthread_create(&threads[i], NULL, copy_often, gate) == 0);
    OK(launch(queue, twice(in, out), N, 0));
    OK(clSetUserEventStatus(*gate, CL_COMPLETE));
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}
