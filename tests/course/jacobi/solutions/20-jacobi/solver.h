// Lab 20: the solver's state on the device, which solver.c keeps for host.c.
#ifndef SOLVER_H
#define SOLVER_H

#include "ocl.h"

typedef struct {
    const ocl_session *session;
    cl_uint rows, columns;
    cl_kernel sweep, residual;
    cl_mem grid, next, largest;
} solver;

// The smallest multiple of `local` that is at least n.
static inline size_t whole_groups(size_t n, size_t local)
{
    // SOLUTION BEGIN
    //> // TODO (task 3): round n up.
    //> (void)local;
    //> return n;
    return (n + local - 1) / local * local;
    // SOLUTION END
}

solver solver_open(const ocl_session *session, const cl_float *start, cl_uint rows,
                   cl_uint columns);

// Makes one sweep, leaves its result in s->grid, and returns the largest change of any cell.
cl_float solver_step(solver *s);

// Releases all that solver_open made.
void solver_close(solver *s);

#endif
