// The OpenCL implementation below the monitor, through the ICD loader.
#ifndef MONITOR_REAL_H
#define MONITOR_REAL_H

// Programs may call anything from 1.1 to 3.0.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS

#include <CL/cl.h>
#include <stdbool.h>
#include <stdint.h>

// clang-format off
#define REAL_FUNCTIONS(X) \
    X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo) \
    X(clCreateSubDevices) X(clRetainDevice) X(clReleaseDevice) X(clCreateContext) \
    X(clCreateContextFromType) X(clRetainContext) X(clReleaseContext) X(clGetContextInfo) \
    X(clCreateCommandQueue) X(clCreateCommandQueueWithProperties) X(clRetainCommandQueue) \
    X(clReleaseCommandQueue) X(clGetCommandQueueInfo) X(clCreateBuffer) \
    X(clCreateBufferWithProperties) X(clCreateSubBuffer) X(clCreateImage) \
    X(clCreateImageWithProperties) X(clCreateImage2D) X(clCreateImage3D) X(clRetainMemObject) \
    X(clReleaseMemObject) X(clGetSupportedImageFormats) X(clGetMemObjectInfo) X(clGetImageInfo) \
    X(clSetMemObjectDestructorCallback) X(clCreateSampler) X(clRetainSampler) \
    X(clReleaseSampler) X(clGetSamplerInfo) X(clCreateProgramWithSource) \
    X(clCreateProgramWithBinary) X(clCreateProgramWithBuiltInKernels) X(clRetainProgram) \
    X(clReleaseProgram) X(clBuildProgram) X(clCompileProgram) X(clLinkProgram) \
    X(clGetProgramInfo) X(clGetProgramBuildInfo) X(clCreateKernel) X(clCreateKernelsInProgram) \
    X(clRetainKernel) X(clReleaseKernel) X(clSetKernelArg) X(clGetKernelInfo) \
    X(clGetKernelArgInfo) X(clGetKernelWorkGroupInfo) X(clWaitForEvents) X(clGetEventInfo) \
    X(clCreateUserEvent) X(clRetainEvent) X(clReleaseEvent) X(clSetUserEventStatus) \
    X(clSetEventCallback) X(clGetEventProfilingInfo) X(clFlush) X(clFinish) \
    X(clEnqueueReadBuffer) X(clEnqueueReadBufferRect) X(clEnqueueWriteBuffer) \
    X(clEnqueueWriteBufferRect) X(clEnqueueFillBuffer) X(clEnqueueCopyBuffer) \
    X(clEnqueueCopyBufferRect) X(clEnqueueReadImage) X(clEnqueueWriteImage) \
    X(clEnqueueFillImage) X(clEnqueueCopyImage) X(clEnqueueCopyImageToBuffer) \
    X(clEnqueueCopyBufferToImage) X(clEnqueueMapBuffer) X(clEnqueueMapImage) \
    X(clEnqueueUnmapMemObject) X(clEnqueueMigrateMemObjects) X(clEnqueueNDRangeKernel) \
    X(clEnqueueTask) X(clEnqueueNativeKernel) X(clEnqueueMarkerWithWaitList) \
    X(clEnqueueBarrierWithWaitList) X(clEnqueueMarker) X(clEnqueueWaitForEvents) \
    X(clEnqueueBarrier) X(clCreateProgramWithIL) X(clSetProgramReleaseCallback) \
    X(clSetProgramSpecializationConstant) X(clCloneKernel) X(clSetKernelArgSVMPointer) \
    X(clSetKernelExecInfo) X(clGetKernelSubGroupInfo) X(clCreateSamplerWithProperties) \
    X(clGetExtensionFunctionAddressForPlatform)
// clang-format on

#define REAL_POINTER(name) __typeof__(name) *(name);

typedef struct {
    REAL_FUNCTIONS(REAL_POINTER)
    bool is_simulated; // then some of them are those of simulated/
} real_api;

extern real_api real;

#endif
