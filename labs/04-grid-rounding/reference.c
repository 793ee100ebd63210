// Lab 04, grid rounding: the inputs and the right answer of every case in lab.ini.
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

#include "reference.h"

// ---- The division ----

enum { PAIRS = 48 };

typedef struct {
    const uint32_t *n;
    const uint32_t *local;
    const uint32_t *groups;
} division_table;

static uint32_t round_down(uint32_t n, uint32_t local)
{
    return n / local;
}

static uint32_t always_add_one(uint32_t n, uint32_t local)
{
    return n / local + 1;
}

static uint32_t add_first(uint32_t n, uint32_t local)
{
    return (n + local - 1) / local;
}

static uint32_t subtract_first(uint32_t n, uint32_t local)
{
    return (n - 1) / local + 1;
}

static uint32_t through_float(uint32_t n, uint32_t local)
{
    const float quotient = (float)n / (float)local;
    const uint64_t whole = (uint64_t)quotient;
    return (uint32_t)(whole + ((float)whole < quotient));
}

// Names a faulty formula, with the first pair that it gets wrong as the example.
static void suspect_formula(ref_case *c, division_table table,
                            uint32_t (*formula)(uint32_t n, uint32_t local), const char *diagnosis,
                            const char *cause)
{
    size_t first = 0;
    while (first < PAIRS && formula(table.n[first], table.local[first]) == table.groups[first])
        first++;
    if (first == PAIRS)
        return;

    char message[200];
    snprintf(message, sizeof message, "count_groups(%u, %u) returned %u, not %u. %s",
             table.n[first], table.local[first], formula(table.n[first], table.local[first]),
             table.groups[first], cause);
    uint32_t *groups = ref_suspect(c, "groups", diagnosis, message);
    for (size_t i = 0; i < PAIRS; i++)
        groups[i] = formula(table.n[i], table.local[i]);
}

// The pairs come in threes: just under a multiple of the local size, on it, and just over it.
// Local sizes are powers of two and arbitrary numbers by turns.
static void draw_pairs(ref_case *c, uint32_t *n, uint32_t *local)
{
    for (size_t i = 0; i < PAIRS; i++) {
        local[i] = i % 2 ? (uint32_t)ref_random_int(c, 3, 1024) : 1U << ref_random_int(c, 1, 10);
        n[i] = local[i] * (uint32_t)ref_random_int(c, 1, 200) + (uint32_t)(i % 3) - 1;
    }
    n[PAIRS - 1] = 1;
    local[PAIRS - 2] = 1;
}

// Moves every n to within two groups of the largest uint.
static void move_near_maximum(ref_case *c, uint32_t *n, uint32_t *local)
{
    local[PAIRS - 2] = 3;
    for (size_t i = 0; i < PAIRS; i++)
        n[i] = UINT32_MAX - ref_random(c) % (2 * local[i]);
    n[0] = UINT32_MAX;
    n[1] = UINT32_MAX - UINT32_MAX % local[1];
    local[2] = UINT32_MAX;
}

// Parameters: zero=1 makes every n 0, and huge=1 puts every n near the largest uint.
static void make_divide(ref_case *c)
{
    uint32_t *n = ref_input(c, "n", OCL_UINT, PAIRS);
    uint32_t *local = ref_input(c, "local", OCL_UINT, PAIRS);
    uint32_t *groups = ref_expect(c, "groups", OCL_UINT, PAIRS);

    draw_pairs(c, n, local);
    if (ref_param_or(c, "huge", 0))
        move_near_maximum(c, n, local);
    for (size_t i = 0; i < PAIRS; i++) {
        n[i] = ref_param_or(c, "zero", 0) ? 0 : n[i];
        groups[i] = (uint32_t)(((uint64_t)n[i] + local[i] - 1) / local[i]);
    }

    const division_table table = {n, local, groups};
    suspect_formula(c, table, round_down, "division-rounds-down", "The remainder got no group.");
    suspect_formula(c, table, always_add_one, "division-adds-a-group",
                    "It added a group though nothing was left over.");
    suspect_formula(c, table, add_first, "division-overflows",
                    "A sum passed the largest cl_uint and wrapped around.");
    suspect_formula(c, table, subtract_first, "division-wraps-at-zero",
                    "0 - 1 wrapped around to the largest cl_uint.");
    suspect_formula(c, table, through_float, "division-in-float",
                    "That is what dividing as floats gives.");
}

// ---- saxpy ----

typedef struct {
    float alpha;
    const float *x;
    const float *y;
    size_t n;
} saxpy_inputs;

// Stays away from 0, so that an element which was skipped can never pass for a right one.
static float random_nonzero(ref_case *c)
{
    const float size = ref_random_float(c, 0.25F, 8.0F);
    return ref_random(c) % 2 ? size : -size;
}

static saxpy_inputs draw_inputs(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const float alpha = ref_random_float(c, 1.5F, 4.0F);
    float *x = ref_input(c, "x", OCL_FLOAT, n);
    float *y = ref_input(c, "y", OCL_FLOAT, n);

    ref_float(c, "alpha", alpha);
    ref_uint(c, "n", (uint32_t)n);
    for (size_t i = 0; i < n; i++) {
        x[i] = random_nonzero(c);
        y[i] = random_nonzero(c);
    }
    return (saxpy_inputs){alpha, x, y, n};
}

// The product and the sum each round once, and so does the stored answer. Each rounding is off by
// at most FLT_EPSILON times the size of the terms, so the bound also admits fma and mad.
static void expect_saxpy(ref_case *c, const char *name, saxpy_inputs in)
{
    float *answer = ref_expect(c, name, OCL_FLOAT, in.n);
    double *tolerance = ref_tolerance(c, name);

    for (size_t i = 0; i < in.n; i++) {
        const double product = (double)in.alpha * in.x[i];
        answer[i] = (float)(product + in.y[i]);
        tolerance[i] = 3 * FLT_EPSILON * (fabs(product) + fabsf(in.y[i]));
    }

    float *twice = ref_suspect(c, name, "saxpy-applied-twice", "alpha * x was added to y twice.");
    for (size_t i = 0; i < in.n; i++)
        twice[i] = (float)((double)in.alpha * in.x[i] + answer[i]);
}

// Parameters: n, and for a kernel's case `local` and `global`. With no `local` the device chooses.
// With no `global` the grid is n rounded up.
static void make_saxpy(ref_case *c)
{
    const saxpy_inputs in = draw_inputs(c);
    const size_t local = ref_param_or(c, "local", 0);
    const size_t global = ref_param_or(c, "global", local ? ref_round_up(in.n, local) : in.n);

    expect_saxpy(c, "y", in);
    ref_launch(c, "alpha x y n", (ref_grid){.global = {global}, .local = {local}});
    ref_work(c, "saxpy", in.n, 0);
}

// ---- The cliff ----

static void suspect_times(ref_case *c, double exact, double rounded, const char *diagnosis,
                          const char *message)
{
    double *ms = ref_suspect(c, "ms", diagnosis, message);
    ms[0] = exact;
    ms[1] = rounded;
}

// Real times differ from run to run, so the grader sets the device's clock to times drawn here.
// No clock of the host's can come near a kernel that takes days by the device's.
static void expect_times(ref_case *c)
{
    const bool takes_days = ref_param_or(c, "days", 0) != 0;
    const double exact_ns = ref_random_int(c, 20000000, 90000000) * (takes_days ? 2e8 : 1);
    const double rounded_ns = ref_random_int(c, 1000000, 9000000) * (takes_days ? 2e8 : 1);
    const double exact = exact_ns / 1e6;
    const double rounded = rounded_ns / 1e6;
    double *ms = ref_expect(c, "ms", OCL_DOUBLE, 2);
    double *tolerance = ref_tolerance(c, "ms");

    ref_simulate(c, "duration saxpy %.0f %.0f", rounded_ns, exact_ns);
    ms[0] = exact;
    ms[1] = rounded;
    tolerance[0] = tolerance[1] = 1e-4; // room for a time that passed through a float
    if (takes_days) {
        tolerance[0] = tolerance[1] = 30000;
        suspect_times(c, 0, 0, "launch-not-timed",
                      "The grader made the kernel run for days by the device's clock, and the "
                      "times are under half a minute.");
    }
    suspect_times(c, rounded, rounded, "wrong-grid-timed",
                  "The launch for EXACT_GRID gave a local size.");
    suspect_times(c, exact, exact, "wrong-grid-timed",
                  "The launch for ROUNDED_GRID gave no local size.");
    suspect_times(c, rounded, exact, "wrong-grid-timed", "The two styles of grid are swapped.");
    suspect_times(c, exact_ns, rounded_ns, "time-in-wrong-unit", "The times are in nanoseconds.");
    suspect_times(c, exact / 1e3, rounded / 1e3, "time-in-wrong-unit", "The times are in seconds.");
    suspect_times(c, exact + 0.02, rounded + 0.02, "wrong-timestamps",
                  "The times begin when the launch was submitted, not when it started.");
    suspect_times(c, exact + 0.03, rounded + 0.03, "wrong-timestamps",
                  "The times begin when the launch was enqueued, not when it started.");
}

// Parameters: n; `repeats`, how often each style of grid is timed; and days=1 for long times.
static void make_cliff(ref_case *c)
{
    const saxpy_inputs in = draw_inputs(c);

    ref_uint(c, "repeats", (uint32_t)ref_param_or(c, "repeats", 5));
    expect_saxpy(c, "y_exact", in);
    expect_saxpy(c, "y_rounded", in);
    expect_times(c);
    ref_work(c, "saxpy", in.n, 0);
}

int main(int argc, char **argv)
{
    static const ref_recipe recipes[] = {
        {"divide", make_divide},
        {"saxpy", make_saxpy},
        {"cliff", make_cliff},
    };
    return ref_main(argc, argv, recipes, sizeof recipes / sizeof recipes[0]);
}

// ---- The stand-in: what the grader runs in place of a wrong kernel, to judge host.c ----

static void stand_in_saxpy(const ref_group *g)
{
    const size_t n = ref_size_arg(g, "n");
    const double alpha = ref_real_arg(g, "alpha");
    for (size_t i = g->first[0]; i < g->end[0] && i < n; i++) {
        const double product = alpha * ref_read_real(g, "x", i);
        ref_write_real(g, "y", i, product + ref_read_real(g, "y", i));
    }
}

const ref_stand_in ref_stand_ins[] = {
    {"saxpy", "float alpha, global const float *x, global float *y, uint n", 1, stand_in_saxpy},
    {0},
};
