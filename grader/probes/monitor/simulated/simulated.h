// What the files of the simulated device share. probes/monitor/command.h has what it offers.
#ifndef MONITOR_SIMULATED_SIMULATED_H
#define MONITOR_SIMULATED_SIMULATED_H

#include "probes/monitor/command.h"

enum { CONSTANT_BYTES = 64 << 10, USUAL_LOCAL_BYTES = 32 << 10 };
enum { IMAGE_SIDE = 16384, IMAGE_LAYERS = 2048, IMAGE_BUFFER_PIXELS = 1 << 27 };

// The implementation's own functions, of which `real` has lost some.
extern real_api below;

// Each puts its file's functions into `real`.
void install_images(void);
void install_programs(void);
void install_builds(void);
void install_kernels(void);
void install_native_kernels(void);

// NULL if there is no implementation to keep the device's memory.
cl_device_id the_device(void);

// Where the answer to a query goes.
#define REPLY (&(query){NULL, 0, param_value_size, param_value, param_value_size_ret})
#define REPLY_WITH(type, ...) reply_with(REPLY, (const void *)&(type){__VA_ARGS__}, sizeof(type))

cl_int reply_with_text(const query *to, const char *text);

// intake.c is told what the host does to a root's bytes, and of each launch while its memory is bound.
void intake_host_wrote(memory *root, size_t offset, size_t size);
void intake_host_copied(memory *to, size_t to_offset, const memory *from, size_t from_offset,
                        size_t size);
void intake_begin_launch(const sim_launch *launch, const argument *given);
void intake_end_launch(const sim_launch *launch, const argument *given);

// Programs and kernels. A handle is the address of one of these.

// One compiled source. It keeps the text, so that a finding can show its line.
typedef struct {
    bytes spirv, source;
    const char *options; // NULL if it came from a binary
} compiled_module;

typedef LIST_OF(compiled_module) module_list;

typedef struct program {
    pool *pool;
    size_t references; // the monitor's, and one for each kernel
    cl_context context;
    const char *source; // NULL if it came from a binary or a link
    const char *options, *log;
    cl_build_status status;
    cl_program_binary_type type;
    module_list modules;
    sim_program *loaded; // NULL unless it is built as an executable
    struct program *next;
} program;

typedef struct {
    program *program;
    const sim_kernel *code;
} kernel;

program *program_new(cl_context context);
void program_drop(program *self);

// Adds a copy of the module.
void program_add_module(program *self, compiled_module added);

// Fails the call unless the list is empty or names the device.
bool check_devices(cl_uint count, const cl_device_id *devices);

#endif
