// Runs one case on an OpenCL device: builds the kernel, gives it its arguments, launches it and
// saves its outputs. The process ends with the case, which releases everything.
#include <stdio.h>
#include <stdlib.h>

#include "base/event.h"
#include "probes/driver/driver.h"

static text_list kernel_names(pool *p, cl_program program)
{
    size_t count = 0;
    size_t size = 0;
    OCL_CHECK(clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof count, &count, NULL));
    if (count == 0)
        return (text_list){0};
    OCL_CHECK(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size));
    char *names = pool_alloc(p, size + 1);
    OCL_CHECK(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, size, names, NULL));
    return text_split(p, names, ";");
}

static cl_program load_prebuilt(const ocl_session *session, const char *source,
                                const launch_case *launch)
{
    char *options = compile_options(launch->options);
    const program_binary binary = binaries_find(source, options);
    cl_program program = compile_binary(session, binary);
    free(binary.data);
    free(options);
    return program;
}

static cl_program build_afresh(const ocl_session *session, const char *source,
                               const launch_case *launch)
{
    char with_names[2 * LONGEST_LINE];
    snprintf(with_names, sizeof with_names, "-cl-kernel-arg-info %s", launch->options);
    char *options = compile_options(with_names);
    bool built = false;
    cl_program program = compile_source(session, source, options, &built);
    free(options);
    if (!built)
        stop_with_finding(ID_KERNEL_COMPILE_ERROR, launch->kernel, "%s",
                          ocl_build_log(program, session->device));
    return program;
}

static cl_kernel make_kernel(pool *p, const ocl_session *session, const launch_case *launch)
{
    char *source = ocl_read_source("kernel.cl");
    cl_program program = load_prebuilt(session, source, launch);
    if (program == NULL)
        program = build_afresh(session, source, launch);
    free(source);
    cl_int error = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, launch->kernel, &error);
    if (error != CL_SUCCESS)
        signature_check_name(p, launch, kernel_names(p, program));
    OCL_CHECK_CODE(error, "clCreateKernel");
    return kernel;
}

// A text that is too long stays empty, which passes like a typedef.
static const char *parameter_text(pool *p, cl_kernel kernel, cl_uint index, cl_kernel_arg_info what)
{
    char *text = pool_alloc(p, LONGEST_LINE);
    clGetKernelArgInfo(kernel, index, what, LONGEST_LINE, text, NULL);
    return text;
}

static sim_parameter describe_parameter(pool *p, cl_kernel kernel, cl_uint index)
{
    cl_kernel_arg_address_qualifier space = 0;
    cl_kernel_arg_access_qualifier access = 0;
    OCL_CHECK(clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space,
                                 &space, NULL));
    OCL_CHECK(clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access,
                                 &access, NULL));
    sim_parameter given = {.name = parameter_text(p, kernel, index, CL_KERNEL_ARG_NAME),
                           .type = parameter_text(p, kernel, index, CL_KERNEL_ARG_TYPE_NAME)};
    given.space = space == CL_KERNEL_ARG_ADDRESS_GLOBAL     ? SPACE_GLOBAL
                  : space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? SPACE_CONSTANT
                  : space == CL_KERNEL_ARG_ADDRESS_LOCAL    ? SPACE_LOCAL
                                                            : SPACE_PRIVATE;
    given.kind = access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY ? PARAMETER_WRITE_IMAGE
                 : access != CL_KERNEL_ARG_ACCESS_NONE     ? PARAMETER_READ_IMAGE
                 : text_equal(given.type, "sampler_t")     ? PARAMETER_SAMPLER
                 : given.space != SPACE_PRIVATE            ? PARAMETER_POINTER
                                                           : PARAMETER_VALUE;
    return given;
}

static void check_signature(pool *p, const launch_case *launch, cl_kernel kernel)
{
    cl_uint count = 0;
    OCL_CHECK(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    sim_parameter *parameters = pool_alloc(p, count * sizeof *parameters);
    for (cl_uint i = 0; count == launch->argument_count && i < count; i++) {
        parameters[i] = describe_parameter(p, kernel, i);
        // OpenCL tells a scalar's size only by refusing a value of another size.
        const ocl_array *value = &launch->arguments[i].array;
        if (parameters[i].kind == PARAMETER_VALUE && launch->arguments[i].role == ROLE_SCALAR &&
            clSetKernelArg(kernel, i, ocl_array_bytes(value), value->data) != CL_INVALID_ARG_SIZE)
            parameters[i].size = ocl_array_bytes(value);
    }
    signature_check(launch, parameters, count);
}

// A buffer cannot be empty, so an empty array is a null pointer: any use of it is out of range.
static cl_mem make_buffer(const ocl_session *session, const launch_argument *argument)
{
    const size_t bytes = ocl_array_bytes(&argument->array);
    if (bytes == 0)
        return NULL;
    const bool filled = argument->role != ROLE_OUTPUT;
    const cl_mem_flags access = argument->role == ROLE_INPUT ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
    cl_int error = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(session->context, access | (filled ? CL_MEM_COPY_HOST_PTR : 0),
                                   bytes, filled ? argument->array.data : NULL, &error);
    OCL_CHECK_CODE(error, "clCreateBuffer");
    return buffer;
}

// Returns the argument's buffer or image, if it has one.
static cl_mem pass_argument(const ocl_session *session, cl_kernel kernel, cl_uint index,
                            const launch_argument *argument)
{
    cl_mem buffer = NULL;
    if (argument->role == ROLE_SCALAR) {
        const ocl_array *value = &argument->array;
        OCL_CHECK(clSetKernelArg(kernel, index, ocl_array_bytes(value), value->data));
    } else if (argument->role == ROLE_SCRATCH) {
        const size_t bytes = argument->scratch_bytes > 0 ? argument->scratch_bytes : 1;
        OCL_CHECK(clSetKernelArg(kernel, index, bytes, NULL));
    } else if (argument->role == ROLE_SAMPLER) {
        cl_sampler sampler = sampler_make(session, argument->sampler);
        OCL_CHECK(clSetKernelArg(kernel, index, sizeof(cl_sampler), &sampler));
    } else {
        buffer =
            argument->is_image ? image_make(session, argument) : make_buffer(session, argument);
        OCL_CHECK(clSetKernelArg(kernel, index, sizeof(cl_mem), &buffer));
    }
    return buffer;
}

static _Noreturn void explain_refusal(const ocl_session *session, const launch_case *launch,
                                      cl_kernel kernel, cl_int error)
{
    refusal why = {.error = error};
    OCL_CHECK(clGetKernelWorkGroupInfo(kernel, session->device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                       sizeof why.required_group, why.required_group, NULL));
    OCL_CHECK(clGetKernelWorkGroupInfo(kernel, session->device, CL_KERNEL_LOCAL_MEM_SIZE,
                                       sizeof why.local_bytes, &why.local_bytes, NULL));
    OCL_CHECK(clGetDeviceInfo(session->device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof why.local_limit,
                              &why.local_limit, NULL));
    refusal_explain(launch, &why);
}

void launch_prepare(launch_state *state, const char *kernel, const char *folder, const char *device)
{
    launch_case *launch = &state->launch;
    case_load(launch, kernel, folder);
    state->session = ocl_open(ocl_choose_device(device));
    pool *p = pool_new();
    state->kernel = make_kernel(p, &state->session, launch);
    check_signature(p, launch, state->kernel);
    pool_free(p);
    for (cl_uint i = 0; i < launch->argument_count; i++)
        state->buffers[i] = pass_argument(&state->session, state->kernel, i, &launch->arguments[i]);
}

void launch_start(const launch_state *state, cl_event *event)
{
    const launch_case *launch = &state->launch;
    if (case_is_empty(launch))
        return;
    const size_t *local = launch->local_dimensions > 0 ? launch->local : NULL;
    const cl_int error =
        clEnqueueNDRangeKernel(state->session.queue, state->kernel, launch->dimensions, NULL,
                               launch->global, local, 0, NULL, event);
    if (error != CL_SUCCESS)
        explain_refusal(&state->session, launch, state->kernel, error);
    OCL_CHECK(clFinish(state->session.queue));
}

void launch_save(const launch_state *state)
{
    const launch_case *launch = &state->launch;
    for (cl_uint i = 0; i < launch->argument_count; i++) {
        const ocl_array *array = &launch->arguments[i].array;
        if (state->buffers[i] == NULL || !case_is_result(&launch->arguments[i]))
            continue;
        if (launch->arguments[i].is_image)
            image_fetch(&state->session, state->buffers[i], array);
        else
            OCL_CHECK(clEnqueueReadBuffer(state->session.queue, state->buffers[i], CL_TRUE, 0,
                                          ocl_array_bytes(array), array->data, 0, NULL, NULL));
    }
    case_save_outputs(launch);
}

int launch_run(char *kernel, char *folder, void *device)
{
    static launch_state state;
    launch_prepare(&state, kernel, folder, device);
    launch_start(&state, NULL);
    launch_save(&state);
    return 0;
}
