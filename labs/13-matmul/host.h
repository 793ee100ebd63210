// Lab 13: the functions that you write in host.c.
#ifndef HOST_H
#define HOST_H

#include "ocl.h"

// c (m x n) = a (m x k) * b (k x n). All are row-major, and every size is at least 1.
typedef struct {
    const cl_float *a;
    const cl_float *b;
    cl_float *c;
    cl_uint m, n, k;
} product;

// A kernel, and the values of TILE and WORK that it was built with.
typedef struct {
    cl_kernel kernel;
    size_t tile;
    size_t work;
} tiled_kernel;

// Builds the kernel `name` of kernel.cl, in the current folder, with "-DTILE=... -DWORK=...". TILE
// is the largest of 16, 8 and 4 for which the kernel so built may have groups of TILE x TILE. The
// device allows one of them. The caller releases the kernel; this function releases all else.
tiled_kernel build_tiled(const ocl_session *session, const char *name, size_t work);

// Fills p.c with one launch of the kernel, which is matmul_blocked, or matmul with a `work` of 1.
// Returns the launch's event, which the caller releases. Releases all else that it made.
cl_event multiply(const ocl_session *session, tiled_kernel tiled, product p);

#endif
