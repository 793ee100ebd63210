// launch FILE KERNEL [GLOBAL LOCAL SCRATCH_BYTES [OPTIONS]]
//
// Runs a kernel that takes (in, out, scratch, n) on a CPU device. PREFIX in the environment goes
// before the file's text, and IGNORE makes the program carry on if the launch fails.
#include <stdio.h>
#include <stdlib.h>

#include "ocl.h"

enum { COUNT = 100 };

static size_t number(int argc, char **argv, int index, size_t otherwise)
{
    return index < argc ? strtoul(argv[index], NULL, 10) : otherwise;
}

static cl_kernel build(const ocl_session *session, char **argv, const char *options)
{
    cl_int error = CL_SUCCESS;
    char *text = ocl_read_source(argv[1]);
    const char *prefix = getenv("PREFIX");
    const char *parts[] = {prefix ? prefix : " ", text};
    cl_program program = clCreateProgramWithSource(session->context, 2, parts, NULL, &error);
    free(text);
    OCL_CHECK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, argv[2], &error);
    OCL_CHECK_CODE(error, "clCreateKernel");
    OCL_CHECK(clReleaseProgram(program));
    return kernel;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    const size_t global = number(argc, argv, 3, 128), local = number(argc, argv, 4, 32);
    const cl_uint n = COUNT;
    cl_int values[COUNT];
    for (int i = 0; i < COUNT; i++)
        values[i] = i + 1;
    ocl_session session = ocl_open(ocl_choose_device("cpu"));
    cl_kernel kernel = build(&session, argv, argc > 6 ? argv[6] : NULL);
    cl_mem in = clCreateBuffer(session.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                               sizeof values, values, NULL);
    cl_mem out = clCreateBuffer(session.context, CL_MEM_READ_WRITE, sizeof values, NULL, NULL);
    OCL_CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&in));
    OCL_CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), (void *)&out));
    OCL_CHECK(clSetKernelArg(kernel, 2, number(argc, argv, 5, 128), NULL));
    OCL_CHECK(clSetKernelArg(kernel, 3, sizeof n, &n));
    cl_int status =
        clEnqueueNDRangeKernel(session.queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL);
    if (!getenv("IGNORE"))
        OCL_CHECK_CODE(status, "clEnqueueNDRangeKernel");
    OCL_CHECK(
        clEnqueueReadBuffer(session.queue, out, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    printf("out[0] = %d\n", values[0]);
    OCL_CHECK(clReleaseMemObject(in));
    OCL_CHECK(clReleaseMemObject(out));
    OCL_CHECK(clReleaseKernel(kernel));
    if (!getenv("LEAK"))
        ocl_close(&session);
    return 0;
}
