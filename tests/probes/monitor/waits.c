// Scenes about transfers that do not block.
#include <pthread.h>

#include "scene.h"

enum { LARGE = 1 << 20 };

static void start_read(cl_command_queue on, cl_mem buffer, int *to, cl_event *event)
{
    OK(clEnqueueReadBuffer(on, buffer, CL_FALSE, 0, BYTES, to, 0, NULL, event));
}

static void start_write(cl_command_queue on, cl_mem buffer, const int *from)
{
    OK(clEnqueueWriteBuffer(on, buffer, CL_FALSE, 0, BYTES, from, NO_EVENTS));
}

SCENE(wait_never, "read-not-waited")
{
    start_read(queue, in, results, NULL);
    OK(clFlush(queue));
}

SCENE(wait_on_another_queue, "read-not-waited")
{
    start_read(queue, in, results, NULL);
    OK(clFinish(new_queue(0)));
    EXPECT(!holds_multiples(results, 1));
}

SCENE(wait_after_changing_the_destination, "read-not-waited")
{
    start_read(queue, in, results, NULL);
    results[3] = 1;
    OK(clFinish(queue));
}

SCENE(wait_after_using_a_large_destination, "read-not-waited")
{
    volatile char *large = malloc(LARGE);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, LARGE, NULL, NULL);
    OK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, LARGE, (void *)large, NO_EVENTS));
    results[0] = (unsigned char)large[LARGE / 2];
    OK(clFinish(queue));
    clReleaseMemObject(buffer);
    free((void *)large);
}

SCENE(wait_after_freeing_the_destination, "read-not-waited")
{
    int *block = malloc(LARGE);
    start_read(queue, in, block, NULL);
    free(block);
    OK(clFinish(queue));
}

SCENE(wait_after_using_a_map, "read-not-waited")
{
    int *mapped = clEnqueueMapBuffer(queue, in, CL_FALSE, CL_MAP_READ, 0, BYTES, NO_EVENTS, NULL);
    EXPECT(!holds_multiples(mapped, 1));
    unmap(in, mapped);
    OK(clFinish(queue));
}

SCENE(wait_after_changing_the_source, "write-not-waited")
{
    start_write(queue, out, numbers);
    numbers[N - 1] = 0;
    OK(clFinish(queue));
}

SCENE(wait_after_freeing_the_source, "write-not-waited")
{
    int *block = memcpy(malloc(BYTES), numbers, BYTES);
    start_write(queue, out, block);
    free(block);
    OK(clFinish(queue));
}

SCENE(wait_in_each_way, RIGHT)
{
    int copies[4][N];
    cl_event *second = new_event(), *third = new_event();
    start_read(queue, in, copies[0], NULL);
    OK(clFinish(queue));
    EXPECT(holds_multiples(copies[0], 1));

    start_read(queue, in, copies[1], second);
    OK(clWaitForEvents(1, second));
    EXPECT(holds_multiples(copies[1], 1));

    start_read(queue, in, copies[2], third);
    OK(clFlush(queue));
    for (cl_int status = CL_QUEUED; status != CL_COMPLETE;)
        OK(clGetEventInfo(*third, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    EXPECT(holds_multiples(copies[2], 1));

    start_read(queue, in, copies[3], NULL);
    fetch(queue, in);
    EXPECT(holds_multiples(copies[3], 1));
}

SCENE(wait_through_another_queue, RIGHT)
{
    cl_command_queue other = new_queue(0);
    cl_event *read = new_event();
    start_read(queue, in, results, read);
    OK(clEnqueueBarrierWithWaitList(other, 1, read, NULL));
    OK(clFlush(queue));
    OK(clFinish(other));
    EXPECT(holds_multiples(results, 1));
}

SCENE(wait_once_for_a_chain, RIGHT)
{
    cl_kernel kernel = twice(in, out);
    for (int round = 0; round < 3; round++) {
        start_write(queue, in, numbers);
        OK(launch(queue, kernel, N, 0));
        start_read(queue, out, numbers, NULL);
    }
    OK(clFinish(queue));
    EXPECT(holds_multiples(numbers, 8));
}

SCENE(wait_for_neighbours_one_by_one, RIGHT)
{
    cl_event events[N];
    for (size_t i = 0; i < N; i++)
        OK(clEnqueueReadBuffer(queue, in, CL_FALSE, i * sizeof(int), sizeof(int), &results[i], 0,
                               NULL, &events[i]));
    for (int i = 0; i < N; i++) {
        OK(clWaitForEvents(1, &events[i]));
        EXPECT(results[i] == i);
        clReleaseEvent(events[i]);
    }
}

SCENE(wait_is_not_needed_to_read_a_source_or_a_gap, RIGHT)
{
    const size_t origin[3] = {0}, extent[] = {4 * sizeof(int), 8, 1}, pitch = 8 * sizeof(int);
    start_write(queue, out, numbers);
    EXPECT(holds_multiples(numbers, 1));
    OK(clEnqueueReadBufferRect(queue, out, CL_FALSE, origin, origin, extent, pitch, 0, pitch, 0,
                               results, NO_EVENTS));
    results[4] = -1;
    OK(clFinish(queue));
    EXPECT(results[3] == 3 && results[4] == -1 && results[59] == 59 && results[60] == 0);
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static bool is_done;

static void CL_CALLBACK finish(cl_event event, cl_int status, void *values)
{
    EXPECT(status == CL_COMPLETE && holds_multiples(values, 1));
    OK(clReleaseEvent(event));
    pthread_mutex_lock(&mutex);
    is_done = true;
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&mutex);
}

SCENE(wait_for_a_callback_under_a_mutex, RIGHT)
{
    cl_event read;
    pthread_mutex_lock(&mutex);
    start_read(queue, in, results, &read);
    OK(clSetEventCallback(read, CL_COMPLETE, finish, results));
    OK(clFlush(queue));
    while (!is_done)
        pthread_cond_wait(&changed, &mutex);
    pthread_mutex_unlock(&mutex);
}

static cl_int ask_time(cl_event event)
{
    cl_ulong time;
    return clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL);
}

SCENE(wait_after_profiling, "profiling-too-early")
{
    cl_event *ran = new_event();
    launch_after(queue, twice(in, out), NULL, ran);
    EXPECT(ask_time(*ran) == CL_PROFILING_INFO_NOT_AVAILABLE);
}

SCENE(wait_before_profiling, RIGHT)
{
    cl_event *ran = new_event();
    launch_after(queue, twice(in, out), NULL, ran);
    fetch(queue, out);
    OK(ask_time(*ran));
}
