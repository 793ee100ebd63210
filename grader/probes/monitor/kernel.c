// Wraps the calls that make kernels, set their arguments and ask for their limits.
#include <stdlib.h>
#include <string.h>

#include "monitor.h"
#include "settings.h"

enum { NARROW_WARP = 8, MAX_NAME = 1024 };

static kernel_history *histories;

static kernel_history *history_of(const char *name)
{
    for (kernel_history *history = histories; history; history = history->next)
        if (strcmp(history->name, name) == 0)
            return history;
    kernel_history *added = allocate(sizeof *added);
    *added = (kernel_history){.name = pool_must_have(strdup(name)), .next = histories};
    histories = added;
    return added;
}

void kernel_forget_history(void)
{
    for (kernel_history *history = histories; history; history = history->next) {
        history->asked_limit = false;
        history->last_arguments = 0;
    }
}

api_object *argument_object(const argument *given)
{
    api_object *found = given->handle ? object_find(given->kind, given->handle) : NULL;
    return found && found->serial == given->serial && object_is_alive(found) ? found : NULL;
}

argument *arguments_copy(const argument *arguments, cl_uint count)
{
    argument *copy = duplicate(arguments, count * sizeof *arguments);
    for (cl_uint i = 0; i < count; i++)
        if (copy[i].value)
            copy[i].value = duplicate(copy[i].value, copy[i].size);
    return copy;
}

void arguments_free(argument *arguments, cl_uint count)
{
    for (cl_uint i = 0; i < count; i++)
        free(arguments[i].value);
    free(arguments);
}

static void at_death(api_object *self)
{
    kernel_record *kernel = (kernel_record *)self;
    arguments_free(kernel->arguments, kernel->argument_count);
}

void kernel_describe(kernel_record *kernel)
{
    char name[MAX_NAME] = "";
    real.clGetKernelInfo(kernel->base.handle, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    real.clGetKernelInfo(kernel->base.handle, CL_KERNEL_NUM_ARGS, sizeof kernel->argument_count,
                         &kernel->argument_count, NULL);
    kernel->history = history_of(name);
    kernel->arguments = allocate(kernel->argument_count * sizeof(argument));
    kernel->base.at_death = at_death;
}

static api_object *use_built_program(cl_program handle)
{
    api_object *program = object_use(KIND_PROGRAM, handle);
    if (program)
        failure_ignored(failure_find(FAILED_BUILD, program->serial, ANY), "called %s",
                        call_site()->call);
    return program;
}

cl_kernel clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret)
{
    ENTER(clCreateKernel, program, kernel_name, errcode_ret);
    call_about("kernel %.100s", kernel_name ? kernel_name : "NULL");
    api_object *parent = use_built_program(program);
    cl_kernel kernel = CREATE(clCreateKernel, prebuilt_for_kernels(program), kernel_name);
    object_create(KIND_KERNEL, kernel, parent);
    return call_end_with(kernel, errcode_ret);
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint num_kernels, cl_kernel *kernels,
                                cl_uint *num_kernels_ret)
{
    ENTER(clCreateKernelsInProgram, program, num_kernels, kernels, num_kernels_ret);
    api_object *parent = use_built_program(program);
    cl_uint count = 0;
    FORWARD(
        real.clCreateKernelsInProgram(prebuilt_for_kernels(program), num_kernels, kernels, &count));
    for (size_t i = 0; call_ok() && kernels && i < smaller(count, num_kernels); i++)
        object_create(KIND_KERNEL, kernels[i], parent);
    if (call_ok() && num_kernels_ret)
        *num_kernels_ret = count;
    return call_end();
}

// Without argument information, the test is that only a pointer may be set with no value.
static bool takes_pointer(cl_kernel kernel, cl_uint index)
{
    cl_kernel_arg_address_qualifier space;
    if (real.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space,
                                &space, NULL) == CL_SUCCESS)
        return space != CL_KERNEL_ARG_ADDRESS_PRIVATE;
    return real.clSetKernelArg(kernel, index, sizeof(cl_mem), NULL) == CL_SUCCESS;
}

// The object whose handle the value is, if it is one.
static const api_object *use_value(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    void *handle;
    if (!value || size != sizeof handle)
        return NULL;
    memcpy((void *)&handle, value, sizeof handle);
    if (object_find(KIND_MEMORY, handle))
        return object_use(KIND_MEMORY, handle);
    if (object_find(KIND_SAMPLER, handle))
        return object_use(KIND_SAMPLER, handle);
    const failure *creation = failure_find(FAILED_CREATION, KIND_MEMORY, ANY);
    if (!handle && creation && takes_pointer(kernel, index))
        failure_ignored(creation, "set the NULL buffer as a kernel's argument");
    return NULL;
}

static void set_argument(kernel_record *kernel, cl_uint index, size_t size, const void *value)
{
    if (index >= kernel->argument_count) {
        call_fail(CL_INVALID_ARG_INDEX, "The kernel has %u arguments, numbered from 0.",
                  kernel->argument_count);
        return;
    }
    const api_object *given = use_value(kernel->base.handle, index, size, value);
    FORWARD(real.clSetKernelArg(kernel->base.handle, index, size, value));
    // The simulated device knows the parameter's type, and has said more.
    if (call_status() == CL_INVALID_ARG_SIZE && !(real.is_simulated && value))
        call_explain(NULL, "The size given, %zu bytes, does not suit the parameter.", size);
    if (!call_ok())
        return;
    argument *slot = &kernel->arguments[index];
    free(slot->value);
    *slot =
        (argument){.is_set = true, .size = size, .value = value ? duplicate(value, size) : NULL};
    if (given) {
        slot->handle = given->handle;
        slot->kind = given->kind;
        slot->serial = given->serial;
    }
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value)
{
    ENTER(clSetKernelArg, kernel, arg_index, arg_size, arg_value);
    kernel_record *self = object_use(KIND_KERNEL, kernel);
    if (!self)
        return call_end();
    call_about("argument %u of kernel %s", arg_index, self->history->name);
    set_argument(self, arg_index, arg_size, arg_value);
    if (call_ok())
        failure_close(FAILED_ARGUMENT, self->base.serial, arg_index);
    else
        failure_open(FAILED_ARGUMENT, self->base.serial, arg_index);
    return call_end();
}

// The simulated device has OpenCL 1.2, so a clone is made as a program for that would make it.
cl_kernel clCloneKernel(cl_kernel source_kernel, cl_int *errcode_ret)
{
    ENTER(clCloneKernel, source_kernel, errcode_ret);
    const kernel_record *source = object_use(KIND_KERNEL, source_kernel);
    api_object *program = source ? source->base.parent : NULL;
    cl_kernel handle = real.is_simulated && program
                           ? CREATE(clCreateKernel, program->handle, source->history->name)
                           : CREATE(clCloneKernel, source_kernel);
    kernel_record *clone = object_create(KIND_KERNEL, handle, program);
    if (source && clone) {
        arguments_free(clone->arguments, clone->argument_count);
        clone->arguments = arguments_copy(source->arguments, source->argument_count);
    }
    return call_end_with(handle, errcode_ret);
}

size_t kernel_profile_limit(const kernel_record *kernel)
{
    size_t limit = settings.profile.kernel_group;
    for (size_t i = 0; i < settings.kernel_limit_count; i++)
        if (strcmp(settings.kernel_limits[i].kernel, kernel->history->name) == 0)
            limit = smaller(limit, settings.kernel_limits[i].group);
    return limit;
}

size_t kernel_group_limit(const kernel_record *kernel, cl_device_id device)
{
    size_t limit = SIZE_MAX;
    real.clGetKernelWorkGroupInfo(kernel->base.handle, device, CL_KERNEL_WORK_GROUP_SIZE,
                                  sizeof limit, &limit, NULL);
    return smaller(limit, kernel_profile_limit(kernel));
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info param_name, QUERY_PARAMETERS)
{
    ENTER(clGetKernelWorkGroupInfo, kernel, device, QUERY_ARGUMENTS);
    query asked = QUERY_ABOUT(kernel);
    const kernel_record *self = object_use(KIND_KERNEL, kernel);
    FORWARD(real.clGetKernelWorkGroupInfo(kernel, device, QUERY_ARGUMENTS));
    bool is_multiple = param_name == CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE;
    if (self && call_ok() && (is_multiple || param_name == CL_KERNEL_WORK_GROUP_SIZE)) {
        self->history->asked_limit = true;
        size_t limit = kernel_group_limit(self, device);
        size_t warp = settings.profile.warp_width;
        size_t multiple = limit % warp == 0 ? warp : smaller(NARROW_WARP, limit);
        if (settings.profile.type)
            query_answer_number(&asked, is_multiple ? multiple : limit);
    }
    return query_end(&asked);
}
