// `causes KERNEL COLUMNS ROWS ARGUMENT...` launches one kernel of causes.cl. An argument is a letter
// and a number: bBYTES is a buffer of zeros, `same` the last buffer again, i an int, z a size_t,
// f a float and d a double. The exit status is that in the variable STATUS.
#include <stdlib.h>

#include "ocl.h"

enum { FIRST_ARGUMENT = 4, MOST_BYTES = 4096 };

#define SET(type, value)                                                                           \
    OCL_CHECK(clSetKernelArg(kernel, index, sizeof(type), &(type){(type)(value)}))

int main(int argc, char **argv)
{
    static char zeros[MOST_BYTES];
    cl_mem buffers[8] = {0};
    size_t count = 0;
    cl_int error = CL_SUCCESS;
    ocl_session session = ocl_open(ocl_choose_device("0"));
    cl_program program = ocl_build_file(&session, "causes.cl", NULL);
    cl_kernel kernel = clCreateKernel(program, argv[1], &error);
    OCL_CHECK_CODE(error, "clCreateKernel");
    for (int i = FIRST_ARGUMENT; i < argc; i++) {
        const cl_uint index = (cl_uint)(i - FIRST_ARGUMENT);
        const char kind = argv[i][0];
        const double number = strtod(argv[i] + 1, NULL);
        if (kind == 'b')
            buffers[count++] = clCreateBuffer(session.context, CL_MEM_COPY_HOST_PTR, (size_t)number,
                                              zeros, &error);
        OCL_CHECK_CODE(error, "clCreateBuffer");
        if (kind == 'i')
            SET(cl_int, number);
        else if (kind == 'z')
            SET(size_t, number);
        else if (kind == 'f')
            SET(cl_float, number);
        else if (kind == 'd')
            SET(cl_double, number);
        else
            OCL_CHECK(clSetKernelArg(kernel, index, sizeof(cl_mem), &buffers[count - 1]));
    }
    const size_t global[] = {strtoul(argv[2], NULL, 10), strtoul(argv[3], NULL, 10)};
    OCL_CHECK(
        clEnqueueNDRangeKernel(session.queue, kernel, 2, NULL, global, global, 0, NULL, NULL));
    OCL_CHECK(clFinish(session.queue));
    while (count > 0)
        OCL_CHECK(clReleaseMemObject(buffers[--count]));
    OCL_CHECK(clReleaseKernel(kernel));
    OCL_CHECK(clReleaseProgram(program));
    ocl_close(&session);
    const char *status = getenv("STATUS");
    return status ? (int)strtol(status, NULL, 10) : 0;
}
