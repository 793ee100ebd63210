// Answers for the made-up machine. A handle is the address of its entry in the settings.
#include "machine.h"

#include <string.h>

#include "parameter.h"
#include "settings.h"

enum { FULL_PRECISION = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA };

static const struct {
    cl_uint name;
    const char *text;
} texts[] = {
    {CL_PLATFORM_PROFILE, "FULL_PROFILE"},
    {CL_PLATFORM_VERSION, "OpenCL 1.2 clkit"},
    {CL_PLATFORM_VENDOR, "clkit"},
    {CL_DEVICE_PROFILE, "FULL_PROFILE"},
    {CL_DEVICE_VERSION, "OpenCL 1.2 clkit"},
    {CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2 clkit"},
    {CL_DEVICE_VENDOR, "clkit"},
    {CL_DEVICE_EXTENSIONS, "cl_khr_byte_addressable_store"},
    {CL_DRIVER_VERSION, "1.0"},
};

// What the settings leave open. Any other number is 0.
static const struct {
    cl_uint first, last;
    cl_ulong value;
} numbers[] = {
    {CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, 0, 3},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, 1},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, 1},
    {CL_DEVICE_MAX_CLOCK_FREQUENCY, 0, 1000},
    {CL_DEVICE_ADDRESS_BITS, 0, 64},
    {CL_DEVICE_MAX_PARAMETER_SIZE, 0, 1024},
    {CL_DEVICE_MEM_BASE_ADDR_ALIGN, 0, 1024},
    {CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, 0, 128},
    {CL_DEVICE_SINGLE_FP_CONFIG, 0, FULL_PRECISION},
    {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, 0, 65536},
    {CL_DEVICE_MAX_CONSTANT_ARGS, 0, 8},
    {CL_DEVICE_PROFILING_TIMER_RESOLUTION, 0, 1},
    {CL_DEVICE_ENDIAN_LITTLE, CL_DEVICE_COMPILER_AVAILABLE, CL_TRUE},
    {CL_DEVICE_LINKER_AVAILABLE, 0, CL_TRUE},
    {CL_DEVICE_EXECUTION_CAPABILITIES, 0, CL_EXEC_KERNEL},
    {CL_DEVICE_QUEUE_PROPERTIES, 0, CL_QUEUE_PROFILING_ENABLE},
    {CL_DEVICE_REFERENCE_COUNT, 0, 1},
    {CL_DEVICE_PRINTF_BUFFER_SIZE, 0, 1048576},
};

bool machine_is_made_up(void)
{
    return settings.platform_count > 0;
}

bool machine_has_device(cl_device_id device)
{
    for (size_t i = 0; i < settings.device_count; i++)
        if ((void *)device == &settings.devices[i])
            return true;
    return false;
}

// NULL stands for the first platform, as it does in the loaders.
static const made_up_platform *find_platform(const void *handle)
{
    for (size_t i = 0; i < settings.platform_count; i++)
        if (!handle || handle == &settings.platforms[i])
            return &settings.platforms[i];
    call_fail(CL_INVALID_PLATFORM, "The platform did not come from clGetPlatformIDs.");
    return NULL;
}

static bool check_list(cl_uint room, const void *list, const cl_uint *count)
{
    if (list && room == 0)
        call_fail(CL_INVALID_VALUE, "The list has room for 0 entries.");
    if (!list && !count)
        call_fail(CL_INVALID_VALUE, "The list and the count are both NULL.");
    return call_ok();
}

void machine_list_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    if (!check_list(room, (void *)platforms, count))
        return;
    for (size_t i = 0; platforms && i < smaller(room, settings.platform_count); i++)
        platforms[i] = (cl_platform_id)&settings.platforms[i];
    if (count)
        *count = (cl_uint)settings.platform_count;
}

// The device that says it is the platform's default, or else the first.
static const made_up_device *default_device(size_t platform)
{
    const made_up_device *first = NULL;
    for (size_t i = 0; i < settings.device_count; i++) {
        const made_up_device *device = &settings.devices[i];
        if (device->platform == platform && (device->type & CL_DEVICE_TYPE_DEFAULT))
            return device;
        if (device->platform == platform && !first)
            first = device;
    }
    return first;
}

void machine_list_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                          cl_device_id *devices, cl_uint *count)
{
    const made_up_platform *owner = find_platform(platform);
    if (!check_list(room, (void *)devices, count))
        return;
    size_t index = (size_t)(owner - settings.platforms);
    const made_up_device *usual = type & CL_DEVICE_TYPE_DEFAULT ? default_device(index) : NULL;
    cl_uint found = 0;
    for (size_t i = 0; i < settings.device_count; i++) {
        made_up_device *device = &settings.devices[i];
        if (device->platform != index || (!(device->type & type) && device != usual))
            continue;
        if (devices && found < room)
            devices[found] = (cl_device_id)device;
        found++;
    }
    if (count)
        *count = found;
    call_take(found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND);
}

static void answer_text(const query *asked, const char *text)
{
    for (size_t i = 0; i < COUNT(texts); i++)
        if (texts[i].name == asked->name)
            text = texts[i].text;
    query_answer(asked, text, strlen(text) + 1);
}

void machine_describe_platform(const query *asked)
{
    const made_up_platform *platform = find_platform(asked->subject);
    if (asked->name < CL_PLATFORM_PROFILE || asked->name > CL_PLATFORM_EXTENSIONS)
        call_fail(CL_INVALID_VALUE, "The platform has no such parameter.");
    else if (platform)
        answer_text(asked, asked->name == CL_PLATFORM_NAME ? platform->name : "");
}

static cl_ulong device_number(const made_up_device *device, cl_uint name)
{
    switch (name) {
    case CL_DEVICE_TYPE:
        return device->type;
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return device->units;
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return device->group;
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return device->global_bytes;
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return device->global_bytes / 4;
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return device->local_bytes;
    case CL_DEVICE_LOCAL_MEM_TYPE:
        return device->local_type;
    case CL_DEVICE_PLATFORM:
        return (uintptr_t)&settings.platforms[device->platform];
    default:
        for (size_t i = 0; i < COUNT(numbers); i++)
            if (name == numbers[i].first || (name > numbers[i].first && name <= numbers[i].last))
                return numbers[i].value;
        return 0;
    }
}

cl_int machine_broken_status(const query *asked)
{
    for (size_t i = 0; i < settings.broken_query_count; i++) {
        const broken_query *broken = &settings.broken_queries[i];
        if (&settings.devices[broken->device] == asked->subject && broken->parameter == asked->name)
            return broken->code;
    }
    return CL_SUCCESS;
}

void machine_describe_device(const query *asked)
{
    const made_up_device *device = asked->subject;
    call_fail(machine_broken_status(asked), "The device could not answer.");
    const parameter *known = parameter_numbered(asked->name);
    const size_t items[] = {device->items[0], device->items[1], device->items[2]};
    const cl_device_partition_property no_partition = 0;
    if (!known || asked->name < CL_DEVICE_TYPE || asked->name > CL_DEVICE_PRINTF_BUFFER_SIZE)
        call_fail(CL_INVALID_VALUE, "The device has no such parameter.");
    else if (known->shape == SHAPE_STRING)
        answer_text(asked, asked->name == CL_DEVICE_NAME ? device->name : "");
    else if (known->shape == SHAPE_FIXED)
        query_answer_number(asked, device_number(device, asked->name));
    else if (asked->name == CL_DEVICE_MAX_WORK_ITEM_SIZES)
        query_answer(asked, items, sizeof items);
    else
        query_answer(asked, &no_partition, sizeof no_partition);
}
