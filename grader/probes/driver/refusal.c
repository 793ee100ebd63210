// Says why a launch cannot be made, in the same words for a real device and for the simulator.
#include "base/event.h"
#include "probes/driver/driver.h"

void refusal_explain(const launch_case *launch, const refusal *why)
{
    if (why->local_bytes > why->local_limit)
        stop_with_finding(ID_LAUNCH_REFUSED, launch->kernel,
                          "%s needs %llu bytes of local memory, but the device has only %llu.",
                          launch->kernel, (unsigned long long)why->local_bytes,
                          (unsigned long long)why->local_limit);
    const size_t *required = why->required_group;
    if (why->error == CL_INVALID_WORK_GROUP_SIZE && required[0] != 0)
        stop_with_finding(ID_LAUNCH_REFUSED, launch->kernel,
                          "%s accepts only groups of %zu x %zu x %zu work-items, but the lab "
                          "launches it with other sizes.",
                          launch->kernel, required[0], required[1], required[2]);
    stop_with_finding(ID_LAUNCH_REFUSED, launch->kernel, "The launch of %s failed with %s. %s",
                      launch->kernel, ocl_error_name(why->error), ocl_error_cause(why->error));
}
