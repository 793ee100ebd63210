// Lists the places where the program calls OpenCL, and makes the first call from one of them fail.
// The grader then sees whether the program notices.
#include "command.h"
#include "settings.h"

enum { MOST_PLACES = 256 };

static uintptr_t places[MOST_PLACES]; // in the order of their first calls
static size_t place_count;
static _Thread_local bool is_failing; // the call that this thread is in
static void *spare_event;

// A program can do nothing about a failed release, and whatever waits for a user event or a
// callback would only stand still.
static bool may_fail(const char *call)
{
    static const char *const spared[] = {"clRelease", "clRetain", "clSetUserEventStatus",
                                         "clSetEventCallback", "clGetExtensionFunctionAddress"};
    for (size_t i = 0; i < COUNT_OF(spared); i++)
        if (text_starts(call, spared[i]))
            return false;
    return true;
}

static bool add_place(uintptr_t address)
{
    for (size_t i = 0; i < place_count; i++)
        if (places[i] == address)
            return false;
    if (place_count == MOST_PLACES)
        return false;
    places[place_count++] = address;
    return true;
}

void trial_begin_call(void)
{
    const site caller = {.call = call_site()->call, .frames = {call_site()->frames[0]}};
    is_failing = false;
    if ((!settings.lists_calls && settings.failing_call == 0) || !may_fail(caller.call) ||
        !add_place(caller.frames[0]))
        return;
    if (settings.lists_calls)
        report_note((probe_event){.kind = EVENT_CALL_SITE, .call = caller.call}, &caller);
    // Every call may give this code, and no program takes it for an answer.
    is_failing = place_count == settings.failing_call;
    if (is_failing)
        call_fail(CL_OUT_OF_HOST_MEMORY, "The grader made it fail.");
}

// A driver may crash on an event that was never set, so its refusal is no check to rely on. Calls
// that are given one get a marker's instead, and only the failed call's own code can stop the
// program. Its variable stays as it was, since testing that for NULL is a check too.
void trial_make_spare_event(const enqueuing *failed)
{
    if (!is_failing)
        return;
    is_failing = false;
    cl_event event = NULL;
    const enqueuing marker = {.type = CL_COMMAND_MARKER,
                              .queue = failed->queue,
                              .wait_count = failed->wait_count,
                              .waits = failed->waits,
                              .event = &event};
    const cl_int status = call_status();
    *call_errcode() = CL_SUCCESS;
    command_submit(command_new(&marker, NULL, 0), command_do_nothing);
    *call_errcode() = status;
    spare_event = object_find(KIND_EVENT, event);
    object_hold(spare_event);
}

void *trial_spare_event(void)
{
    return spare_event;
}
