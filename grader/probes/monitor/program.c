// Wraps the calls that make and build programs.
#include <stdlib.h>
#include <string.h>

#include "monitor.h"
#include "settings.h"

// Kernels that the grader has compiled already.
//
// PoCL preprocesses a program's source and its own headers even when its cache has the result. That
// takes longer than the rest of most runs. So if the source and the options are exactly those that
// the driver saw, a stand-in made from its binary supplies the kernels. The program's own build is
// put off until something asks about it.

typedef struct stand_in {
    cl_program original, built;
    char *options;
    struct stand_in *next;
} stand_in;

static stand_in *stand_ins;

static stand_in **slot_of(cl_program program)
{
    stand_in **slot = &stand_ins;
    while (*slot && (*slot)->original != program)
        slot = &(*slot)->next;
    return slot;
}

static void drop_stand_in(cl_program program)
{
    stand_in **slot = slot_of(program);
    stand_in *old = *slot;
    if (!old)
        return;
    *slot = old->next;
    real.clReleaseProgram(old->built); // its kernels keep it alive
    free(old->options);
    free(old);
}

static void at_death(api_object *program)
{
    drop_stand_in(program->handle);
}

// NULL unless the list means the program's one device, and nothing has been built for that. Any
// other list is left to the implementation, which may refuse it.
static cl_device_id unbuilt_device(cl_program program, cl_uint count, const cl_device_id *devices)
{
    cl_device_id own = NULL;
    cl_build_status status = CL_BUILD_ERROR;
    if (real.clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof(cl_device_id), (void *)&own,
                              NULL) == CL_SUCCESS)
        real.clGetProgramBuildInfo(program, own, CL_PROGRAM_BUILD_STATUS, sizeof status, &status,
                                   NULL);
    const bool means_own = devices ? count == 1 && devices[0] == own : count == 0;
    return means_own && status == CL_BUILD_NONE ? own : NULL;
}

static cl_program build_stand_in(const api_object *program, cl_device_id device,
                                 const char *options)
{
    pool *p = pool_new();
    const bytes binary = binaries_find(p, pool_adopt(p, query_source(program->handle)), options);
    const unsigned char *data = (const unsigned char *)binary.data;
    cl_program built = data ? real.clCreateProgramWithBinary(program->parent->handle, 1, &device,
                                                             &binary.size, &data, NULL, NULL)
                            : NULL;
    pool_free(p);
    if (!built || real.clBuildProgram(built, 0, NULL, options, NULL, NULL) == CL_SUCCESS)
        return built;
    real.clReleaseProgram(built);
    return NULL;
}

// Returns whether the program now counts as built.
static bool prebuilt_take(api_object *program, cl_uint device_count, const cl_device_id *devices,
                          const char *options)
{
    if (real.is_simulated || !getenv("CLKIT_PREBUILT") || !options || !program->parent)
        return false;
    cl_device_id device = unbuilt_device(program->handle, device_count, devices);
    cl_program built = device ? build_stand_in(program, device, options) : NULL;
    if (!built)
        return false;
    const stand_in added = {program->handle, built, pool_must_have(strdup(options)), stand_ins};
    stand_ins = duplicate(&added, sizeof added);
    program->at_death = at_death;
    return true;
}

cl_program prebuilt_for_kernels(cl_program program)
{
    const stand_in *found = *slot_of(program);
    return found ? found->built : program;
}

void prebuilt_settle(cl_program program)
{
    const stand_in *found = *slot_of(program);
    if (found)
        real.clBuildProgram(program, 0, NULL, found->options, NULL, NULL);
    drop_stand_in(program);
}

// The calls of OpenCL 1.2.

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret)
{
    WRAP_CREATION(KIND_PROGRAM, clCreateProgramWithSource, count, strings, lengths);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices,
                                     const cl_device_id *device_list, const size_t *lengths,
                                     const unsigned char **binaries, cl_int *binary_status,
                                     cl_int *errcode_ret)
{
    WRAP_CREATION(KIND_PROGRAM, clCreateProgramWithBinary, num_devices, device_list, lengths,
                  binaries, binary_status);
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint num_devices,
                                             const cl_device_id *device_list,
                                             const char *kernel_names, cl_int *errcode_ret)
{
    WRAP_CREATION(KIND_PROGRAM, clCreateProgramWithBuiltInKernels, num_devices, device_list,
                  kernel_names);
}

// Under a profile, a build that names no standard gets 1.2. The caller frees the result.
static char *options_below(const char *options)
{
    if (!settings.profile.type || (options && strstr(options, "-cl-std=")))
        return options ? pool_must_have(strdup(options)) : NULL;
    const char *given = options ? options : "";
    size_t size = strlen(given) + sizeof " -cl-std=CL1.2";
    char *extended = allocate(size);
    snprintf(extended, size, "%s%s-cl-std=CL1.2", given, *given ? " " : "");
    return extended;
}

static void check_notify(program_notify notify, const void *user_data)
{
    if (!notify && user_data)
        call_fail(CL_INVALID_VALUE, "It got user data without a callback.");
}

// Builds run to their end inside the call, and the callback follows.
static void note_build(api_object *program, program_notify notify, void *user_data)
{
    if (!program)
        return;
    if (call_ok())
        failure_close(FAILED_BUILD, program->serial, ANY);
    else
        failure_open(FAILED_BUILD, program->serial, 0);

    journal_build(program->handle);
    cl_int status = call_status();
    bool has_run = status == CL_SUCCESS || status == CL_BUILD_PROGRAM_FAILURE ||
                   status == CL_COMPILE_PROGRAM_FAILURE || status == CL_LINK_PROGRAM_FAILURE;
    callback *list = NULL;
    if (notify && has_run)
        callback_add(&list, &(callback){.on_program = notify,
                                        .handle = program->handle,
                                        .user_data = user_data,
                                        .held = program});
    callback_schedule(&list);
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, program_notify pfn_notify, void *user_data)
{
    ENTER(clBuildProgram, program, num_devices, device_list, options, pfn_notify, user_data);
    api_object *self = object_use(KIND_PROGRAM, program);
    check_notify(pfn_notify, user_data);
    char *below = options_below(options);
    prebuilt_settle(program);
    if (!call_ok() || !prebuilt_take(self, num_devices, device_list, below))
        FORWARD(real.clBuildProgram(program, num_devices, device_list, below, NULL, NULL));
    free(below);
    note_build(self, pfn_notify, user_data);
    return call_end();
}

cl_int clCompileProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                        const char *options, cl_uint num_input_headers,
                        const cl_program *input_headers, const char **header_include_names,
                        program_notify pfn_notify, void *user_data)
{
    ENTER(clCompileProgram, program, num_devices, device_list, options, num_input_headers,
          input_headers, header_include_names, pfn_notify, user_data);
    api_object *self = object_use(KIND_PROGRAM, program);
    prebuilt_settle(program);
    for (cl_uint i = 0; input_headers && i < num_input_headers; i++)
        object_use(KIND_PROGRAM, input_headers[i]);
    check_notify(pfn_notify, user_data);
    char *below = options_below(options);
    FORWARD(real.clCompileProgram(program, num_devices, device_list, below, num_input_headers,
                                  input_headers, header_include_names, NULL, NULL));
    free(below);
    note_build(self, pfn_notify, user_data);
    return call_end();
}

cl_program clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                         const char *options, cl_uint num_input_programs,
                         const cl_program *input_programs, program_notify pfn_notify,
                         void *user_data, cl_int *errcode_ret)
{
    ENTER(clLinkProgram, context, num_devices, device_list, options, num_input_programs,
          input_programs, pfn_notify, user_data, errcode_ret);
    api_object *parent = object_use(KIND_CONTEXT, context);
    for (cl_uint i = 0; input_programs && i < num_input_programs; i++) {
        object_use(KIND_PROGRAM, input_programs[i]);
        prebuilt_settle(input_programs[i]);
    }
    check_notify(pfn_notify, user_data);
    cl_program program = CREATE(clLinkProgram, context, num_devices, device_list, options,
                                num_input_programs, input_programs, NULL, NULL);
    // A failed link may still return a program, for its log. That one is adopted if it is used.
    api_object *self = object_create(KIND_PROGRAM, program, parent);
    note_build(self, pfn_notify, user_data);
    return call_end_with(program, errcode_ret);
}

// The calls of later versions and of extensions that make or take programs, kernels and
// samplers. The simulated device's programs and kernels must never reach the implementation below.

static void refuse_if_simulated(void)
{
    if (real.is_simulated)
        call_fail(CL_INVALID_OPERATION, "The simulated device has OpenCL 1.2, and this call is "
                                        "from a later version.");
}

#define WRAP_LATER_CALL(function, ...)                                                             \
    ENTER(function, __VA_ARGS__);                                                                  \
    refuse_if_simulated();                                                                         \
    FORWARD(real.function(__VA_ARGS__));                                                           \
    return call_end()

cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t length,
                                 cl_int *errcode_ret)
{
    ENTER(clCreateProgramWithIL, context, il, length, errcode_ret);
    refuse_if_simulated();
    return call_end_with(CREATE(clCreateProgramWithIL, context, il, length), errcode_ret);
}

cl_int clSetProgramReleaseCallback(cl_program program, program_notify pfn_notify, void *user_data)
{
    WRAP_LATER_CALL(clSetProgramReleaseCallback, program, pfn_notify, user_data);
}

cl_int clSetProgramSpecializationConstant(cl_program program, cl_uint spec_id, size_t spec_size,
                                          const void *spec_value)
{
    WRAP_LATER_CALL(clSetProgramSpecializationConstant, program, spec_id, spec_size, spec_value);
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint arg_index, const void *arg_value)
{
    WRAP_LATER_CALL(clSetKernelArgSVMPointer, kernel, arg_index, arg_value);
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info param_name,
                           size_t param_value_size, const void *param_value)
{
    WRAP_LATER_CALL(clSetKernelExecInfo, kernel, param_name, param_value_size, param_value);
}

cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device,
                               cl_kernel_sub_group_info param_name, size_t input_value_size,
                               const void *input_value, QUERY_PARAMETERS)
{
    WRAP_LATER_CALL(clGetKernelSubGroupInfo, kernel, device, param_name, input_value_size,
                    input_value, param_value_size, param_value, param_value_size_ret);
}

cl_sampler clCreateSamplerWithProperties(cl_context context,
                                         const cl_sampler_properties *sampler_properties,
                                         cl_int *errcode_ret)
{
    WRAP_CREATION(KIND_SAMPLER, clCreateSamplerWithProperties, sampler_properties);
}

// The simulated device has no extension with functions of its own.
void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *func_name)
{
    ENTER(clGetExtensionFunctionAddressForPlatform, platform, func_name);
    return call_end_with(real.is_simulated
                             ? NULL
                             : real.clGetExtensionFunctionAddressForPlatform(platform, func_name),
                         NULL);
}
