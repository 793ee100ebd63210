// The parts of the driver. Each case runs in a process of its own, so a part that cannot go on
// ends that process: with a finding if the kernel is at fault, and with an error otherwise.
#ifndef DRIVER_H
#define DRIVER_H

#include "base/file.h"
#include "case_format.h"
#include "ocl.h"
#include "probes/spirv/spirv.h"

enum { LONGEST_LINE = 1024 };
enum { KERNEL_REFUSED = 2, DRIVER_FAULT = 3 }; // exit statuses

// ---- case.c: what a device and the simulator have in common ----

_Noreturn void stop_with(const sim_finding *finding);
_Noreturn void stop_with_finding(const char *id, const char *kernel, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
_Noreturn void stop_with_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

// The folder's launch, with its inputs loaded, room for its outputs, and options that are not NULL.
const case_launch *case_load(pool *p, const char *kernel, const char *folder);
void case_save_outputs(pool *p, const case_launch *launch, const char *folder);
bool case_is_result(const launch_argument *argument);
bool case_is_empty(const case_launch *launch); // its grid has no work-items
cl_image_format case_image_format(const launch_argument *image);

// These end with a finding unless the case's kernel exists, and takes its arguments.
void signature_check_name(pool *p, const case_launch *launch, text_list kernel_names);
void signature_check(pool *p, const case_launch *launch, const sim_parameter *parameters,
                     size_t count);

typedef struct {
    cl_int error;
    size_t required_group[3];
    cl_ulong local_bytes, local_limit;
} launch_refusal;

// Says why a launch cannot be made.
_Noreturn void refusal_explain(const case_launch *launch, const launch_refusal *why);

// ---- compile.c: builds for a device; the warm compiler shares it ----

const char *compile_options(pool *p, const char *options); // adds those of the host helper
// The caller releases what these two return, even a program that was not `built`.
cl_program compile_source(const ocl_session *session, const char *source, const char *options,
                          bool *built);
cl_program compile_binary(const ocl_session *session, bytes binary); // or NULL
size_t compile_native_code(cl_program program);                      // returns the binary's size
int compile_for_grader(const ocl_session *session, int option_sets, char **options);

// ---- device.c: runs one case on an OpenCL device, once or several times for its median time ----

int device_run_case(const char *kernel, const char *folder, const char *device);
int device_time_case(const char *kernel, const char *folder, const char *device);

// ---- simulate.c ----

int simulate_prepare(int option_sets, char **options); // needs one set of options or more
int simulate_list_kernels(const char *options);
int simulate_case(char *kernel, char *folder, void *unused); // as a batch calls it

#endif
