// Lab @NUMBER@: your program. It must check its own results, and end with status 0 if they are right.
#include <stdio.h>

#include "ocl.h"

int main(void)
{
    // SOLUTION BEGIN
    //> // TODO: launch your kernels, and compare what they give with a plain version in C.
    //> puts("The project does nothing yet.");
    //> return 0;
    enum { COUNT = 256 };
    cl_int values[COUNT];
    for (int i = 0; i < COUNT; i++)
        values[i] = i;

    cl_int error;
    ocl_session session = ocl_open(ocl_choose_device(NULL));
    cl_program program = ocl_build_file(&session, "kernel.cl", NULL);
    cl_kernel kernel = clCreateKernel(program, "square", &error);
    OCL_CHECK_CODE(error, "clCreateKernel");
    cl_mem buffer =
        clCreateBuffer(session.context, CL_MEM_COPY_HOST_PTR, sizeof values, values, &error);
    OCL_CHECK_CODE(error, "clCreateBuffer");

    const size_t global = COUNT;
    OCL_CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    OCL_CHECK(clEnqueueNDRangeKernel(session.queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL));
    OCL_CHECK(clEnqueueReadBuffer(session.queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL,
                                  NULL));
    OCL_CHECK(clReleaseMemObject(buffer));
    OCL_CHECK(clReleaseKernel(kernel));
    OCL_CHECK(clReleaseProgram(program));
    ocl_close(&session);

    int wrong = 0;
    for (int i = 0; i < COUNT; i++)
        wrong += values[i] != i * i;
    printf("%d of %d values are wrong.\n", wrong, COUNT);
    return wrong > 0;
    // SOLUTION END
}
