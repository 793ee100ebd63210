// Lab 09: chooses a tile that fits the device, builds the kernel for it, and launches it.
#include <assert.h>
#include <stdio.h>

#include "host.h"

size_t choose_tile(size_t group_limit, cl_ulong local_bytes)
{
    // SOLUTION BEGIN
    //> // TODO: try each size against both limits.
    for (size_t tile = 32; tile >= 8; tile /= 2)
        if (tile * tile <= group_limit && tile * (tile + 1) * sizeof(cl_float) <= local_bytes)
            return tile;
    // SOLUTION END
    return 0;
}

// SOLUTION BEGIN
// There is no kernel to ask until TILE is chosen, so ask the device.
static size_t tile_for_device(cl_device_id device)
{
    size_t group_limit;
    cl_ulong local_bytes;
    OCL_CHECK(clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof group_limit,
                              &group_limit, NULL));
    OCL_CHECK(
        clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes, NULL));
    const size_t tile = choose_tile(group_limit, local_bytes);
    assert(tile != 0); // the device is too small for any tile
    return tile;
}

static cl_program build_for_tile(const ocl_session *session, size_t tile)
{
    char options[32];
    snprintf(options, sizeof options, "-DTILE=%zu", tile);
    return ocl_build_file(session, "kernel.cl", options);
}

static size_t round_up(size_t size, size_t multiple)
{
    return (size / multiple + (size % multiple != 0)) * multiple;
}

// SOLUTION END
static void transpose_buffer(const ocl_session *session, cl_mem in, cl_mem out, cl_uint width,
                             cl_uint height)
{
    // SOLUTION BEGIN
    //> // TODO: choose TILE for this device, build the kernel with it, launch, and release.
    const size_t tile = tile_for_device(session->device);
    cl_int error;
    cl_program program = build_for_tile(session, tile);
    cl_kernel kernel = clCreateKernel(program, "transpose", &error);
    OCL_CHECK_CODE(error, "clCreateKernel");

    const size_t local[2] = {tile, tile};
    const size_t global[2] = {round_up(width, tile), round_up(height, tile)};
    OCL_CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &in));
    OCL_CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &out));
    OCL_CHECK(clSetKernelArg(kernel, 2, sizeof width, &width));
    OCL_CHECK(clSetKernelArg(kernel, 3, sizeof height, &height));
    OCL_CHECK(
        clEnqueueNDRangeKernel(session->queue, kernel, 2, NULL, global, local, 0, NULL, NULL));

    // OpenCL keeps both until the launch is over.
    OCL_CHECK(clReleaseKernel(kernel));
    OCL_CHECK(clReleaseProgram(program));
    // SOLUTION END
}

void transpose_matrix(const ocl_session *session, const cl_float *in, cl_float *out, cl_uint width,
                      cl_uint height)
{
    const size_t bytes = (size_t)width * height * sizeof(cl_float);
    cl_int error;
    cl_mem in_buffer = clCreateBuffer(session->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                      bytes, (void *)in, &error);
    OCL_CHECK_CODE(error, "clCreateBuffer");
    cl_mem out_buffer = clCreateBuffer(session->context, CL_MEM_WRITE_ONLY, bytes, NULL, &error);
    OCL_CHECK_CODE(error, "clCreateBuffer");

    transpose_buffer(session, in_buffer, out_buffer, width, height);
    OCL_CHECK(
        clEnqueueReadBuffer(session->queue, out_buffer, CL_TRUE, 0, bytes, out, 0, NULL, NULL));

    OCL_CHECK(clReleaseMemObject(out_buffer));
    OCL_CHECK(clReleaseMemObject(in_buffer));
}
