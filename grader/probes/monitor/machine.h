// The made-up machine of the settings, which replaces the real one and answers queries only.
#ifndef MONITOR_MACHINE_H
#define MONITOR_MACHINE_H

#include "query.h"

bool machine_is_made_up(void);
bool machine_has_device(cl_device_id device);

void machine_list_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count);
void machine_list_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                          cl_device_id *devices, cl_uint *count);
void machine_describe_platform(const query *asked);
void machine_describe_device(const query *asked);

// The code that a broken-query setting gives this query, or CL_SUCCESS.
cl_int machine_broken_status(const query *asked);

#endif
