// Timing commands by the device's own clock.
#ifndef OCL_TIMING_H
#define OCL_TIMING_H

#include "ocl_api.h"

// Waits for the event, then returns how long its command ran, in milliseconds. The command's
// queue must have profiling on. The caller still releases the event.
double ocl_event_ms(cl_event event);

#endif
