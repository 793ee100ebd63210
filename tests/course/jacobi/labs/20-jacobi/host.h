// Lab 20: the function that you finish in host.c.
#ifndef HOST_H
#define HOST_H

#include "ocl.h"

typedef struct {
    const cl_float *start; // rows x columns, row by row; both are at least 1
    cl_uint rows, columns;
    cl_float tolerance;
    cl_uint most_sweeps; // at least 1
} laplace_problem;

// Sweeps until a sweep changes every cell by less than the tolerance, but at most most_sweeps
// times. Leaves the last sweep's grid in `out`, and returns the number of sweeps. The kernel
// `residual` must measure the change.
cl_uint solve(const ocl_session *session, const laplace_problem *problem, cl_float *out);

#endif
