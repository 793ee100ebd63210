// Lab 20: loads the task's inputs and calls your function in host.c.
#include "host.h"
#include "lab.h"

static void solve_task(lab_run *run)
{
    const laplace_problem problem = {
        .start = lab_input(run, "grid", OCL_FLOAT)->data,
        .rows = lab_uint(run, "rows"),
        .columns = lab_uint(run, "columns"),
        .tolerance = lab_float(run, "tolerance"),
        .most_sweeps = lab_uint(run, "most"),
    };
    cl_float *out = lab_output_2d(run, "out", OCL_FLOAT, problem.rows, problem.columns);
    cl_uint *sweeps = lab_output(run, "sweeps", OCL_UINT, 1);

    *sweeps = solve(lab_session(run), &problem, out);
}

int main(int argc, char **argv)
{
    static const lab_task tasks[] = {{"solve", solve_task}};
    return lab_main(argc, argv, tasks, sizeof tasks / sizeof tasks[0]);
}
