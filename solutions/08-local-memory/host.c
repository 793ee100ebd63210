// Lab 08: chooses a work-group whose tile fits the device, and launches the stencil.
#include <assert.h>

#include "host.h"

// SOLUTION BEGIN
// A tile has one int for each work-item, and a halo on either side.
static size_t tile_bytes(size_t local, cl_uint radius)
{
    return (local + 2 * (size_t)radius) * sizeof(cl_int);
}

// SOLUTION END
size_t largest_local_size(size_t group_limit, cl_ulong local_bytes, cl_uint radius)
{
    // SOLUTION BEGIN
    //> // TODO: find the largest group that both limits allow, and check it against the radius.
    //> return 0;
    size_t local = group_limit;
    while (local != 0 && tile_bytes(local, radius) > local_bytes)
        local--;
    return local < radius ? 0 : local;
    // SOLUTION END
}

// SOLUTION BEGIN
static size_t choose_local_size(const ocl_session *session, cl_kernel kernel, cl_uint radius)
{
    size_t group_limit;
    cl_ulong local_bytes;
    OCL_CHECK(clGetKernelWorkGroupInfo(kernel, session->device, CL_KERNEL_WORK_GROUP_SIZE,
                                       sizeof group_limit, &group_limit, NULL));
    OCL_CHECK(clGetDeviceInfo(session->device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof local_bytes,
                              &local_bytes, NULL));
    const size_t local = largest_local_size(group_limit, local_bytes, radius);
    assert(local != 0); // the radius is too large for this device
    return local;
}

// SOLUTION END
static void enqueue_stencil(const ocl_session *session, cl_kernel kernel, cl_mem in, cl_mem out,
                            cl_uint n, cl_uint radius)
{
    // SOLUTION BEGIN
    //> // TODO: ask for the limits and choose a local size.
    //> // TODO: set the five arguments, the tile among them, and launch.
    const size_t local = choose_local_size(session, kernel, radius);
    const size_t global = (n / local + (n % local != 0)) * local;

    OCL_CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &in));
    OCL_CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &out));
    // A size with no value asks for that much local memory in each group.
    OCL_CHECK(clSetKernelArg(kernel, 2, tile_bytes(local, radius), NULL));
    OCL_CHECK(clSetKernelArg(kernel, 3, sizeof n, &n));
    OCL_CHECK(clSetKernelArg(kernel, 4, sizeof radius, &radius));
    OCL_CHECK(
        clEnqueueNDRangeKernel(session->queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL));
    // SOLUTION END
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
