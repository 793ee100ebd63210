// Runs one case on an OpenCL device: builds the kernel, gives it its arguments, launches it and
// saves its outputs. The process ends with the case, which releases everything.
#include <stdlib.h>

#include "probes/driver/driver.h"

// A case whose kernel is built and has its arguments.
typedef struct {
    pool *pool;
    const case_launch *launch;
    ocl_session session;
    cl_kernel kernel;
    cl_mem buffers[CASE_MOST_ARGUMENTS];
} launch_state;

// ---- The kernel ----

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

static cl_program build_program(pool *p, const ocl_session *session, const case_launch *launch)
{
    const char *source = pool_adopt(p, ocl_read_source("kernel.cl"));
    const bytes prebuilt = binaries_find(p, source, compile_options(p, launch->options));
    cl_program program = compile_binary(session, prebuilt);
    if (program != NULL)
        return program;
    const char *with_names = text_format(p, "-cl-kernel-arg-info %s", launch->options);
    bool built = false;
    program = compile_source(session, source, compile_options(p, with_names), &built);
    if (!built)
        stop_with_finding(ID_KERNEL_COMPILE_ERROR, launch->kernel, "%s",
                          ocl_build_log(program, session->device));
    return program;
}

static cl_kernel make_kernel(pool *p, const ocl_session *session, const case_launch *launch)
{
    cl_program program = build_program(p, session, launch);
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
    sim_parameter parameter = {.name = parameter_text(p, kernel, index, CL_KERNEL_ARG_NAME),
                               .type = parameter_text(p, kernel, index, CL_KERNEL_ARG_TYPE_NAME)};
    parameter.space = space == CL_KERNEL_ARG_ADDRESS_GLOBAL     ? SPACE_GLOBAL
                      : space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? SPACE_CONSTANT
                      : space == CL_KERNEL_ARG_ADDRESS_LOCAL    ? SPACE_LOCAL
                                                                : SPACE_PRIVATE;
    parameter.kind = access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY ? PARAMETER_WRITE_IMAGE
                     : access != CL_KERNEL_ARG_ACCESS_NONE     ? PARAMETER_READ_IMAGE
                     : text_equal(parameter.type, "sampler_t") ? PARAMETER_SAMPLER
                     : parameter.space != SPACE_PRIVATE        ? PARAMETER_POINTER
                                                               : PARAMETER_VALUE;
    return parameter;
}

static void check_signature(pool *p, const case_launch *launch, cl_kernel kernel)
{
    cl_uint count = 0;
    OCL_CHECK(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    sim_parameter *parameters = pool_alloc(p, count * sizeof *parameters);
    for (cl_uint i = 0; count == launch->argument_count && i < count; i++) {
        parameters[i] = describe_parameter(p, kernel, i);
        // OpenCL tells a scalar's size only by refusing a value of another size.
        const ocl_array *value = &launch->arguments[i].array;
        if (parameters[i].kind == PARAMETER_VALUE && launch->arguments[i].role == ARGUMENT_SCALAR &&
            clSetKernelArg(kernel, i, ocl_array_bytes(value), value->data) != CL_INVALID_ARG_SIZE)
            parameters[i].size = ocl_array_bytes(value);
    }
    signature_check(p, launch, parameters, count);
}

// ---- Its arguments ----

static cl_mem make_image(const ocl_session *session, const launch_argument *argument)
{
    const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                                 .image_width = argument->array.shape[1],
                                 .image_height = argument->array.shape[0]};
    const cl_image_format format = case_image_format(argument);
    const bool filled = argument->role == ARGUMENT_INPUT;
    cl_int error = CL_SUCCESS;
    cl_mem image = clCreateImage(
        session->context, filled ? CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR : CL_MEM_WRITE_ONLY,
        &format, &shape, filled ? argument->array.data : NULL, &error);
    // Some builds of PoCL have only images of four channels.
    if (error == CL_IMAGE_FORMAT_NOT_SUPPORTED || error == CL_INVALID_OPERATION)
        events_write(
            &(probe_event){.kind = EVENT_DEVICE_LACKS, .what = "images of this case's format"});
    OCL_CHECK_CODE(error, "clCreateImage");
    return image;
}

static void fetch_image(const ocl_session *session, cl_mem image, const ocl_array *array)
{
    const size_t origin[3] = {0};
    const size_t region[3] = {array->shape[1], array->shape[0], 1};
    OCL_CHECK(clEnqueueReadImage(session->queue, image, CL_TRUE, origin, region, 0, 0, array->data,
                                 0, NULL, NULL));
}

static cl_sampler make_sampler(const ocl_session *session, const launch_argument *argument)
{
    cl_int error = CL_SUCCESS;
    cl_sampler sampler =
        clCreateSampler(session->context, argument->normalised, CL_ADDRESS_NONE + argument->address,
                        argument->linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &error);
    OCL_CHECK_CODE(error, "clCreateSampler");
    return sampler;
}

// A buffer cannot be empty, so an empty array is a null pointer: any use of it is out of range.
static cl_mem make_buffer(const ocl_session *session, const launch_argument *argument)
{
    const size_t bytes = ocl_array_bytes(&argument->array);
    if (bytes == 0)
        return NULL;
    const bool filled = argument->role != ARGUMENT_OUTPUT;
    const cl_mem_flags access =
        argument->role == ARGUMENT_INPUT ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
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
    if (argument->role == ARGUMENT_SCALAR) {
        const ocl_array *value = &argument->array;
        OCL_CHECK(clSetKernelArg(kernel, index, ocl_array_bytes(value), value->data));
    } else if (argument->role == ARGUMENT_SCRATCH) {
        const size_t bytes = argument->scratch_bytes > 0 ? argument->scratch_bytes : 1;
        OCL_CHECK(clSetKernelArg(kernel, index, bytes, NULL));
    } else if (argument->role == ARGUMENT_SAMPLER) {
        cl_sampler sampler = make_sampler(session, argument);
        OCL_CHECK(clSetKernelArg(kernel, index, sizeof(cl_sampler), &sampler));
    } else {
        buffer =
            argument->is_image ? make_image(session, argument) : make_buffer(session, argument);
        OCL_CHECK(clSetKernelArg(kernel, index, sizeof(cl_mem), &buffer));
    }
    return buffer;
}

// ---- The launch ----

static _Noreturn void explain_refusal(const ocl_session *session, const case_launch *launch,
                                      cl_kernel kernel, cl_int error)
{
    launch_refusal why = {.error = error};
    OCL_CHECK(clGetKernelWorkGroupInfo(kernel, session->device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                       sizeof why.required_group, why.required_group, NULL));
    OCL_CHECK(clGetKernelWorkGroupInfo(kernel, session->device, CL_KERNEL_LOCAL_MEM_SIZE,
                                       sizeof why.local_bytes, &why.local_bytes, NULL));
    OCL_CHECK(clGetDeviceInfo(session->device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof why.local_limit,
                              &why.local_limit, NULL));
    refusal_explain(launch, &why);
}

static void launch_prepare(launch_state *state, const char *kernel, const char *folder,
                           const char *device)
{
    pool *p = state->pool = pool_new();
    const case_launch *launch = case_load(p, kernel, folder);
    state->launch = launch;
    state->session = ocl_open(ocl_choose_device(device));
    state->kernel = make_kernel(p, &state->session, launch);
    check_signature(p, launch, state->kernel);
    for (cl_uint i = 0; i < launch->argument_count; i++)
        state->buffers[i] = pass_argument(&state->session, state->kernel, i, &launch->arguments[i]);
}

// `event` may be NULL, and is left alone when the grid is empty.
static void launch_start(const launch_state *state, cl_event *event)
{
    const case_launch *launch = state->launch;
    if (case_is_empty(launch))
        return;
    const size_t *local = launch->has_local ? launch->local : NULL;
    const cl_int error =
        clEnqueueNDRangeKernel(state->session.queue, state->kernel, launch->dimensions, NULL,
                               launch->global, local, 0, NULL, event);
    if (error != CL_SUCCESS)
        explain_refusal(&state->session, launch, state->kernel, error);
    OCL_CHECK(clFinish(state->session.queue));
}

static void launch_save(const launch_state *state, const char *folder)
{
    const case_launch *launch = state->launch;
    for (cl_uint i = 0; i < launch->argument_count; i++) {
        const ocl_array *array = &launch->arguments[i].array;
        if (state->buffers[i] == NULL || !case_is_result(&launch->arguments[i]))
            continue;
        if (launch->arguments[i].is_image)
            fetch_image(&state->session, state->buffers[i], array);
        else
            OCL_CHECK(clEnqueueReadBuffer(state->session.queue, state->buffers[i], CL_TRUE, 0,
                                          ocl_array_bytes(array), array->data, 0, NULL, NULL));
    }
    case_save_outputs(state->pool, launch, folder);
}

int device_run_case(const char *kernel, const char *folder, const char *device)
{
    static launch_state state;
    launch_prepare(&state, kernel, folder, device);
    launch_start(&state, NULL);
    launch_save(&state, folder);
    return 0;
}

// ---- Timing ----

// A slow kernel gets fewer runs.
enum { FEWEST_RUNS = 3, MOST_RUNS = 15, ENOUGH_MS = 500 };

// A kernel that works in place must meet the same data each time.
static void restore_inputs(const launch_state *state)
{
    for (cl_uint i = 0; i < state->launch->argument_count; i++) {
        const launch_argument *argument = &state->launch->arguments[i];
        if (argument->role == ARGUMENT_INOUT && state->buffers[i] != NULL)
            OCL_CHECK(clEnqueueWriteBuffer(state->session.queue, state->buffers[i], CL_TRUE, 0,
                                           ocl_array_bytes(&argument->array), argument->array.data,
                                           0, NULL, NULL));
    }
}

static double time_once(const launch_state *state)
{
    restore_inputs(state);
    cl_event event = NULL;
    launch_start(state, &event);
    if (event == NULL)
        stop_with_error("a launch of no work-items cannot be timed");
    const double ms = ocl_event_ms(event);
    OCL_CHECK(clReleaseEvent(event));
    return ms;
}

static int shorter_first(const void *a, const void *b)
{
    const double x = *(const double *)a;
    const double y = *(const double *)b;
    return (x > y) - (x < y);
}

static double median_ms(const launch_state *state)
{
    double times[MOST_RUNS];
    size_t count = 0;
    for (double spent = 0; count < MOST_RUNS && (count < FEWEST_RUNS || spent < ENOUGH_MS);) {
        times[count] = time_once(state);
        spent += times[count++];
    }
    qsort(times, count, sizeof times[0], shorter_first);
    return (times[(count - 1) / 2] + times[count / 2]) / 2;
}

// Each input is read once and each output is written once.
static size_t useful_bytes(const case_launch *launch)
{
    size_t bytes = 0;
    for (cl_uint i = 0; i < launch->argument_count; i++) {
        const launch_argument *argument = &launch->arguments[i];
        if (argument->role == ARGUMENT_INPUT || case_is_result(argument))
            bytes += ocl_array_bytes(&argument->array) * (argument->role == ARGUMENT_INOUT ? 2 : 1);
    }
    return bytes;
}

int device_time_case(const char *kernel, const char *folder, const char *device)
{
    static launch_state state;
    launch_prepare(&state, kernel, folder, device);
    launch_start(&state, NULL); // the warm-up
    const double ms = median_ms(&state);
    launch_save(&state, folder);
    cl_device_type type = 0;
    OCL_CHECK(clGetDeviceInfo(state.session.device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
    printf("timed %.0f %zu %s\n", ms * 1e6, useful_bytes(state.launch),
           type & CL_DEVICE_TYPE_CPU ? "cpu" : "other");
    return 0;
}
