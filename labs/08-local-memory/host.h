// Lab 08: the functions that you write in host.c.
#ifndef HOST_H
#define HOST_H

#include "ocl.h"

// The largest local size for the stencil kernel that is at most `group_limit` and whose tile fits
// in `local_bytes`. Returns 0 if there is none, or if it would be less than `radius`.
size_t largest_local_size(size_t group_limit, cl_ulong local_bytes, cl_uint radius);

// Runs the stencil kernel of kernel.cl, in the current folder, on in[0 .. n - 1] and fills
// out[0 .. n - 1]. n is at least 1, and the device allows some local size for this radius.
// Releases all that it made.
void moving_sum(const ocl_session *session, const cl_int *in, cl_int *out, cl_uint n,
                cl_uint radius);

#endif
