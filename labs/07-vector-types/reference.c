// Lab 07: seeded inputs, the CPU's answers, and what known mistakes would give.
//
// Parameters: n; for a kernel, groups of `local` and `spare` whole groups beyond the work; for
// scale, an `offset`.
#include <float.h>
#include <math.h>
#include <string.h>

#include "reference.h"

enum { LANES = 4, UNWRITTEN_BYTE = 0xbe };

static void launch(ref_case *c, const char *arguments, size_t items)
{
    const size_t local = ref_param(c, "local");
    const size_t global = ref_round_up(items, local) + ref_param_or(c, "spare", 0) * local;
    ref_launch(c, arguments, (ref_grid){.global = {global}, .local = {local}});
}

// Far from 0, so that no product is tiny.
static float random_value(ref_case *c)
{
    const float size = ref_random_float(c, 1.5F, 9);
    return ref_random_int(c, 0, 2) == 0 ? -size : size;
}

static const float *random_floats(ref_case *c, const char *name, size_t count)
{
    float *values = ref_input(c, name, OCL_FLOAT, count);
    for (size_t i = 0; i < count; i++)
        values[i] = random_value(c);
    return values;
}

// ---- scale ----

static void suspect_unwritten(ref_case *c, size_t first, size_t n, const char *diagnosis,
                              const char *message)
{
    float *out = ref_suspect(c, "out", diagnosis, message);
    memset(out + first, UNWRITTEN_BYTE, (n - first) * sizeof *out);
}

static void suspect_offsets(ref_case *c, const float *in, float factor, size_t offset, size_t n)
{
    float *ignored = ref_suspect(c, "out", "offset-misapplied",
                                 "The results come from in[0] on, as if the offset were 0.");
    float *rounded = ref_suspect(c, "out", "offset-misapplied",
                                 "The vectors were loaded as if the offset were rounded down to a "
                                 "multiple of 4.");
    for (size_t i = 0; i < n; i++)
        ignored[i] = factor * in[i];
    for (size_t i = 0; i < n - n % LANES; i++)
        rounded[i] = factor * in[offset - offset % LANES + i];
}

// Returns how many work-items have something to do.
static size_t make_scaled(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const size_t offset = ref_param_or(c, "offset", 0);
    const float factor = random_value(c);
    const float *in = random_floats(c, "in", offset + n);
    float *out = ref_expect(c, "out", OCL_FLOAT, n);
    double *tolerance = ref_tolerance(c, "out");
    ref_float(c, "factor", factor);
    ref_uint(c, "offset", (uint32_t)offset);
    ref_uint(c, "n", (uint32_t)n);

    for (size_t i = 0; i < n; i++) {
        out[i] = factor * in[offset + i];
        tolerance[i] = fabsf(out[i]) * FLT_EPSILON; // one rounding, in either direction
    }
    if (n > LANES && n % LANES != 0)
        suspect_unwritten(c, n - n % LANES, n, "vector-tail-dropped",
                          "Every whole vector is right, but the elements after the last one were "
                          "never written.");
    if (offset > 0)
        suspect_offsets(c, in, factor, offset, n);
    return ref_round_up(n, LANES) / LANES;
}

static void make_scale_kernel(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const size_t items = make_scaled(c);
    const size_t global = ref_round_up(items, ref_param(c, "local"));
    if (global < n)
        suspect_unwritten(c, global, n, "one-element-each",
                          "The kernel wrote just as many elements as there are work-items.");
    launch(c, "in out factor offset n", items);
}

static void make_scale_task(ref_case *c)
{
    ref_work(c, "scale", make_scaled(c), 0);
}

// ---- complex_multiply ----

// Each part is a sum of two products. Those round once each, the sum once, and so does the answer.
static void expect_part(float *part, double *tolerance, double first, double second)
{
    *part = (float)(first + second);
    *tolerance = 2 * FLT_EPSILON * (fabs(first) + fabs(second));
}

static void make_complex_multiply(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const float *a = random_floats(c, "a", LANES * n);
    const float *b = random_floats(c, "b", LANES * n);
    float *out = ref_expect(c, "out", OCL_FLOAT, LANES * n);
    double *tolerance = ref_tolerance(c, "out");
    for (size_t re = 0, im = 1; re < LANES * n; re += 2, im += 2) {
        expect_part(&out[re], &tolerance[re], (double)a[re] * b[re], -(double)a[im] * b[im]);
        expect_part(&out[im], &tolerance[im], (double)a[re] * b[im], (double)a[im] * b[re]);
    }

    float *plain = ref_suspect(c, "out", "lanes-not-mixed", "The result is a * b, lane by lane.");
    for (size_t i = 0; i < LANES * n; i++)
        plain[i] = a[i] * b[i];
    ref_uint(c, "n", (uint32_t)n);
    launch(c, "a b out n", n);
}

// ---- sort4 ----

static void sort_lanes(int32_t v[LANES])
{
    for (size_t i = 1; i < LANES; i++)
        for (size_t j = i; j > 0 && v[j - 1] > v[j]; j--) {
            const int32_t larger = v[j - 1];
            v[j - 1] = v[j];
            v[j] = larger;
        }
}

// Each lane picks one of four random values by a base-4 digit of `pattern`. So 256 patterns in a
// row hold every order, with and without ties.
static void draw_lanes(ref_case *c, int32_t v[LANES], uint32_t pattern)
{
    int32_t choices[LANES];
    for (size_t i = 0; i < LANES; i++)
        choices[i] = ref_random_int(c, INT32_MIN, INT32_MAX);
    sort_lanes(choices);
    if (ref_random_int(c, 0, 7) == 0) {
        choices[0] = INT32_MIN;
        choices[LANES - 1] = INT32_MAX;
    }
    for (size_t i = 0; i < LANES; i++, pattern /= LANES)
        v[i] = choices[pattern % LANES];
}

// Two rounds of the handout's network leave the larger of the pairs' minima in lane 2, and the
// smaller of their maxima in lane 1.
static void suspect_two_rounds(ref_case *c, const int32_t *in, size_t n)
{
    int32_t *out = ref_suspect(c, "out", "network-incomplete",
                               "The least and greatest lanes are right, but the middle two were "
                               "never compared with each other.");
    for (size_t i = 0; i < LANES * n; i += LANES) {
        const int32_t *v = in + i;
        const double lows[] = {fmin(v[0], v[1]), fmin(v[2], v[3])};
        const double highs[] = {fmax(v[0], v[1]), fmax(v[2], v[3])};
        out[i + 1] = (int32_t)fmin(highs[0], highs[1]);
        out[i + 2] = (int32_t)fmax(lows[0], lows[1]);
    }
}

static void make_sort4(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    int32_t *in = ref_input(c, "in", OCL_INT, LANES * n);
    int32_t *out = ref_expect(c, "out", OCL_INT, LANES * n);
    const uint32_t first_pattern = ref_random(c);
    for (size_t i = 0; i < n; i++) {
        draw_lanes(c, in + LANES * i, first_pattern + 37 * (uint32_t)i);
        memcpy(out + LANES * i, in + LANES * i, LANES * sizeof *out);
        sort_lanes(out + LANES * i);
    }
    suspect_two_rounds(c, in, n);
    ref_uint(c, "n", (uint32_t)n);
    launch(c, "in out n", n);
}

int main(int argc, char **argv)
{
    static const ref_recipe recipes[] = {
        {"scale-kernel", make_scale_kernel},
        {"scale", make_scale_task},
        {"complex_multiply", make_complex_multiply},
        {"sort4", make_sort4},
    };
    return ref_main(argc, argv, recipes, sizeof recipes / sizeof recipes[0]);
}

// ---- The stand-in: what the grader runs in place of a wrong kernel, to judge host.c ----

static void stand_in_scale(const ref_group *g)
{
    const size_t n = ref_size_arg(g, "n");
    const size_t offset = ref_size_arg(g, "offset");
    const double factor = ref_real_arg(g, "factor");
    for (size_t i = LANES * g->first[0]; i < LANES * g->end[0] && i < n; i++)
        ref_write_real(g, "out", i, factor * ref_read_real(g, "in", offset + i));
}

const ref_stand_in ref_stand_ins[] = {
    {"scale", "global const float *in, global float *out, float factor, uint offset, uint n", 1,
     stand_in_scale},
    {0},
};
