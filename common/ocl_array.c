// Arrays in memory. ocl_array_file.c reads and writes them.
#include "ocl_array.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

static const struct {
    const char *name;
    size_t size;
} types[] = {
    [OCL_CHAR] = {"char", 1},     [OCL_UCHAR] = {"uchar", 1}, [OCL_SHORT] = {"short", 2},
    [OCL_USHORT] = {"ushort", 2}, [OCL_INT] = {"int", 4},     [OCL_UINT] = {"uint", 4},
    [OCL_LONG] = {"long", 8},     [OCL_ULONG] = {"ulong", 8}, [OCL_FLOAT] = {"float", 4},
    [OCL_DOUBLE] = {"double", 8},
};

size_t ocl_type_size(ocl_type type)
{
    return types[type].size;
}

const char *ocl_type_name(ocl_type type)
{
    return types[type].name;
}

const char *ocl_array_describe(ocl_array *array, ocl_type type, size_t rank, const size_t *shape)
{
    *array = (ocl_array){0};
    if (rank > OCL_MAX_RANK)
        return "the array has more than 3 dimensions";

    ocl_array described = {.type = type, .rank = rank, .count = 1};
    size_t room = PTRDIFF_MAX / ocl_type_size(type);
    for (size_t axis = 0; axis < rank; axis++) {
        // Dividing the room, unlike multiplying the sizes, cannot wrap around.
        if (shape[axis] > room)
            return "the array's shape is too large";
        if (shape[axis] > 0)
            room /= shape[axis];
        described.shape[axis] = shape[axis];
        described.count *= shape[axis];
    }
    *array = described;
    return NULL;
}

const char *ocl_array_make(ocl_array *array, ocl_type type, size_t rank, const size_t *shape)
{
    ocl_array made;
    const char *problem = ocl_array_describe(&made, type, rank, shape);
    if (!problem) {
        // Not a byte to spare, so that AddressSanitizer sees every overrun.
        size_t bytes = ocl_array_bytes(&made);
        made.data = calloc(bytes > 0 ? bytes : 1, 1);
        if (!made.data)
            problem = "there is not enough memory for the array";
    }
    *array = problem ? (ocl_array){0} : made;
    return problem;
}

void ocl_array_free(ocl_array *array)
{
    free(array->data);
    *array = (ocl_array){0};
}

size_t ocl_array_bytes(const ocl_array *array)
{
    return array->count * ocl_type_size(array->type);
}

long double ocl_array_get(const ocl_array *array, size_t index)
{
    switch (array->type) {
    case OCL_CHAR:
        return ((const int8_t *)array->data)[index];
    case OCL_UCHAR:
        return ((const uint8_t *)array->data)[index];
    case OCL_SHORT:
        return ((const int16_t *)array->data)[index];
    case OCL_USHORT:
        return ((const uint16_t *)array->data)[index];
    case OCL_INT:
        return ((const int32_t *)array->data)[index];
    case OCL_UINT:
        return ((const uint32_t *)array->data)[index];
    case OCL_LONG:
        return (long double)((const int64_t *)array->data)[index];
    case OCL_ULONG:
        return (long double)((const uint64_t *)array->data)[index];
    case OCL_FLOAT:
        return ((const float *)array->data)[index];
    case OCL_DOUBLE:
        break;
    }
    return ((const double *)array->data)[index];
}

bool ocl_value_matches(long double actual, long double expected, long double tolerance)
{
    if (isinf(tolerance) || actual == expected || (isnan(actual) && isnan(expected)))
        return true;
    return (actual > expected ? actual - expected : expected - actual) <= tolerance;
}
