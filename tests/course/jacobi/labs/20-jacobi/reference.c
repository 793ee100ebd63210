// Lab 20: the inputs and the right answer of every case in lab.ini.
#include "reference.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool on_border(size_t x, size_t y, size_t rows, size_t columns)
{
    return x == 0 || y == 0 || x == columns - 1 || y == rows - 1;
}

static uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

// Returns the largest change.
static double sweep(const double *grid, double *next, size_t rows, size_t columns)
{
    double change = 0;
    for (size_t i = 0; i < rows * columns; i++) {
        if (on_border(i % columns, i / columns, rows, columns))
            next[i] = grid[i];
        else
            next[i] = (grid[i - 1] + grid[i + 1] + grid[i - columns] + grid[i + columns]) / 4;
        change = fmax(change, fabs(next[i] - grid[i]));
    }
    return change;
}

// Makes the input `grid`, and expects its state at the end under `name`. Returns the sweeps made.
static uint32_t make_grids(ref_case *c, const char *name, double threshold, size_t most)
{
    const size_t rows = ref_param(c, "rows");
    const size_t columns = ref_param(c, "columns");
    const size_t cells = rows * columns;
    float *start = ref_input_2d(c, "grid", OCL_FLOAT, rows, columns);
    float *out = ref_expect_2d(c, name, OCL_FLOAT, rows, columns);
    double *tolerance = ref_tolerance(c, name);
    ref_uint(c, "rows", (uint32_t)rows);
    ref_uint(c, "columns", (uint32_t)columns);

    double *grid = calloc(2 * cells, sizeof *grid);
    if (!grid)
        abort();
    double *next = grid + cells;

    // A border that is warmer than the inside takes many sweeps to soak in.
    double largest = 0;
    for (size_t i = 0; i < cells; i++) {
        const bool warm = on_border(i % columns, i / columns, rows, columns);
        start[i] = ref_random_float(c, 0, 1) + (warm ? 1.0F : 0.0F);
        grid[i] = start[i];
        largest = fmax(largest, fabs(grid[i]));
    }

    uint32_t sweeps = 0;
    bool settled = false;
    while (sweeps < most && !settled) {
        settled = sweep(grid, next, rows, columns) < threshold;
        memcpy(grid, next, cells * sizeof *grid);
        sweeps++;
    }

    // Another right answer rounds differently, and so may stop one sweep earlier or later.
    for (size_t i = 0; i < cells; i++) {
        out[i] = (float)grid[i];
        tolerance[i] = 8 * FLT_EPSILON * sweeps * largest + 2 * threshold;
    }
    free(grid);
    return sweeps;
}

// Parameters: rows, columns, and the side of a group as `local`.
static void make_sweep(ref_case *c)
{
    const size_t local = ref_param(c, "local");
    const size_t width = ref_round_up(ref_param(c, "columns"), local);
    const size_t height = ref_round_up(ref_param(c, "rows"), local);
    make_grids(c, "next", 0, 1);
    ref_launch(c, "grid next rows columns",
               (ref_grid){.global = {width, height}, .local = {local, local}});
}

// Parameters: n, local, and the value that `largest` starts with as `from`.
static void make_residual(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const size_t local = ref_param(c, "local");
    float *before = ref_input(c, "before", OCL_FLOAT, n);
    float *after = ref_input(c, "after", OCL_FLOAT, n);
    uint32_t *from = ref_input(c, "largest", OCL_UINT, 1);
    uint32_t *largest = ref_expect(c, "largest", OCL_UINT, 1);
    ref_uint(c, "n", (uint32_t)n);

    // Whole numbers subtract exactly, so the bits need no tolerance.
    float distance = (float)ref_param_or(c, "from", 0);
    *from = bits_of(distance);
    for (size_t i = 0; i < n; i++) {
        before[i] = (float)ref_random_int(c, 501, 1000);
        after[i] = (float)ref_random_int(c, 0, 500);
        distance = fmaxf(distance, fabsf(after[i] - before[i]));
    }
    *largest = bits_of(distance);
    ref_launch(c, "before after largest n",
               (ref_grid){.global = {ref_round_up(n, local)}, .local = {local}});
}

// Parameters: rows, columns, the tolerance as `digits` after the point, and `most` sweeps.
static void make_solve(ref_case *c)
{
    const float threshold = powf(10, -(float)ref_param(c, "digits"));
    const size_t most = ref_param(c, "most");
    ref_float(c, "tolerance", threshold);
    ref_uint(c, "most", (uint32_t)most);

    const uint32_t made = make_grids(c, "out", threshold, most);
    uint32_t *sweeps = ref_expect(c, "sweeps", OCL_UINT, 1);
    *sweeps = made;
    *ref_tolerance(c, "sweeps") = 1;
}

int main(int argc, char **argv)
{
    static const ref_recipe recipes[] = {
        {"sweep", make_sweep}, {"residual", make_residual}, {"solve", make_solve}};
    return ref_main(argc, argv, recipes, sizeof recipes / sizeof recipes[0]);
}

static double swept_cell(const ref_group *g, size_t x, size_t y, size_t rows, size_t columns)
{
    const size_t i = y * columns + x;
    if (on_border(x, y, rows, columns))
        return ref_read_real(g, "grid", i);
    const double beside = ref_read_real(g, "grid", i - 1) + ref_read_real(g, "grid", i + 1);
    return (beside + ref_read_real(g, "grid", i - columns) +
            ref_read_real(g, "grid", i + columns)) /
           4;
}

static void stand_in_sweep(const ref_group *g)
{
    const size_t rows = ref_size_arg(g, "rows");
    const size_t columns = ref_size_arg(g, "columns");
    for (size_t y = g->first[1]; y < g->end[1] && y < rows; y++)
        for (size_t x = g->first[0]; x < g->end[0] && x < columns; x++)
            ref_write_real(g, "next", y * columns + x, swept_cell(g, x, y, rows, columns));
}

static void stand_in_residual(const ref_group *g)
{
    const size_t n = ref_size_arg(g, "n");
    for (size_t i = g->first[0]; i < g->end[0] && i < n; i++) {
        const double change = ref_read_real(g, "after", i) - ref_read_real(g, "before", i);
        const uint32_t bits = bits_of((float)fabs(change));
        if (bits > ref_read(g, "largest", 0))
            ref_write(g, "largest", 0, bits);
    }
}

const ref_stand_in ref_stand_ins[] = {
    {"sweep", "global const float *grid, global float *next, uint rows, uint columns", 2,
     stand_in_sweep},
    {"residual",
     "global const float *before, global const float *after, global uint *largest, uint n", 1,
     stand_in_residual},
    {0},
};
