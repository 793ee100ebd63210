// Lab 10: loads each task's inputs and calls host.c. The grader uses its own copy of this file.
#include <stdio.h>

#include "host.h"
#include "lab.h"

static void run_sum(lab_run *run)
{
    const ocl_array *in = lab_input(run, "in", OCL_INT);
    cl_int *result = lab_output(run, "result", OCL_INT, 1);
    sum_ints(lab_session(run), in->data, (cl_uint)in->count, result);
}

// Shows what the order of adding does to the error. A double is exact enough to judge by.
static void print_errors(const cl_float *values, size_t n, cl_float device_sum)
{
    double precise = 0;
    float loop_sum = 0;
    for (size_t i = 0; i < n; i++) {
        precise += values[i];
        loop_sum += values[i];
    }
    printf("%zu floats add up to %.4f\n", n, precise);
    printf("  a float loop on the host is off by %.4g\n", loop_sum - precise);
    printf("  your reduction is off by %.4g\n", device_sum - precise);
}

static void run_float_sum(lab_run *run)
{
    const ocl_array *in = lab_input(run, "in", OCL_FLOAT);
    cl_float *result = lab_output(run, "result", OCL_FLOAT, 1);
    sum_floats(lab_session(run), in->data, (cl_uint)in->count, result);
    print_errors(in->data, in->count, *result);
}

static void run_minimum(lab_run *run)
{
    const ocl_array *in = lab_input(run, "in", OCL_INT);
    cl_int *result = lab_output(run, "result", OCL_INT, 1);
    min_ints(lab_session(run), in->data, (cl_uint)in->count, result);
}

int main(int argc, char **argv)
{
    static const lab_task tasks[] = {
        {"sum", run_sum},
        {"float-sum", run_float_sum},
        {"minimum", run_minimum},
    };
    return lab_main(argc, argv, tasks, sizeof tasks / sizeof tasks[0]);
}
