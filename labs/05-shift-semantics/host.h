// Lab 05, shift semantics: the functions that you write in host.c.
//
// Each is handed a kernel, which the caller releases. n is at least 1. Each launches it with
// a local size within the kernel's limit and the fewest groups that cover n.
#ifndef HOST_H
#define HOST_H

#include "ocl.h"

// A uint, a uchar4 and a char4 all have this size, so one function can run all three shift kernels.
enum { ELEMENT_BYTES = 4 };

// Runs a kernel whose arguments are (value, count, out, n). Each array holds n elements.
void run_shift(const ocl_session *session, cl_kernel kernel, const void *value, const void *count,
               void *out, cl_uint n);

// Runs a kernel whose arguments are (first, mask, n), and fills the n words of `mask`. Returns how
// long the kernel ran by the device's clock, in milliseconds.
double time_sieve(const ocl_session *session, cl_kernel kernel, cl_uint first, cl_uint *mask,
                  cl_uint n);

#endif
