// Checks queries, and wraps those that the monitor has little to add to.
#include <string.h>

#include "monitor.h"
#include "parameter.h"

// Room from this size up is a buffer for any answer, and not a variable of the wrong type.
enum { SCRATCH_BYTES = 64 };

cl_int reply_with(const query *to, const void *value, size_t bytes)
{
    if (to->value && to->size < bytes)
        return CL_INVALID_VALUE;
    if (to->value)
        memcpy(to->value, value, bytes);
    if (to->size_ret)
        *to->size_ret = bytes;
    return CL_SUCCESS;
}

void query_answer(const query *asked, const void *value, size_t bytes)
{
    FORWARD(reply_with(asked, value, bytes));
}

void query_answer_number(const query *asked, cl_ulong number)
{
    cl_uint narrow = (cl_uint)number;
    if (parameter_numbered(asked->name)->bytes == sizeof narrow)
        query_answer(asked, &narrow, sizeof narrow);
    else
        query_answer(asked, &number, sizeof number);
}

static void check_size(const query *asked, const parameter *known)
{
    if (call_status() == CL_INVALID_VALUE && asked->size < known->bytes) {
        call_explain(ID_QUERY_WRONG_SIZE, "The value (%s%s) needs %zu bytes, but got room for %zu.",
                     known->shape == SHAPE_ARRAY ? "an array of " : "a ", known->type, known->bytes,
                     asked->size);
        report_finding(ID_QUERY_WRONG_SIZE, call_site(), "%s", call_failure());
    } else if (call_status() == CL_INVALID_VALUE && known->shape != SHAPE_FIXED) {
        call_explain(ID_QUERY_WRONG_SIZE, "The value does not fit in %zu bytes.", asked->size);
    } else if (call_ok() && known->shape == SHAPE_FIXED && !asked->size_ret &&
               asked->size > known->bytes && asked->size < SCRATCH_BYTES) {
        report_finding(ID_QUERY_WRONG_SIZE, call_site(),
                       "%s for %s was given a variable of %zu bytes, but the value is a %s of %zu "
                       "bytes. The other %zu bytes were not set.",
                       call_site()->call, known->name, asked->size, known->type, known->bytes,
                       asked->size - known->bytes);
    }
}

// Every platform and device has these. Programs may probe for the rest.
static bool is_required(const parameter *known)
{
    return known && known->number < CL_DEVICE_DOUBLE_FP_CONFIG;
}

static void follow_failures(const query *asked, const parameter *known)
{
    uint64_t subject = (uintptr_t)asked->subject;
    const failure *earlier = failure_find(FAILED_QUERY, ANY, ANY);
    if (earlier && earlier->subject == subject && earlier->detail != asked->name) {
        // The name may be wanted for the error message.
        if (asked->name == CL_DEVICE_NAME || asked->name == CL_PLATFORM_NAME)
            return;
        failure_ignored(earlier, "asked for %s", known ? known->name : "another value");
    }
    failure_close(FAILED_QUERY, ANY, ANY);
    // After a failure that is not its fault, a program may ask on and return the first error.
    if (!call_ok() && is_required(known) && machine_broken_status(asked) == CL_SUCCESS)
        failure_open(FAILED_QUERY, subject, asked->name);
}

cl_int query_end(const query *asked)
{
    const parameter *known = parameter_numbered(asked->name);
    if (known)
        call_about("%s", known->name);
    else
        call_about("parameter 0x%x", asked->name);
    if (known && asked->value && machine_broken_status(asked) == CL_SUCCESS)
        check_size(asked, known);
    follow_failures(asked, known);
    return call_end();
}

cl_int clGetContextInfo(cl_context context, cl_context_info param_name, QUERY_PARAMETERS)
{
    ENTER(clGetContextInfo, context, QUERY_ARGUMENTS);
    query asked = QUERY_ABOUT(context);
    const api_object *self = object_use(KIND_CONTEXT, context);
    if (self && param_name == CL_CONTEXT_REFERENCE_COUNT)
        query_answer_number(&asked, object_reference_count(self));
    else
        FORWARD(real.clGetContextInfo(context, QUERY_ARGUMENTS));
    return query_end(&asked);
}

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info param_name, QUERY_PARAMETERS)
{
    ENTER(clGetSamplerInfo, sampler, QUERY_ARGUMENTS);
    query asked = QUERY_ABOUT(sampler);
    const api_object *self = object_use(KIND_SAMPLER, sampler);
    if (self && param_name == CL_SAMPLER_REFERENCE_COUNT)
        query_answer_number(&asked, object_reference_count(self));
    else
        FORWARD(real.clGetSamplerInfo(sampler, QUERY_ARGUMENTS));
    return query_end(&asked);
}

char *query_source(cl_program program)
{
    size_t size = 0;
    real.clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
    char *text = allocate(size + 1);
    real.clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, text, NULL);
    return text;
}

cl_int clGetProgramInfo(cl_program program, cl_program_info param_name, QUERY_PARAMETERS)
{
    ENTER(clGetProgramInfo, program, QUERY_ARGUMENTS);
    query asked = QUERY_ABOUT(program);
    const api_object *self = object_use(KIND_PROGRAM, program);
    prebuilt_settle(program);
    if (self && param_name == CL_PROGRAM_REFERENCE_COUNT)
        query_answer_number(&asked, object_reference_count(self));
    else
        FORWARD(real.clGetProgramInfo(program, QUERY_ARGUMENTS));
    return query_end(&asked);
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device,
                             cl_program_build_info param_name, QUERY_PARAMETERS)
{
    ENTER(clGetProgramBuildInfo, program, device, QUERY_ARGUMENTS);
    object_use(KIND_PROGRAM, program);
    prebuilt_settle(program);
    FORWARD(real.clGetProgramBuildInfo(program, device, QUERY_ARGUMENTS));
    return query_end(&QUERY_ABOUT(program));
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info param_name, QUERY_PARAMETERS)
{
    ENTER(clGetKernelInfo, kernel, QUERY_ARGUMENTS);
    query asked = QUERY_ABOUT(kernel);
    const api_object *self = object_use(KIND_KERNEL, kernel);
    if (self && param_name == CL_KERNEL_REFERENCE_COUNT)
        query_answer_number(&asked, object_reference_count(self));
    else if (self && self->parent && param_name == CL_KERNEL_PROGRAM) // and not its stand-in
        query_answer(&asked, (const void *)&self->parent->handle, sizeof(cl_program));
    else
        FORWARD(real.clGetKernelInfo(kernel, QUERY_ARGUMENTS));
    return query_end(&asked);
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint arg_indx, cl_kernel_arg_info param_name,
                          QUERY_PARAMETERS)
{
    ENTER(clGetKernelArgInfo, kernel, arg_indx, QUERY_ARGUMENTS);
    object_use(KIND_KERNEL, kernel);
    FORWARD(real.clGetKernelArgInfo(kernel, arg_indx, QUERY_ARGUMENTS));
    return query_end(&QUERY_ABOUT(kernel));
}

cl_int clGetImageInfo(cl_mem image, cl_image_info param_name, QUERY_PARAMETERS)
{
    ENTER(clGetImageInfo, image, QUERY_ARGUMENTS);
    object_use(KIND_MEMORY, image);
    FORWARD(real.clGetImageInfo(image, QUERY_ARGUMENTS));
    return query_end(&QUERY_ABOUT(image));
}
