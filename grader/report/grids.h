// Arrays as small grids of numbers, for a terminal of 80 columns.
#ifndef REPORT_GRIDS_H
#define REPORT_GRIDS_H

#include <stdio.h>

#include "ocl_array.h"

typedef struct {
    const char *title;
    const ocl_array *values;
    const bool *is_unset; // for each element, or NULL; such a cell is drawn as '.'
    const bool *is_wrong; // likewise; such a cell is followed by '*'
} value_grid;

// Arrays of one dimension stand one below another, with their columns in line. Those of more stand
// side by side while they fit, with a row for each first index. Of a large array it shows a part,
// which has the first wrong cell, and says which.
void report_grids(FILE *out, const value_grid *grids, size_t count, bool colour);

#endif
