// Lab 20: the iteration. host.h says what solve must do.
#include "host.h"

#include "solver.h"

cl_uint solve(const ocl_session *session, const laplace_problem *problem, cl_float *out)
{
    solver s = solver_open(session, problem->start, problem->rows, problem->columns);
    cl_uint sweeps = 0;

    // TODO (task 5): sweep until it is time to stop, and copy the grid to `out`.
    (void)out;

    solver_close(&s);
    return sweeps;
}
