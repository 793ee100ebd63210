// A case's launch.txt and settings.txt: one struct, one reader and one writer for each. The
// reference, the grader and its probes all go through them. A lab needs only reference.h.
//
// Both files have one item on a line, and the line's form stands beside its field below. A reader
// cuts up the text that it is given, and the struct's names point into that text.
#ifndef CASE_FORMAT_H
#define CASE_FORMAT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "ocl_array.h"

enum { CASE_MOST_ARGUMENTS = 32, CASE_WIDEST_WARP = 64, CASE_PROBLEM_BYTES = 1200 };

enum { CASE_USUAL_DIMENSIONS = 3, CASE_MOST_DIMENSIONS = 16 };

// ---- A simulated device ----

enum { PROFILE_CPU = 2, PROFILE_GPU = 4 }; // OpenCL's numbers for these types

// A device as the monitor makes a program see it, and as the simulator counts for it.
typedef struct {
    const char *name;
    const char *description;
    unsigned type;       // PROFILE_CPU or PROFILE_GPU, or 0 for no profile
    size_t group;        // the most work-items in a group
    size_t kernel_group; // and in a group of the lab's kernel
    size_t local_bytes;
    unsigned warp_width; // a power of two, or 0 for the usual one
    unsigned banks;
    bool lacks_doubles; // even in a lab that needs them
} device_profile;

// ---- launch.txt: how the driver launches a kernel ----

// Each argument has a line, in the kernel's order. SCALE is `plain` or `normalised`.
typedef enum {
    ARGUMENT_SCALAR,  // scalar NAME
    ARGUMENT_INPUT,   // input NAME                  image-input NAME SCALE
    ARGUMENT_INOUT,   // inout NAME
    ARGUMENT_OUTPUT,  // output NAME TYPE DIM...     image-output NAME SCALE TYPE DIM...
    ARGUMENT_SCRATCH, // scratch NAME BYTES
    ARGUMENT_SAMPLER  // sampler NAME SCALE ADDRESS nearest|linear
} argument_role;

// In the order of OpenCL's constants, and of ref_address.
typedef enum {
    ADDRESS_NONE,           // none
    ADDRESS_CLAMP_TO_EDGE,  // clamp-to-edge
    ADDRESS_CLAMP,          // clamp
    ADDRESS_REPEAT,         // repeat
    ADDRESS_MIRRORED_REPEAT // mirrored-repeat
} sampler_address;

typedef struct {
    argument_role role;
    const char *name;
    ocl_array array;      // the file holds only an output's type, rank and shape
    size_t scratch_bytes; // of local memory
    bool is_image;        // an input or output that is an image2d_t and not a buffer
    bool normalised;      // an image's channels, or a sampler's coordinates
    sampler_address address;
    bool linear;
} launch_argument;

// Only the simulator heeds `counted_on`, `traced`, `backwards` and `own_local_bytes`.
typedef struct {
    const char *kernel;        // not in the file: whoever runs the case names it
    const char *options;       // options TEXT       NULL for none
    device_profile counted_on; // count WARP BANKS   all 0 for no counting
    bool traced;               // trace              into trace.json
    bool backwards;            // backwards          groups, warps and atomics from last to first
    size_t own_local_bytes;    // own BYTES          a launch with no lab, and its device's memory
    unsigned dimensions;       // 0 in a case without a launch
    size_t global[3];          // global X [Y [Z]]
    bool has_local;            // or else the device chooses
    size_t local[3];           // local X [Y [Z]]
    unsigned argument_count;
    launch_argument arguments[CASE_MOST_ARGUMENTS];
} case_launch;

bool case_launch_read(case_launch *launch, char *text, char problem[CASE_PROBLEM_BYTES]);
void case_launch_write(const case_launch *launch, FILE *file);

const char *argument_role_name(argument_role role); // the first word of its line

// ---- settings.txt: what the monitor makes a program see ----

// duration KERNEL NS_WITH_LOCAL_SIZE NS_WITHOUT
typedef struct {
    const char *kernel;
    uint64_t with_local_size, without_local_size;
} kernel_duration;

// kernel-limit KERNEL GROUP     for a kernel that the profile is to allow less than the others
typedef struct {
    const char *kernel;
    size_t group;
} kernel_limit;

// platform NAME
typedef struct {
    const char *name;
} made_up_platform;

// device TYPE_BITS UNITS GROUP ITEM_X ITEM_Y ITEM_Z GLOBAL_BYTES LOCAL_BYTES LOCAL_TYPE NAME
typedef struct {
    const char *name;
    size_t platform; // the last one before it
    uint64_t type, units, group, items[3], global_bytes, local_bytes, local_type;
    uint64_t dimensions; // dimensions COUNT     on a later line; without it, 3
} made_up_device;

// broken-query PARAMETER -CODE
typedef struct {
    size_t device; // the last one before it
    uint32_t parameter;
    const char *parameter_name; // in place of the number, for the monitor to look up; or NULL
    int32_t code;
    unsigned line;
} broken_query;

// Launches that run, and then have their stores set to zero. It needs `intake`.
typedef struct {
    bool is_on;
    const char *kernel; // wipe KERNEL
    size_t allowance;   // wipe-beyond BYTES   all but those that together take in less than this
} store_wipe;

// study NUMBER count|trace [KERNEL]     a launch that `clkit inspect` looks at closely
typedef struct {
    size_t number;      // from 1; or 0 for none
    const char *kernel; // whose launches alone are numbered, or NULL
    bool traced;
} launch_choice;

typedef struct {
    device_profile profile; // profile gpu|cpu GROUP KERNEL_GROUP LOCAL_BYTES [WARP]
    bool knock_out;         // knock-out
    const char *journal;    // inspect FOLDER     NULL unless `clkit inspect` is running
    bool lists_calls;       // list-calls
    size_t failing_call;    // fail-call NUMBER   among those that it lists, from 1; or 0
    kernel_limit *kernel_limits;
    size_t kernel_limit_count;
    bool follows_intake; // intake
    store_wipe wipe;
    launch_choice studied;
    kernel_duration *durations;
    made_up_platform *platforms;
    made_up_device *devices;
    broken_query *broken_queries;
    size_t duration_count, platform_count, device_count, broken_query_count;
    void *storage; // of the lists; the reader's caller frees it, even after a problem
} case_settings;

#define BROKEN_QUERY_FORM "broken-query PARAMETER -CODE, after a device"

// A problem starts with its line's number, as in "2: expected ...".
bool case_settings_read(case_settings *settings, char *text, char problem[CASE_PROBLEM_BYTES]);
void case_settings_write(const case_settings *settings, FILE *file);

// Whether they replace the machine or its clock, so that the answer holds only under the monitor.
bool case_settings_change_answer(const case_settings *settings);
bool case_settings_are_empty(const case_settings *settings);

#endif
