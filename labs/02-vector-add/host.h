// Lab 02: the function that you write in host.c.
#ifndef HOST_H
#define HOST_H

#include <stddef.h>

#include "ocl.h"

// Sets c[i] = a[i] + b[i] for every i below n, by running the kernel vector_add from kernel.cl on
// `device`. Each array holds n floats, and n is at least 1.
//
// When it returns, the sums are in c and every OpenCL object that it created is released.
void add_vectors(cl_device_id device, const float *a, const float *b, float *c, size_t n);

#endif
