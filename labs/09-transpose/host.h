// Lab 09: the functions that you write in host.c.
#ifndef HOST_H
#define HOST_H

#include "ocl.h"

// The largest of 32, 16 and 8 for which TILE * TILE work-items are at most `group_limit`, and
// TILE rows of TILE + 1 floats fit in `local_bytes`. Returns 0 if none of them will do.
size_t choose_tile(size_t group_limit, cl_ulong local_bytes);

// Transposes `in`, which has `height` rows of `width` floats, into `out`, with the transpose kernel
// of kernel.cl in the current folder. Both sizes are at least 1, and the device allows some tile.
// Releases all that it made.
void transpose_matrix(const ocl_session *session, const cl_float *in, cl_float *out, cl_uint width,
                      cl_uint height);

#endif
