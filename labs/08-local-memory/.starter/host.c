// Lab 08: chooses a work-group whose tile fits the device, and launches the stencil.
#include <assert.h>

#include "host.h"

size_t largest_local_size(size_t group_limit, cl_ulong local_bytes, cl_uint radius)
{
    // TODO: find the largest group that both limits allow, and check it against the radius.
    return 0;
}

static void enqueue_stencil(const ocl_session *session, cl_kernel kernel, cl_mem in, cl_mem out,
                            cl_uint n, cl_uint radius)
{
    // TODO: ask for the limits and choose a local size.
    // TODO: set the five arguments, the tile among them, and launch.
}

void moving_sum(const ocl_session *session, const cl_int *in, cl_int *out, cl_uint n,
                cl_uint radius)
{
    const size_t bytes = n * sizeof(cl_int);
    cl_int error;
    cl_program program = ocl_build_file(session, "kernel.cl", NULL);
    cl_kernel kernel = clCreateKernel(program, "stencil", &error);
    OCL_CHECK_CODE(error, "clCreateKernel");
    cl_mem in_buffer = clCreateBuffer(session->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                      bytes, (void *)in, &error);
    OCL_CHECK_CODE(error, "clCreateBuffer");
    cl_mem out_buffer = clCreateBuffer(session->context, CL_MEM_WRITE_ONLY, bytes, NULL, &error);
    OCL_CHECK_CODE(error, "clCreateBuffer");

    enqueue_stencil(session, kernel, in_buffer, out_buffer, n, radius);
    OCL_CHECK(
        clEnqueueReadBuffer(session->queue, out_buffer, CL_TRUE, 0, bytes, out, 0, NULL, NULL));

    OCL_CHECK(clReleaseMemObject(out_buffer));
    OCL_CHECK(clReleaseMemObject(in_buffer));
    OCL_CHECK(clReleaseKernel(kernel));
    OCL_CHECK(clReleaseProgram(program));
}
