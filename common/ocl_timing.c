// Reading the times that a device stamps on a command's event.
#include "ocl_timing.h"

#include "ocl_error.h"

static cl_ulong nanoseconds_at(cl_event event, cl_profiling_info moment)
{
    cl_ulong nanoseconds = 0;
    OCL_CHECK(clGetEventProfilingInfo(event, moment, sizeof nanoseconds, &nanoseconds, NULL));
    return nanoseconds;
}

double ocl_event_ms(cl_event event)
{
    // The times exist only once the command has finished.
    OCL_CHECK(clWaitForEvents(1, &event));
    cl_ulong start = nanoseconds_at(event, CL_PROFILING_COMMAND_START);
    cl_ulong end = nanoseconds_at(event, CL_PROFILING_COMMAND_END);
    return (double)(end - start) / 1e6;
}
