// Every OpenCL error code, with its name and its usual cause.
//
// The codes are written as numbers because the headers hide those newer than version 1.2, and a
// driver may return them all the same.
#include "ocl_error.h"

#include <stddef.h>

typedef struct {
    cl_int code;
    const char *name;
    const char *cause;
} known_error;

static const known_error known_errors[] = {
    {0, "CL_SUCCESS", "Nothing went wrong."},

    // The call was sound, but could not be carried out.
    {-1, "CL_DEVICE_NOT_FOUND", "The platform has no device of the type that was asked for."},
    {-2, "CL_DEVICE_NOT_AVAILABLE",
     "The device is switched off, or another program has sole use of it."},
    {-3, "CL_COMPILER_NOT_AVAILABLE",
     "This platform has no compiler, and runs only prebuilt programs."},
    {-4, "CL_MEM_OBJECT_ALLOCATION_FAILURE",
     "The buffers and images do not fit in the device's memory."},
    {-5, "CL_OUT_OF_RESOURCES",
     "A kernel went outside a buffer, or needs too much local memory or too many registers."},
    {-6, "CL_OUT_OF_HOST_MEMORY",
     "The host ran out of memory, often because objects are never released."},
    {-7, "CL_PROFILING_INFO_NOT_AVAILABLE",
     "The command has not finished, or its queue was made without CL_QUEUE_PROFILING_ENABLE."},
    {-8, "CL_MEM_COPY_OVERLAP", "A copy's source and destination overlap."},
    {-9, "CL_IMAGE_FORMAT_MISMATCH", "The two images of a copy have different formats."},
    {-10, "CL_IMAGE_FORMAT_NOT_SUPPORTED",
     "The device lacks this pairing of channel order and channel type."},
    {-11, "CL_BUILD_PROGRAM_FAILURE", "The kernel source has an error, which the build log shows."},
    {-12, "CL_MAP_FAILURE", "The host has no room to map the region."},
    {-13, "CL_MISALIGNED_SUB_BUFFER_OFFSET",
     "A sub-buffer starts at an offset that breaks CL_DEVICE_MEM_BASE_ADDR_ALIGN."},
    {-14, "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
     "A command that this one waits for has failed."},
    {-15, "CL_COMPILE_PROGRAM_FAILURE",
     "The kernel source has an error, which the build log shows."},
    {-16, "CL_LINKER_NOT_AVAILABLE", "This platform cannot link programs."},
    {-17, "CL_LINK_PROGRAM_FAILURE",
     "A function is defined twice or not at all; the build log says which."},
    {-18, "CL_DEVICE_PARTITION_FAILED",
     "The device cannot be split in the way that was asked for."},
    {-19, "CL_KERNEL_ARG_INFO_NOT_AVAILABLE", "The program was built without -cl-kernel-arg-info."},

    // The call itself was wrong.
    {-30, "CL_INVALID_VALUE",
     "A size, offset, flag or pointer is wrong: often a query's variable is too small, or a "
     "transfer runs past the buffer's end."},
    {-31, "CL_INVALID_DEVICE_TYPE", "The device type is not made of CL_DEVICE_TYPE_ bits."},
    {-32, "CL_INVALID_PLATFORM", "The platform did not come from clGetPlatformIDs."},
    {-33, "CL_INVALID_DEVICE", "The device was never set, or does not belong to this context."},
    {-34, "CL_INVALID_CONTEXT",
     "The context was never made or is released, or the objects come from different contexts."},
    {-35, "CL_INVALID_QUEUE_PROPERTIES",
     "The device does not support a property that the queue asks for."},
    {-36, "CL_INVALID_COMMAND_QUEUE",
     "The queue was never made or is released; on some GPUs, an earlier kernel crashed."},
    {-37, "CL_INVALID_HOST_PTR",
     "A host pointer and CL_MEM_COPY_HOST_PTR or CL_MEM_USE_HOST_PTR must be given together."},
    {-38, "CL_INVALID_MEM_OBJECT",
     "The buffer was never made or is released, or clSetKernelArg got it without an &."},
    {-39, "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR",
     "The image's channel order and channel type do not go together."},
    {-40, "CL_INVALID_IMAGE_SIZE", "The image's width or height is 0 or above the device's limit."},
    {-41, "CL_INVALID_SAMPLER", "The sampler was never made or is released."},
    {-42, "CL_INVALID_BINARY", "The binary was built for another device or driver."},
    {-43, "CL_INVALID_BUILD_OPTIONS", "A compiler option is misspelt or unknown to this platform."},
    {-44, "CL_INVALID_PROGRAM", "The program was never made or is released."},
    {-45, "CL_INVALID_PROGRAM_EXECUTABLE",
     "clBuildProgram was not called for this device, or it failed."},
    {-46, "CL_INVALID_KERNEL_NAME", "The source has no kernel function with exactly this name."},
    {-47, "CL_INVALID_KERNEL_DEFINITION",
     "The kernel's parameters differ from one device to another."},
    {-48, "CL_INVALID_KERNEL", "The kernel was never made or is released."},
    {-49, "CL_INVALID_ARG_INDEX", "The kernel has no argument with this index; they count from 0."},
    {-50, "CL_INVALID_ARG_VALUE",
     "A local argument takes NULL as its value, and any other takes the value's address."},
    {-51, "CL_INVALID_ARG_SIZE",
     "The size is not that of the kernel's parameter: sizeof(cl_mem) for a buffer, sizeof(cl_uint) "
     "for a uint."},
    {-52, "CL_INVALID_KERNEL_ARGS", "One of the kernel's arguments was never set."},
    {-53, "CL_INVALID_WORK_DIMENSION", "The number of dimensions is not 1, 2 or 3."},
    {-54, "CL_INVALID_WORK_GROUP_SIZE",
     "The local size does not divide the global size, or is above the kernel's or device's limit."},
    {-55, "CL_INVALID_WORK_ITEM_SIZE",
     "One dimension of the local size is above CL_DEVICE_MAX_WORK_ITEM_SIZES."},
    {-56, "CL_INVALID_GLOBAL_OFFSET",
     "The global offset plus the global size is too large for the device."},
    {-57, "CL_INVALID_EVENT_WAIT_LIST",
     "The wait list and its length disagree, or an event in it is unset or released."},
    {-58, "CL_INVALID_EVENT", "The event was never set or is released."},
    {-59, "CL_INVALID_OPERATION",
     "The object's state or flags forbid this, or the device lacks the feature."},
    {-60, "CL_INVALID_GL_OBJECT", "The OpenGL object does not exist or has no storage."},
    {-61, "CL_INVALID_BUFFER_SIZE", "The size is 0 or above CL_DEVICE_MAX_MEM_ALLOC_SIZE."},
    {-62, "CL_INVALID_MIP_LEVEL", "The texture has no such mipmap level."},
    {-63, "CL_INVALID_GLOBAL_WORK_SIZE",
     "The global size is missing, 0 or too large for the device."},
    {-64, "CL_INVALID_PROPERTY",
     "A property is unknown or given twice, or the list does not end in 0."},
    {-65, "CL_INVALID_IMAGE_DESCRIPTOR",
     "A field of the cl_image_desc is wrong; those not in use must be 0."},
    {-66, "CL_INVALID_COMPILER_OPTIONS",
     "A compiler option is misspelt or unknown to this platform."},
    {-67, "CL_INVALID_LINKER_OPTIONS", "A linker option is misspelt or unknown to this platform."},
    {-68, "CL_INVALID_DEVICE_PARTITION_COUNT",
     "The parts need more compute units than the device has."},

    // OpenCL 2.0 to 3.0.
    {-69, "CL_INVALID_PIPE_SIZE", "The pipe's packet size or packet count is 0 or too large."},
    {-70, "CL_INVALID_DEVICE_QUEUE",
     "A queue_t argument was not given a queue that lives on the device."},
    {-71, "CL_INVALID_SPEC_ID", "The program has no specialization constant with this id."},
    {-72, "CL_MAX_SIZE_RESTRICTION_EXCEEDED",
     "An argument is larger than the kernel declares that it can be."},

    // Khronos and multi-vendor extensions.
    {-1000, "CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR",
     "The OpenGL context to share with is not valid."},
    {-1001, "CL_PLATFORM_NOT_FOUND_KHR",
     "No OpenCL driver is installed, or the loader cannot find it."},
    {-1002, "CL_INVALID_D3D10_DEVICE_KHR",
     "The Direct3D 10 device cannot share with this OpenCL device."},
    {-1003, "CL_INVALID_D3D10_RESOURCE_KHR", "The Direct3D 10 resource cannot be shared."},
    {-1004, "CL_D3D10_RESOURCE_ALREADY_ACQUIRED_KHR",
     "The Direct3D 10 resource was acquired twice."},
    {-1005, "CL_D3D10_RESOURCE_NOT_ACQUIRED_KHR",
     "The Direct3D 10 resource was not acquired first."},
    {-1006, "CL_INVALID_D3D11_DEVICE_KHR",
     "The Direct3D 11 device cannot share with this OpenCL device."},
    {-1007, "CL_INVALID_D3D11_RESOURCE_KHR", "The Direct3D 11 resource cannot be shared."},
    {-1008, "CL_D3D11_RESOURCE_ALREADY_ACQUIRED_KHR",
     "The Direct3D 11 resource was acquired twice."},
    {-1009, "CL_D3D11_RESOURCE_NOT_ACQUIRED_KHR",
     "The Direct3D 11 resource was not acquired first."},
    {-1010, "CL_INVALID_DX9_MEDIA_ADAPTER_KHR",
     "The DirectX 9 adapter cannot share with this device."},
    {-1011, "CL_INVALID_DX9_MEDIA_SURFACE_KHR", "The DirectX 9 surface cannot be shared."},
    {-1012, "CL_DX9_MEDIA_SURFACE_ALREADY_ACQUIRED_KHR",
     "The DirectX 9 surface was acquired twice."},
    {-1013, "CL_DX9_MEDIA_SURFACE_NOT_ACQUIRED_KHR",
     "The DirectX 9 surface was not acquired first."},
    {-1057, "CL_DEVICE_PARTITION_FAILED_EXT",
     "The device cannot be split in the way that was asked for."},
    {-1058, "CL_INVALID_PARTITION_COUNT_EXT",
     "The parts need more compute units than the device has."},
    {-1059, "CL_INVALID_PARTITION_NAME_EXT", "A part names a compute unit that does not exist."},
    {-1092, "CL_EGL_RESOURCE_NOT_ACQUIRED_KHR", "The EGL image was not acquired first."},
    {-1093, "CL_INVALID_EGL_OBJECT_KHR", "The object was not made from a valid EGL image."},
    {-1121, "CL_CONTEXT_TERMINATED_KHR", "The context was ended by clTerminateContextKHR."},
    {-1138, "CL_INVALID_COMMAND_BUFFER_KHR", "The command buffer was never made or is released."},
    {-1139, "CL_INVALID_SYNC_POINT_WAIT_LIST_KHR",
     "The list of sync points and its length disagree."},
    {-1140, "CL_INCOMPATIBLE_COMMAND_QUEUE_KHR",
     "The queue differs from the one that the command buffer was recorded for."},
    {-1141, "CL_INVALID_MUTABLE_COMMAND_KHR",
     "The command does not belong to this command buffer."},
    {-1142, "CL_INVALID_SEMAPHORE_KHR", "The semaphore was never made or is released."},
};

static const known_error *find_error(cl_int code)
{
    static const known_error unknown = {
        0, "an unknown code", "The code is a vendor's own, or its variable was never set."};

    for (size_t i = 0; i < sizeof known_errors / sizeof *known_errors; i++)
        if (known_errors[i].code == code)
            return &known_errors[i];
    return &unknown;
}

const char *ocl_error_name(cl_int code)
{
    return find_error(code)->name;
}

const char *ocl_error_cause(cl_int code)
{
    return find_error(code)->cause;
}
