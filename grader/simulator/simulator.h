// The simulator runs OpenCL kernels as a GPU does, a warp at a time, and watches what they do.
//
//     SPIR-V --load/--> flat code --run/--> memory; and from watch/, findings, counts and a trace
//
// It knows nothing of labs or of the OpenCL API, and starts no process. The same launch always gives
// the same results. Only one thread may use it at a time.
#ifndef SIMULATOR_SIMULATOR_H
#define SIMULATOR_SIMULATOR_H

#include <stdint.h>
#include <stdio.h>

#include "base/event.h"
#include "base/fault.h"
#include "base/text.h"

enum {
    SIM_LARGEST_GROUP = 1024,
    SIM_WIDEST_WARP = 64,
};

// Programs

typedef enum { SPACE_PRIVATE, SPACE_GLOBAL, SPACE_CONSTANT, SPACE_LOCAL } sim_space;

typedef enum {
    PARAMETER_VALUE,
    PARAMETER_POINTER,
    PARAMETER_READ_IMAGE,
    PARAMETER_WRITE_IMAGE,
    PARAMETER_SAMPLER
} sim_parameter_kind;

typedef struct {
    sim_parameter_kind kind;
    sim_space space; // that a pointer points into; global for an image
    size_t size;     // of a value, or of what a pointer points to
    const char *name;
    const char *type;       // without qualifiers, as "float4*"
    const char *qualifiers; // as "restrict const"
    const char *number;     // that the type is made of, as "float"; NULL for a struct or an array
} sim_parameter;

struct simulator;
struct sim_launch;

typedef struct {
    const char *name;
    LIST_OF(sim_parameter) parameters;
    size_t required_group[3]; // zeros if any will do
    size_t local_bytes;       // of its own variables, without the arguments
    size_t constant_bytes;    // likewise
    size_t private_bytes;     // of a work-item's arrays and structs
    const struct code *code;
    // For a kernel of the caller's own making, which has no code: what sim_run() calls instead.
    struct sim_outcome (*native)(struct simulator *sim, const struct sim_launch *launch);
} sim_kernel;

typedef struct sim_program sim_program;

// Copies and links the modules. FAULT_INPUT means that the source was at fault, as with a function
// that is never defined. FAULT_MACHINE means that the simulator cannot take it.
sim_program *sim_load(const bytes *modules, size_t count, fault *f);
void sim_unload(sim_program *program);

text_list sim_kernel_names(const sim_program *program);

// One of those kernels. It fails with FAULT_MACHINE for one that the simulator cannot take.
const sim_kernel *sim_find_kernel(sim_program *program, const char *name, fault *f);

// Simulators

// Anything less than proven is a remark: the code is legal, and only looks like a mistake.
typedef enum { SIM_PROVEN, SIM_LIKELY, SIM_POSSIBLE } sim_certainty;

typedef struct {
    const char *id; // of a diagnosis
    const char *kernel;
    const char *message;
    unsigned line, other_line; // 0 if unknown
    unsigned column;           // on `line`, likewise
    sim_certainty certainty;
} sim_finding;

typedef struct {
    void *context;
    void (*found)(void *context, const sim_finding *finding); // once for each id, kernel and line
    // The rest may be NULL.
    void (*counted)(void *context, const probe_event *costs);
    void (*progressed)(void *context, const char *kernel, size_t groups_done, size_t groups);
    FILE *output; // for printf
} sim_listener;

// It remembers what it has reported, and where the unset values in device memory came from.
typedef struct simulator simulator;

simulator *sim_new(sim_listener listener);
void sim_free(simulator *sim);

// Device memory

// Bytes that a kernel has read or written, from `begin` up to `end`.
typedef struct {
    size_t begin, end;
    unsigned char *bits; // one for each byte of the memory, lowest first; NULL if none was touched
} sim_touches;

// The bytes of a buffer or an image, which its sub-buffers share. The caller owns `data`, and may
// move it between launches.
typedef struct {
    unsigned char *data;
    size_t size;
    unsigned char *marks;      // which bytes are unset; NULL if none is
    sim_touches read, written; // by the last launch that used it, if that asked for touches
    cell_store *stores;        // the caller's, for launches to fill in; or NULL
    size_t cell_bytes;         // that each of those stands for: a power of two
} sim_memory;

// Leaves `data` for the caller to set. Unset memory should hold DEVICE_POISON.
sim_memory sim_memory_new(size_t size, bool is_set);
void sim_memory_free(sim_memory *memory);

// What the host does to device memory. These follow which bytes are unset, and move no data.
void sim_host_wrote(sim_memory *memory, size_t offset, size_t size);
void sim_host_copied(sim_memory *to, size_t to_offset, const sim_memory *from, size_t from_offset,
                     size_t size);
void sim_host_read(simulator *sim, const sim_memory *memory, size_t offset, size_t size);

// Launches

// An image's pixels lie row after row, with no gaps. The first three hold OpenCL's constants.
typedef struct {
    uint32_t type, channel_order, channel_type;
    size_t pixel_bytes;
    size_t extent[3]; // 1 where unused; an array's length follows its image's dimensions
} sim_image;

// A sampler is a sum of these, as in OpenCL C.
enum {
    SAMPLER_NORMALISED = 1,
    SAMPLER_CLAMP_TO_EDGE = 2,
    SAMPLER_CLAMP = 4,
    SAMPLER_REPEAT = 6,
    SAMPLER_MIRRORED_REPEAT = 8,
    SAMPLER_ADDRESS_BITS = 14,
    SAMPLER_NEAREST = 0x10,
    SAMPLER_LINEAR = 0x20
};

typedef struct {
    const void *value;  // for a value: as many bytes as its parameter takes
    sim_memory *memory; // for an image, or a global or constant pointer; NULL for a null pointer
    size_t offset;      // of a sub-buffer in that memory
    size_t size;        // of the buffer, sub-buffer or image, or of local memory
    bool is_read_only, is_write_only;
    sim_image image;
    uint32_t sampler;
} sim_argument;

// Work is counted in steps, which are the same on every machine. A step is one instruction of one
// warp, and the slow ones count for more. About this many take a second.
#define SIM_STEPS_A_SECOND UINT64_C(150000000)

// The caller has checked the grid and the arguments, as OpenCL would.
typedef struct sim_launch {
    const sim_kernel *kernel;
    const sim_argument *arguments;
    unsigned dimensions;
    size_t offset[3], global[3], local[3]; // those past `dimensions` are ignored

    unsigned warp_width;   // a power of two; 0 for 32
    unsigned banks;        // a power of two; 0 for 32
    size_t constant_limit; // in bytes; 0 for none
    bool backwards;        // groups, warps and colliding atomic operations go from last to first
    uint64_t group_steps;  // a group that takes more has hung; 0 for no limit
    uint64_t budget;       // a launch that takes more steps is given up; 0 for no limit

    // A remark on a shift or a select, or NULL. Its line then does what its author may have
    // expected, which shows what depends on the difference.
    const sim_finding *as_expected;

    bool doubts_arguments; // remarks on numbers and buffers that seem to be the wrong ones
    bool wants_advice;     // and on what is not portable, though it has done no harm here
    bool wants_counts;
    bool wants_touches;
    FILE *trace; // or NULL
} sim_launch;

typedef enum {
    SIM_FINISHED,
    SIM_HUNG,        // a finding says where
    SIM_OVER_BUDGET, // which is no fault of the kernel; findings up to there stand
    SIM_TOO_LARGE    // its private or local memory is more than the simulator holds
} sim_ending;

typedef struct sim_outcome {
    sim_ending ending;
    uint64_t steps;
} sim_outcome;

sim_outcome sim_run(simulator *sim, const sim_launch *launch);

// Native kernels

// No watcher sees such a kernel, so it says what it does to each memory. These move no data. A mark
// is 0 for a value that is set.
void sim_native_begin(sim_memory *memory);
uint8_t sim_native_read(sim_memory *memory, size_t offset, size_t size); // gives the first mark
void sim_native_write(sim_memory *memory, size_t offset, size_t size, uint8_t unset);

// The mark of what is computed from a value with the mark `found`. `deed` is as "f reads x[3]".
uint8_t sim_native_origin(simulator *sim, uint8_t found, const char *kernel, const char *array,
                          const char *deed);

// Both tell the listener, once. `use` is as "An index".
void sim_native_used_unset(simulator *sim, uint8_t unset, const char *use);
void sim_native_report(simulator *sim, const char *id, const char *kernel, const char *message);

#endif
