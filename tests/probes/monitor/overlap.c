// Scenes that move four chunks through the device, with more or less order than the data needs.
#include "scene.h"

enum { CHUNKS = 4 };

static int fetched[CHUNKS][N];

static void enqueue_chunk(cl_command_queue transfers, cl_command_queue work, cl_bool blocking,
                          size_t chunk)
{
    cl_mem from = new_buffer(CL_MEM_READ_ONLY, NULL), to = new_buffer(CL_MEM_READ_WRITE, NULL);
    cl_event *written = new_event(), *computed = new_event();
    OK(clEnqueueWriteBuffer(transfers, from, CL_FALSE, 0, BYTES, numbers, 0, NULL, written));
    launch_after(work, twice(from, to), written, computed);
    OK(clEnqueueReadBuffer(transfers, to, blocking, 0, BYTES, fetched[chunk], 1, computed, NULL));
}

SCENE(overlap_in_one_queue, RIGHT)
{
    for (size_t i = 0; i < CHUNKS; i++)
        enqueue_chunk(queue, queue, CL_FALSE, i);
    OK(clFinish(queue));
}

SCENE(overlap_in_two_queues, RIGHT)
{
    cl_command_queue queues[] = {queue, new_queue(0)};
    for (size_t i = 0; i < CHUNKS; i++)
        enqueue_chunk(queues[i % 2], queues[i % 2], CL_FALSE, i);
    OK(clFinish(queues[0]));
    OK(clFinish(queues[1]));
}

SCENE(overlap_with_blocking_reads, RIGHT)
{
    cl_command_queue queues[] = {queue, new_queue(0)};
    for (size_t i = 0; i < CHUNKS; i++)
        enqueue_chunk(queues[i % 2], queues[i % 2], CL_TRUE, i);
}

SCENE(overlap_behind_a_shared_transfer_queue, RIGHT)
{
    cl_command_queue work = new_queue(0);
    for (size_t i = 0; i < CHUNKS; i++)
        enqueue_chunk(queue, work, CL_FALSE, i);
    OK(clFlush(work));
    OK(clFinish(queue));
}
