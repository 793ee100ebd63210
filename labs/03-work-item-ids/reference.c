// Lab 03: the ids that each work-item of a launch has.
#include <stdbool.h>
#include <stdio.h>

#include "reference.h"

enum { MESSAGE_BYTES = 200 };

typedef enum { GLOBAL_ID, LOCAL_ID, GROUP_ID, ID_KINDS } id_kind;

static const char *const output_names[ID_KINDS] = {"global_ids", "local_ids", "group_ids"};
static const char *const kind_names[ID_KINDS] = {"global", "local", "group"};

// A launch in one dimension is a single row.
typedef struct {
    size_t width, height;
    size_t group_width, group_height;
} id_grid;

// ---- Ids ----

static uint32_t id_along(id_kind kind, size_t position, size_t local)
{
    if (kind == GLOBAL_ID)
        return (uint32_t)position;
    return (uint32_t)(kind == LOCAL_ID ? position % local : position / local);
}

static uint32_t id_at(id_kind kind, id_grid grid, size_t row, size_t column)
{
    return 1000 * id_along(kind, row, grid.group_height) + id_along(kind, column, grid.group_width);
}

static void fill_ids(uint32_t *ids, id_kind kind, id_grid grid)
{
    for (size_t row = 0; row < grid.height; row++)
        for (size_t column = 0; column < grid.width; column++)
            ids[row * grid.width + column] = id_at(kind, grid, row, column);
}

static void suspect_other_ids(ref_case *c, id_kind kind, id_grid grid)
{
    for (id_kind other = GLOBAL_ID; other < ID_KINDS; other++) {
        if (other == kind)
            continue;
        char message[MESSAGE_BYTES];
        snprintf(message, sizeof message, "%s holds the %s ids.", output_names[kind],
                 kind_names[other]);
        fill_ids(ref_suspect(c, output_names[kind], "ids-mixed-up", message), other, grid);
    }
}

static void suspect_swapped_axes(ref_case *c, id_kind kind, id_grid grid)
{
    uint32_t *packed = ref_suspect(c, output_names[kind], "axes-swapped",
                                   "Each cell holds 1000 * column + row, not 1000 * row + column.");
    uint32_t *by_column = ref_suspect(c, output_names[kind], "axes-swapped",
                                      "The cells are stored column by column, not row by row.");
    uint32_t *turned = ref_suspect(c, output_names[kind], "axes-swapped",
                                   "The ids are those of a grid with width and height exchanged.");
    for (size_t row = 0; row < grid.height; row++) {
        for (size_t column = 0; column < grid.width; column++) {
            const uint32_t id = id_at(kind, grid, row, column);
            packed[row * grid.width + column] = id % 1000 * 1000 + id / 1000;
            by_column[column * grid.height + row] = id;
        }
    }
    fill_ids(turned, kind, (id_grid){grid.height, grid.width, grid.group_height, grid.group_width});
}

static id_grid expect_ids_1d(ref_case *c)
{
    const id_grid grid = {ref_param(c, "n"), 1, ref_param(c, "local"), 1};
    for (id_kind kind = GLOBAL_ID; kind < ID_KINDS; kind++) {
        fill_ids(ref_expect(c, output_names[kind], OCL_UINT, grid.width), kind, grid);
        suspect_other_ids(c, kind, grid);
    }
    return grid;
}

static id_grid expect_ids_2d(ref_case *c)
{
    const id_grid grid = {ref_param(c, "width"), ref_param(c, "height"), ref_param(c, "local_x"),
                          ref_param(c, "local_y")};
    for (id_kind kind = GLOBAL_ID; kind < ID_KINDS; kind++) {
        uint32_t *ids = ref_expect_2d(c, output_names[kind], OCL_UINT, grid.height, grid.width);
        fill_ids(ids, kind, grid);
        suspect_other_ids(c, kind, grid);
        suspect_swapped_axes(c, kind, grid);
    }
    return grid;
}

static void make_ids_1d_launch(ref_case *c)
{
    const id_grid grid = expect_ids_1d(c);
    ref_launch(c, "global_ids local_ids group_ids",
               (ref_grid){.global = {grid.width}, .local = {grid.group_width}});
}

// Given no local size, a simulated device takes the largest that divides the grid.
static void suspect_chosen_groups(ref_case *c, id_grid grid)
{
    grid.group_width = ref_param_or(c, "max_group", grid.group_width);
    while (grid.width % grid.group_width != 0)
        grid.group_width--;

    char message[MESSAGE_BYTES];
    snprintf(message, sizeof message,
             "The local ids are those of groups of %zu, and record_ids_1d was asked for %zu.",
             grid.group_width, ref_param(c, "local"));
    fill_ids(ref_suspect(c, "local_ids", "local-size-not-as-given", message), LOCAL_ID, grid);
}

static void make_ids_1d_task(ref_case *c)
{
    const id_grid grid = expect_ids_1d(c);
    suspect_chosen_groups(c, grid);
    ref_uint(c, "n", (uint32_t)grid.width);
    ref_uint(c, "local", (uint32_t)grid.group_width);
    ref_work(c, "ids_1d", grid.width, 0);
}

static void make_ids_2d_launch(ref_case *c)
{
    const id_grid grid = expect_ids_2d(c);
    ref_launch(c, "global_ids local_ids group_ids",
               (ref_grid){.global = {grid.width, grid.height},
                          .local = {grid.group_width, grid.group_height}});
}

static void make_ids_2d_task(ref_case *c)
{
    const id_grid grid = expect_ids_2d(c);
    ref_uint(c, "width", (uint32_t)grid.width);
    ref_uint(c, "height", (uint32_t)grid.height);
    ref_uint(c, "group_width", (uint32_t)grid.group_width);
    ref_uint(c, "group_height", (uint32_t)grid.group_height);
    ref_work(c, "ids_2d", grid.width, grid.height);
}

// ---- Painting ----

// Returns the number of cells.
static size_t expect_paint(ref_case *c, size_t local)
{
    const size_t groups = ref_param(c, "groups");
    uint32_t *colors = ref_input(c, "colors", OCL_UINT, groups);
    uint32_t *cells = ref_expect(c, "cells", OCL_UINT, groups * local);
    for (size_t group = 0; group < groups; group++) {
        colors[group] = ref_random(c) & 0xffffff;
        for (size_t i = 0; i < local; i++)
            cells[group * local + i] = colors[group];
    }
    return groups * local;
}

static void make_paint_launch(ref_case *c)
{
    const size_t local = ref_param(c, "local");
    const size_t n = expect_paint(c, local);
    ref_launch(c, "colors cells", (ref_grid){.global = {n}, .local = {local}});
}

static void make_paint_task(ref_case *c)
{
    const size_t local = ref_param(c, "local");
    ref_uint(c, "local", (uint32_t)local);
    ref_work(c, "paint_groups", expect_paint(c, local), 0);
}

// ---- The limit ----

static void expect_ran(ref_case *c, const char *output, size_t columns, size_t rows, bool fits)
{
    char message[MESSAGE_BYTES];
    snprintf(message, sizeof message,
             "record_ids_%s returned %s for a group of %zu x %zu work-items, which is %s this "
             "device's limit.",
             rows == 1 ? "1d" : "2d", fits ? "false" : "true", columns, rows,
             fits ? "within" : "above");
    *(uint32_t *)ref_expect(c, output, OCL_UINT, 1) = fits;
    const char *diagnosis = fits ? "legal-group-refused" : "limit-not-noticed";
    *(uint32_t *)ref_suspect(c, output, diagnosis, message) = !fits;
}

// Only the grader knows the limit. Without it, the sizes are far to either side of any usual one.
static void make_limit_task(ref_case *c)
{
    const uint32_t limit = (uint32_t)ref_param_or(c, "max_group", 0);
    const uint32_t fits = limit > 0 ? limit : 16;
    const uint32_t too_large = limit > 0 ? limit + 1 : 1U << 16;
    const uint32_t rows = 4;
    const uint32_t fitting_columns = fits / rows;
    const uint32_t too_many_columns = (too_large + rows - 1) / rows;

    ref_uint(c, "fits", fits);
    ref_uint(c, "too_large", too_large);
    ref_uint(c, "rows", rows);
    ref_uint(c, "fitting_columns", fitting_columns);
    ref_uint(c, "too_many_columns", too_many_columns);
    expect_ran(c, "ran_1d_too_large", too_large, 1, false);
    expect_ran(c, "ran_1d_that_fits", fits, 1, true);
    expect_ran(c, "ran_2d_too_large", too_many_columns, rows, false);
    expect_ran(c, "ran_2d_that_fits", fitting_columns, rows, true);
}

int main(int argc, char **argv)
{
    static const ref_recipe recipes[] = {
        {"ids_1d", make_ids_1d_launch},      {"ids-1d", make_ids_1d_task},
        {"ids_2d", make_ids_2d_launch},      {"ids-2d", make_ids_2d_task},
        {"paint_groups", make_paint_launch}, {"paint", make_paint_task},
        {"limit", make_limit_task},
    };
    return ref_main(argc, argv, recipes, sizeof recipes / sizeof recipes[0]);
}

// ---- Stand-ins: what the grader runs in place of a wrong kernel, to judge host.c ----

static void stand_in_ids(const ref_group *g)
{
    const id_grid grid = {g->count[0] * g->size[0], g->count[1] * g->size[1], g->size[0],
                          g->size[1]};
    for (id_kind kind = GLOBAL_ID; kind < ID_KINDS; kind++)
        for (size_t row = g->first[1]; row < g->end[1]; row++)
            for (size_t column = g->first[0]; column < g->end[0]; column++)
                ref_write(g, output_names[kind], row * grid.width + column,
                          id_at(kind, grid, row, column));
}

static void stand_in_paint_groups(const ref_group *g)
{
    const int64_t color = ref_read(g, "colors", g->id[0]);
    for (size_t i = g->first[0]; i < g->end[0]; i++)
        ref_write(g, "cells", i, color);
}

const ref_stand_in ref_stand_ins[] = {
    {"ids_1d", "global uint *global_ids, global uint *local_ids, global uint *group_ids", 1,
     stand_in_ids},
    {"ids_2d", "global uint *global_ids, global uint *local_ids, global uint *group_ids", 2,
     stand_in_ids},
    {"paint_groups", "global const uint *colors, global uint *cells", 1, stand_in_paint_groups},
    {0},
};
