// Lab 05, shift semantics: the host's side. host.h says what each public function must do.
#include "host.h"

// SOLUTION BEGIN
//> // TODO (task 4): both functions need a rounded launch. Bring yours from lab 04.
// A buffer of n elements. `data` is for CL_MEM_COPY_HOST_PTR, and otherwise NULL.
static cl_mem create_buffer(const ocl_session *session, cl_mem_flags flags, const void *data,
                            size_t n)
{
    cl_int error;
    cl_mem buffer =
        clCreateBuffer(session->context, flags, n * ELEMENT_BYTES, (void *)data, &error);
    OCL_CHECK_CODE(error, "clCreateBuffer");
    return buffer;
}

static void read_buffer(const ocl_session *session, cl_mem buffer, void *data, size_t n)
{
    OCL_CHECK(clEnqueueReadBuffer(session->queue, buffer, CL_TRUE, 0, n * ELEMENT_BYTES, data, 0,
                                  NULL, NULL));
}

// The launch of lab 04: groups as large as the kernel allows, and just enough of them.
static void launch_rounded(const ocl_session *session, cl_kernel kernel, size_t n, cl_event *event)
{
    size_t local;
    OCL_CHECK(clGetKernelWorkGroupInfo(kernel, session->device, CL_KERNEL_WORK_GROUP_SIZE,
                                       sizeof local, &local, NULL));

    const size_t global = (n / local + (n % local != 0)) * local;
    OCL_CHECK(
        clEnqueueNDRangeKernel(session->queue, kernel, 1, NULL, &global, &local, 0, NULL, event));
}
// SOLUTION END

void run_shift(const ocl_session *session, cl_kernel kernel, const void *value, const void *count,
               void *out, cl_uint n)
{
    // SOLUTION BEGIN
    //> // TODO (task 4): make the buffers, set the arguments, launch, read and release.
    // The output is readable too, since a kernel may build its answer in place.
    const cl_mem_flags input = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
    cl_mem value_buffer = create_buffer(session, input, value, n);
    cl_mem count_buffer = create_buffer(session, input, count, n);
    cl_mem out_buffer = create_buffer(session, CL_MEM_READ_WRITE, NULL, n);

    OCL_CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &value_buffer));
    OCL_CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &count_buffer));
    OCL_CHECK(clSetKernelArg(kernel, 2, sizeof(cl_mem), &out_buffer));
    OCL_CHECK(clSetKernelArg(kernel, 3, sizeof n, &n));
    launch_rounded(session, kernel, n, NULL);
    read_buffer(session, out_buffer, out, n);

    OCL_CHECK(clReleaseMemObject(value_buffer));
    OCL_CHECK(clReleaseMemObject(count_buffer));
    OCL_CHECK(clReleaseMemObject(out_buffer));
    // SOLUTION END
}

double time_sieve(const ocl_session *session, cl_kernel kernel, cl_uint first, cl_uint *mask,
                  cl_uint n)
{
    // SOLUTION BEGIN
    //> // TODO (task 4): run the kernel, and take the time from the launch's event.
    //> return 0;
    cl_mem mask_buffer = create_buffer(session, CL_MEM_READ_WRITE, NULL, n);
    cl_event launch;

    OCL_CHECK(clSetKernelArg(kernel, 0, sizeof first, &first));
    OCL_CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &mask_buffer));
    OCL_CHECK(clSetKernelArg(kernel, 2, sizeof n, &n));
    launch_rounded(session, kernel, n, &launch);
    read_buffer(session, mask_buffer, mask, n);

    // The event covers the kernel alone. The read would blur the difference between the three.
    const double ms = ocl_event_ms(launch);
    OCL_CHECK(clReleaseEvent(launch));
    OCL_CHECK(clReleaseMemObject(mask_buffer));
    return ms;
    // SOLUTION END
}
