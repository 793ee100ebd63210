// Lab 10: launches a reduction kernel again and again, until one value is left.
#include <assert.h>

#include "host.h"

// Ints and floats have one size on the device, so the same host code can serve all three tasks.
enum { VALUE_BYTES = sizeof(cl_int) };

// Reduces n values to one with the kernel of this name.
static void reduce(const ocl_session *session, const char *kernel_name, const void *values,
                   cl_uint n, void *result)
{
    // TODO: launch the kernel on the values, then on its own results, until one is left.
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
