// Lab 02: the life cycle of an OpenCL program, from a device to a result.
#include "host.h"

#include <stdio.h>
#include <stdlib.h>

// Prints what the kernel compiler said. Call it when clBuildProgram fails.
void print_build_log(cl_program program, cl_device_id device)
{
    char *log = ocl_build_log(program, device);
    fprintf(stderr, "%s\n", log);
    free(log);
}

// Add functions of your own here as add_vectors grows.

void add_vectors(cl_device_id device, const float *a, const float *b, float *c, size_t n)
{
    // TODO 1: create a context for the device, and a queue in it.
    //         clCreateContext, clCreateCommandQueue

    // TODO 2: read "kernel.cl", build it with the option "-cl-std=CL1.2", and create the
    //         kernel "vector_add".
    //         ocl_read_source, clCreateProgramWithSource, clBuildProgram, clCreateKernel

    // TODO 3: create a buffer for each vector, and get a and b into theirs.
    //         clCreateBuffer, perhaps clEnqueueWriteBuffer

    // TODO 4: make the buffers the kernel's arguments.
    //         clSetKernelArg

    // TODO 5: launch exactly n work-items.
    //         clEnqueueNDRangeKernel

    // TODO 6: read the sums into c, and wait until they are there.
    //         clEnqueueReadBuffer

    // TODO 7: release everything that you created.
    //         clReleaseMemObject, clReleaseKernel, clReleaseProgram, clReleaseCommandQueue,
    //         clReleaseContext
}
