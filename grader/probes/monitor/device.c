// Wraps the calls that find and describe platforms and devices.
#include "device.h"

#include "base/event.h"
#include "failure.h"
#include "machine.h"
#include "object.h"
#include "settings.h"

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

void device_use(cl_device_id device)
{
    const failure *search = failure_find(FAILED_CREATION, KIND_DEVICE, ANY);
    if (machine_is_made_up() ? machine_has_device(device) : device && (has_found_device || !search))
        return;
    failure_ignored(search, "gave %s a device that was never set", call_site()->call);
    call_fail(CL_INVALID_DEVICE, "The device did not come from a successful clGetDeviceIDs.");
}

cl_device_type device_type_below(cl_device_type type)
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

void device_note_success(void)
{
    if (call_ok() && has_missed_device) {
        report_note((probe_event){.kind = EVENT_DEVICE_FOUND}, NULL);
        has_missed_device = false;
    }
}

void device_note_search(cl_device_type type)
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
        object_hold(object_create(KIND_DEVICE, out_devices[i], sizeof(object), NULL));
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
