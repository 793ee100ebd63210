// Wraps the calls that find and describe platforms and devices, and those that make contexts,
// queues and samplers on them.
#include <string.h>

#include "command.h"
#include "parameter.h"
#include "settings.h"

// The made-up machine of the settings, which replaces the real one and answers queries only.
// A handle is the address of its entry there.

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

static bool machine_is_made_up(void)
{
    return settings.platform_count > 0;
}

static bool machine_has_device(cl_device_id device)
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

// A call that fails may still store its count, as it does here. Its list is left alone.
static void check_list(cl_uint room, const void *list, const cl_uint *count)
{
    if (list && room == 0)
        call_fail(CL_INVALID_VALUE, "The list has room for 0 entries.");
    if (!list && !count)
        call_fail(CL_INVALID_VALUE, "The list and the count are both NULL.");
}

static void machine_list_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    check_list(room, (void *)platforms, count);
    for (size_t i = 0; call_ok() && platforms && i < smaller(room, settings.platform_count); i++)
        platforms[i] = (cl_platform_id)&settings.platforms[i];
    if (call_ok() && count)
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

static void machine_list_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                                 cl_device_id *devices, cl_uint *count)
{
    const made_up_platform *owner = find_platform(platform);
    if (!owner)
        return;
    check_list(room, (void *)devices, count);
    size_t index = (size_t)(owner - settings.platforms);
    const made_up_device *usual = type & CL_DEVICE_TYPE_DEFAULT ? default_device(index) : NULL;
    cl_uint found = 0;
    for (size_t i = 0; i < settings.device_count; i++) {
        made_up_device *device = &settings.devices[i];
        if (device->platform != index || (!(device->type & type) && device != usual))
            continue;
        if (call_ok() && devices && found < room)
            devices[found] = (cl_device_id)device;
        found++;
    }
    if (call_ok() && count)
        *count = found;
    call_take(found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND);
}

static void answer_text(const query *asked, const char *text)
{
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (texts[i].name == asked->name)
            text = texts[i].text;
    query_answer(asked, text, strlen(text) + 1);
}

static void machine_describe_platform(const query *asked)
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
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS:
        return device->dimensions;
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
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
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

static void answer_item_sizes(const query *asked, const made_up_device *device)
{
    size_t items[CASE_MOST_DIMENSIONS];
    for (size_t i = 0; i < device->dimensions; i++)
        items[i] = i < COUNT_OF(device->items) ? device->items[i] : 1;
    const size_t bytes = device->dimensions * sizeof *items;
    if (asked->value && asked->size < bytes && device->dimensions > CASE_USUAL_DIMENSIONS)
        call_fail_as(ID_QUERY_WRONG_SIZE, CL_INVALID_VALUE,
                     "This device has %zu dimensions, so the value needs %zu bytes, but got room "
                     "for %zu.",
                     (size_t)device->dimensions, bytes, asked->size);
    query_answer(asked, items, bytes);
}

static void machine_describe_device(const query *asked)
{
    const made_up_device *device = asked->subject;
    call_fail(machine_broken_status(asked), "The device could not answer.");
    const parameter *known = parameter_numbered(asked->name);
    const cl_device_partition_property no_partition = 0;
    if (!known || asked->name < CL_DEVICE_TYPE || asked->name > CL_DEVICE_PRINTF_BUFFER_SIZE)
        call_fail(CL_INVALID_VALUE, "The device has no such parameter.");
    else if (known->shape == SHAPE_STRING)
        answer_text(asked, asked->name == CL_DEVICE_NAME ? device->name : "");
    else if (known->shape == SHAPE_FIXED)
        query_answer_number(asked, device_number(device, asked->name));
    else if (asked->name == CL_DEVICE_MAX_WORK_ITEM_SIZES)
        answer_item_sizes(asked, device);
    else
        query_answer(asked, &no_partition, sizeof no_partition);
}

// Platforms and devices.

enum { MAX_DIMENSIONS = 16, ALL_TYPE_BITS = 2 * CL_DEVICE_TYPE_CUSTOM - 1 };

static bool has_found_device;
static bool has_missed_device; // since it last found or used one
static cl_device_type searched_type = CL_DEVICE_TYPE_ALL;

static cl_device_type offered_types(void)
{
    return settings.journal ? CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU : settings.profile.type;
}

static cl_device_type shown_type(void)
{
    return offered_types() & searched_type ? offered_types() & searched_type
                                           : settings.profile.type;
}

device_limits device_limits_of(cl_device_id device)
{
    size_t group = SIZE_MAX;
    size_t items[MAX_DIMENSIONS] = {SIZE_MAX, SIZE_MAX, SIZE_MAX};
    cl_ulong local_bytes = SIZE_MAX;
    real.clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof group, &group, NULL);
    real.clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof items, items, NULL);
    real.clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes, NULL);

    device_limits limits = {.group = smaller(group, settings.profile.group),
                            .local_bytes = smaller(local_bytes, settings.profile.local_bytes)};
    for (size_t i = 0; i < 3; i++)
        limits.items[i] = smaller(items[i], settings.profile.group);
    return limits;
}

// Fails the call if this cannot be a device.
static void device_use(cl_device_id device)
{
    const failure *search = failure_find(FAILED_CREATION, KIND_DEVICE, ANY);
    if (machine_is_made_up() ? machine_has_device(device) : device && (has_found_device || !search))
        return;
    failure_ignored(search, "gave %s a device that was never set", call_site()->call);
    call_fail(CL_INVALID_DEVICE, "The device did not come from a successful clGetDeviceIDs.");
}

// The type to ask the implementation for. Fails the call if the profile has no such device.
static cl_device_type device_type_below(cl_device_type type)
{
    if (type != CL_DEVICE_TYPE_ALL && (type == 0 || type > ALL_TYPE_BITS))
        call_fail(CL_INVALID_DEVICE_TYPE, "0x%llx is not a device type.", (unsigned long long)type);
    if (!settings.profile.type || machine_is_made_up())
        return type;
    if (type & offered_types())
        return CL_DEVICE_TYPE_ALL;
    if (!(type & CL_DEVICE_TYPE_DEFAULT))
        call_take(CL_DEVICE_NOT_FOUND);
    return CL_DEVICE_TYPE_DEFAULT;
}

// Follows a call that finds or uses a device. If it worked, earlier fruitless searches did no harm.
static void device_note_success(void)
{
    if (call_ok() && has_missed_device) {
        report_note((probe_event){.kind = EVENT_DEVICE_FOUND}, NULL);
        has_missed_device = false;
    }
}

// Follows a search for devices, whether it found any or not.
static void device_note_search(cl_device_type type)
{
    has_found_device |= call_ok();
    has_missed_device |= call_status() == CL_DEVICE_NOT_FOUND;
    device_note_success();
    if (call_ok())
        searched_type = type;
    if (call_status() == CL_DEVICE_NOT_FOUND)
        call_explain(ID_DEVICE_NOT_FOUND, "The platform has no %s.",
                     type == CL_DEVICE_TYPE_GPU   ? "GPU"
                     : type == CL_DEVICE_TYPE_CPU ? "CPU device"
                     : type == CL_DEVICE_TYPE_ALL ? "devices"
                                                  : "device of that type");
}

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
    ENTER(clGetPlatformIDs, num_entries, platforms, num_platforms);
    failure_close(FAILED_QUERY, ANY, ANY);
    if (machine_is_made_up())
        machine_list_platforms(num_entries, platforms, num_platforms);
    else
        FORWARD(real.clGetPlatformIDs(num_entries, platforms, num_platforms));
    return call_end();
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name, QUERY_PARAMETERS)
{
    ENTER(clGetPlatformInfo, platform, QUERY_ARGUMENTS);
    query asked = QUERY_ABOUT(platform);
    if (machine_is_made_up())
        machine_describe_platform(&asked);
    else
        FORWARD(real.clGetPlatformInfo(platform, QUERY_ARGUMENTS));
    return query_end(&asked);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices)
{
    ENTER(clGetDeviceIDs, platform, device_type, num_entries, devices, num_devices);
    cl_device_type type = device_type_below(device_type);
    if (machine_is_made_up())
        machine_list_devices(platform, type, num_entries, devices, num_devices);
    else
        FORWARD(real.clGetDeviceIDs(platform, type, num_entries, devices, num_devices));
    if (call_status() == CL_DEVICE_NOT_FOUND && num_devices)
        *num_devices = 0;
    device_note_search(device_type);
    if (!call_ok())
        failure_open(FAILED_CREATION, KIND_DEVICE, 0);
    return call_end();
}

// Changes an answer from below, which is known to fit.
static void adjust_answer(cl_device_id device, const query *asked)
{
    cl_command_queue_properties properties = 0;
    if (asked->name == CL_DEVICE_QUEUE_PROPERTIES) {
        real.clGetDeviceInfo(device, asked->name, sizeof properties, &properties, NULL);
        query_answer_number(asked, properties | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    } else if (asked->name == CL_DEVICE_TYPE && settings.profile.type) {
        query_answer_number(asked, shown_type());
    } else if (asked->name == CL_DEVICE_MAX_WORK_GROUP_SIZE) {
        query_answer_number(asked, device_limits_of(device).group);
    } else if (asked->name == CL_DEVICE_LOCAL_MEM_SIZE) {
        query_answer_number(asked, device_limits_of(device).local_bytes);
    } else if (asked->name == CL_DEVICE_MAX_WORK_ITEM_SIZES) {
        device_limits limits = device_limits_of(device);
        query_answer(asked, limits.items, sizeof limits.items);
    }
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, QUERY_PARAMETERS)
{
    ENTER(clGetDeviceInfo, device, QUERY_ARGUMENTS);
    query asked = QUERY_ABOUT(device);
    device_use(device);
    if (call_ok() && machine_is_made_up())
        machine_describe_device(&asked);
    else if (call_ok() && call_take(real.clGetDeviceInfo(device, QUERY_ARGUMENTS)))
        adjust_answer(device, &asked);
    return query_end(&asked);
}

cl_int clCreateSubDevices(cl_device_id in_device, const cl_device_partition_property *properties,
                          cl_uint num_devices, cl_device_id *out_devices, cl_uint *num_devices_ret)
{
    ENTER(clCreateSubDevices, in_device, properties, num_devices, out_devices, num_devices_ret);
    cl_uint count = 0;
    device_use(in_device);
    if (machine_is_made_up())
        call_fail(CL_INVALID_VALUE, "The device cannot be partitioned.");
    FORWARD(real.clCreateSubDevices(in_device, properties, num_devices, out_devices, &count));
    // Contexts keep sub-devices alive. They are small, so the monitor holds them for good.
    for (size_t i = 0; call_ok() && out_devices && i < smaller(count, num_devices); i++)
        object_hold(object_create(KIND_DEVICE, out_devices[i], NULL));
    if (call_ok() && num_devices_ret)
        *num_devices_ret = count;
    return call_end();
}

cl_int clRetainDevice(cl_device_id device)
{
    ENTER(clRetainDevice, device);
    device_use(device);
    if (object_find(KIND_DEVICE, device))
        object_retain(KIND_DEVICE, device);
    else if (!machine_is_made_up())
        FORWARD(real.clRetainDevice(device));
    return call_end();
}

cl_int clReleaseDevice(cl_device_id device)
{
    ENTER(clReleaseDevice, device);
    if (object_find(KIND_DEVICE, device) || !device)
        object_release(KIND_DEVICE, device);
    else if (!machine_is_made_up())
        FORWARD(real.clReleaseDevice(device));
    return call_end();
}

// Contexts, queues and samplers.

typedef void(CL_CALLBACK *context_notify)(const char *, const void *, size_t, void *);

static void refuse_made_up_machine(void)
{
    if (machine_is_made_up())
        call_fail(CL_DEVICE_NOT_AVAILABLE, "The devices of this case answer queries only.");
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint num_devices,
                           const cl_device_id *devices, context_notify pfn_notify, void *user_data,
                           cl_int *errcode_ret)
{
    ENTER(clCreateContext, properties, num_devices, devices, pfn_notify, user_data, errcode_ret);
    for (cl_uint i = 0; devices && i < num_devices; i++)
        device_use(devices[i]);
    refuse_made_up_machine();
    cl_context context =
        CREATE(clCreateContext, properties, num_devices, devices, pfn_notify, user_data);
    device_note_success();
    object_create(KIND_CONTEXT, context, NULL);
    return call_end_with(context, errcode_ret);
}

cl_context clCreateContextFromType(const cl_context_properties *properties,
                                   cl_device_type device_type, context_notify pfn_notify,
                                   void *user_data, cl_int *errcode_ret)
{
    ENTER(clCreateContextFromType, properties, device_type, pfn_notify, user_data, errcode_ret);
    refuse_made_up_machine();
    cl_device_type type = device_type_below(device_type);
    cl_context context = CREATE(clCreateContextFromType, properties, type, pfn_notify, user_data);
    device_note_search(device_type);
    object_create(KIND_CONTEXT, context, NULL);
    return call_end_with(context, errcode_ret);
}

// The monitor orders commands itself, so the queue below is always an in-order one.
static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties)
{
    api_object *parent = object_use(KIND_CONTEXT, context);
    device_use(device);
    cl_command_queue handle =
        CREATE(clCreateCommandQueue, context, device,
               properties & ~(cl_command_queue_properties)CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    queue_record *queue = object_create(KIND_QUEUE, handle, parent);
    if (queue)
        queue->properties = properties;
    return handle;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *errcode_ret)
{
    ENTER(clCreateCommandQueue, context, device, properties, errcode_ret);
    return call_end_with(create_queue(context, device, properties), errcode_ret);
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties,
                                                    cl_int *errcode_ret)
{
    ENTER(clCreateCommandQueueWithProperties, context, device, properties, errcode_ret);
    cl_command_queue_properties bits = 0;
    bool is_plain = true;
    for (const cl_queue_properties *pair = properties; pair && pair[0]; pair += 2) {
        bits = pair[0] == CL_QUEUE_PROPERTIES ? pair[1] : bits;
        is_plain &= pair[0] == CL_QUEUE_PROPERTIES && !(bits & CL_QUEUE_ON_DEVICE);
    }
    if (is_plain)
        return call_end_with(create_queue(context, device, bits), errcode_ret);

    api_object *parent = object_use(KIND_CONTEXT, context);
    cl_command_queue handle =
        CREATE(clCreateCommandQueueWithProperties, context, device, properties);
    object_create(KIND_QUEUE, handle, parent);
    return call_end_with(handle, errcode_ret);
}

cl_int clGetCommandQueueInfo(cl_command_queue command_queue, cl_command_queue_info param_name,
                             QUERY_PARAMETERS)
{
    ENTER(clGetCommandQueueInfo, command_queue, QUERY_ARGUMENTS);
    query asked = QUERY_ABOUT(command_queue);
    const queue_record *queue = object_use(KIND_QUEUE, command_queue);
    if (queue && param_name == CL_QUEUE_REFERENCE_COUNT)
        query_answer_number(&asked, object_reference_count(&queue->base));
    else if (queue && param_name == CL_QUEUE_PROPERTIES)
        query_answer_number(&asked, queue->properties);
    else
        FORWARD(real.clGetCommandQueueInfo(command_queue, QUERY_ARGUMENTS));
    return query_end(&asked);
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized_coords,
                           cl_addressing_mode addressing_mode, cl_filter_mode filter_mode,
                           cl_int *errcode_ret)
{
    WRAP_CREATION(KIND_SAMPLER, clCreateSampler, normalized_coords, addressing_mode, filter_mode);
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags,
                                  cl_mem_object_type image_type, cl_uint num_entries,
                                  cl_image_format *image_formats, cl_uint *num_image_formats)
{
    ENTER(clGetSupportedImageFormats, context, flags, image_type, num_entries, image_formats,
          num_image_formats);
    object_use(KIND_CONTEXT, context);
    FORWARD(real.clGetSupportedImageFormats(context, flags, image_type, num_entries, image_formats,
                                            num_image_formats));
    return call_end();
}
