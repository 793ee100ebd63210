// Lab 13: loads each task's inputs, calls host.c and prints what the kernel cost. The grader uses
// its own copy of this file.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "host.h"
#include "lab.h"

static product load_product(lab_run *run)
{
    const ocl_array *a = lab_input(run, "a", OCL_FLOAT);
    const ocl_array *b = lab_input(run, "b", OCL_FLOAT);
    product p = {.a = a->data, .b = b->data};
    p.m = (cl_uint)a->shape[0];
    p.n = (cl_uint)b->shape[1];
    p.k = (cl_uint)a->shape[1];
    p.c = lab_output_2d(run, "c", OCL_FLOAT, p.m, p.n);
    return p;
}

static _Noreturn void stop(const char *problem)
{
    fprintf(stderr, "%s\n", problem);
    exit(1);
}

// A first launch is often slow, so the best of several says more.
static double best_ms(const ocl_session *session, tiled_kernel tiled, product p, cl_uint repeats)
{
    double best = INFINITY;
    for (cl_uint i = 0; i < repeats; i++) {
        cl_event launch = multiply(session, tiled, p);
        if (!launch)
            stop("multiply returned no event.");
        best = fmin(best, ocl_event_ms(launch));
        OCL_CHECK(clReleaseEvent(launch));
    }
    return best;
}

static void print_resources(cl_device_id device, tiled_kernel tiled)
{
    cl_ulong private_bytes;
    cl_ulong local_bytes;
    size_t group_limit;
    OCL_CHECK(clGetKernelWorkGroupInfo(tiled.kernel, device, CL_KERNEL_PRIVATE_MEM_SIZE,
                                       sizeof private_bytes, &private_bytes, NULL));
    OCL_CHECK(clGetKernelWorkGroupInfo(tiled.kernel, device, CL_KERNEL_LOCAL_MEM_SIZE,
                                       sizeof local_bytes, &local_bytes, NULL));
    OCL_CHECK(clGetKernelWorkGroupInfo(tiled.kernel, device, CL_KERNEL_WORK_GROUP_SIZE,
                                       sizeof group_limit, &group_limit, NULL));
    printf("      private memory %llu bytes, local memory %llu bytes, largest group %zu\n",
           (unsigned long long)private_bytes, (unsigned long long)local_bytes, group_limit);
}

static void run_kernel(lab_run *run, const char *name, size_t work)
{
    const ocl_session *session = lab_session(run);
    const product p = load_product(run);
    const tiled_kernel tiled = build_tiled(session, name, work);
    if (!tiled.kernel)
        stop("build_tiled returned no kernel.");
    cl_uint *tile = lab_output(run, "tile", OCL_UINT, 1);
    *tile = (cl_uint)tiled.tile;

    const double ms = best_ms(session, tiled, p, lab_uint(run, "repeats"));
    const double operations = 2.0 * p.m * p.n * p.k;
    printf("      %s, TILE %zu, WORK %zu: %.3f ms, %.1f GFLOP/s\n", name, tiled.tile, work, ms,
           operations / ms / 1e6);
    print_resources(session->device, tiled);
    OCL_CHECK(clReleaseKernel(tiled.kernel));
}

static void run_multiply(lab_run *run)
{
    run_kernel(run, "matmul", 1);
}

static void run_blocked(lab_run *run)
{
    run_kernel(run, "matmul_blocked", lab_uint(run, "work"));
}

int main(int argc, char **argv)
{
    static const lab_task tasks[] = {
        {"multiply", run_multiply},
        {"blocked", run_blocked},
    };
    return lab_main(argc, argv, tasks, sizeof tasks / sizeof tasks[0]);
}
