// Lab @NUMBER@: the function that you finish in host.c.
#ifndef HOST_H
#define HOST_H

#include "ocl.h"

// Runs the kernel in kernel.cl on the n elements of `in`, and leaves its n results in `out`.
// n is at least 1.
void run_kernel(const ocl_session *session, const cl_float *in, cl_float *out, cl_uint n);

#endif
