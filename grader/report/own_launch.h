// What `clkit run` prints of one launch.
#ifndef REPORT_OWN_LAUNCH_H
#define REPORT_OWN_LAUNCH_H

#include "report/grids.h"
#include "report/report.h"

typedef struct {
    const char *name;
    bool is_scalar;
    ocl_array before;     // has no data if the kernel took nothing from it
    ocl_array after;      // has no data if the kernel could not or did not change it
    const bool *is_unset; // for each value of `after`, or NULL
} shown_argument;

typedef struct {
    const char *kernel; // NULL if nothing was launched
    const char *grid;   // in words
    unsigned dimensions;
    const size_t *global, *local;
    LIST_OF(shown_argument) arguments;
    bytes printed; // by the kernel
    const result *judged;
    const counted_case *counted; // or NULL
} shown_launch;

void report_own_launch(FILE *out, const shown_launch *l, bool colour);

// The result record, with the launch under the key `launch`.
const char *report_own_launch_json(pool *p, const shown_launch *l);

#endif
