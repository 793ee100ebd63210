// Lists the places where the program calls OpenCL, and makes the first call from one of them fail.
// The grader then sees whether the program notices.
#include "monitor.h"
#include "settings.h"

enum { MOST_PLACES = 256 };

static uintptr_t places[MOST_PLACES]; // in the order of their first calls
static size_t place_count;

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
    if ((!settings.lists_calls && settings.failing_call == 0) || !may_fail(caller.call) ||
        !add_place(caller.frames[0]))
        return;
    if (settings.lists_calls)
        report_note((probe_event){.kind = EVENT_CALL_SITE, .call = caller.call}, &caller);
    // Every call may give this code, and no program takes it for an answer.
    if (place_count == settings.failing_call)
        call_fail(CL_OUT_OF_HOST_MEMORY, "The grader made it fail.");
}
