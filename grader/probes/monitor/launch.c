// Wraps the calls that launch kernels.
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "settings.h"

// A launch's shape is held to the device's limits and to the rules of OpenCL 1.2.

enum { SIZES_BYTES = 72 };

// "16 x 8"
static const char *spell(char text[SIZES_BYTES], const size_t *sizes, cl_uint dimensions)
{
    size_t length = 0;
    for (cl_uint i = 0; i < dimensions; i++)
        length += (size_t)snprintf(text + length, SIZES_BYTES - length, "%s%zu", i ? " x " : "",
                                   sizes[i]);
    return text;
}

static size_t product(const size_t *sizes, cl_uint dimensions)
{
    size_t total = 1;
    for (cl_uint i = 0; i < dimensions; i++)
        if (__builtin_mul_overflow(total, sizes[i], &total))
            return SIZE_MAX;
    return total;
}

static bool is_divisible(const grid *shape)
{
    for (cl_uint i = 0; shape->has_local && i < shape->dimensions; i++)
        if (shape->local[i] && shape->global[i] % shape->local[i] != 0)
            return false;
    return true;
}

// Gives the cause if the device below refused the shape.
static void grid_explain(const grid *shape)
{
    char global[SIZES_BYTES], local[SIZES_BYTES];
    spell(global, shape->global, shape->dimensions);
    if (call_status() == CL_INVALID_GLOBAL_WORK_SIZE && !product(shape->global, shape->dimensions))
        call_explain(ID_EMPTY_LAUNCH, "The global size is %s, so there are no work-items.", global);
    if (call_status() == CL_INVALID_WORK_GROUP_SIZE && !is_divisible(shape))
        call_explain(ID_GRID_NOT_DIVISIBLE,
                     "The global size, %s, is not a multiple of the local size, %s.", global,
                     spell(local, shape->local, shape->dimensions));
}

static void check_group(const grid *shape, const device_limits *limits, size_t own_limit)
{
    char local[SIZES_BYTES];
    spell(local, shape->local, shape->dimensions);
    size_t items = product(shape->local, shape->dimensions);
    size_t limit = smaller(own_limit, limits->group);
    if (items == 0)
        call_fail(CL_INVALID_WORK_GROUP_SIZE, "The local size is %s.", local);
    if (items > limit)
        call_fail_as(ID_GROUP_TOO_LARGE, CL_INVALID_WORK_GROUP_SIZE,
                     "The local size is %s, but %s allows at most %zu work-items in a group.",
                     local, limit < limits->group ? "on this device the kernel" : "this device",
                     limit);
    for (cl_uint i = 0; i < shape->dimensions; i++)
        if (shape->local[i] > limits->items[i])
            call_fail_as(
                ID_GROUP_TOO_LARGE, CL_INVALID_WORK_ITEM_SIZE,
                "The local size is %s, but this device allows at most %zu in dimension %u.", local,
                limits->items[i], i);
}

// An argument with no value is local memory, unless it has the size of a null buffer.
static size_t local_argument_bytes(const kernel_record *kernel)
{
    size_t bytes = 0;
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        const argument *given = &kernel->arguments[i];
        if (!given->value && given->size != sizeof(cl_mem))
            bytes += smaller(given->size, SIZE_MAX - bytes);
    }
    return bytes;
}

static void check_local_memory(const kernel_record *kernel, cl_device_id device,
                               const device_limits *limits)
{
    cl_ulong bytes = 0;
    real.clGetKernelWorkGroupInfo(kernel->base.handle, device, CL_KERNEL_LOCAL_MEM_SIZE,
                                  sizeof bytes, &bytes, NULL);
    // PoCL 6 always answers 0.
    if (bytes == 0)
        bytes = local_argument_bytes(kernel);
    if (bytes > limits->local_bytes)
        call_fail_as(ID_LOCAL_MEMORY_TOO_LARGE, CL_OUT_OF_RESOURCES,
                     "A group needs %zu bytes of local memory, but this device has %zu.",
                     (size_t)bytes, limits->local_bytes);
}

// The size that the kernel requires, or else the largest divisors that fit.
static void choose_local(grid *shape, cl_kernel kernel, cl_device_id device,
                         const device_limits *limits, size_t room)
{
    shape->has_local = true;
    real.clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                  sizeof shape->local, shape->local, NULL);
    if (shape->local[0])
        return;
    for (cl_uint i = 0; i < shape->dimensions; i++) {
        size_t size = smaller(room, limits->items[i]);
        while (size > 1 && shape->global[i] % size != 0)
            size--;
        shape->local[i] = size;
        room /= size;
    }
}

// Fails the call as an OpenCL 1.2 GPU would. Under a profile, chooses a local size if none is
// given.
static void grid_check(grid *shape, const kernel_record *kernel, cl_device_id device)
{
    device_limits limits = device_limits_of(device);
    size_t limit = kernel_group_limit(kernel, device);
    // Later versions allow empty and ragged grids, so without a profile the device decides.
    bool is_strict = settings.profile.type != 0 || real.is_simulated;
    if (is_strict && product(shape->global, shape->dimensions) == 0)
        call_take(CL_INVALID_GLOBAL_WORK_SIZE);
    if (is_strict && !shape->has_local)
        choose_local(shape, kernel->base.handle, device, &limits, smaller(limit, limits.group));
    // NVIDIA's driver names a limit of 256 for kernels that it runs in groups of 1024. Under a
    // profile, a real device is left to enforce its own.
    if (shape->has_local)
        check_group(shape, &limits, is_strict ? kernel_profile_limit(kernel) : limit);
    if (is_strict && !is_divisible(shape))
        call_take(CL_INVALID_WORK_GROUP_SIZE);
    check_local_memory(kernel, device, &limits);
}

// Launches.

typedef struct {
    kernel_record *kernel;
    grid shape;
    argument *arguments; // as they were at the call
    cl_uint argument_count;
} launch_details;

static void free_details(void *pointer)
{
    launch_details *details = pointer;
    arguments_free(details->arguments, details->argument_count);
}

static void set_below(const kernel_record *kernel, const argument *arguments)
{
    for (cl_uint i = 0; i < kernel->argument_count; i++)
        if (arguments[i].is_set && (!arguments[i].handle || argument_object(&arguments[i])))
            real.clSetKernelArg(kernel->base.handle, i, arguments[i].size, arguments[i].value);
}

static cl_int launch_below(command *self, cl_command_queue queue, cl_event *event)
{
    const launch_details *details = self->details;
    const grid *shape = &details->shape;
    if (real.is_simulated) {
        cl_int status = simulated_launch(self, details->kernel, details->arguments, shape);
        return status == CL_SUCCESS ? command_do_nothing(self, queue, event) : status;
    }
    // The program may have set other arguments while this launch waited.
    if (self->has_waited)
        set_below(details->kernel, details->arguments);
    cl_int status =
        real.clEnqueueNDRangeKernel(queue, details->kernel->base.handle, shape->dimensions,
                                    shape->has_offset ? shape->offset : NULL, shape->global,
                                    shape->has_local ? shape->local : NULL, 0, NULL, event);
    if (status == CL_SUCCESS)
        status = real.clFinish(queue);
    if (self->has_waited)
        set_below(details->kernel, details->kernel->arguments);
    return status;
}

static cl_int run_launch(command *self, cl_command_queue queue, cl_event *event)
{
    const launch_details *details = self->details;
    journal_launch(details->kernel);
    footprint *touched = footprint_begin(self, details->arguments, details->argument_count);
    cl_int status = settings.knock_out ? command_do_nothing(self, queue, event)
                                       : launch_below(self, queue, event);
    footprint_end(touched, details->kernel->history->name, status == CL_SUCCESS);
    return status;
}

static void hold_arguments(command *self, const kernel_record *kernel)
{
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        api_object *used = argument_object(&kernel->arguments[i]);
        command_hold(self, used);
        if (used || !kernel->arguments[i].handle)
            continue;
        report_finding(ID_USE_AFTER_RELEASE, call_site(),
                       "Kernel %s was launched after the object in its argument %u was released.",
                       kernel->history->name, i);
        call_fail(CL_INVALID_KERNEL_ARGS, "The object in argument %u had been released.", i);
    }
}

// The index of the first argument that was never set, or the number of arguments.
static cl_uint first_unset(const kernel_record *kernel)
{
    cl_uint index = 0;
    while (index < kernel->argument_count && kernel->arguments[index].is_set)
        index++;
    return index;
}

// Local memory is left out, since it changes with the local size.
static uint64_t hash_arguments(const kernel_record *kernel)
{
    uint64_t hash = hash_text(kernel->history->name);
    for (cl_uint i = 0; i < kernel->argument_count; i++)
        if (kernel->arguments[i].value)
            hash = hash_bytes(hash, kernel->arguments[i].value, kernel->arguments[i].size);
    return hash;
}

static void follow_failures(const kernel_record *kernel)
{
    kernel_history *history = kernel->history;
    uint64_t name = hash_text(history->name);
    failure_ignored(failure_find(FAILED_ARGUMENT, kernel->base.serial, ANY), "launched the kernel");
    if (call_ok()) {
        failure_close(FAILED_LAUNCH, ANY, name);
        failure_ignored(failure_find(FAILED_READ, ANY, ANY), "launched kernel %s", history->name);
        history->last_arguments = hash_arguments(kernel);
        return;
    }
    // A program that tries ever larger groups already has its results.
    if (history->last_arguments == hash_arguments(kernel))
        return;
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        const memory *used = (const memory *)argument_object(&kernel->arguments[i]);
        if (used && used->base.kind == KIND_MEMORY && !(used->flags & CL_MEM_READ_ONLY))
            failure_open(FAILED_LAUNCH, used->root->base.serial, name);
    }
}

static void set_duration(command *self, const char *kernel, bool has_local)
{
    for (size_t i = 0; i < settings.duration_count; i++) {
        const kernel_duration *given = &settings.durations[i];
        if (strcmp(given->kernel, kernel) == 0)
            self->duration = has_local ? given->with_local_size : given->without_local_size;
    }
}

static void check_launch(command *self, kernel_record *kernel, const grid *asked)
{
    launch_details *details = self->details;
    *details =
        (launch_details){kernel, *asked, arguments_copy(kernel->arguments, kernel->argument_count),
                         kernel->argument_count};
    self->free_details = free_details;
    command_hold(self, &kernel->base);
    hold_arguments(self, kernel);
    set_duration(self, kernel->history->name, asked->has_local);

    // Arguments can be set in ways that the monitor does not see, so the device decides if it can.
    cl_uint unset = first_unset(kernel);
    if (unset < kernel->argument_count &&
        (real.is_simulated || settings.knock_out || command_must_wait(self)))
        call_take(CL_INVALID_KERNEL_ARGS);
    if (call_ok())
        grid_check(&details->shape, kernel, self->queue->device);
    if (call_ok() && real.is_simulated)
        simulated_check_launch(kernel, self->queue, &details->shape);
}

static void explain_refusal(const kernel_record *kernel, const grid *asked)
{
    cl_uint unset = first_unset(kernel);
    if (call_status() == CL_INVALID_KERNEL_ARGS && unset < kernel->argument_count)
        call_explain(ID_ARGUMENT_NOT_SET, "Argument %u was never set. The kernel has %u, from 0.",
                     unset, kernel->argument_count);
    grid_explain(asked);
}

static void report(const kernel_record *kernel, const grid *shape, size_t limit)
{
    probe_event launch = {.kind = EVENT_LAUNCH,
                          .kernel = kernel->history->name,
                          .dimensions = shape->dimensions,
                          .has_local = shape->has_local,
                          .limit = limit,
                          .asked_limit = kernel->history->asked_limit,
                          .status = call_status()};
    memcpy(launch.global, shape->global, sizeof launch.global);
    memcpy(launch.local, shape->local, sizeof launch.local);
    report_launch(call_site(), launch);
}

static cl_int launch(const enqueuing *asked, cl_kernel handle, const grid *shape)
{
    kernel_record *kernel = object_use(KIND_KERNEL, handle);
    command *self = command_new(asked, &(launch_details){0}, sizeof(launch_details));
    if (!kernel) {
        command_submit(self, run_launch);
        return call_end();
    }
    call_about("kernel %s", kernel->history->name);
    size_t limit = self->queue ? kernel_group_limit(kernel, self->queue->device) : 0;
    check_launch(self, kernel, shape);
    // The simulator refuses nothing more, and a launch there may end the process.
    if (real.is_simulated)
        report(kernel, shape, limit);
    command_submit(self, run_launch);
    explain_refusal(kernel, shape);
    if (!real.is_simulated)
        report(kernel, shape, limit);
    follow_failures(kernel);
    return call_end();
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, EVENT_PARAMETERS)
{
    ENTER(clEnqueueNDRangeKernel, command_queue, kernel, work_dim, global_work_offset,
          global_work_size, local_work_size, EVENT_ARGUMENTS);
    grid shape = {.dimensions = 1};
    if (work_dim < 1 || work_dim > 3) {
        call_fail(CL_INVALID_WORK_DIMENSION, "A grid has 1, 2 or 3 dimensions, not %u.", work_dim);
    } else if (!global_work_size) {
        call_fail(CL_INVALID_GLOBAL_WORK_SIZE, "The global size is NULL.");
    } else {
        shape = (grid){.dimensions = work_dim,
                       .has_offset = global_work_offset != NULL,
                       .has_local = local_work_size != NULL};
        memcpy(shape.global, global_work_size, work_dim * sizeof(size_t));
        if (global_work_offset)
            memcpy(shape.offset, global_work_offset, work_dim * sizeof(size_t));
        if (local_work_size)
            memcpy(shape.local, local_work_size, work_dim * sizeof(size_t));
    }
    return launch(REQUEST(CL_COMMAND_NDRANGE_KERNEL, false), kernel, &shape);
}

cl_int clEnqueueTask(cl_command_queue command_queue, cl_kernel kernel, EVENT_PARAMETERS)
{
    ENTER(clEnqueueTask, command_queue, kernel, EVENT_ARGUMENTS);
    grid shape = {.dimensions = 1, .has_local = true, .global = {1}, .local = {1}};
    return launch(REQUEST(CL_COMMAND_TASK, false), kernel, &shape);
}

// A native kernel is a host function that runs as a command.

typedef struct {
    void(CL_CALLBACK *function)(void *);
    unsigned char *block;
    size_t block_bytes;
    cl_uint count;
    cl_mem *handles;
    const void **places; // of the handles in the block
} native_details;

static void free_native_details(void *pointer)
{
    native_details *details = pointer;
    free(details->block);
    free((void *)details->handles);
    free((void *)details->places);
}

static cl_int run_native(command *self, cl_command_queue queue, cl_event *event)
{
    const native_details *details = self->details;
    // The function is host code that runs after these commands, and may use what they read.
    order_learn(&self->past);
    for (cl_uint i = 0; i < details->count; i++) {
        memory *used = object_find(KIND_MEMORY, details->handles[i]);
        const area whole = area_of_whole(used);
        simulated_host_wrote(&whole);
        used->root->may_hold_data = true;
        used->root->is_unfetched = false;
    }
    return real.clEnqueueNativeKernel(queue, details->function, details->block,
                                      details->block_bytes, details->count, details->handles,
                                      details->places, 0, NULL, event);
}

cl_int clEnqueueNativeKernel(cl_command_queue command_queue, void(CL_CALLBACK *user_func)(void *),
                             void *args, size_t cb_args, cl_uint num_mem_objects,
                             const cl_mem *mem_list, const void **args_mem_loc, EVENT_PARAMETERS)
{
    ENTER(clEnqueueNativeKernel, command_queue, user_func, args, cb_args, num_mem_objects, mem_list,
          args_mem_loc, EVENT_ARGUMENTS);
    command *self = command_new(REQUEST(CL_COMMAND_NATIVE_KERNEL, false),
                                &(native_details){.function = user_func}, sizeof(native_details));
    native_details *details = self->details;
    self->free_details = free_native_details;
    if (!user_func || !args != !cb_args ||
        (num_mem_objects && !(args && mem_list && args_mem_loc))) {
        call_fail(CL_INVALID_VALUE, "The function is NULL, or a list does not match its length.");
    } else if (args) {
        details->block = duplicate(args, cb_args);
        details->block_bytes = cb_args;
        details->count = num_mem_objects;
    }
    if (details->count) {
        details->handles =
            (cl_mem *)duplicate((const void *)mem_list, details->count * sizeof(cl_mem));
        details->places = (const void **)allocate(details->count * sizeof(void *));
    }
    for (cl_uint i = 0; mem_list && args_mem_loc && i < details->count; i++) {
        command_hold(self, object_use(KIND_MEMORY, mem_list[i]));
        details->places[i] = details->block + ((const char *)args_mem_loc[i] - (const char *)args);
    }
    command_submit(self, run_native);
    return call_end();
}
