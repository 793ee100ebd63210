// Lab 10: launches a reduction kernel again and again, until one value is left.
#include <assert.h>

#include "host.h"

// Ints and floats have one size on the device, so the same host code can serve all three tasks.
enum { VALUE_BYTES = sizeof(cl_int) };

// SOLUTION BEGIN
// The largest power of two that this kernel may have as its local size.
static size_t choose_local_size(const ocl_session *session, cl_kernel kernel)
{
    size_t local;
    OCL_CHECK(clGetKernelWorkGroupInfo(kernel, session->device, CL_KERNEL_WORK_GROUP_SIZE,
                                       sizeof local, &local, NULL));
    assert(local != 1); // groups of one would never shrink the array

    // x & (x - 1) is x without its lowest set bit. Drop bits until only the highest is left.
    while (local & (local - 1))
        local &= local - 1;
    return local;
}

// One launch writes a buffer and the next reads it, so kernels need both kinds of access.
static cl_mem create_buffer(const ocl_session *session, size_t count)
{
    cl_int error;
    cl_mem buffer =
        clCreateBuffer(session->context, CL_MEM_READ_WRITE, count * VALUE_BYTES, NULL, &error);
    OCL_CHECK_CODE(error, "clCreateBuffer");
    return buffer;
}

// Enqueues one pass over n values, and returns how many it leaves in the new buffer *partial.
static cl_uint enqueue_pass(const ocl_session *session, cl_kernel kernel, size_t local, cl_mem in,
                            cl_uint n, cl_mem *partial)
{
    const size_t groups = n / local + (n % local != 0);
    const size_t global = groups * local;
    *partial = create_buffer(session, groups);

    OCL_CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &in));
    OCL_CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), partial));
    OCL_CHECK(clSetKernelArg(kernel, 2, local * VALUE_BYTES, NULL));
    OCL_CHECK(clSetKernelArg(kernel, 3, sizeof n, &n));
    OCL_CHECK(
        clEnqueueNDRangeKernel(session->queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL));
    return (cl_uint)groups;
}

static void run_passes(const ocl_session *session, cl_kernel kernel, const void *values, cl_uint n,
                       void *result)
{
    const size_t local = choose_local_size(session, kernel);
    cl_mem in = create_buffer(session, n);
    OCL_CHECK(clEnqueueWriteBuffer(session->queue, in, CL_FALSE, 0, (size_t)n * VALUE_BYTES, values,
                                   0, NULL, NULL));

    // The queue is in order, so each command sees all that the last one wrote.
    do {
        cl_mem partial;
        n = enqueue_pass(session, kernel, local, in, n, &partial);
        OCL_CHECK(clReleaseMemObject(in)); // OpenCL keeps it until the launch is over
        in = partial;
    } while (n > 1);

    // This is the host's only wait.
    OCL_CHECK(
        clEnqueueReadBuffer(session->queue, in, CL_TRUE, 0, VALUE_BYTES, result, 0, NULL, NULL));
    OCL_CHECK(clReleaseMemObject(in));
}

// SOLUTION END
// Reduces n values to one with the kernel of this name.
static void reduce(const ocl_session *session, const char *kernel_name, const void *values,
                   cl_uint n, void *result)
{
    // SOLUTION BEGIN
    //> // TODO: launch the kernel on the values, then on its own results, until one is left.
    cl_int error;
    cl_program program = ocl_build_file(session, "kernel.cl", NULL);
    cl_kernel kernel = clCreateKernel(program, kernel_name, &error);
    OCL_CHECK_CODE(error, "clCreateKernel");

    run_passes(session, kernel, values, n, result);

    OCL_CHECK(clReleaseKernel(kernel));
    OCL_CHECK(clReleaseProgram(program));
    // SOLUTION END
}

void sum_ints(const ocl_session *session, const cl_int *values, cl_uint n, cl_int *result)
{
    reduce(session, "reduce_sum", values, n, result);
}

void sum_floats(const ocl_session *session, const cl_float *values, cl_uint n, cl_float *result)
{
    reduce(session, "reduce_float", values, n, result);
}

void min_ints(const ocl_session *session, const cl_int *values, cl_uint n, cl_int *result)
{
    reduce(session, "reduce_min", values, n, result);
}
