// Calls from before and after OpenCL 1.2. They are right, and get advice on what is portable.
#include <string.h>

#include "monitor.h"

static const struct {
    const char *call;
    const char *since;    // NULL for one that 1.2 deprecates
    const char *portable; // what 1.2 has for it
} others[] = {
    {"clCreateCommandQueueWithProperties", "2.0", "clCreateCommandQueue"},
    {"clCreateSamplerWithProperties", "2.0", "clCreateSampler"},
    {"clCloneKernel", "2.1", "clCreateKernel"},
    {"clCreateBufferWithProperties", "3.0", "clCreateBuffer"},
    {"clCreateImageWithProperties", "3.0", "clCreateImage"},
    {"clCreateImage2D", NULL, "clCreateImage"},
    {"clCreateImage3D", NULL, "clCreateImage"},
    {"clEnqueueMarker", NULL, "clEnqueueMarkerWithWaitList"},
    {"clEnqueueBarrier", NULL, "clEnqueueBarrierWithWaitList"},
    {"clEnqueueWaitForEvents", NULL, "clEnqueueBarrierWithWaitList"},
};

void versions_note_call(void)
{
    const char *call = call_site()->call;
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (strcmp(others[i].call, call) != 0)
            continue;
        // A lab that counts the one call means the other too.
        report_successful_call(others[i].portable);
        if (others[i].since)
            report_advice(call_site(),
                          "%s came with OpenCL %s, so macOS and older drivers lack it. %s works "
                          "everywhere.",
                          call, others[i].since, others[i].portable);
        else
            report_advice(call_site(), "%s has been deprecated since OpenCL 1.2, which has %s.",
                          call, others[i].portable);
    }
}
