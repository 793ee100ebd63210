// Lab 10: seeded inputs, the CPU's answers, and what known mistakes would give.
//
// Parameters: n values; for a kernel, groups of `local` and `spare` whole groups beyond n.
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

#include "reference.h"

enum { LARGEST_GROUP = 1024 };

// How n values fall into groups. To a task, they are all one group.
typedef struct {
    size_t n;
    size_t local;
    size_t groups;
    const char *output;
} layout;

static layout kernel_layout(const ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const size_t local = ref_param(c, "local");
    const size_t groups = ref_round_up(n, local) / local + ref_param_or(c, "spare", 0);
    return (layout){n, local, groups, "partial"};
}

static layout task_layout(const ref_case *c)
{
    const size_t n = ref_param(c, "n");
    return (layout){n, n, 1, "result"};
}

static void launch(ref_case *c, layout shape)
{
    ref_uint(c, "n", (uint32_t)shape.n);
    ref_local(c, "scratch", shape.local * sizeof(int32_t));
    ref_launch(c, "in partial scratch n",
               (ref_grid){.global = {shape.groups * shape.local}, .local = {shape.local}});
}

// ---- Sums of ints ----

// No value is 0, so each one counts. They are as large as they can be with no sum overflowing.
static const int32_t *make_int_sums(ref_case *c, layout shape)
{
    int32_t *in = ref_input(c, "in", OCL_INT, shape.n);
    int32_t *sums = ref_expect(c, shape.output, OCL_INT, shape.groups);
    for (size_t i = 0; i < shape.n; i++) {
        const int32_t size = ref_random_int(c, 1, INT32_MAX / (int32_t)shape.n);
        in[i] = ref_random_int(c, 0, 2) == 0 ? -size : size;
        sums[i / shape.local] += in[i];
    }
    return in;
}

// What a tree leaves in its first cell if it rounds each half down and stops before `last`.
static int32_t faulty_tree(const int32_t *in, layout shape, size_t group, size_t last)
{
    int32_t cells[LARGEST_GROUP] = {0};
    const size_t first = group * shape.local;
    for (size_t i = 0; i < shape.local && first + i < shape.n; i++)
        cells[i] = in[first + i];
    for (size_t stride = shape.local / 2; stride > last; stride /= 2)
        for (size_t i = 0; i < stride; i++)
            cells[i] += cells[i + stride];
    return cells[0];
}

static void suspect_faulty_trees(ref_case *c, const int32_t *in, layout shape)
{
    if (shape.local > LARGEST_GROUP)
        return;
    int32_t *odd = ref_suspect(c, "partial", "odd-cell-dropped",
                               "Each sum lacks the last cell of every round with an odd count.");
    int32_t *early = ref_suspect(c, "partial", "tree-stops-early",
                                 "Each sum lacks the half that the tree's last round would add.");
    for (size_t group = 0; group < shape.groups; group++) {
        odd[group] = faulty_tree(in, shape, group, 0);
        early[group] = faulty_tree(in, shape, group, 1);
    }
}

static void make_reduce_sum(ref_case *c)
{
    const layout shape = kernel_layout(c);
    suspect_faulty_trees(c, make_int_sums(c, shape), shape);
    launch(c, shape);
}

// A host that stops too soon reads the sum of the first local, or local * local, values.
static void suspect_too_few_passes(ref_case *c, const int32_t *in, size_t n)
{
    int32_t sum = in[0];
    for (size_t count = 2; count < n; count *= 2) {
        for (size_t i = count / 2; i < count; i++)
            sum += in[i];
        char message[128];
        snprintf(message, sizeof message, "The result is the sum of the first %zu of %zu values.",
                 count, n);
        *(int32_t *)ref_suspect(c, "result", "too-few-passes", message) = sum;
    }
}

// A host that takes the limit as it is gives the tree a size that it cannot halve. The case must be
// short enough for two passes.
static void suspect_limit_as_size(ref_case *c, const int32_t *in, size_t n)
{
    const size_t local = ref_param_or(c, "max_group", 1);
    if ((local & (local - 1)) == 0 || local > LARGEST_GROUP || n > local * local)
        return;
    const layout first = {.n = n, .local = local, .groups = ref_round_up(n, local) / local};
    int32_t partial[LARGEST_GROUP] = {0};
    for (size_t group = 0; group < first.groups; group++)
        partial[group] = faulty_tree(in, first, group, 0);
    char message[128];
    snprintf(message, sizeof message, "The result is what a halving tree gives in groups of %zu.",
             local);
    *(int32_t *)ref_suspect(c, "result", "group-not-power-of-two", message) =
        faulty_tree(partial, (layout){.n = first.groups, .local = local}, 0, 0);
}

static void make_sum(ref_case *c)
{
    const layout shape = task_layout(c);
    const int32_t *in = make_int_sums(c, shape);
    suspect_too_few_passes(c, in, shape.n);
    suspect_limit_as_size(c, in, shape.n);
    ref_work(c, "reduce_sum", shape.n, 0);
}

// ---- Sums of floats ----

// Sizes lie between 1 and 2, so a dropped value moves the sum by 1 or more. Up to n = 2,048 the
// bound on rounding stays under half of that. Longer cases set exact=1: up to 2^17 multiples of
// 1/64 add up with no rounding in any order.
static float random_term(ref_case *c, bool exact)
{
    const float size = exact ? (float)ref_random_int(c, 64, 127) / 64 : ref_random_float(c, 1, 2);
    return ref_random_int(c, 0, 3) == 0 ? -size : size;
}

// How far a float sum of `count` terms can be from the true one, whatever the order. That takes
// count - 1 roundings; one more is for storing the true sum as a float.
static double rounding_bound(size_t count, double sum_of_sizes)
{
    const double growth = (double)count * FLT_EPSILON / 2;
    return growth < 1 ? growth / (1 - growth) * sum_of_sizes : INFINITY;
}

static void make_float_sums(ref_case *c, layout shape)
{
    const bool exact = ref_param_or(c, "exact", 0) != 0;
    float *in = ref_input(c, "in", OCL_FLOAT, shape.n);
    float *sums = ref_expect(c, shape.output, OCL_FLOAT, shape.groups);
    double *tolerance = ref_tolerance(c, shape.output);
    float *truncated = ref_suspect(c, shape.output, "fractions-lost",
                                   "The sum is that of the inputs without their fractions.");
    for (size_t group = 0, i = 0; group < shape.groups; group++) {
        double sum = 0;
        double sum_of_sizes = 0;
        size_t count = 0;
        for (; count < shape.local && i < shape.n; count++, i++) {
            in[i] = random_term(c, exact);
            sum += in[i];
            sum_of_sizes += in[i] < 0 ? -in[i] : in[i];
            truncated[group] += (float)(int)in[i];
        }
        sums[group] = (float)sum;
        tolerance[group] = exact ? 0 : rounding_bound(count, sum_of_sizes);
    }
}

static void make_reduce_float(ref_case *c)
{
    const layout shape = kernel_layout(c);
    make_float_sums(c, shape);
    launch(c, shape);
}

static void make_float_sum(ref_case *c)
{
    const layout shape = task_layout(c);
    make_float_sums(c, shape);
    ref_work(c, "reduce_float", shape.n, 0);
}

// ---- Minima ----

// Values lie just under INT_MAX, where any wrong identity wins, or anywhere with signed=1.
// last=1 puts the least value at the end, where it is most easily dropped.
static void make_minima(ref_case *c, layout shape)
{
    const int32_t lowest = ref_param_or(c, "signed", 0) ? INT32_MIN + 1 : INT32_MAX - 1000000;
    int32_t *in = ref_input(c, "in", OCL_INT, shape.n);
    for (size_t i = 0; i < shape.n; i++)
        in[i] = ref_random_int(c, lowest, INT32_MAX - 1);
    if (ref_param_or(c, "last", 0))
        in[shape.n - 1] = lowest - 1;

    int32_t *least = ref_expect(c, shape.output, OCL_INT, shape.groups);
    for (size_t group = 0; group < shape.groups; group++)
        least[group] = INT32_MAX;
    for (size_t i = 0; i < shape.n; i++)
        if (in[i] < least[i / shape.local])
            least[i / shape.local] = in[i];
}

// Padding shows in the groups from `first_padded` on.
static void suspect_identities(ref_case *c, layout shape, size_t first_padded)
{
    static const int32_t guesses[] = {0,        -1,        INT32_MIN, INT16_MAX, UINT16_MAX,
                                      9999,     99999,     999999,    1000000,   9999999,
                                      99999999, 999999999, 1000000000};
    for (size_t k = 0; k < sizeof guesses / sizeof guesses[0]; k++) {
        char message[128];
        snprintf(message, sizeof message,
                 "The minimum came out as %d, which is not among the inputs.", (int)guesses[k]);
        int32_t *least = ref_suspect(c, shape.output, "wrong-identity", message);
        for (size_t group = first_padded; group < shape.groups; group++)
            if (guesses[k] < least[group])
                least[group] = guesses[k];
    }
}

static void make_reduce_min(ref_case *c)
{
    const layout shape = kernel_layout(c);
    make_minima(c, shape);
    suspect_identities(c, shape, shape.n / shape.local);
    launch(c, shape);
}

static void make_minimum(ref_case *c)
{
    const layout shape = task_layout(c);
    make_minima(c, shape);
    suspect_identities(c, shape, 0);
    ref_work(c, "reduce_min", shape.n, 0);
}

int main(int argc, char **argv)
{
    static const ref_recipe recipes[] = {
        {"reduce_sum", make_reduce_sum},
        {"reduce_float", make_reduce_float},
        {"reduce_min", make_reduce_min},
        {"reduce_any", make_reduce_sum},
        {"sum", make_sum},
        {"float-sum", make_float_sum},
        {"minimum", make_minimum},
    };
    return ref_main(argc, argv, recipes, sizeof recipes / sizeof recipes[0]);
}

// ---- Stand-ins: what the grader runs in place of a wrong kernel, to judge host.c ----

// What all four contracts ask of the host. Returns where this group's inputs end.
static size_t end_of_inputs(const ref_group *g)
{
    const size_t n = ref_size_arg(g, "n");
    ref_assume(g, n >= 1);
    ref_use_local(g, "scratch", g->size[0]);
    return g->end[0] < n ? g->end[0] : n;
}

static void stand_in_reduce_any(const ref_group *g)
{
    int64_t sum = 0;
    for (size_t i = g->first[0], end = end_of_inputs(g); i < end; i++)
        sum += ref_read(g, "in", i);
    ref_write(g, "partial", g->id[0], sum);
}

static void stand_in_reduce_sum(const ref_group *g)
{
    ref_require_power_of_two(g);
    stand_in_reduce_any(g);
}

static void stand_in_reduce_float(const ref_group *g)
{
    ref_require_power_of_two(g);
    double sum = 0;
    for (size_t i = g->first[0], end = end_of_inputs(g); i < end; i++)
        sum += ref_read_real(g, "in", i);
    ref_write_real(g, "partial", g->id[0], sum);
}

static void stand_in_reduce_min(const ref_group *g)
{
    ref_require_power_of_two(g);
    int64_t least = INT32_MAX;
    for (size_t i = g->first[0], end = end_of_inputs(g); i < end; i++) {
        const int64_t value = ref_read(g, "in", i);
        least = value < least ? value : least;
    }
    ref_write(g, "partial", g->id[0], least);
}

const ref_stand_in ref_stand_ins[] = {
    {"reduce_sum", "global const int *in, global int *partial, local int *scratch, uint n", 1,
     stand_in_reduce_sum},
    {"reduce_float", "global const float *in, global float *partial, local float *scratch, uint n",
     1, stand_in_reduce_float},
    {"reduce_min", "global const int *in, global int *partial, local int *scratch, uint n", 1,
     stand_in_reduce_min},
    {"reduce_any", "global const int *in, global int *partial, local int *scratch, uint n", 1,
     stand_in_reduce_any},
    {0},
};
