// Lab @NUMBER@: loads the task's inputs and calls your function in host.c.
#include "host.h"
#include "lab.h"

// The names and types are those that the recipe in reference.c gives.
static void array_task(lab_run *run)
{
    const cl_uint n = lab_uint(run, "n");
    const cl_float *in = lab_input(run, "in", OCL_FLOAT)->data;
    cl_float *out = lab_output(run, "out", OCL_FLOAT, n);

    run_kernel(lab_session(run), in, out, n);
}

int main(int argc, char **argv)
{
    // One entry for each [task NAME] in lab.ini.
    static const lab_task tasks[] = {{"array", array_task}};
    return lab_main(argc, argv, tasks, sizeof tasks / sizeof tasks[0]);
}
