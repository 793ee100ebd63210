// The table of query parameters. Their numbers are unique across all the query functions.
#include "parameter.h"

#include <string.h>

#include "base/pool.h"

// clang-format off
#define FIXED(name, type) {#name, #type, sizeof(type), name, SHAPE_FIXED}
#define ARRAY(name, type, fewest) {#name, #type, (fewest) * sizeof(type), name, SHAPE_ARRAY}
#define STRING(name) {#name, "char", 0, name, SHAPE_STRING}
// clang-format on

static const parameter parameters[] = {
    STRING(CL_PLATFORM_PROFILE),
    STRING(CL_PLATFORM_VERSION),
    STRING(CL_PLATFORM_NAME),
    STRING(CL_PLATFORM_VENDOR),
    STRING(CL_PLATFORM_EXTENSIONS),

    STRING(CL_DEVICE_NAME),
    STRING(CL_DEVICE_VENDOR),
    STRING(CL_DEVICE_PROFILE),
    STRING(CL_DEVICE_VERSION),
    STRING(CL_DEVICE_EXTENSIONS),
    STRING(CL_DEVICE_OPENCL_C_VERSION),
    STRING(CL_DEVICE_BUILT_IN_KERNELS),
    STRING(CL_DRIVER_VERSION),
    FIXED(CL_DEVICE_TYPE, cl_device_type),
    FIXED(CL_DEVICE_VENDOR_ID, cl_uint),
    FIXED(CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint),
    FIXED(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, cl_uint),
    FIXED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, cl_uint),
    FIXED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, cl_uint),
    FIXED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, cl_uint),
    FIXED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, cl_uint),
    FIXED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, cl_uint),
    FIXED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, cl_uint),
    FIXED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, cl_uint),
    FIXED(CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR, cl_uint),
    FIXED(CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT, cl_uint),
    FIXED(CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, cl_uint),
    FIXED(CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG, cl_uint),
    FIXED(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, cl_uint),
    FIXED(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, cl_uint),
    FIXED(CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, cl_uint),
    FIXED(CL_DEVICE_MAX_CLOCK_FREQUENCY, cl_uint),
    FIXED(CL_DEVICE_ADDRESS_BITS, cl_uint),
    FIXED(CL_DEVICE_MAX_READ_IMAGE_ARGS, cl_uint),
    FIXED(CL_DEVICE_MAX_WRITE_IMAGE_ARGS, cl_uint),
    FIXED(CL_DEVICE_MAX_SAMPLERS, cl_uint),
    FIXED(CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint),
    FIXED(CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, cl_uint),
    FIXED(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, cl_uint),
    FIXED(CL_DEVICE_MAX_CONSTANT_ARGS, cl_uint),
    FIXED(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, cl_uint),
    FIXED(CL_DEVICE_REFERENCE_COUNT, cl_uint),
    FIXED(CL_DEVICE_MAX_WORK_GROUP_SIZE, size_t),
    FIXED(CL_DEVICE_IMAGE2D_MAX_WIDTH, size_t),
    FIXED(CL_DEVICE_IMAGE2D_MAX_HEIGHT, size_t),
    FIXED(CL_DEVICE_IMAGE3D_MAX_WIDTH, size_t),
    FIXED(CL_DEVICE_IMAGE3D_MAX_HEIGHT, size_t),
    FIXED(CL_DEVICE_IMAGE3D_MAX_DEPTH, size_t),
    FIXED(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, size_t),
    FIXED(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, size_t),
    FIXED(CL_DEVICE_MAX_PARAMETER_SIZE, size_t),
    FIXED(CL_DEVICE_PROFILING_TIMER_RESOLUTION, size_t),
    FIXED(CL_DEVICE_PRINTF_BUFFER_SIZE, size_t),
    FIXED(CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong),
    FIXED(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, cl_ulong),
    FIXED(CL_DEVICE_GLOBAL_MEM_SIZE, cl_ulong),
    FIXED(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, cl_ulong),
    FIXED(CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong),
    FIXED(CL_DEVICE_IMAGE_SUPPORT, cl_bool),
    FIXED(CL_DEVICE_ERROR_CORRECTION_SUPPORT, cl_bool),
    FIXED(CL_DEVICE_HOST_UNIFIED_MEMORY, cl_bool),
    FIXED(CL_DEVICE_ENDIAN_LITTLE, cl_bool),
    FIXED(CL_DEVICE_AVAILABLE, cl_bool),
    FIXED(CL_DEVICE_COMPILER_AVAILABLE, cl_bool),
    FIXED(CL_DEVICE_LINKER_AVAILABLE, cl_bool),
    FIXED(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, cl_bool),
    FIXED(CL_DEVICE_SINGLE_FP_CONFIG, cl_device_fp_config),
    FIXED(CL_DEVICE_DOUBLE_FP_CONFIG, cl_device_fp_config),
    FIXED(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, cl_device_mem_cache_type),
    FIXED(CL_DEVICE_LOCAL_MEM_TYPE, cl_device_local_mem_type),
    FIXED(CL_DEVICE_EXECUTION_CAPABILITIES, cl_device_exec_capabilities),
    FIXED(CL_DEVICE_QUEUE_PROPERTIES, cl_command_queue_properties),
    FIXED(CL_DEVICE_PLATFORM, cl_platform_id),
    FIXED(CL_DEVICE_PARENT_DEVICE, cl_device_id),
    FIXED(CL_DEVICE_PARTITION_AFFINITY_DOMAIN, cl_device_affinity_domain),
    ARRAY(CL_DEVICE_MAX_WORK_ITEM_SIZES, size_t, 3),
    ARRAY(CL_DEVICE_PARTITION_PROPERTIES, cl_device_partition_property, 0),
    ARRAY(CL_DEVICE_PARTITION_TYPE, cl_device_partition_property, 0),

    FIXED(CL_CONTEXT_REFERENCE_COUNT, cl_uint),
    FIXED(CL_CONTEXT_NUM_DEVICES, cl_uint),
    ARRAY(CL_CONTEXT_DEVICES, cl_device_id, 1),
    ARRAY(CL_CONTEXT_PROPERTIES, cl_context_properties, 0),
    FIXED(CL_QUEUE_CONTEXT, cl_context),
    FIXED(CL_QUEUE_DEVICE, cl_device_id),
    FIXED(CL_QUEUE_REFERENCE_COUNT, cl_uint),
    FIXED(CL_QUEUE_PROPERTIES, cl_command_queue_properties),

    FIXED(CL_MEM_TYPE, cl_mem_object_type),
    FIXED(CL_MEM_FLAGS, cl_mem_flags),
    FIXED(CL_MEM_SIZE, size_t),
    FIXED(CL_MEM_OFFSET, size_t),
    FIXED(CL_MEM_HOST_PTR, void *),
    FIXED(CL_MEM_MAP_COUNT, cl_uint),
    FIXED(CL_MEM_REFERENCE_COUNT, cl_uint),
    FIXED(CL_MEM_CONTEXT, cl_context),
    FIXED(CL_MEM_ASSOCIATED_MEMOBJECT, cl_mem),
    FIXED(CL_IMAGE_FORMAT, cl_image_format),
    FIXED(CL_IMAGE_ELEMENT_SIZE, size_t),
    FIXED(CL_IMAGE_ROW_PITCH, size_t),
    FIXED(CL_IMAGE_SLICE_PITCH, size_t),
    FIXED(CL_IMAGE_WIDTH, size_t),
    FIXED(CL_IMAGE_HEIGHT, size_t),
    FIXED(CL_IMAGE_DEPTH, size_t),
    FIXED(CL_IMAGE_ARRAY_SIZE, size_t),
    FIXED(CL_IMAGE_BUFFER, cl_mem),
    FIXED(CL_IMAGE_NUM_MIP_LEVELS, cl_uint),
    FIXED(CL_IMAGE_NUM_SAMPLES, cl_uint),
    FIXED(CL_SAMPLER_REFERENCE_COUNT, cl_uint),
    FIXED(CL_SAMPLER_CONTEXT, cl_context),
    FIXED(CL_SAMPLER_NORMALIZED_COORDS, cl_bool),
    FIXED(CL_SAMPLER_ADDRESSING_MODE, cl_addressing_mode),
    FIXED(CL_SAMPLER_FILTER_MODE, cl_filter_mode),

    FIXED(CL_PROGRAM_REFERENCE_COUNT, cl_uint),
    FIXED(CL_PROGRAM_NUM_DEVICES, cl_uint),
    FIXED(CL_PROGRAM_CONTEXT, cl_context),
    FIXED(CL_PROGRAM_NUM_KERNELS, size_t),
    FIXED(CL_PROGRAM_BUILD_STATUS, cl_build_status),
    FIXED(CL_PROGRAM_BINARY_TYPE, cl_program_binary_type),
    ARRAY(CL_PROGRAM_DEVICES, cl_device_id, 1),
    ARRAY(CL_PROGRAM_BINARY_SIZES, size_t, 1),
    ARRAY(CL_PROGRAM_BINARIES, unsigned char *, 1),
    STRING(CL_PROGRAM_SOURCE),
    STRING(CL_PROGRAM_KERNEL_NAMES),
    STRING(CL_PROGRAM_BUILD_OPTIONS),
    STRING(CL_PROGRAM_BUILD_LOG),

    STRING(CL_KERNEL_FUNCTION_NAME),
    STRING(CL_KERNEL_ATTRIBUTES),
    STRING(CL_KERNEL_ARG_TYPE_NAME),
    STRING(CL_KERNEL_ARG_NAME),
    FIXED(CL_KERNEL_NUM_ARGS, cl_uint),
    FIXED(CL_KERNEL_REFERENCE_COUNT, cl_uint),
    FIXED(CL_KERNEL_CONTEXT, cl_context),
    FIXED(CL_KERNEL_PROGRAM, cl_program),
    FIXED(CL_KERNEL_ARG_ADDRESS_QUALIFIER, cl_kernel_arg_address_qualifier),
    FIXED(CL_KERNEL_ARG_ACCESS_QUALIFIER, cl_kernel_arg_access_qualifier),
    FIXED(CL_KERNEL_ARG_TYPE_QUALIFIER, cl_kernel_arg_type_qualifier),
    FIXED(CL_KERNEL_WORK_GROUP_SIZE, size_t),
    FIXED(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, size_t),
    FIXED(CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong),
    FIXED(CL_KERNEL_PRIVATE_MEM_SIZE, cl_ulong),
    ARRAY(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, size_t, 3),
    ARRAY(CL_KERNEL_GLOBAL_WORK_SIZE, size_t, 3),

    FIXED(CL_EVENT_COMMAND_QUEUE, cl_command_queue),
    FIXED(CL_EVENT_CONTEXT, cl_context),
    FIXED(CL_EVENT_COMMAND_TYPE, cl_command_type),
    FIXED(CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int),
    FIXED(CL_EVENT_REFERENCE_COUNT, cl_uint),
    FIXED(CL_PROFILING_COMMAND_QUEUED, cl_ulong),
    FIXED(CL_PROFILING_COMMAND_SUBMIT, cl_ulong),
    FIXED(CL_PROFILING_COMMAND_START, cl_ulong),
    FIXED(CL_PROFILING_COMMAND_END, cl_ulong),
};

const parameter *parameter_numbered(cl_uint number)
{
    for (size_t i = 0; i < COUNT_OF(parameters); i++)
        if (parameters[i].number == number)
            return &parameters[i];
    return NULL;
}

const parameter *parameter_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(parameters); i++)
        if (strcmp(parameters[i].name, name) == 0)
            return &parameters[i];
    return NULL;
}
