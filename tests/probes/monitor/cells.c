// Scenes that only the simulator, or only a watchpoint, can judge.
#include <stdio.h>

#include "scene.h"

static void launch_on_alternate_cells(int first_is_odd, int second_is_odd)
{
    cl_command_queue other = new_queue(0);
    cl_kernel kernel = new_kernel("alternate", in, out);
    OK(clSetKernelArg(kernel, 2, sizeof(int), &first_is_odd));
    OK(launch(queue, kernel, N / 2, 0));
    OK(clSetKernelArg(kernel, 2, sizeof(int), &second_is_odd));
    OK(launch(other, kernel, N / 2, 0));
    OK(clFinish(other));
    OK(clFinish(queue));
}

SCENE(cells_that_interleave, RIGHT)
{
    launch_on_alternate_cells(0, 1);
    fetch(queue, out);
    EXPECT(holds_multiples(results, 2));
}

SCENE(cells_that_coincide, "missing-dependency")
{
    launch_on_alternate_cells(1, 1);
}

SCENE(watch_a_small_array_read_early, "read-not-waited")
{
    int small[N];
    OK(clEnqueueReadBuffer(queue, in, CL_FALSE, 0, BYTES, small, NO_EVENTS));
    results[0] = *(volatile int *)small;
    OK(clFinish(queue));
}

// The C library reads a string in blocks that reach into the array.
SCENE(watch_a_small_array_beside_a_string, RIGHT)
{
    _Alignas(64) struct {
        char name[8];
        int values[N];
        volatile int after;
    } record = {.name = "values"};
    OK(clEnqueueReadBuffer(queue, in, CL_FALSE, 0, BYTES, record.values, NO_EVENTS));
    record.after = fputs(record.name, stderr);
    OK(clFinish(queue));
    EXPECT(holds_multiples(record.values, 1));
}
