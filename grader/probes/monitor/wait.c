// Wraps the calls that wait, and those about events, markers and barriers.
#include "command.h"
#include "settings.h"

enum { QUEUED_BEFORE_START_NS = 30000, SUBMITTED_BEFORE_START_NS = 20000 };

cl_int clFlush(cl_command_queue command_queue)
{
    ENTER(clFlush, command_queue);
    object_use(KIND_QUEUE, command_queue);
    FORWARD(real.clFlush(command_queue));
    flush_queue(command_queue);
    return call_end();
}

cl_int clFinish(cl_command_queue command_queue)
{
    ENTER(clFinish, command_queue);
    const queue_record *queue = object_use(KIND_QUEUE, command_queue);
    FORWARD(real.clFinish(command_queue));
    command_count_wait();
    flush_queue(command_queue);
    if (queue && call_ok())
        command_wait(&queue->all);
    return call_end();
}

static cl_int wait_for(command *awaited)
{
    if (awaited->base.is_foreign)
        return real.clWaitForEvents(1, (cl_event *)&awaited->base.handle);
    object_hold(&awaited->base);
    command_wait(&awaited->past);
    cl_int status = awaited->status;
    object_drop(&awaited->base);
    return status < 0 ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS;
}

cl_int clWaitForEvents(cl_uint num_events, const cl_event *event_list)
{
    ENTER(clWaitForEvents, num_events, event_list);
    if (num_events == 0 || !event_list) {
        call_fail(CL_INVALID_VALUE, "The list of events is empty.");
        return call_end();
    }
    for (cl_uint i = 0; i < num_events; i++) {
        const command *awaited = object_use(KIND_EVENT, event_list[i]);
        if (awaited)
            flush_queue(awaited->asked.queue);
    }
    command_count_wait();
    bool is_sound = call_ok();
    for (cl_uint i = 0; is_sound && i < num_events; i++) {
        command *awaited = object_use(KIND_EVENT, event_list[i]);
        if (awaited)
            call_take(wait_for(awaited));
    }
    return call_end();
}

cl_event clCreateUserEvent(cl_context context, cl_int *errcode_ret)
{
    ENTER(clCreateUserEvent, context, errcode_ret);
    api_object *parent = object_use(KIND_CONTEXT, context);
    cl_event event = CREATE(clCreateUserEvent, context);
    command *self = object_create(KIND_EVENT, event, parent);
    if (self)
        command_start_user_event(self);
    return call_end_with(event, errcode_ret);
}

cl_int clSetUserEventStatus(cl_event event, cl_int execution_status)
{
    ENTER(clSetUserEventStatus, event, execution_status);
    command *self = object_use(KIND_EVENT, event);
    if (self && self->asked.type != CL_COMMAND_USER)
        call_fail(CL_INVALID_EVENT, "The event is not a user event.");
    FORWARD(real.clSetUserEventStatus(event, execution_status));
    if (call_ok())
        command_end_user_event(self, execution_status);
    return call_end();
}

cl_int clSetEventCallback(cl_event event, cl_int command_exec_callback_type,
                          void(CL_CALLBACK *pfn_notify)(cl_event, cl_int, void *), void *user_data)
{
    ENTER(clSetEventCallback, event, command_exec_callback_type, pfn_notify, user_data);
    command *self = object_use(KIND_EVENT, event);
    cl_int status = command_exec_callback_type;
    if (!pfn_notify || status < CL_COMPLETE || status > CL_SUBMITTED)
        call_fail(CL_INVALID_VALUE, "The callback is NULL, or its status is not one to wait for.");
    if (!self || !call_ok())
        return call_end();
    if (self->base.is_foreign)
        wait_for(self);
    callback_add(&self->callbacks, &(callback){.on_event = pfn_notify,
                                               .handle = event,
                                               .user_data = user_data,
                                               .status = status,
                                               .held = &self->base});
    command_notify(self);
    return call_end();
}

static void answer_status(const command *self, const query *asked)
{
    const bool is_complete = asked->value && self->status == CL_COMPLETE;
    const cl_int status = is_complete && flush_keeps_queued(self) ? CL_QUEUED : self->status;
    query_answer(asked, &status, sizeof status);
    if (call_ok() && asked->value && status == CL_COMPLETE)
        command_wait(&self->past);
}

static bool answer_about_event(const command *self, const query *asked)
{
    switch (asked->name) {
    case CL_EVENT_COMMAND_QUEUE:
        query_answer_number(asked, (uintptr_t)self->asked.queue);
        return true;
    case CL_EVENT_COMMAND_TYPE:
        query_answer_number(asked, self->asked.type);
        return true;
    case CL_EVENT_REFERENCE_COUNT:
        query_answer_number(asked, object_reference_count(&self->base));
        return true;
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
        answer_status(self, asked);
        return true;
    default:
        return false;
    }
}

cl_int clGetEventInfo(cl_event event, cl_event_info param_name, QUERY_PARAMETERS)
{
    ENTER(clGetEventInfo, event, QUERY_ARGUMENTS);
    query asked = QUERY_ABOUT(event);
    const command *self = object_use(KIND_EVENT, event);
    if (self && (self->base.is_foreign || !answer_about_event(self, &asked)))
        FORWARD(real.clGetEventInfo(event, QUERY_ARGUMENTS));
    return query_end(&asked);
}

static void check_profiling(const command *self)
{
    if (!self->is_profiled) {
        call_fail(CL_PROFILING_INFO_NOT_AVAILABLE,
                  "The event is not from a queue made with CL_QUEUE_PROFILING_ENABLE.");
    } else if (self->status < 0) {
        call_fail(CL_PROFILING_INFO_NOT_AVAILABLE, "The command failed.");
    } else if (!order_is_known(self->moment)) {
        report_finding(ID_PROFILING_TOO_EARLY, call_site(),
                       "clGetEventProfilingInfo asked for the times of the command from %s before "
                       "the program had waited for it.",
                       self->base.site.call);
        call_fail(CL_PROFILING_INFO_NOT_AVAILABLE, "The program had not waited for the command.");
    }
}

static void answer_time(const command *self, const query *asked)
{
    const cl_ulong times[] = {self->start - QUEUED_BEFORE_START_NS,
                              self->start - SUBMITTED_BEFORE_START_NS, self->start,
                              self->start + self->duration};
    cl_uint which = asked->name - CL_PROFILING_COMMAND_QUEUED;
    check_profiling(self);
    if ((settings.duration_count > 0 || real.is_simulated) && which < COUNT_OF(times))
        query_answer_number(asked, times[which]);
    else
        FORWARD(real.clGetEventProfilingInfo(self->below, asked->name, asked->size, asked->value,
                                             asked->size_ret));
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info param_name, QUERY_PARAMETERS)
{
    ENTER(clGetEventProfilingInfo, event, QUERY_ARGUMENTS);
    query asked = QUERY_ABOUT(event);
    const command *self = object_use(KIND_EVENT, event);
    if (self && !self->base.is_foreign)
        answer_time(self, &asked);
    else
        FORWARD(real.clGetEventProfilingInfo(event, QUERY_ARGUMENTS));
    return query_end(&asked);
}

static cl_int enqueue_fence(cl_command_type type, cl_command_queue command_queue, EVENT_PARAMETERS)
{
    command_submit(command_new(REQUEST(type, false), NULL, 0), command_do_nothing);
    return call_end();
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue command_queue, EVENT_PARAMETERS)
{
    ENTER(clEnqueueMarkerWithWaitList, command_queue, EVENT_ARGUMENTS);
    return enqueue_fence(CL_COMMAND_MARKER, command_queue, EVENT_ARGUMENTS);
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue command_queue, EVENT_PARAMETERS)
{
    ENTER(clEnqueueBarrierWithWaitList, command_queue, EVENT_ARGUMENTS);
    return enqueue_fence(CL_COMMAND_BARRIER, command_queue, EVENT_ARGUMENTS);
}

cl_int clEnqueueMarker(cl_command_queue command_queue, cl_event *event)
{
    ENTER(clEnqueueMarker, command_queue, event);
    if (!event)
        call_fail(CL_INVALID_VALUE, "The place for the event is NULL.");
    return enqueue_fence(CL_COMMAND_MARKER, command_queue, 0, NULL, event);
}

cl_int clEnqueueBarrier(cl_command_queue command_queue)
{
    ENTER(clEnqueueBarrier, command_queue);
    return enqueue_fence(CL_COMMAND_BARRIER, command_queue, 0, NULL, NULL);
}

cl_int clEnqueueWaitForEvents(cl_command_queue command_queue, cl_uint num_events,
                              const cl_event *event_list)
{
    ENTER(clEnqueueWaitForEvents, command_queue, num_events, event_list);
    if (num_events == 0 || !event_list)
        call_fail(CL_INVALID_VALUE, "The list of events is empty.");
    return enqueue_fence(CL_COMMAND_BARRIER, command_queue, num_events, event_list, NULL);
}
