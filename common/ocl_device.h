// Choosing a device, and the context and queue that go with it.
#ifndef OCL_DEVICE_H
#define OCL_DEVICE_H

#include "ocl_api.h"

// What a program needs before it can give a device work.
typedef struct {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue; // in order, with profiling on
} ocl_session;

// `spec` is an index that counts through all platforms' devices from 0, a type ("gpu", "cpu",
// "accelerator"), or part of a device's or platform's name, in any letter case. NULL means the
// environment variable OCL_DEVICE or, without that, the first GPU or else the first device.
// When nothing matches, the message lists the devices that there are.
cl_device_id ocl_choose_device(const char *spec);

// Removes "--device SPEC" or "--device=SPEC" from the arguments and returns SPEC, or NULL.
const char *ocl_take_device_flag(int *argc, char **argv);

// A string property such as CL_DEVICE_NAME. The caller frees it.
char *ocl_device_text(cl_device_id device, cl_device_info property);

ocl_session ocl_open(cl_device_id device);
void ocl_close(ocl_session *session);

#endif
