// Makes a random kernel from a seed. All that it does is defined by OpenCL C 1.2 on a little-endian
// device with doubles and denormals, so two implementations must agree on its outputs.
//
// A kernel is a row of independent statements. Each is a function that gives one value a work-item.
#ifndef GENERATOR_H
#define GENERATOR_H

#include "base/text.h"

typedef enum { CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG, FLOAT, DOUBLE } element;

typedef struct {
    element element;
    unsigned count;
} type;

enum {
    ELEMENTS = DOUBLE + 1,
    WIDEST_TYPE = 128,                     // in bytes, which is also the room for a result
    MOST_ITEMS = 128,                      // of a launch
    SECTION = 2 * MOST_ITEMS * WIDEST_TYPE // the input has one of so many bytes for each element
};

// Work-item i reads the value i + shift of its element's section.
typedef struct {
    type type;
    unsigned shift;
} input_read;

typedef struct {
    unsigned number;
    const char *source;
    type result;
    unsigned ulps; // how far two right results may be apart
    LIST_OF(input_read) reads;
    type shared_type; // it is given an array in local memory, if shared_count is not 0
    unsigned shared_count;
} statement;

// Its parameters are the input, the results and the scratch memory.
typedef struct {
    const char *source;
    LIST_OF(statement) statements; // in the order of their results
    unsigned dimensions;
    size_t offset[3], global[3], local[3], items;
    unsigned char *input;
    size_t input_size, results_size, scratch_size;
} random_kernel;

#define KERNEL_NAME "random_kernel"

// Statements `first` up to `end` of a seed. Each is the same whichever others are there.
random_kernel kernel_generate(pool *p, uint64_t seed, unsigned first, unsigned end);

unsigned element_bytes(element e);
bool is_real(element e);
size_t type_bytes(type t);
const char *type_name(pool *p, type t);

#endif
