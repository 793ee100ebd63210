// Lab @NUMBER@: the host's side. host.h says what run_kernel must do.
#include "host.h"

static const char kernel_name[] = "reverse";

static cl_mem make_buffer(const ocl_session *session, cl_mem_flags flags, size_t bytes,
                          const void *contents)
{
    cl_int error;
    cl_mem buffer = clCreateBuffer(session->context, flags, bytes, (void *)contents, &error);
    OCL_CHECK_CODE(error, "clCreateBuffer");
    return buffer;
}

// Builds the kernel and enqueues it on whole groups that cover n elements. It does not wait.
static void launch(const ocl_session *session, cl_mem in, cl_mem out, cl_uint n)
{
    cl_int error;
    cl_program program = ocl_build_file(session, "kernel.cl", NULL);
    cl_kernel kernel = clCreateKernel(program, kernel_name, &error);
    OCL_CHECK_CODE(error, "clCreateKernel");
    OCL_CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &in));
    OCL_CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &out));
    OCL_CHECK(clSetKernelArg(kernel, 2, sizeof n, &n));

    size_t local;
    OCL_CHECK(clGetKernelWorkGroupInfo(kernel, session->device, CL_KERNEL_WORK_GROUP_SIZE,
                                       sizeof local, &local, NULL));
    const size_t global = (n + local - 1) / local * local;
    OCL_CHECK(
        clEnqueueNDRangeKernel(session->queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL));

    // The queue keeps what the launch still needs.
    OCL_CHECK(clReleaseKernel(kernel));
    OCL_CHECK(clReleaseProgram(program));
}

void run_kernel(const ocl_session *session, const cl_float *in, cl_float *out, cl_uint n)
{
    const size_t bytes = n * sizeof *in;
    cl_mem source = make_buffer(session, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, in);
    cl_mem result = make_buffer(session, CL_MEM_WRITE_ONLY, bytes, NULL);
    launch(session, source, result, n);

    // SOLUTION BEGIN
    //> // TODO (task 2): copy the result to `out`, and release both buffers.
    // The queue is in order, so this blocking read also waits for the kernel.
    OCL_CHECK(clEnqueueReadBuffer(session->queue, result, CL_TRUE, 0, bytes, out, 0, NULL, NULL));
    OCL_CHECK(clReleaseMemObject(result));
    OCL_CHECK(clReleaseMemObject(source));
    // SOLUTION END
}
