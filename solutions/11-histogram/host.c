// Lab 11: clears the counters, launches a histogram kernel, and reads the counts back.
#include <string.h>

#include "host.h"

// SOLUTION BEGIN
// A group pays once to clear and merge its bins, so give each work-item many bytes.
enum { BYTES_PER_ITEM = 64 };

// Two counters share a word. A batch of at most CL_USHRT_MAX bytes cannot overflow either.
enum { PAIRS = BINS / 2, HALF_BITS = 16, LARGEST_BATCH = CL_USHRT_MAX };

static cl_kernel create_kernel(const ocl_session *session, const char *name)
{
    cl_int error;
    cl_program program = ocl_build_file(session, "kernel.cl", NULL);
    cl_kernel kernel = clCreateKernel(program, name, &error);
    OCL_CHECK_CODE(error, "clCreateKernel");
    OCL_CHECK(clReleaseProgram(program)); // the kernel keeps it alive
    return kernel;
}

static void enqueue_count(const ocl_session *session, cl_kernel kernel, cl_mem data,
                          cl_mem counters, cl_uint n)
{
    size_t local;
    OCL_CHECK(clGetKernelWorkGroupInfo(kernel, session->device, CL_KERNEL_WORK_GROUP_SIZE,
                                       sizeof local, &local, NULL));
    const size_t global = (1 + n / (local * BYTES_PER_ITEM)) * local;

    OCL_CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &data));
    OCL_CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &counters));
    OCL_CHECK(clSetKernelArg(kernel, 2, sizeof n, &n));
    OCL_CHECK(
        clEnqueueNDRangeKernel(session->queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL));
}

// Runs either kernel on n bytes, and reads its `words` words of counters into `result`.
static void run_kernel(const ocl_session *session, cl_kernel kernel, const cl_uchar *data,
                       cl_uint n, cl_uint *result, size_t words)
{
    const size_t bytes = words * sizeof(cl_uint);
    cl_int error;
    cl_mem in = clCreateBuffer(session->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, n,
                               (void *)data, &error);
    OCL_CHECK_CODE(error, "clCreateBuffer");
    // An atomic addition reads as well as writes.
    cl_mem counters = clCreateBuffer(session->context, CL_MEM_READ_WRITE, bytes, NULL, &error);
    OCL_CHECK_CODE(error, "clCreateBuffer");

    // The kernel cannot clear them: one group might wipe out what another has already added.
    const cl_uint zero = 0;
    OCL_CHECK(
        clEnqueueFillBuffer(session->queue, counters, &zero, sizeof zero, 0, bytes, 0, NULL, NULL));
    enqueue_count(session, kernel, in, counters, n);
    OCL_CHECK(
        clEnqueueReadBuffer(session->queue, counters, CL_TRUE, 0, bytes, result, 0, NULL, NULL));

    OCL_CHECK(clReleaseMemObject(counters));
    OCL_CHECK(clReleaseMemObject(in));
}

static void add_pairs(cl_uint *counts, const cl_uint *pairs)
{
    for (size_t pair = 0; pair < PAIRS; pair++) {
        counts[2 * pair] += pairs[pair] & CL_USHRT_MAX;
        counts[2 * pair + 1] += pairs[pair] >> HALF_BITS;
    }
}

// SOLUTION END
void count_bytes(const ocl_session *session, const cl_uchar *data, cl_uint n, cl_uint *counts)
{
    // SOLUTION BEGIN
    //> // TODO: run the histogram kernel on bins that start at zero.
    cl_kernel kernel = create_kernel(session, "histogram");
    run_kernel(session, kernel, data, n, counts, BINS);
    OCL_CHECK(clReleaseKernel(kernel));
    // SOLUTION END
}

void count_packed(const ocl_session *session, const cl_uchar *data, cl_uint n, cl_uint *counts)
{
    // SOLUTION BEGIN
    //> // TODO: run the histogram_packed kernel so that no half overflows, and unpack the counts.
    cl_kernel kernel = create_kernel(session, "histogram_packed");
    memset(counts, 0, BINS * sizeof *counts);
    while (n > 0) {
        const cl_uint batch = n < LARGEST_BATCH ? n : LARGEST_BATCH;
        cl_uint pairs[PAIRS];
        run_kernel(session, kernel, data, batch, pairs, PAIRS);
        add_pairs(counts, pairs);
        data += batch;
        n -= batch;
    }
    OCL_CHECK(clReleaseKernel(kernel));
    // SOLUTION END
}
