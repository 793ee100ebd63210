// Lab 04, grid rounding: the functions that you write in host.c.
#ifndef HOST_H
#define HOST_H

#include "ocl.h"

// One saxpy to do: y[i] = alpha * x[i] + y[i] for every i below n, where n is at least 1.
typedef struct {
    cl_float alpha;
    const cl_float *x;
    cl_float *y;
    cl_uint n;
} saxpy_problem;

typedef enum {
    EXACT_GRID,  // exactly n work-items, and no local size
    ROUNDED_GRID // the grid that run_saxpy uses
} grid_style;

// The fewest groups of `local` work-items that together hold n work-items. n is any cl_uint, and
// `local` is any cl_uint but 0.
cl_uint count_groups(cl_uint n, cl_uint local);

// Solves the problem with the kernel saxpy. The launch has a local size that comes from the
// kernel's limit, and the fewest groups that cover n.
void run_saxpy(const ocl_session *session, const saxpy_problem *problem);

// Solves the problem with one launch in the given style. Returns how long the kernel ran by the
// device's clock, in milliseconds.
double time_saxpy(const ocl_session *session, const saxpy_problem *problem, grid_style style);

#endif
