// Wraps the calls that launch kernels.
#include <stdlib.h>
#include <string.h>

#include "base/event.h"
#include "failure.h"
#include "footprint.h"
#include "grid.h"
#include "journal.h"
#include "memory.h"
#include "settings.h"
#include "simulated/simulated.h"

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
        object *used = argument_object(&kernel->arguments[i]);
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

static cl_int launch(const request *asked, cl_kernel handle, const grid *shape)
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
