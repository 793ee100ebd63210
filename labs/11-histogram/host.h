// Lab 11: the functions that you write in host.c.
//
// Both set counts[v] to the number of times that v occurs in data[0 .. n - 1], for each of the BINS
// values of a byte. n is at least 1, and `counts` starts unset. They use kernel.cl, in the current
// folder, and release all that they made.
#ifndef HOST_H
#define HOST_H

#include "ocl.h"

enum { BINS = 256 };

// Counts with the histogram kernel.
void count_bytes(const ocl_session *session, const cl_uchar *data, cl_uint n, cl_uint *counts);

// Counts with the histogram_packed kernel, though n and the counts may be more than 65,535.
void count_packed(const ocl_session *session, const cl_uchar *data, cl_uint n, cl_uint *counts);

#endif
