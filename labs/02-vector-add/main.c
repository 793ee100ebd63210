// Lab 02: loads two vectors, has host.c add them, and prints the first few sums.
#include <stdio.h>

#include "host.h"
#include "lab.h"

enum { SUMS_SHOWN = 4 };

static void run_add(lab_run *run)
{
    const ocl_array *first = lab_input(run, "a", OCL_FLOAT);
    const size_t n = first->count;
    const float *a = first->data;
    const float *b = lab_input(run, "b", OCL_FLOAT)->data;
    float *c = lab_output(run, "c", OCL_FLOAT, n);

    add_vectors(lab_device(run), a, b, c, n);

    for (size_t i = 0; i < n && i < SUMS_SHOWN; i++)
        printf("c[%zu] = %g + %g = %g\n", i, a[i], b[i], c[i]);
}

int main(int argc, char **argv)
{
    static const lab_task tasks[] = {{"add", run_add}};
    return lab_main(argc, argv, tasks, sizeof tasks / sizeof tasks[0]);
}
