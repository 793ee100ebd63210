// Lab 13: seeded inputs, the CPU's answers, and what known mistakes would give.
#include <float.h>
#include <math.h>
#include <stdio.h>

#include "reference.h"

enum {
    LARGEST_TILE = 16,
    SMALLEST_TILE = 4,
    STRIP = 256,                 // columns of c that are summed at a time
    MOST_SUSPECT_TERMS = 1 << 20 // a larger product is for timing, and gets no suspects
};

typedef struct {
    const float *a;
    const float *b;
    size_t m, n, k;
} product;

// ---- The answer ----

// No value is near 0, so each term counts.
static const float *random_matrix(ref_case *c, const char *name, size_t rows, size_t columns)
{
    float *matrix = ref_input_2d(c, name, OCL_FLOAT, rows, columns);
    for (size_t i = 0; i < rows * columns; i++) {
        const float size = ref_random_float(c, 0.5F, 2);
        matrix[i] = ref_random_int(c, 0, 1) ? size : -size;
    }
    return matrix;
}

// How far a float dot product of k terms can be from the true one, in any order. A term is rounded
// at most k times, and the answer once. Each rounding may cost a whole last place, as mad's may.
static double rounding_bound(size_t k, double sum_of_sizes)
{
    const double growth = (double)(k + 1) * FLT_EPSILON;
    return growth < 1 ? growth / (1 - growth) * sum_of_sizes : INFINITY;
}

// Up to STRIP elements of one row of c. The inner loop runs along a row of b, as the cache likes.
static void expect_strip(product p, size_t row, size_t first, float *answer, double *tolerance)
{
    const size_t width = p.n - first < STRIP ? p.n - first : STRIP;
    double sums[STRIP] = {0};
    double sizes[STRIP] = {0};
    for (size_t i = 0; i < p.k; i++) {
        const double from_a = p.a[row * p.k + i];
        const float *from_b = &p.b[i * p.n + first];
        for (size_t j = 0; j < width; j++) {
            const double term = from_a * from_b[j];
            sums[j] += term;
            sizes[j] += fabs(term);
        }
    }
    for (size_t j = 0; j < width; j++) {
        answer[row * p.n + first + j] = (float)sums[j];
        tolerance[row * p.n + first + j] = rounding_bound(p.k, sizes[j]);
    }
}

static void expect_product(ref_case *c, product p)
{
    float *answer = ref_expect_2d(c, "c", OCL_FLOAT, p.m, p.n);
    double *tolerance = ref_tolerance(c, "c");
    for (size_t first = 0; first < p.n; first += STRIP)
        for (size_t row = 0; row < p.m; row++)
            expect_strip(p, row, first, answer, tolerance);
}

// ---- Known mistakes ----

// Each sum has only the terms from `first` up to, but without, `end`.
static void fill_partial_sums(product p, float *out, size_t first, size_t end)
{
    for (size_t row = 0; row < p.m; row++) {
        for (size_t column = 0; column < p.n; column++) {
            double sum = 0;
            for (size_t i = first; i < end; i++)
                sum += (double)p.a[row * p.k + i] * p.b[i * p.n + column];
            out[row * p.n + column] = (float)sum;
        }
    }
}

static void suspect_lost_steps(ref_case *c, product p, size_t tile)
{
    if (p.k <= tile)
        return;
    float *out =
        ref_suspect(c, "c", "ragged-step-dropped", "Each sum lacks its last k % TILE terms.");
    fill_partial_sums(p, out, 0, p.k - p.k % tile);
    out = ref_suspect(c, "c", "steps-not-added", "Each sum has only the first step's terms.");
    fill_partial_sums(p, out, 0, tile);
    out = ref_suspect(c, "c", "steps-not-added", "Each sum has only the last step's terms.");
    fill_partial_sums(p, out, (p.k - 1) / tile * tile, p.k);
}

// Cells beyond k that repeat the last one inside add the last term again.
static void suspect_clamped_cells(ref_case *c, product p, size_t tile)
{
    const size_t beyond = ref_round_up(p.k, tile) - p.k;
    float *out = ref_suspect(c, "c", "padding-added",
                             "Each sum has its last term again for every cell of a tile beyond k.");
    for (size_t row = 0; row < p.m; row++)
        for (size_t column = 0; column < p.n; column++)
            out[row * p.n + column] +=
                (float)beyond * p.a[row * p.k + p.k - 1] * p.b[(p.k - 1) * p.n + column];
}

// One element of c, if each tile of b were mirrored in its diagonal.
static float sum_with_transposed_tiles(product p, size_t tile, size_t row, size_t column)
{
    const size_t x = column % tile;
    double sum = 0;
    for (size_t i = 0; i < p.k; i++) {
        const size_t b_row = i - i % tile + x;
        const size_t b_column = column - x + i % tile;
        if (b_row < p.k && b_column < p.n)
            sum += (double)p.a[row * p.k + i] * p.b[b_row * p.n + b_column];
    }
    return (float)sum;
}

static void suspect_transposed_tile(ref_case *c, product p, size_t tile)
{
    float *out = ref_suspect(c, "c", "tile-read-transposed",
                             "Each sum runs along a row of b's tile, and not down a column.");
    for (size_t row = 0; row < p.m; row++)
        for (size_t column = 0; column < p.n; column++)
            out[row * p.n + column] = sum_with_transposed_tiles(p, tile, row, column);
}

// ---- Cases ----

static product make_product(ref_case *c, size_t tile)
{
    product p = {.m = ref_param(c, "m"), .n = ref_param(c, "n"), .k = ref_param(c, "k")};
    p.a = random_matrix(c, "a", p.m, p.k);
    p.b = random_matrix(c, "b", p.k, p.n);
    expect_product(c, p);
    if (p.m * p.n * p.k <= MOST_SUSPECT_TERMS) {
        suspect_lost_steps(c, p, tile);
        suspect_clamped_cells(c, p, tile);
        suspect_transposed_tile(c, p, tile);
    }
    return p;
}

// How many work-items it takes to cover `size` rows or columns.
static size_t items_for(size_t size, size_t work)
{
    return ref_round_up(size, work) / work;
}

static void make_launch(ref_case *c, size_t work)
{
    const size_t tile = ref_param_or(c, "tile", LARGEST_TILE);
    const product p = make_product(c, tile);
    ref_uint(c, "m", (uint32_t)p.m);
    ref_uint(c, "n", (uint32_t)p.n);
    ref_uint(c, "k", (uint32_t)p.k);

    char options[64];
    snprintf(options, sizeof options, "-DTILE=%zu -DWORK=%zu", tile, work);
    ref_build_options(c, options);
    const size_t columns = ref_round_up(items_for(p.n, work), tile);
    const size_t rows = ref_round_up(items_for(p.m, work), tile);
    ref_launch(c, "a b c m n k", (ref_grid){.global = {columns, rows}, .local = {tile, tile}});
}

// Only the grader says what the device allows. Without that, any tile is accepted.
static size_t expect_tile(ref_case *c)
{
    const size_t limit = ref_param_or(c, "max_group", 0);
    uint32_t *tile = ref_expect(c, "tile", OCL_UINT, 1);
    *tile = LARGEST_TILE;
    if (limit == 0) {
        *ref_tolerance(c, "tile") = INFINITY;
        return *tile;
    }
    while (*tile > SMALLEST_TILE && (size_t)*tile * *tile > limit)
        *tile /= 2;
    for (uint32_t smaller = SMALLEST_TILE; smaller < *tile; smaller *= 2) {
        uint32_t *suspect =
            ref_suspect(c, "tile", "tile-not-largest", "The device allows a larger TILE.");
        *suspect = smaller;
    }
    return *tile;
}

static void make_task(ref_case *c, const char *kernel, size_t work)
{
    const product p = make_product(c, expect_tile(c));
    ref_uint(c, "work", (uint32_t)work);
    ref_uint(c, "repeats", (uint32_t)ref_param_or(c, "repeats", 1));
    ref_work(c, kernel, items_for(p.n, work), items_for(p.m, work));
}

static void make_matmul(ref_case *c)
{
    make_launch(c, 1);
}

static void make_matmul_blocked(ref_case *c)
{
    make_launch(c, ref_param_or(c, "work", 4));
}

static void make_multiply(ref_case *c)
{
    make_task(c, "matmul", 1);
}

static void make_blocked(ref_case *c)
{
    make_task(c, "matmul_blocked", ref_param_or(c, "work", 4));
}

int main(int argc, char **argv)
{
    static const ref_recipe recipes[] = {
        {"matmul", make_matmul},
        {"matmul_blocked", make_matmul_blocked},
        {"multiply", make_multiply},
        {"blocked", make_blocked},
    };
    return ref_main(argc, argv, recipes, sizeof recipes / sizeof recipes[0]);
}

// ---- Stand-ins: what the grader runs in place of a wrong kernel, to judge host.c ----

// Fills this group's square of c, which has `work` elements for each work-item along each side.
static void fill_block(const ref_group *g, size_t work)
{
    const size_t m = ref_size_arg(g, "m");
    const size_t n = ref_size_arg(g, "n");
    const size_t k = ref_size_arg(g, "k");
    const size_t tile = ref_macro(g, "TILE", LARGEST_TILE);
    ref_require(g, g->size[0] == tile && g->size[1] == tile,
                "a group is TILE x TILE, for the TILE that the kernel was built with");
    ref_assume(g, g->first[0] * work < n && g->first[1] * work < m);

    for (size_t row = g->first[1] * work; row < g->end[1] * work && row < m; row++) {
        for (size_t column = g->first[0] * work; column < g->end[0] * work && column < n;
             column++) {
            double sum = 0;
            for (size_t i = 0; i < k; i++)
                sum += ref_read_real(g, "a", row * k + i) * ref_read_real(g, "b", i * n + column);
            ref_write_real(g, "c", row * n + column, sum);
        }
    }
}

static void stand_in_matmul(const ref_group *g)
{
    fill_block(g, 1);
}

static void stand_in_matmul_blocked(const ref_group *g)
{
    fill_block(g, ref_macro(g, "WORK", 1));
}

const ref_stand_in ref_stand_ins[] = {
    {"matmul",
     "global const float *a, global const float *b, global float *c, uint m, uint n, uint k", 2,
     stand_in_matmul},
    {"matmul_blocked",
     "global const float *a, global const float *b, global float *c, uint m, uint n, uint k", 2,
     stand_in_matmul_blocked},
    {0},
};
