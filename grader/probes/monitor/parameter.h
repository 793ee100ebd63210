// The parameters of OpenCL 1.2's clGet*Info functions, and the type of each one's value.
#ifndef MONITOR_PARAMETER_H
#define MONITOR_PARAMETER_H

#include "real.h"

typedef enum { SHAPE_FIXED, SHAPE_ARRAY, SHAPE_STRING } value_shape;

typedef struct {
    const char *name;
    const char *type;
    size_t bytes; // for an array, the fewest that any answer needs
    cl_uint number;
    value_shape shape;
} parameter;

// NULL for an extension's parameter or a later version's.
const parameter *parameter_numbered(cl_uint number);
const parameter *parameter_named(const char *name);

#endif
