// Lab 08: loads each task's inputs and calls host.c. The grader uses its own copy of this file.
#include "host.h"
#include "lab.h"

// Element i of the three inputs is one question for largest_local_size.
static void run_local_size(lab_run *run)
{
    const ocl_array *limits = lab_input(run, "group_limit", OCL_UINT);
    const cl_uint *group_limit = limits->data;
    const cl_ulong *local_bytes = lab_input(run, "local_bytes", OCL_ULONG)->data;
    const cl_uint *radius = lab_input(run, "radius", OCL_UINT)->data;
    cl_ulong *local_size = lab_output(run, "local_size", OCL_ULONG, limits->count);
    for (size_t i = 0; i < limits->count; i++)
        local_size[i] = largest_local_size(group_limit[i], local_bytes[i], radius[i]);
}

static void run_moving_sum(lab_run *run)
{
    const ocl_array *in = lab_input(run, "in", OCL_INT);
    cl_int *out = lab_output(run, "out", OCL_INT, in->count);
    moving_sum(lab_session(run), in->data, out, (cl_uint)in->count, lab_uint(run, "radius"));
}

int main(int argc, char **argv)
{
    static const lab_task tasks[] = {
        {"local-size", run_local_size},
        {"moving-sum", run_moving_sum},
    };
    return lab_main(argc, argv, tasks, sizeof tasks / sizeof tasks[0]);
}
