// Lab 09: loads each task's inputs and calls host.c. The grader uses its own copy of this file.
#include "host.h"
#include "lab.h"

// Element i of the two inputs is one question for choose_tile.
static void run_tile(lab_run *run)
{
    const ocl_array *limits = lab_input(run, "group_limit", OCL_UINT);
    const cl_uint *group_limit = limits->data;
    const cl_ulong *local_bytes = lab_input(run, "local_bytes", OCL_ULONG)->data;
    cl_ulong *tile = lab_output(run, "tile", OCL_ULONG, limits->count);
    for (size_t i = 0; i < limits->count; i++)
        tile[i] = choose_tile(group_limit[i], local_bytes[i]);
}

static void run_transpose_matrix(lab_run *run)
{
    const cl_uint width = lab_uint(run, "width");
    const cl_uint height = lab_uint(run, "height");
    const cl_float *in = lab_input(run, "in", OCL_FLOAT)->data;
    cl_float *out = lab_output_2d(run, "out", OCL_FLOAT, width, height);
    transpose_matrix(lab_session(run), in, out, width, height);
}

int main(int argc, char **argv)
{
    static const lab_task tasks[] = {
        {"tile", run_tile},
        {"transpose-matrix", run_transpose_matrix},
    };
    return lab_main(argc, argv, tasks, sizeof tasks / sizeof tasks[0]);
}
