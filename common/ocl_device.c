// Finding the machine's devices, choosing one, and opening a session on it.
#include "ocl_device.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ocl_error.h"
#include "ocl_memory.h"

// What the loader returns when it finds no driver: CL_PLATFORM_NOT_FOUND_KHR.
enum { NO_PLATFORM = -1001 };

typedef struct {
    cl_device_id id;
    cl_device_type type;
    size_t index;
    char *name;
    char *platform_name;
} device_entry;

typedef struct {
    device_entry *entries;
    size_t count;
} device_list;

// ---- Listing ----

char *ocl_device_text(cl_device_id device, cl_device_info property)
{
    // Ask for the size first: no fixed buffer is large enough for every driver.
    size_t size = 0;
    OCL_CHECK(clGetDeviceInfo(device, property, 0, NULL, &size));
    char *text = ocl_resize(NULL, size + 1);
    OCL_CHECK(clGetDeviceInfo(device, property, size, text, NULL));
    text[size] = '\0';
    return text;
}

static char *platform_name(cl_platform_id platform)
{
    size_t size = 0;
    OCL_CHECK(clGetPlatformInfo(platform, CL_PLATFORM_NAME, 0, NULL, &size));
    char *name = ocl_resize(NULL, size + 1);
    OCL_CHECK(clGetPlatformInfo(platform, CL_PLATFORM_NAME, size, name, NULL));
    name[size] = '\0';
    return name;
}

static void add_device(device_list *list, cl_platform_id platform, cl_device_id id)
{
    device_entry entry = {.id = id, .index = list->count};
    OCL_CHECK(clGetDeviceInfo(id, CL_DEVICE_TYPE, sizeof entry.type, &entry.type, NULL));
    entry.name = ocl_device_text(id, CL_DEVICE_NAME);
    entry.platform_name = platform_name(platform);
    list->entries = ocl_resize(list->entries, (list->count + 1) * sizeof entry);
    list->entries[list->count++] = entry;
}

static void add_platform(device_list *list, cl_platform_id platform)
{
    // A driver without its hardware fails here, and must not hide the other platforms.
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count) != CL_SUCCESS || count == 0)
        return;
    cl_device_id *ids = ocl_resize(NULL, count * sizeof(cl_device_id));
    OCL_CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids, NULL));
    for (cl_uint i = 0; i < count; i++)
        add_device(list, platform, ids[i]);
    free(ids);
}

static _Noreturn void ask_for_a_driver(const char *missing)
{
    fprintf(stderr,
            "No OpenCL %s was found. Install your GPU's OpenCL driver, or PoCL, which needs no "
            "GPU.\nOn Debian or Ubuntu: sudo apt-get install pocl-opencl-icd\n",
            missing);
    exit(1);
}

static device_list list_devices(void)
{
    cl_uint count = 0;
    cl_int error = clGetPlatformIDs(0, NULL, &count);
    if (error != NO_PLATFORM)
        OCL_CHECK_CODE(error, "clGetPlatformIDs");
    if (count == 0)
        ask_for_a_driver("platform");

    cl_platform_id *platforms = ocl_resize(NULL, count * sizeof(cl_platform_id));
    OCL_CHECK(clGetPlatformIDs(count, platforms, NULL));
    device_list list = {0};
    for (cl_uint i = 0; i < count; i++)
        add_platform(&list, platforms[i]);
    free(platforms);
    if (list.count == 0)
        ask_for_a_driver("device");
    return list;
}

static void free_devices(device_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->entries[i].name);
        free(list->entries[i].platform_name);
    }
    free(list->entries);
}

// ---- Choosing ----

static const struct {
    const char *word;
    cl_device_type bit;
} type_words[] = {
    {"gpu", CL_DEVICE_TYPE_GPU},
    {"cpu", CL_DEVICE_TYPE_CPU},
    {"accelerator", CL_DEVICE_TYPE_ACCELERATOR},
};
enum { TYPE_WORD_COUNT = sizeof type_words / sizeof *type_words };

// These three ignore letter case.
static bool starts_with(const char *text, const char *start)
{
    for (; *start; text++, start++)
        if (tolower((unsigned char)*text) != tolower((unsigned char)*start))
            return false;
    return true;
}

static bool equals(const char *text, const char *other)
{
    return strlen(text) == strlen(other) && starts_with(text, other);
}

static bool contains(const char *text, const char *part)
{
    for (; *text; text++)
        if (starts_with(text, part))
            return true;
    return false;
}

static bool matches(const device_entry *device, const char *spec)
{
    if (spec[strspn(spec, "0123456789")] == '\0')
        return strtoull(spec, NULL, 10) == device->index;
    for (size_t i = 0; i < TYPE_WORD_COUNT; i++)
        if (equals(spec, type_words[i].word))
            return (device->type & type_words[i].bit) != 0;
    return contains(device->name, spec) || contains(device->platform_name, spec);
}

static const device_entry *find_device(const device_list *list, const char *spec)
{
    // A whole name comes first, or "RTX 4070" could choose an "RTX 4070 Ti".
    for (size_t i = 0; i < list->count; i++)
        if (equals(list->entries[i].name, spec))
            return &list->entries[i];
    for (size_t i = 0; i < list->count; i++)
        if (matches(&list->entries[i], spec))
            return &list->entries[i];
    return NULL;
}

static const char *type_word(cl_device_type type)
{
    for (size_t i = 0; i < TYPE_WORD_COUNT; i++)
        if (type & type_words[i].bit)
            return type_words[i].word;
    return "other";
}

static void explain_no_match(const device_list *list, const char *spec)
{
    fprintf(stderr, "No OpenCL device matches \"%s\". The devices are:\n", spec);
    for (size_t i = 0; i < list->count; i++) {
        const device_entry *device = &list->entries[i];
        fprintf(stderr, "  %zu: %s (%s, %s)\n", i, device->name, type_word(device->type),
                device->platform_name);
    }
}

cl_device_id ocl_choose_device(const char *spec)
{
    if (!spec || !*spec)
        spec = getenv("OCL_DEVICE");
    bool any_will_do = !spec || !*spec;

    device_list list = list_devices();
    const device_entry *found = find_device(&list, any_will_do ? "gpu" : spec);
    if (!found && !any_will_do) {
        explain_no_match(&list, spec);
        free_devices(&list);
        exit(1);
    }
    cl_device_id device = found ? found->id : list.entries[0].id;
    free_devices(&list);
    return device;
}

const char *ocl_take_device_flag(int *argc, char **argv)
{
    static const char joined[] = "--device=";
    const char *spec = NULL;
    int kept = 0;
    for (int i = 0; i < *argc; i++) {
        if (strncmp(argv[i], joined, strlen(joined)) == 0) {
            spec = argv[i] + strlen(joined);
        } else if (strcmp(argv[i], "--device") != 0) {
            argv[kept++] = argv[i];
        } else if (i + 1 < *argc) {
            spec = argv[++i];
        } else {
            fprintf(stderr, "--device needs a value: an index, a type or part of a name.\n");
            exit(1);
        }
    }
    if (kept < *argc)
        argv[kept] = NULL;
    *argc = kept;
    return spec;
}

// ---- Sessions ----

ocl_session ocl_open(cl_device_id device)
{
    cl_int error;
    ocl_session session = {.device = device};
    session.context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    OCL_CHECK_CODE(error, "clCreateContext");
    session.queue =
        clCreateCommandQueue(session.context, device, CL_QUEUE_PROFILING_ENABLE, &error);
    OCL_CHECK_CODE(error, "clCreateCommandQueue");
    return session;
}

void ocl_close(ocl_session *session)
{
    OCL_CHECK(clReleaseCommandQueue(session->queue));
    OCL_CHECK(clReleaseContext(session->context));
    *session = (ocl_session){0};
}
