// Lab @NUMBER@: the inputs and the right answer of every case in lab.ini.
#include "reference.h"

// A wrong output that equals this one gets its own diagnosis, and not just "wrong values".
static void suspect_plain_copy(ref_case *c, const float *in, size_t n)
{
    float *out = ref_suspect(c, "out", "order-kept", "out is a copy of in, in the same order.");
    for (size_t i = 0; i < n; i++)
        out[i] = in[i];
}

// Parameters: n, and for a kernel's case `local` and `global`. With no `global` the grid is n
// rounded up.
static void make_array(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const size_t local = ref_param_or(c, "local", 1);
    const size_t global = ref_param_or(c, "global", ref_round_up(n, local));
    float *in = ref_input(c, "in", OCL_FLOAT, n);
    float *out = ref_expect(c, "out", OCL_FLOAT, n);

    // No input is 0, so an element that was skipped can never pass for a right one.
    for (size_t i = 0; i < n; i++)
        in[i] = ref_random_float(c, 1, 100);
    ref_uint(c, "n", (uint32_t)n);

    // Nothing is rounded, so the answer must match exactly. Arithmetic would need ref_tolerance.
    for (size_t i = 0; i < n; i++)
        out[i] = in[n - 1 - i];
    suspect_plain_copy(c, in, n);

    // How the grader launches the kernel by itself: its arguments in order, and the grid.
    ref_launch(c, "in out n", (ref_grid){.global = {global}, .local = {local}});
}

int main(int argc, char **argv)
{
    static const ref_recipe recipes[] = {{"array", make_array}};
    return ref_main(argc, argv, recipes, sizeof recipes / sizeof recipes[0]);
}

// ---- The stand-in: what the grader runs in place of a wrong kernel, to judge host.c ----

// It is called once for each work-group, and does that group's share of the contract.
static void stand_in_reverse(const ref_group *g)
{
    const size_t n = ref_size_arg(g, "n");
    for (size_t i = g->first[0]; i < g->end[0] && i < n; i++)
        ref_write_real(g, "out", i, ref_read_real(g, "in", n - 1 - i));
}

const ref_stand_in ref_stand_ins[] = {
    {"reverse", "global const float *in, global float *out, uint n", 1, stand_in_reverse},
    {0},
};
