// Lab 10: the functions that you write in host.c.
//
// Each reduces values[0 .. n - 1] to one value on the device and stores it in *result. n is at
// least 1. Each builds kernel.cl from the current folder, and releases all that it made.
// Each may launch a kernel of your own in place of the one that is named here.
#ifndef HOST_H
#define HOST_H

#include "ocl.h"

// The sum, by reduce_sum. No order of adding the values overflows. It reads at most 256 bytes back.
void sum_ints(const ocl_session *session, const cl_int *values, cl_uint n, cl_int *result);

// The sum in any order, by reduce_float.
void sum_floats(const ocl_session *session, const cl_float *values, cl_uint n, cl_float *result);

// The least value, by reduce_min.
void min_ints(const ocl_session *session, const cl_int *values, cl_uint n, cl_int *result);

#endif
