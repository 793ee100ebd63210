// Lab 11: loads each task's inputs and calls host.c. The grader uses its own copy of this file.
#include "host.h"
#include "lab.h"

static void run_count_bytes(lab_run *run)
{
    const ocl_array *data = lab_input(run, "data", OCL_UCHAR);
    cl_uint *counts = lab_output(run, "counts", OCL_UINT, BINS);
    count_bytes(lab_session(run), data->data, (cl_uint)data->count, counts);
}

static void run_count_packed(lab_run *run)
{
    const ocl_array *data = lab_input(run, "data", OCL_UCHAR);
    cl_uint *counts = lab_output(run, "counts", OCL_UINT, BINS);
    count_packed(lab_session(run), data->data, (cl_uint)data->count, counts);
}

int main(int argc, char **argv)
{
    static const lab_task tasks[] = {
        {"count-bytes", run_count_bytes},
        {"count-packed", run_count_packed},
    };
    return lab_main(argc, argv, tasks, sizeof tasks / sizeof tasks[0]);
}
