// Lab 05, shift semantics: loads each task's inputs and calls your functions in host.c.
#include <math.h>
#include <stdio.h>

#include "host.h"
#include "lab.h"

enum { LANES = 4, SIEVE_WAYS = 3 };

static cl_kernel create_kernel(cl_program program, const char *name)
{
    cl_int error;
    cl_kernel kernel = clCreateKernel(program, name, &error);
    OCL_CHECK_CODE(error, "clCreateKernel");
    return kernel;
}

static void shift(lab_run *run, const char *name, const ocl_array *value, const ocl_array *count,
                  void *out)
{
    cl_program program = ocl_build_file(lab_session(run), "kernel.cl", NULL);
    cl_kernel kernel = create_kernel(program, name);

    run_shift(lab_session(run), kernel, value->data, count->data, out, lab_uint(run, "n"));
    OCL_CHECK(clReleaseKernel(kernel));
    OCL_CHECK(clReleaseProgram(program));
}

static void shift_left_task(lab_run *run)
{
    shift(run, "shift_left", lab_input(run, "value", OCL_UINT), lab_input(run, "count", OCL_UINT),
          lab_output(run, "out", OCL_UINT, lab_uint(run, "n")));
}

static void shift_lanes(lab_run *run, const char *name, ocl_type type)
{
    shift(run, name, lab_input(run, "value", type), lab_input(run, "count", OCL_UCHAR),
          lab_output(run, "out", type, (size_t)lab_uint(run, "n") * LANES));
}

static void shift_left4_task(lab_run *run)
{
    shift_lanes(run, "shift_left4", OCL_UCHAR);
}

static void shift_right4_task(lab_run *run)
{
    shift_lanes(run, "shift_right4", OCL_CHAR);
}

// Other work on the machine can only add time, so the shortest of several runs is the truest.
static double best_time(lab_run *run, cl_program program, const char *name)
{
    const cl_uint n = lab_uint(run, "n");
    cl_uint *mask = lab_output(run, name, OCL_UINT, n);
    cl_kernel kernel = create_kernel(program, name);
    double best = INFINITY;

    for (cl_uint left = lab_uint(run, "repeats"); left > 0; left--) {
        const double ms = time_sieve(lab_session(run), kernel, lab_uint(run, "first"), mask, n);
        best = ms < best ? ms : best;
    }
    OCL_CHECK(clReleaseKernel(kernel));
    return best;
}

static void sieve_task(lab_run *run)
{
    static const char *const names[SIEVE_WAYS] = {"sieve_compare", "sieve_wide", "sieve_table"};
    cl_program program = ocl_build_file(lab_session(run), "kernel.cl", NULL);
    double *ms = lab_output(run, "ms", OCL_DOUBLE, SIEVE_WAYS);

    printf("sieving %u words\n", lab_uint(run, "n"));
    for (size_t way = 0; way < SIEVE_WAYS; way++) {
        ms[way] = best_time(run, program, names[way]);
        printf("  %-14s %9.3f ms\n", names[way], ms[way]);
    }
    OCL_CHECK(clReleaseProgram(program));
}

int main(int argc, char **argv)
{
    static const lab_task tasks[] = {
        {"shift_left", shift_left_task},
        {"shift_left4", shift_left4_task},
        {"shift_right4", shift_right4_task},
        {"sieve", sieve_task},
    };
    return lab_main(argc, argv, tasks, sizeof tasks / sizeof tasks[0]);
}
