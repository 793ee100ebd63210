// Lab 11: clears the counters, launches a histogram kernel, and reads the counts back.
#include <string.h>

#include "host.h"

void count_bytes(const ocl_session *session, const cl_uchar *data, cl_uint n, cl_uint *counts)
{
    // TODO: run the histogram kernel on bins that start at zero.
}

void count_packed(const ocl_session *session, const cl_uchar *data, cl_uint n, cl_uint *counts)
{
    // TODO: run the histogram_packed kernel so that no half overflows, and unpack the counts.
}
