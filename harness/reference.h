// What a lab's reference.c is built from: recipes that turn a few parameters and a seed into one
// case, which is inputs, the right answer and, for a kernel, how to launch it.
//
//     reference make RECIPE SEED FOLDER [NAME=NUMBER...]    writes the case into FOLDER
//     reference compare FOLDER                              compares FOLDER/out with the answer
//     reference stand-ins                                   lists the kernels that have one
//
// Nothing here needs OpenCL. Arrays start as zeros and belong to the case.
#ifndef REFERENCE_H
#define REFERENCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "ocl_array.h"

typedef struct ref_case ref_case;

typedef struct {
    const char *name;
    void (*make)(ref_case *c);
} ref_recipe;

// A launch. Sizes of 0 mark unused dimensions; a local size of all 0 leaves it to the device.
typedef struct {
    size_t global[3];
    size_t local[3];
} ref_grid;

int ref_main(int argc, char **argv, const ref_recipe *recipes, size_t recipe_count);

// ---- Parameters and random numbers ----

// The grader adds the parameter max_group: the largest group that the case's device allows.
size_t ref_param(const ref_case *c, const char *name);
size_t ref_param_or(const ref_case *c, const char *name, size_t fallback);
size_t ref_round_up(size_t size, size_t multiple);

// For a trace, the grader adds small_numbers=1. Then the last two draw short numbers near 0.
uint32_t ref_random(ref_case *c);
int32_t ref_random_int(ref_case *c, int32_t lowest, int32_t highest); // both ends included
float ref_random_float(ref_case *c, float lowest, float highest);

// ---- Inputs ----

void *ref_input(ref_case *c, const char *name, ocl_type type, size_t count);
void *ref_input_2d(ref_case *c, const char *name, ocl_type type, size_t rows, size_t columns);
void *ref_input_3d(ref_case *c, const char *name, ocl_type type, size_t rows, size_t columns,
                   size_t channels);
void ref_int(ref_case *c, const char *name, int32_t value);
void ref_uint(ref_case *c, const char *name, uint32_t value);
void ref_ulong(ref_case *c, const char *name, uint64_t value);
void ref_float(ref_case *c, const char *name, float value);

// ---- The answer ----

// An output with the name of an input is that input, changed in place.
void *ref_expect(ref_case *c, const char *name, ocl_type type, size_t count);
void *ref_expect_2d(ref_case *c, const char *name, ocl_type type, size_t rows, size_t columns);
void *ref_expect_3d(ref_case *c, const char *name, ocl_type type, size_t rows, size_t columns,
                    size_t channels);

// When this output is wrong, the feedback draws it, the answer and their difference. It is rows x
// columns of grey, or rows x columns x 4 of red, green, blue and alpha.
void ref_picture(ref_case *c, const char *name);

// How far each element of an output may be from the answer. INFINITY accepts anything.
double *ref_tolerance(ref_case *c, const char *name);

// What the output would hold after one known mistake. A wrong output that matches it gets this
// diagnosis and message. It starts as a copy of the answer as that stands now.
void *ref_suspect(ref_case *c, const char *name, const char *diagnosis, const char *message);

// ---- Launches ----

// How the grader's driver launches the kernel. `arguments` names inputs, outputs and local
// arrays in the kernel's order, as in "alpha x y n".
void ref_launch(ref_case *c, const char *arguments, ref_grid grid);
void ref_local(ref_case *c, const char *name, size_t bytes);
void ref_build_options(ref_case *c, const char *options);

// The simulator runs each group's work-items from the last to the first. A right kernel cannot
// tell, but one that counts on the order of its atomic operations gives another answer.
void ref_backwards(ref_case *c);

typedef enum { REF_PLAIN, REF_NORMALISED } ref_scale;
typedef enum { REF_NONE, REF_CLAMP_TO_EDGE, REF_CLAMP, REF_REPEAT, REF_MIRRORED } ref_address;
typedef enum { REF_NEAREST, REF_LINEAR } ref_filter;

// Passes an input as a read_only image2d_t, or an output as a write_only one. Rows x columns is
// CL_R, and rows x columns x 4 is CL_RGBA. A uchar is CL_UNSIGNED_INT8 if it is plain and
// CL_UNORM_INT8 if it is normalised, and so on.
void ref_image(ref_case *c, const char *name, ref_scale channels);

// Makes a sampler_t that the launch's arguments may name.
void ref_sampler(ref_case *c, const char *name, ref_scale coordinates, ref_address address,
                 ref_filter filter);

// How many work-items the host's first launch of a kernel needs, before any rounding. `rows` is
// 0 for a launch in one dimension.
void ref_work(ref_case *c, const char *kernel, size_t columns, size_t rows);

// Adds one line to the monitor's settings, to simulate a machine or a clock (docs/probes.md).
// Such a case has no fixed answer on a real device, so `reference compare` says so and passes.
void ref_simulate(ref_case *c, const char *format, ...) __attribute__((format(printf, 2, 3)));

// ---- Stand-ins ----
//
// While a kernel is wrong, the grader judges host.c with a stand-in in its place: plain C that does
// what the kernel's contract says, for any launch. It is called for each work-group in turn, and
// reaches the arguments by name, through functions that check what the host has passed.

// One work-group. An unused dimension has one group of one work-item.
typedef struct {
    size_t id[3];    // of this group
    size_t count[3]; // of groups
    size_t size[3];  // the local size
    size_t first[3]; // its work-items have the global ids from here,
    size_t end[3];   // up to but without these
    const struct ref_calls *calls;
} ref_group;

typedef struct {
    const char *kernel;
    const char *parameters; // as in kernel.cl, with types that OpenCL C has built in
    unsigned dimensions;
    void (*run)(const ref_group *g);
} ref_stand_in;

// A lab that has stand-ins defines this list, and ends it with {0}.
extern const ref_stand_in ref_stand_ins[];

// Arguments that are unsigned, signed and floating numbers.
size_t ref_size_arg(const ref_group *g, const char *name);
int64_t ref_int_arg(const ref_group *g, const char *name);
double ref_real_arg(const ref_group *g, const char *name);

// The number that the host's build defines this macro as.
size_t ref_macro(const ref_group *g, const char *name, size_t fallback);

// Buffers of integers, which keep a value's low bits, and of floats or doubles. In a buffer of
// vectors, the index counts lanes.
int64_t ref_read(const ref_group *g, const char *name, size_t index);
void ref_write(const ref_group *g, const char *name, size_t index, int64_t value);
double ref_read_real(const ref_group *g, const char *name, size_t index);
void ref_write_real(const ref_group *g, const char *name, size_t index, double value);

// The contract gives this local array `count` elements.
void ref_use_local(const ref_group *g, const char *name, size_t count);

// A rule of the contract, as in "radius is at most the local size". A host that breaks it fails.
void ref_require(const ref_group *g, bool holds, const char *rule);
void ref_require_power_of_two(const ref_group *g); // as the local size

// A promise of the contract that most kernels can do without. Breaking it costs the host nothing,
// but no kernel is blamed for what it does in such a launch.
void ref_assume(const ref_group *g, bool holds);

// Red, green, blue and alpha: unsigned integers if they are plain, and else from 0 to 1.
typedef struct {
    double channel[4];
} ref_pixel;

size_t ref_image_size(const ref_group *g, const char *name, unsigned axis);
ref_pixel ref_read_pixel(const ref_group *g, const char *name, ref_scale channels, size_t x,
                         size_t y);
void ref_write_pixel(const ref_group *g, const char *name, ref_scale channels, size_t x, size_t y,
                     ref_pixel pixel);
bool ref_sampler_is(const ref_group *g, const char *name, ref_scale coordinates,
                    ref_address address, ref_filter filter);

#endif
