// Lab 09: chooses a tile that fits the device, builds the kernel for it, and launches it.
#include <assert.h>
#include <stdio.h>

#include "host.h"

size_t choose_tile(size_t group_limit, cl_ulong local_bytes)
{
    // TODO: try each size against both limits.
    return 0;
}

static void transpose_buffer(const ocl_session *session, cl_mem in, cl_mem out, cl_uint width,
                             cl_uint height)
{
    // TODO: choose TILE for this device, build the kernel with it, launch, and release.
}

void transpose_matrix(const ocl_session *session, const cl_float *in, cl_float *out, cl_uint width,
                      cl_uint height)
{
    const size_t bytes = (size_t)width * height * sizeof(cl_float);
    cl_int error;
    cl_mem in_buffer = clCreateBuffer(session->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                      bytes, (void *)in, &error);
    OCL_CHECK_CODE(error, "clCreateBuffer");
    cl_mem out_buffer = clCreateBuffer(session->context, CL_MEM_WRITE_ONLY, bytes, NULL, &error);
    OCL_CHECK_CODE(error, "clCreateBuffer");

    transpose_buffer(session, in_buffer, out_buffer, width, height);
    OCL_CHECK(
        clEnqueueReadBuffer(session->queue, out_buffer, CL_TRUE, 0, bytes, out, 0, NULL, NULL));

    OCL_CHECK(clReleaseMemObject(out_buffer));
    OCL_CHECK(clReleaseMemObject(in_buffer));
}
