// A launch that a user describes on the command line, made into a case like a lab's (docs/inspect.md).
#ifndef COURSE_OWN_LAUNCH_H
#define COURSE_OWN_LAUNCH_H

#include "course/case_data.h"

enum {
    OWN_MOST_ITEMS = 1 << 20,
    OWN_MOST_NUMBERS = 1 << 22, // in one buffer
    OWN_MOST_BYTES = 1 << 27    // in all of them
};

typedef struct {
    const char *file;    // as the user named it
    const char *command; // as they typed it, for an error to add to
    const char *kernel;  // or NULL for the only one
    const char *options; // for the compiler
    const device_profile *device;
    unsigned dimensions;
    size_t global[3];
    size_t local[3];  // zeros to have them chosen
    text_list values; // each "NAME=VALUE"
} own_request;

// ---- Signatures (own_signature.c) ----

typedef enum {
    OWN_VALUE,
    OWN_INPUT, // a const or constant pointer
    OWN_BUFFER,
    OWN_LOCAL,
    OWN_READ_IMAGE,
    OWN_WRITE_IMAGE,
    OWN_SAMPLER
} own_kind;

typedef struct {
    own_kind kind;
    const char *name;
    const char *type; // of a value or an element, as the kernel spells it
    size_t bytes;     // likewise
    bool is_struct;   // or anything else that is not a number or a vector
    ocl_type number;
    size_t width, stride; // its components, and the room that they take: 3 and 4 for a float3
} own_parameter;

typedef struct {
    const char *name;
    const char *problem; // why the simulator cannot take it, or NULL
    size_t required_group[3];
    size_t local_bytes;
    LIST_OF(own_parameter) parameters;
} own_kernel;

// Finds the request's kernel in what `driver kernels` printed. Any text is safe to pass.
const own_kernel *own_kernel_find(pool *p, const char *listing, const own_request *q, fault *f);

// ---- Values (own_values.c) ----

// A buffer's last axis is its vectors' stride, if it has vectors.
typedef struct {
    ocl_array values;
    bool is_unset;
} own_array;

// `text` is what follows "NAME=". `grid` has the shape that the elements take unless it gives one.
bool own_array_read(pool *p, const own_parameter *taken, const char *text, const ocl_array *grid,
                    own_array *array, fault *f);

bool own_value_read(pool *p, const own_parameter *taken, const char *text, ocl_array *value,
                    fault *f);

// The same array without the unused fourth component of vectors of three. `letters`, one for each
// number or NULL, follows suit.
ocl_array own_array_shown(pool *p, const own_parameter *taken, const ocl_array *values,
                          const char **letters);

// ---- The launch (own_launch.c) ----

// A buffer that may be written is an input, and also an "answer" that only has its shape.
typedef struct {
    const own_kernel *kernel;
    case_data data;
} own_launch;

// Fails, with a message that names the parameter, unless every argument can be made.
bool own_launch_make(pool *p, const own_request *q, const own_kernel *kernel, own_launch *made,
                     fault *f);

// What the request says of this parameter, or NULL.
const char *own_request_value(const own_request *q, const char *name);

#endif
