// One platform with one device. Their handles are PoCL's, and their answers the simulator's.
#include <stdlib.h>
#include <string.h>

#include "probes/monitor/parameter.h"
#include "probes/monitor/settings.h"
#include "simulated.h"

#define VERSION_TEXT "OpenCL 1.2 clkit " CLKIT_VERSION
#define FLOAT_ABILITIES                                                                            \
    (CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO |                 \
     CL_FP_ROUND_TO_INF | CL_FP_FMA)

enum { MOST_PLATFORMS = 16, NAME_BYTES = 256 };

static cl_platform_id platform;
static cl_device_id device;

// The other parameters of OpenCL 1.2 are mostly about memory, and are left to PoCL.
static const struct {
    cl_uint first, last;
    cl_ulong value;
} numbers[] = {
    {CL_DEVICE_TYPE, 0, CL_DEVICE_TYPE_GPU},
    {CL_DEVICE_VENDOR_ID, 0, 0},
    {CL_DEVICE_MAX_COMPUTE_UNITS, 0, 1},
    {CL_DEVICE_MAX_WORK_GROUP_SIZE, 0, SIM_LARGEST_GROUP},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, 1},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, 1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, 0, 0},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, 0, 0},
    {CL_DEVICE_MAX_CLOCK_FREQUENCY, 0, SIM_STEPS_A_SECOND / 1000000},
    {CL_DEVICE_SINGLE_FP_CONFIG, 0, FLOAT_ABILITIES | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT},
    {CL_DEVICE_DOUBLE_FP_CONFIG, 0, FLOAT_ABILITIES},
    {CL_DEVICE_IMAGE_SUPPORT, 0, CL_TRUE},
    {CL_DEVICE_MAX_READ_IMAGE_ARGS, CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 128},
    {CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT, IMAGE_SIDE},
    {CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_DEPTH, IMAGE_LAYERS},
    {CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, 0, IMAGE_LAYERS},
    {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, 0, IMAGE_BUFFER_PIXELS},
    {CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, 0, CL_NONE},
    {CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, 0, 128},
    {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, 0, 0},
    {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, 0, CONSTANT_BYTES},
    {CL_DEVICE_LOCAL_MEM_TYPE, 0, CL_LOCAL},
    {CL_DEVICE_HOST_UNIFIED_MEMORY, 0, CL_FALSE},
    {CL_DEVICE_EXECUTION_CAPABILITIES, 0, CL_EXEC_KERNEL | CL_EXEC_NATIVE_KERNEL},
    {CL_DEVICE_COMPILER_AVAILABLE, 0, CL_TRUE},
    {CL_DEVICE_LINKER_AVAILABLE, 0, CL_TRUE},
    {CL_DEVICE_PARTITION_MAX_SUB_DEVICES, 0, 0},
};

static const struct {
    cl_uint name;
    const char *text;
} texts[] = {
    {CL_PLATFORM_PROFILE, "FULL_PROFILE"}, {CL_PLATFORM_VERSION, VERSION_TEXT},
    {CL_PLATFORM_NAME, "clkit"},           {CL_PLATFORM_VENDOR, "clkit"},
    {CL_PLATFORM_EXTENSIONS, ""},          {CL_DEVICE_NAME, "clkit simulator"},
    {CL_DEVICE_VENDOR, "clkit"},           {CL_DRIVER_VERSION, CLKIT_VERSION},
    {CL_DEVICE_VERSION, VERSION_TEXT},     {CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2 "},
    {CL_DEVICE_BUILT_IN_KERNELS, ""},
};

static bool is_pocl(cl_platform_id candidate)
{
    char name[NAME_BYTES] = "";
    below.clGetPlatformInfo(candidate, CL_PLATFORM_NAME, sizeof name, name, NULL);
    return strcmp(name, "Portable Computing Language") == 0;
}

cl_device_id the_device(void)
{
    cl_platform_id all[MOST_PLATFORMS];
    cl_uint count = 0;
    if (device || !below.clGetPlatformIDs ||
        below.clGetPlatformIDs(MOST_PLATFORMS, all, &count) != CL_SUCCESS)
        return device;
    for (size_t i = 0; !device && i < smaller(count, MOST_PLATFORMS); i++)
        if (is_pocl(all[i]) &&
            below.clGetDeviceIDs(all[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL) == CL_SUCCESS)
            platform = all[i];
    return device;
}

static cl_int check_platform(cl_platform_id given)
{
    if (!the_device())
        report_finding(ID_SIMULATOR_FAILURE, call_site(),
                       "The simulator keeps its memory in PoCL, which has no CPU device here. "
                       "Install the package pocl-opencl-icd, and run clkit doctor.");
    return device && (!given || given == platform) ? CL_SUCCESS : CL_INVALID_PLATFORM;
}

static cl_int list_one(const void *handle, cl_uint room, void *list, cl_uint *count)
{
    if (list ? room == 0 : !count)
        return CL_INVALID_VALUE;
    if (list)
        memcpy(list, (const void *)&handle, sizeof handle);
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

static cl_int list_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    const cl_int status = check_platform(NULL);
    return status ? status : list_one(platform, room, (void *)platforms, count);
}

static cl_int check_type(cl_platform_id given, cl_device_type type)
{
    const cl_int status = check_platform(given);
    if (status || (type & (CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU)))
        return status;
    return CL_DEVICE_NOT_FOUND;
}

static cl_int list_devices(cl_platform_id given, cl_device_type type, cl_uint room,
                           cl_device_id *devices, cl_uint *count)
{
    const cl_int status = check_type(given, type);
    return status ? status : list_one(device, room, (void *)devices, count);
}

static cl_context create_context(const cl_context_properties *properties, cl_device_type type,
                                 void(CL_CALLBACK *notify)(const char *, const void *, size_t,
                                                           void *),
                                 void *user_data, cl_int *status)
{
    *status = check_type(NULL, type);
    return *status ? NULL
                   : below.clCreateContext(properties, 1, &device, notify, user_data, status);
}

static cl_int refuse_parts(cl_device_id whole, const cl_device_partition_property *properties,
                           cl_uint room, cl_device_id *parts, cl_uint *count)
{
    (void)whole, (void)properties, (void)room, (void)parts;
    *count = 0;
    call_fail(CL_INVALID_VALUE, "The device cannot be partitioned.");
    return CL_INVALID_VALUE;
}

static bool lacks_doubles(void)
{
    return getenv("CLKIT_NO_DOUBLES") != NULL;
}

static const char *text_for(cl_uint name)
{
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (texts[i].name == name)
            return texts[i].text;
    if (name != CL_DEVICE_EXTENSIONS)
        return NULL;
    return lacks_doubles() ? SPIRV_EXTENSIONS : SPIRV_EXTENSIONS " cl_khr_fp64";
}

static bool number_for(cl_uint name, cl_ulong *number)
{
    *number = 0;
    if (lacks_doubles() &&
        (name == CL_DEVICE_DOUBLE_FP_CONFIG || name == CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE ||
         name == CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE))
        return true;
    if (name == CL_DEVICE_LOCAL_MEM_SIZE) {
        *number = settings.profile.type ? settings.profile.local_bytes : USUAL_LOCAL_BYTES;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (name == numbers[i].first || (name > numbers[i].first && name <= numbers[i].last)) {
            *number = numbers[i].value;
            return true;
        }
    }
    return false;
}

static cl_int describe_platform(cl_platform_id given, cl_platform_info name, QUERY_PARAMETERS)
{
    const cl_int status = check_platform(given);
    if (status)
        return status;
    return name >= CL_PLATFORM_PROFILE && name <= CL_PLATFORM_EXTENSIONS
               ? reply_with_text(REPLY, text_for(name))
               : CL_INVALID_VALUE;
}

static cl_int describe_device(cl_device_id given, cl_device_info name, QUERY_PARAMETERS)
{
    const parameter *known = parameter_numbered(name);
    const size_t items[] = {SIM_LARGEST_GROUP, SIM_LARGEST_GROUP, SIM_LARGEST_GROUP};
    cl_ulong number = 0;
    if (!given || given != the_device())
        return CL_INVALID_DEVICE;
    if (!known || name < CL_DEVICE_TYPE || name > CL_DEVICE_PRINTF_BUFFER_SIZE)
        return CL_INVALID_VALUE;
    if (text_for(name))
        return reply_with_text(REPLY, text_for(name));
    if (name == CL_DEVICE_MAX_WORK_ITEM_SIZES)
        return reply_with(REPLY, items, sizeof items);
    if (name == CL_DEVICE_PARTITION_PROPERTIES)
        return REPLY_WITH(cl_device_partition_property, 0);
    if (!number_for(name, &number))
        return below.clGetDeviceInfo(device, name, param_value_size, param_value,
                                     param_value_size_ret);
    return known->bytes == sizeof(cl_uint) ? REPLY_WITH(cl_uint, (cl_uint)number)
                                           : REPLY_WITH(cl_ulong, number);
}

// What the whole folder shares.

real_api below;

void simulated_install(void)
{
    below = real;
    real.clGetPlatformIDs = list_platforms;
    real.clGetPlatformInfo = describe_platform;
    real.clGetDeviceIDs = list_devices;
    real.clGetDeviceInfo = describe_device;
    real.clCreateSubDevices = refuse_parts;
    real.clCreateContextFromType = create_context;
    install_images();
    install_programs();
    install_builds();
    install_kernels();
    install_native_kernels();
}

cl_int reply_with_text(const query *to, const char *text)
{
    return reply_with(to, text, strlen(text) + 1);
}
