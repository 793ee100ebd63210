// Arrays in NumPy's .npy format, so that numpy.load() opens any input or output.
//
// Nothing here needs OpenCL or ends the program. A function that can fail returns NULL on
// success, and otherwise a constant string that says what is wrong.
#ifndef OCL_ARRAY_H
#define OCL_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    OCL_CHAR,
    OCL_UCHAR,
    OCL_SHORT,
    OCL_USHORT,
    OCL_INT,
    OCL_UINT,
    OCL_LONG,
    OCL_ULONG,
    OCL_FLOAT,
    OCL_DOUBLE
} ocl_type;

enum { OCL_MAX_RANK = 3 };

typedef struct {
    ocl_type type;
    size_t rank;                // 0 for a single value
    size_t shape[OCL_MAX_RANK]; // row-major: the last index runs fastest
    size_t count;               // the product of the shape
    void *data;                 // never NULL in an array that was made, even an empty one
} ocl_array;

size_t ocl_type_size(ocl_type type);
const char *ocl_type_name(ocl_type type); // as OpenCL C spells it: "uint"

// Fills in everything but `data`, which stays NULL. Refuses a shape that no memory could hold.
const char *ocl_array_describe(ocl_array *array, ocl_type type, size_t rank, const size_t *shape);

// Makes an array of zeros.
const char *ocl_array_make(ocl_array *array, ocl_type type, size_t rank, const size_t *shape);
void ocl_array_free(ocl_array *array);
size_t ocl_array_bytes(const ocl_array *array);

// Any element as a number. A long double holds every 64-bit integer exactly.
long double ocl_array_get(const ocl_array *array, size_t index);

// Whether an element is right, for `make run` and for the grader alike. A NaN matches a NaN, and an
// infinite tolerance accepts anything.
bool ocl_value_matches(long double actual, long double expected, long double tolerance);

// Reads the contents of a .npy file from memory. Any bytes at all are safe to pass.
const char *ocl_array_parse(ocl_array *array, const void *bytes, size_t size);
const char *ocl_array_load(ocl_array *array, const char *path);
const char *ocl_array_save(const ocl_array *array, const char *path);

#endif
