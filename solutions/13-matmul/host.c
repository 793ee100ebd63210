// Lab 13: builds a matrix kernel with the largest tile that fits, and launches it.
#include <stdio.h>

#include "host.h"

// SOLUTION BEGIN
enum { LARGEST_TILE = 16 };

static tiled_kernel build_with(const ocl_session *session, const char *name, size_t tile,
                               size_t work)
{
    char options[64];
    snprintf(options, sizeof options, "-DTILE=%zu -DWORK=%zu", tile, work);
    cl_program program = ocl_build_file(session, "kernel.cl", options);
    cl_int error;
    cl_kernel kernel = clCreateKernel(program, name, &error);
    OCL_CHECK_CODE(error, "clCreateKernel");
    OCL_CHECK(clReleaseProgram(program)); // the kernel keeps it alive
    return (tiled_kernel){kernel, tile, work};
}

static size_t group_limit(const ocl_session *session, cl_kernel kernel)
{
    size_t limit;
    OCL_CHECK(clGetKernelWorkGroupInfo(kernel, session->device, CL_KERNEL_WORK_GROUP_SIZE,
                                       sizeof limit, &limit, NULL));
    return limit;
}

// SOLUTION END
tiled_kernel build_tiled(const ocl_session *session, const char *name, size_t work)
{
    // SOLUTION BEGIN
    //> // TODO: build, ask what the kernel allows, and try a smaller tile if need be.
    //> return (tiled_kernel){0};
    // The limit depends on the registers that the compiler used, so only a built kernel knows it.
    tiled_kernel tiled = build_with(session, name, LARGEST_TILE, work);
    while (tiled.tile * tiled.tile > group_limit(session, tiled.kernel)) {
        OCL_CHECK(clReleaseKernel(tiled.kernel));
        tiled = build_with(session, name, tiled.tile / 2, work);
    }
    return tiled;
    // SOLUTION END
}

// SOLUTION BEGIN
static cl_mem make_matrix(const ocl_session *session, cl_mem_flags flags, size_t rows,
                          size_t columns, const cl_float *values)
{
    cl_int error;
    cl_mem buffer = clCreateBuffer(session->context, flags, rows * columns * sizeof(cl_float),
                                   (void *)values, &error);
    OCL_CHECK_CODE(error, "clCreateBuffer");
    return buffer;
}

// The global size that covers `size` rows or columns. A group covers tile * work of them.
static size_t grid_size(tiled_kernel tiled, size_t size)
{
    const size_t block = tiled.tile * tiled.work;
    return (size + block - 1) / block * tiled.tile;
}

// SOLUTION END
cl_event multiply(const ocl_session *session, tiled_kernel tiled, product p)
{
    // SOLUTION BEGIN
    //> // TODO: make the buffers, launch the kernel and read c.
    //> return NULL;
    const cl_mem_flags input = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
    cl_mem a = make_matrix(session, input, p.m, p.k, p.a);
    cl_mem b = make_matrix(session, input, p.k, p.n, p.b);
    cl_mem c = make_matrix(session, CL_MEM_WRITE_ONLY, p.m, p.n, NULL);
    OCL_CHECK(clSetKernelArg(tiled.kernel, 0, sizeof(cl_mem), &a));
    OCL_CHECK(clSetKernelArg(tiled.kernel, 1, sizeof(cl_mem), &b));
    OCL_CHECK(clSetKernelArg(tiled.kernel, 2, sizeof(cl_mem), &c));
    OCL_CHECK(clSetKernelArg(tiled.kernel, 3, sizeof p.m, &p.m));
    OCL_CHECK(clSetKernelArg(tiled.kernel, 4, sizeof p.n, &p.n));
    OCL_CHECK(clSetKernelArg(tiled.kernel, 5, sizeof p.k, &p.k));

    // Dimension 0 runs along the columns, so n comes first.
    const size_t global[2] = {grid_size(tiled, p.n), grid_size(tiled, p.m)};
    const size_t local[2] = {tiled.tile, tiled.tile};
    cl_event launch;
    OCL_CHECK(clEnqueueNDRangeKernel(session->queue, tiled.kernel, 2, NULL, global, local, 0, NULL,
                                     &launch));
    const size_t bytes = (size_t)p.m * p.n * sizeof(cl_float);
    OCL_CHECK(clEnqueueReadBuffer(session->queue, c, CL_TRUE, 0, bytes, p.c, 0, NULL, NULL));

    OCL_CHECK(clReleaseMemObject(c));
    OCL_CHECK(clReleaseMemObject(b));
    OCL_CHECK(clReleaseMemObject(a));
    return launch;
    // SOLUTION END
}
