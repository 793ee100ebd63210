// Lab 20: the iteration. host.h says what solve must do.
#include "host.h"

#include "solver.h"

cl_uint solve(const ocl_session *session, const laplace_problem *problem, cl_float *out)
{
    solver s = solver_open(session, problem->start, problem->rows, problem->columns);
    cl_uint sweeps = 0;

    // SOLUTION BEGIN
    //> // TODO (task 5): sweep until it is time to stop, and copy the grid to `out`.
    //> (void)out;
    while (sweeps < problem->most_sweeps) {
        sweeps++;
        if (solver_step(&s) < problem->tolerance)
            break;
    }
    const size_t bytes = sizeof *out * problem->rows * problem->columns;
    OCL_CHECK(clEnqueueReadBuffer(session->queue, s.grid, CL_TRUE, 0, bytes, out, 0, NULL, NULL));
    // SOLUTION END

    solver_close(&s);
    return sweeps;
}
