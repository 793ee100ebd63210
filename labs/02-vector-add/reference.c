// Lab 02: random vectors and their sum.
#include <float.h>
#include <math.h>

#include "reference.h"

// What c holds if one vector is added to itself.
static void suspect_same_vector(ref_case *c, const float *a, const float *b, size_t n)
{
    float *a_twice = ref_suspect(c, "c", "same-vector-twice", "c holds a + a, not a + b.");
    for (size_t i = 0; i < n; i++)
        a_twice[i] = a[i] + a[i];

    float *b_twice = ref_suspect(c, "c", "same-vector-twice", "c holds b + b, not a + b.");
    for (size_t i = 0; i < n; i++)
        b_twice[i] = b[i] + b[i];
}

static void make_vectors(ref_case *c, size_t n)
{
    float *a = ref_input(c, "a", OCL_FLOAT, n);
    float *b = ref_input(c, "b", OCL_FLOAT, n);
    float *sum = ref_expect(c, "c", OCL_FLOAT, n);
    double *tolerance = ref_tolerance(c, "c");

    for (size_t i = 0; i < n; i++) {
        a[i] = ref_random_float(c, -100.0f, 100.0f);
        b[i] = ref_random_float(c, -100.0f, 100.0f);
        sum[i] = a[i] + b[i];
        // One addition, rounded in either direction.
        tolerance[i] = FLT_EPSILON * (fabsf(a[i]) + fabsf(b[i]));
    }
    suspect_same_vector(c, a, b, n);
}

static void make_kernel_case(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    make_vectors(c, n);
    ref_launch(c, "a b c", (ref_grid){.global = {n}, .local = {ref_param(c, "local")}});
}

static void make_task_case(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    make_vectors(c, n);
    ref_work(c, "vector_add", n, 0);
}

int main(int argc, char **argv)
{
    static const ref_recipe recipes[] = {{"vector_add", make_kernel_case}, {"add", make_task_case}};
    return ref_main(argc, argv, recipes, sizeof recipes / sizeof recipes[0]);
}

// ---- The stand-in: what the grader runs in place of a wrong kernel, to judge host.c ----

static void stand_in_vector_add(const ref_group *g)
{
    for (size_t i = g->first[0]; i < g->end[0]; i++) {
        const double a = ref_read_real(g, "a", i);
        const double b = ref_read_real(g, "b", i);
        ref_write_real(g, "c", i, a + b);
    }
}

const ref_stand_in ref_stand_ins[] = {
    {"vector_add", "global const float *a, global const float *b, global float *c", 1,
     stand_in_vector_add},
    {0},
};
