// Lab 03: runs each function of host.c, and prints a part of what the work-items stored.
#include <stdio.h>
#include <stdlib.h>

#include "host.h"
#include "lab.h"

enum { MOST_SHOWN = 12 };

static void print_work_item(id_arrays ids, size_t i)
{
    printf("%8zu %10u %10u %10u\n", i, ids.global_ids[i], ids.local_ids[i], ids.group_ids[i]);
}

static void run_ids_1d(lab_run *run)
{
    const size_t n = lab_uint(run, "n");
    const size_t local = lab_uint(run, "local");
    const id_arrays ids = {.global_ids = lab_output(run, "global_ids", OCL_UINT, n),
                           .local_ids = lab_output(run, "local_ids", OCL_UINT, n),
                           .group_ids = lab_output(run, "group_ids", OCL_UINT, n)};

    if (!record_ids_1d(lab_session(run), n, local, ids)) {
        printf("record_ids_1d returned false for groups of %zu.\n", local);
        return;
    }
    // The ends of the first two groups, and of the grid.
    printf("%8s %10s %10s %10s\n", "cell", "global id", "local id", "group id");
    for (size_t i = 0; i < n; i++) {
        const bool at_group_end = i % local == 0 || i % local == local - 1;
        if (at_group_end && (i < 2 * local || i == n - 1))
            print_work_item(ids, i);
    }
}

// Prints the top left corner of a grid of ids, each as row,column.
static void print_grid(const char *title, const cl_uint *ids, size_t width, size_t height)
{
    printf("%s (row,column)\n", title);
    for (size_t row = 0; row < height && row < MOST_SHOWN; row++) {
        for (size_t column = 0; column < width && column < MOST_SHOWN; column++) {
            const cl_uint id = ids[row * width + column];
            printf(" %2u,%-2u", id / 1000, id % 1000);
        }
        printf("\n");
    }
}

static void run_ids_2d(lab_run *run)
{
    const size_t width = lab_uint(run, "width");
    const size_t height = lab_uint(run, "height");
    const size_t group_width = lab_uint(run, "group_width");
    const size_t group_height = lab_uint(run, "group_height");
    const id_arrays ids = {.global_ids = lab_output_2d(run, "global_ids", OCL_UINT, height, width),
                           .local_ids = lab_output_2d(run, "local_ids", OCL_UINT, height, width),
                           .group_ids = lab_output_2d(run, "group_ids", OCL_UINT, height, width)};

    if (!record_ids_2d(lab_session(run), width, height, group_width, group_height, ids)) {
        printf("record_ids_2d returned false for groups of %zu x %zu.\n", group_width,
               group_height);
        return;
    }
    print_grid("global ids", ids.global_ids, width, height);
    print_grid("local ids", ids.local_ids, width, height);
    print_grid("group ids", ids.group_ids, width, height);
}

static void run_paint(lab_run *run)
{
    const ocl_array *colors = lab_input(run, "colors", OCL_UINT);
    const size_t local = lab_uint(run, "local");
    cl_uint *cells = lab_output(run, "cells", OCL_UINT, colors->count * local);

    paint_cells(lab_session(run), colors->data, colors->count, local, cells);

    for (size_t group = 0; group < colors->count && group < MOST_SHOWN; group++)
        printf("group %zu starts with the color #%06x\n", group, cells[group * local]);
}

// Asks for a single group, in one dimension if `rows` is 1, and saves whether it ran as `output`.
static void try_group(lab_run *run, const char *output, size_t columns, size_t rows)
{
    const ocl_session *session = lab_session(run);
    const size_t n = columns * rows;
    cl_uint *unused = calloc(3 * n, sizeof *unused);
    if (unused == NULL) {
        perror("calloc");
        exit(EXIT_FAILURE);
    }
    const id_arrays ids = {unused, unused + n, unused + 2 * n};
    const bool ran = rows == 1 ? record_ids_1d(session, n, n, ids)
                               : record_ids_2d(session, columns, rows, columns, rows, ids);
    free(unused);

    *(cl_uint *)lab_output(run, output, OCL_UINT, 1) = ran;
    printf("a group of %zu x %zu %s\n", columns, rows, ran ? "ran" : "was refused");
}

static void run_limit(lab_run *run)
{
    const size_t rows = lab_uint(run, "rows");
    try_group(run, "ran_1d_too_large", lab_uint(run, "too_large"), 1);
    try_group(run, "ran_1d_that_fits", lab_uint(run, "fits"), 1);
    try_group(run, "ran_2d_too_large", lab_uint(run, "too_many_columns"), rows);
    try_group(run, "ran_2d_that_fits", lab_uint(run, "fitting_columns"), rows);
}

int main(int argc, char **argv)
{
    static const lab_task tasks[] = {
        {"ids-1d", run_ids_1d}, {"ids-2d", run_ids_2d}, {"paint", run_paint}, {"limit", run_limit}};
    return lab_main(argc, argv, tasks, sizeof tasks / sizeof tasks[0]);
}
