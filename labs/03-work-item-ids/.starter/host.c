// Lab 03: launches with a local size, and buffers that the host reaches by mapping them.
#include "host.h"

#include <string.h>

// The named kernel from kernel.cl. The caller releases it.
cl_kernel create_kernel(const ocl_session *session, const char *name)
{
    cl_int error;
    cl_program program = ocl_build_file(session, "kernel.cl", NULL);
    cl_kernel kernel = clCreateKernel(program, name, &error);
    OCL_CHECK_CODE(error, "clCreateKernel");
    OCL_CHECK(clReleaseProgram(program)); // the kernel keeps its program alive
    return kernel;
}

// The three functions below have much in common. Put what they share here.

bool record_ids_1d(const ocl_session *session, size_t n, size_t local, id_arrays ids)
{
    // TODO: create the kernel and three buffers, and launch n work-items in groups of `local`.
    // TODO: map each buffer, copy its ids out, and unmap it.
    // TODO: return whether the device could run the group. Release everything either way.
    return false;
}

bool record_ids_2d(const ocl_session *session, size_t width, size_t height, size_t group_width,
                   size_t group_height, id_arrays ids)
{
    // TODO: the same, with a launch in two dimensions.
    return false;
}

void paint_cells(const ocl_session *session, const cl_uint *colors, size_t groups, size_t local,
                 cl_uint *cells)
{
    // TODO: write the colors through a map, launch, and read the cells through another map.
}
