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

// SOLUTION BEGIN
//> // The three functions below have much in common. Put what they share here.
enum { ID_KINDS = 3 };

// CL_MEM_ALLOC_HOST_PTR asks for memory that is cheap to map.
static cl_mem create_buffer(const ocl_session *session, cl_mem_flags access, size_t bytes)
{
    cl_int error;
    cl_mem buffer =
        clCreateBuffer(session->context, access | CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &error);
    OCL_CHECK_CODE(error, "clCreateBuffer");
    return buffer;
}

// The map blocks, so it also waits for the commands before it.
static void *map(cl_command_queue queue, cl_mem buffer, cl_map_flags purpose, size_t bytes)
{
    cl_int error;
    void *mapped =
        clEnqueueMapBuffer(queue, buffer, CL_TRUE, purpose, 0, bytes, 0, NULL, NULL, &error);
    OCL_CHECK_CODE(error, "clEnqueueMapBuffer");
    return mapped;
}

static void copy_out(cl_command_queue queue, cl_mem buffer, cl_uint *values, size_t bytes)
{
    void *mapped = map(queue, buffer, CL_MAP_READ, bytes);
    memcpy(values, mapped, bytes);
    OCL_CHECK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL));
}

// The device is sure to see the values only after the unmap.
static void copy_in(cl_command_queue queue, cl_mem buffer, const cl_uint *values, size_t bytes)
{
    void *mapped = map(queue, buffer, CL_MAP_WRITE, bytes);
    memcpy(mapped, values, bytes);
    OCL_CHECK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL));
}

// Returns false if the group is too large, in all or along one side. Other errors are bugs.
static bool try_launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                       const size_t *global, const size_t *local)
{
    const cl_int error =
        clEnqueueNDRangeKernel(queue, kernel, dimensions, NULL, global, local, 0, NULL, NULL);
    if (error == CL_INVALID_WORK_GROUP_SIZE || error == CL_INVALID_WORK_ITEM_SIZE)
        return false;
    OCL_CHECK_CODE(error, "clEnqueueNDRangeKernel");
    return true;
}

// Runs either id kernel. A refused launch leaves by the same path as a good one, so nothing leaks.
static bool record_ids(const ocl_session *session, const char *name, cl_uint dimensions,
                       const size_t *global, const size_t *local, id_arrays ids)
{
    size_t bytes = sizeof(cl_uint);
    for (cl_uint d = 0; d < dimensions; d++)
        bytes *= global[d];

    cl_kernel kernel = create_kernel(session, name);
    cl_mem buffers[ID_KINDS];
    for (cl_uint i = 0; i < ID_KINDS; i++) {
        buffers[i] = create_buffer(session, CL_MEM_WRITE_ONLY, bytes);
        OCL_CHECK(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]));
    }

    const bool ran = try_launch(session->queue, kernel, dimensions, global, local);
    if (ran) {
        copy_out(session->queue, buffers[0], ids.global_ids, bytes);
        copy_out(session->queue, buffers[1], ids.local_ids, bytes);
        copy_out(session->queue, buffers[2], ids.group_ids, bytes);
    }

    for (cl_uint i = 0; i < ID_KINDS; i++)
        OCL_CHECK(clReleaseMemObject(buffers[i]));
    OCL_CHECK(clReleaseKernel(kernel));
    return ran;
}
// SOLUTION END

bool record_ids_1d(const ocl_session *session, size_t n, size_t local, id_arrays ids)
{
    // SOLUTION BEGIN
    //> // TODO: create the kernel and three buffers, and launch n work-items in groups of `local`.
    //> // TODO: map each buffer, copy its ids out, and unmap it.
    //> // TODO: return whether the device could run the group. Release everything either way.
    //> return false;
    return record_ids(session, "ids_1d", 1, &n, &local, ids);
    // SOLUTION END
}

bool record_ids_2d(const ocl_session *session, size_t width, size_t height, size_t group_width,
                   size_t group_height, id_arrays ids)
{
    // SOLUTION BEGIN
    //> // TODO: the same, with a launch in two dimensions.
    //> return false;
    const size_t global[] = {width, height};
    const size_t local[] = {group_width, group_height};
    return record_ids(session, "ids_2d", 2, global, local, ids);
    // SOLUTION END
}

void paint_cells(const ocl_session *session, const cl_uint *colors, size_t groups, size_t local,
                 cl_uint *cells)
{
    // SOLUTION BEGIN
    //> // TODO: write the colors through a map, launch, and read the cells through another map.
    const size_t n = groups * local;
    const size_t color_bytes = groups * sizeof(cl_uint);
    const size_t cell_bytes = n * sizeof(cl_uint);
    cl_command_queue queue = session->queue;

    cl_kernel kernel = create_kernel(session, "paint_groups");
    cl_mem color_buffer = create_buffer(session, CL_MEM_READ_ONLY, color_bytes);
    cl_mem cell_buffer = create_buffer(session, CL_MEM_WRITE_ONLY, cell_bytes);
    OCL_CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &color_buffer));
    OCL_CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &cell_buffer));

    copy_in(queue, color_buffer, colors, color_bytes);
    OCL_CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &n, &local, 0, NULL, NULL));
    copy_out(queue, cell_buffer, cells, cell_bytes);

    OCL_CHECK(clReleaseMemObject(cell_buffer));
    OCL_CHECK(clReleaseMemObject(color_buffer));
    OCL_CHECK(clReleaseKernel(kernel));
    // SOLUTION END
}
