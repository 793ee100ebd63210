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

// SOLUTION BEGIN
//> // Add functions of your own here as add_vectors grows.
// Kernels are compiled while the program runs, since only then is the device known.
static cl_program build_program(cl_context context, cl_device_id device)
{
    cl_int error;
    char *source = ocl_read_source("kernel.cl");
    const char *text = source;
    cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, &error);
    OCL_CHECK_CODE(error, "clCreateProgramWithSource");
    free(source); // the program has its own copy

    error = clBuildProgram(program, 1, &device, "-cl-std=CL1.2", NULL, NULL);
    if (error != CL_SUCCESS)
        print_build_log(program, device);
    OCL_CHECK_CODE(error, "clBuildProgram");
    return program;
}

// A buffer that the kernel reads, filled with a copy of `values`.
static cl_mem create_input(cl_context context, const float *values, size_t bytes)
{
    cl_int error;
    // The cast is safe: CL_MEM_COPY_HOST_PTR only reads through the pointer.
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes,
                                   (void *)values, &error);
    OCL_CHECK_CODE(error, "clCreateBuffer");
    return buffer;
}

// A buffer that the kernel writes.
static cl_mem create_output(cl_context context, size_t bytes)
{
    cl_int error;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_WRITE_ONLY, bytes, NULL, &error);
    OCL_CHECK_CODE(error, "clCreateBuffer");
    return buffer;
}

// Takes the vectors to the device, launches the kernel, and brings the sums back.
static void run_kernel(cl_context context, cl_command_queue queue, cl_kernel kernel, const float *a,
                       const float *b, float *c, size_t n)
{
    const size_t bytes = n * sizeof(float);
    cl_mem a_buffer = create_input(context, a, bytes);
    cl_mem b_buffer = create_input(context, b, bytes);
    cl_mem c_buffer = create_output(context, bytes);

    OCL_CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &a_buffer));
    OCL_CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &b_buffer));
    OCL_CHECK(clSetKernelArg(kernel, 2, sizeof(cl_mem), &c_buffer));

    // With no local size, the device picks one that divides n.
    OCL_CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &n, NULL, 0, NULL, NULL));

    // The queue keeps its order, so this one blocking read also waits for the kernel.
    OCL_CHECK(clEnqueueReadBuffer(queue, c_buffer, CL_TRUE, 0, bytes, c, 0, NULL, NULL));

    OCL_CHECK(clReleaseMemObject(c_buffer));
    OCL_CHECK(clReleaseMemObject(b_buffer));
    OCL_CHECK(clReleaseMemObject(a_buffer));
}
// SOLUTION END

void add_vectors(cl_device_id device, const float *a, const float *b, float *c, size_t n)
{
    // SOLUTION BEGIN
    //> // TODO 1: create a context for the device, and a queue in it.
    //> //         clCreateContext, clCreateCommandQueue
    //>
    //> // TODO 2: read "kernel.cl", build it with the option "-cl-std=CL1.2", and create the
    //> //         kernel "vector_add".
    //> //         ocl_read_source, clCreateProgramWithSource, clBuildProgram, clCreateKernel
    //>
    //> // TODO 3: create a buffer for each vector, and get a and b into theirs.
    //> //         clCreateBuffer, perhaps clEnqueueWriteBuffer
    //>
    //> // TODO 4: make the buffers the kernel's arguments.
    //> //         clSetKernelArg
    //>
    //> // TODO 5: launch exactly n work-items.
    //> //         clEnqueueNDRangeKernel
    //>
    //> // TODO 6: read the sums into c, and wait until they are there.
    //> //         clEnqueueReadBuffer
    //>
    //> // TODO 7: release everything that you created.
    //> //         clReleaseMemObject, clReleaseKernel, clReleaseProgram, clReleaseCommandQueue,
    //> //         clReleaseContext
    cl_int error;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    OCL_CHECK_CODE(error, "clCreateContext");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &error);
    OCL_CHECK_CODE(error, "clCreateCommandQueue");

    cl_program program = build_program(context, device);
    cl_kernel kernel = clCreateKernel(program, "vector_add", &error);
    OCL_CHECK_CODE(error, "clCreateKernel");

    run_kernel(context, queue, kernel, a, b, c, n);

    OCL_CHECK(clReleaseKernel(kernel));
    OCL_CHECK(clReleaseProgram(program));
    OCL_CHECK(clReleaseCommandQueue(queue));
    OCL_CHECK(clReleaseContext(context));
    // SOLUTION END
}
