// Lab 01: prints what host.c finds out about the machine, and saves it for the grader.
//
// Devices are numbered from 0 through all platforms, as `--device NUMBER` numbers them.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"
#include "lab.h"

// Outputs have this many rows whatever host.c finds. Rows past the last device hold 0.
enum { SAVED_DEVICES = 8 };

// ---- Shared by the tasks ----

static void *zeroed_output(lab_run *run, const char *name, ocl_type type, size_t count)
{
    return memset(lab_output(run, name, type, count), 0, count * ocl_type_size(type));
}

static void save_int(lab_run *run, const char *name, cl_int value)
{
    *(cl_int *)lab_output(run, name, OCL_INT, 1) = value;
}

// Ends the program if list_devices fails. The caller frees the array.
static cl_device_id *find_devices(size_t *count)
{
    cl_device_id *devices = NULL;
    *count = 0;
    OCL_CHECK(list_devices(&devices, count));
    return devices;
}

// The device's number according to the helper, or -1 for NULL.
static cl_int device_number(cl_device_id device)
{
    if (device == NULL)
        return -1;
    for (cl_int number = 0;; number++) {
        char spec[16];
        snprintf(spec, sizeof spec, "%d", number);
        if (ocl_choose_device(spec) == device)
            return number;
    }
}

// Prints one line and returns the device's number.
static cl_int print_device(const char *label, cl_device_id device)
{
    const cl_int number = device_number(device);
    if (number < 0) {
        printf("%sno device\n", label);
        return number;
    }
    char *name = ocl_device_text(device, CL_DEVICE_NAME);
    printf("%sdevice %d, %.70s\n", label, number, name);
    free(name);
    return number;
}

// ---- list ----

static void run_list(lab_run *run)
{
    size_t count;
    cl_device_id *devices = find_devices(&count);
    save_int(run, "device_count", (cl_int)count);
    cl_int *numbers = zeroed_output(run, "listed_device_numbers", OCL_INT, SAVED_DEVICES);

    printf("devices found: %zu\n", count);
    for (size_t i = 0; i < count; i++) {
        const cl_int number = print_device("  ", devices[i]);
        if (i < SAVED_DEVICES)
            numbers[i] = number;
    }
    free(devices);
}

// ---- describe ----

static const char *kind_name(device_kind kind)
{
    static const char *const names[] = {"other", "CPU", "GPU", "accelerator"};
    return (size_t)kind < sizeof names / sizeof names[0] ? names[kind] : "not a device_kind";
}

static void print_report(size_t number, const device_report *report)
{
    const size_t *items = report->max_item_sizes;
    printf("device %zu: %s\n", number, report->name != NULL ? report->name : "(no name)");
    printf("  type                 %s\n", kind_name(report->kind));
    printf("  compute units        %u\n", report->compute_units);
    printf("  largest work-group   %zu work-items\n", report->max_group_size);
    printf("  longest sides        %zu, %zu, %zu\n", items[0], items[1], items[2]);
    printf("  global memory        %.1f GiB\n", (double)report->global_memory_bytes / (1 << 30));
    printf("  local memory         %.1f KiB, %s\n", (double)report->local_memory_bytes / (1 << 10),
           report->local_memory_is_dedicated ? "dedicated" : "part of global memory");
}

static cl_ulong *new_column(lab_run *run, const char *name)
{
    return zeroed_output(run, name, OCL_ULONG, SAVED_DEVICES);
}

static void save_names(lab_run *run, const device_report *reports)
{
    cl_ulong *lengths = new_column(run, "name_length");
    cl_ulong *sums = new_column(run, "name_byte_sum");
    for (size_t i = 0; i < SAVED_DEVICES; i++) {
        for (const char *at = reports[i].name; at != NULL && *at != '\0'; at++) {
            lengths[i]++;
            sums[i] += (unsigned char)*at;
        }
    }
}

static void save_numbers(lab_run *run, const device_report *reports)
{
    cl_ulong *kinds = new_column(run, "kind");
    cl_ulong *units = new_column(run, "compute_units");
    cl_ulong *groups = new_column(run, "max_group_size");
    cl_ulong *global = new_column(run, "global_memory_bytes");
    cl_ulong *local = new_column(run, "local_memory_bytes");
    cl_ulong *dedicated = new_column(run, "local_memory_is_dedicated");
    cl_ulong *items = lab_output_2d(run, "max_item_sizes", OCL_ULONG, SAVED_DEVICES, 3);
    for (size_t i = 0; i < SAVED_DEVICES; i++) {
        kinds[i] = reports[i].kind;
        units[i] = reports[i].compute_units;
        groups[i] = reports[i].max_group_size;
        global[i] = reports[i].global_memory_bytes;
        local[i] = reports[i].local_memory_bytes;
        dedicated[i] = reports[i].local_memory_is_dedicated;
        for (size_t d = 0; d < 3; d++)
            items[3 * i + d] = reports[i].max_item_sizes[d];
    }
}

static void run_describe(lab_run *run)
{
    size_t count;
    cl_device_id *devices = find_devices(&count);
    device_report saved[SAVED_DEVICES] = {0};

    cl_int code = CL_SUCCESS;
    for (size_t i = 0; i < count; i++) {
        device_report report = {0};
        code = describe_device(devices[i], &report);
        if (code != CL_SUCCESS)
            break;
        print_report(i, &report);
        if (i < SAVED_DEVICES)
            saved[i] = report;
        else
            free(report.name);
    }
    save_int(run, "device_count", (cl_int)count);
    save_names(run, saved);
    save_numbers(run, saved);

    for (size_t i = 0; i < SAVED_DEVICES; i++)
        free(saved[i].name);
    free(devices);
    // Last, so that any memory still held after a failure is host.c's.
    OCL_CHECK_CODE(code, "describe_device");
}

// ---- broken ----

static cl_int try_to_describe(cl_device_id device)
{
    device_report report = {0};
    const cl_int code = describe_device(device, &report);
    if (code == CL_SUCCESS)
        free(report.name);
    return code;
}

// Each of the grader's devices fails a different query.
static void run_broken(lab_run *run)
{
    size_t count;
    cl_device_id *devices = find_devices(&count);
    save_int(run, "device_count", (cl_int)count);

    for (size_t i = 0; i < SAVED_DEVICES; i++) {
        const cl_int code = i < count ? try_to_describe(devices[i]) : CL_DEVICE_NOT_FOUND;
        printf("device %zu: %s\n", i, ocl_error_name(code));
        char name[32];
        snprintf(name, sizeof name, "code_for_device_%zu", i);
        save_int(run, name, code);
    }
    free(devices);
}

// ---- pick ----

// Saves the number of the device picked, or -1 if pick_device says that there is none.
static void pick(lab_run *run, const char *output, const char *label, cl_device_type wanted)
{
    cl_device_id device = NULL;
    const cl_int code = pick_device(wanted, &device);
    if (code == CL_DEVICE_NOT_FOUND) {
        save_int(run, output, print_device(label, NULL));
        return;
    }
    OCL_CHECK_CODE(code, "pick_device");
    if (device == NULL) {
        fprintf(stderr, "pick_device returned CL_SUCCESS but stored no device.\n");
        exit(EXIT_FAILURE);
    }
    save_int(run, output, print_device(label, device));
}

static void run_pick(lab_run *run)
{
    pick(run, "device_picked_for_gpu", "for a GPU:           ", CL_DEVICE_TYPE_GPU);
    pick(run, "device_picked_for_cpu", "for a CPU:           ", CL_DEVICE_TYPE_CPU);
    pick(run, "device_picked_for_accelerator", "for an accelerator:  ", CL_DEVICE_TYPE_ACCELERATOR);
}

int main(int argc, char **argv)
{
    static const lab_task tasks[] = {{"list", run_list},
                                     {"describe", run_describe},
                                     {"dimensions", run_describe},
                                     {"broken", run_broken},
                                     {"pick", run_pick}};
    return lab_main(argc, argv, tasks, sizeof tasks / sizeof tasks[0]);
}
