// What the driver and the monitor share (docs/probes.md): OpenCL C turned into SPIR-V by clang and
// llvm-spirv, kernels that were compiled ahead, and the simulator's limits and events. All of it
// may be called in a student's process: it changes no signal's handling and no variable.
#ifndef SPIRV_SPIRV_H
#define SPIRV_SPIRV_H

#include "simulator/simulator.h"

// compile.c

// As CL_DEVICE_EXTENSIONS lists them. A device with doubles adds cl_khr_fp64.
#define SPIRV_EXTENSIONS                                                                           \
    "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics "                              \
    "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics "                        \
    "cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics "                               \
    "cl_khr_int64_extended_atomics cl_khr_3d_image_writes"

typedef struct {
    const char *name; // as an #include spells it
    const char *text;
} spirv_header;

typedef struct {
    const char *source; // logs call it kernel.cl; its headers are also sought in the current folder
    const char *options; // as for clBuildProgram or clCompileProgram, or NULL
    const spirv_header *headers;
    size_t header_count;
    bool warns; // of more than clang does by default
    bool saves; // the module in CLKIT_PREBUILT, where any request without `warns` looks first
} spirv_request;

typedef enum {
    SPIRV_BUILT,
    SPIRV_BAD_OPTIONS,
    SPIRV_BAD_SOURCE,
    SPIRV_UNSUPPORTED, // the tools cannot take it, and the source is not known to be at fault
    SPIRV_MACHINE_FAULT
} spirv_verdict;

typedef struct {
    spirv_verdict verdict;
    bytes module;
    const char *log;    // never NULL; after a failure it says why
    bool needs_doubles; // a bad source that a device with doubles would take
} spirv_result;

// The device has doubles unless CLKIT_NO_DOUBLES is set.
spirv_result spirv_compile(pool *p, const spirv_request *request);

// Of the log's first error that has one, or 0.
unsigned spirv_error_line(pool *p, const char *log);

// A fault of the simulator's loader, in clang's form.
const char *spirv_fault_as_log(pool *p, const fault *f);

// tools.c

typedef struct {
    const char *clang, *translator; // paths
} spirv_tools;

// CLKIT_CLANG and CLKIT_LLVM_SPIRV override the search. Either is enough if its partner lies beside
// it.
bool spirv_find_tools(pool *p, spirv_tools *tools, fault *f);

// Both describe one of those. The first runs it, and the second only reads its file.
const char *spirv_tool_version(pool *p, const char *tool, fault *f);
const char *spirv_tool_build(pool *p, const char *tool, fault *f);

// binaries.c: the folder of compiled kernels that CLKIT_PREBUILT names. A binary is found only by
// exactly the source and options that made it. Any failure here costs only time: the caller builds
// as usual.

void binaries_save(pool *p, const char *source, const char *options, bytes binary);
bytes binaries_find(pool *p, const char *source, const char *options); // NULL data for none

// These tell things apart, unless they were made to collide. The first continues any number.
#define HASH_START UINT64_C(0xcbf29ce484222325)
uint64_t hash_bytes(uint64_t hash, const void *data, size_t size);
uint64_t hash_text(const char *text);

// simulation.c

// Writes to the file that CLKIT_EVENTS names, or else to the standard error. If that file cannot be
// written the process exits with 3, since the run could look clean.
void events_write(const probe_event *e);
void events_write_finding(const sim_finding *finding);

// Once a process, and only to a file. Without it, no findings do not mean a clean run.
void events_announce_watching(void);

// Writes findings and counts, and sends printf to the standard output. It needs no context.
sim_listener events_listener(void);

// `address` counts from CL_ADDRESS_NONE.
uint32_t sampler_bits(bool normalised, unsigned address, bool linear);

// Runs a launch under the limits that CLKIT_BUDGET and CLKIT_STEP_LIMIT set, and returns
// SIM_FINISHED or SIM_TOO_LARGE. Otherwise it ends the process, with EXIT_KERNEL_HANG or
// EXIT_OVER_BUDGET.
sim_ending budget_run(simulator *sim, sim_launch launch);

// The steps that this process has simulated so far.
uint64_t budget_spent(void);

#endif
