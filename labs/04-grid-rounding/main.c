// Lab 04, grid rounding: loads each task's inputs and calls your functions in host.c.
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "host.h"
#include "lab.h"

static void divide_task(lab_run *run)
{
    const ocl_array *sizes = lab_input(run, "n", OCL_UINT);
    const cl_uint *n = sizes->data;
    const cl_uint *local = lab_input(run, "local", OCL_UINT)->data;
    cl_uint *groups = lab_output(run, "groups", OCL_UINT, sizes->count);

    for (size_t i = 0; i < sizes->count; i++)
        groups[i] = count_groups(n[i], local[i]);
}

static saxpy_problem load_problem(lab_run *run, cl_float *y)
{
    return (saxpy_problem){.alpha = lab_float(run, "alpha"),
                           .x = lab_input(run, "x", OCL_FLOAT)->data,
                           .y = y,
                           .n = lab_uint(run, "n")};
}

static void saxpy_task(lab_run *run)
{
    const saxpy_problem problem = load_problem(run, lab_input_output(run, "y", OCL_FLOAT));
    run_saxpy(lab_session(run), &problem);
}

// Other work on the machine can only add time, so the shortest of several runs is the truest.
static double best_time(lab_run *run, const char *output, grid_style style)
{
    const ocl_array *y = lab_input(run, "y", OCL_FLOAT);
    const saxpy_problem problem = load_problem(run, lab_output(run, output, OCL_FLOAT, y->count));
    double best = INFINITY;

    for (cl_uint left = lab_uint(run, "repeats"); left > 0; left--) {
        memcpy(problem.y, y->data, ocl_array_bytes(y));
        const double ms = time_saxpy(lab_session(run), &problem, style);
        best = ms < best ? ms : best;
    }
    return best;
}

static void cliff_task(lab_run *run)
{
    double *ms = lab_output(run, "ms", OCL_DOUBLE, 2);
    ms[ROUNDED_GRID] = best_time(run, "y_rounded", ROUNDED_GRID);
    ms[EXACT_GRID] = best_time(run, "y_exact", EXACT_GRID);

    printf("saxpy on %u elements\n", lab_uint(run, "n"));
    printf("  exact grid, no local size  %9.3f ms\n", ms[EXACT_GRID]);
    printf("  rounded grid               %9.3f ms\n", ms[ROUNDED_GRID]);
    if (ms[ROUNDED_GRID] > 0)
        printf("  exact / rounded            %9.1f\n", ms[EXACT_GRID] / ms[ROUNDED_GRID]);
}

int main(int argc, char **argv)
{
    static const lab_task tasks[] = {
        {"divide", divide_task},
        {"saxpy", saxpy_task},
        {"cliff", cliff_task},
    };
    return lab_main(argc, argv, tasks, sizeof tasks / sizeof tasks[0]);
}
