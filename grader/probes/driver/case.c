// One case, whether it runs on a device or in the simulator: its arrays, whether the kernel takes
// them, and how it ends early. Both get the same words for the same mistake.
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "probes/driver/driver.h"

enum { LONGEST_MESSAGE = 16384 };

// ---- Ending early ----

void stop_with_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("driver: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(DRIVER_FAULT);
}

void stop_with(const sim_finding *finding)
{
    if (getenv("CLKIT_EVENTS") == NULL)
        stop_with_error("%s: %s", finding->id, finding->message);
    char message[LONGEST_MESSAGE];
    snprintf(message, sizeof message, "%s", finding->message);
    sim_finding brief = *finding;
    brief.message = message;
    events_write_finding(&brief);
    exit(0);
}

void stop_with_finding(const char *id, const char *kernel, const char *format, ...)
{
    char message[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    stop_with(&(sim_finding){.id = id, .kernel = kernel, .message = message});
}

void refusal_explain(const case_launch *launch, const launch_refusal *why)
{
    if (why->local_bytes > why->local_limit)
        stop_with_finding(ID_LAUNCH_REFUSED, launch->kernel,
                          "%s needs %llu bytes of local memory, but the device has only %llu.",
                          launch->kernel, (unsigned long long)why->local_bytes,
                          (unsigned long long)why->local_limit);
    const size_t *required = why->required_group;
    if (why->error == CL_INVALID_WORK_GROUP_SIZE && required[0] != 0)
        stop_with_finding(ID_LAUNCH_REFUSED, launch->kernel,
                          "%s accepts only groups of %zu x %zu x %zu work-items, but the lab "
                          "launches it with other sizes.",
                          launch->kernel, required[0], required[1], required[2]);
    stop_with_finding(ID_LAUNCH_REFUSED, launch->kernel, "The launch of %s failed with %s. %s",
                      launch->kernel, ocl_error_name(why->error), ocl_error_cause(why->error));
}

// ---- The case's files ----

static cl_channel_type channel_type(const launch_argument *argument)
{
    static const cl_channel_type types[OCL_DOUBLE + 1][2] = {
        [OCL_CHAR] = {CL_SIGNED_INT8, CL_SNORM_INT8},
        [OCL_UCHAR] = {CL_UNSIGNED_INT8, CL_UNORM_INT8},
        [OCL_SHORT] = {CL_SIGNED_INT16, CL_SNORM_INT16},
        [OCL_USHORT] = {CL_UNSIGNED_INT16, CL_UNORM_INT16},
        [OCL_INT] = {CL_SIGNED_INT32},
        [OCL_UINT] = {CL_UNSIGNED_INT32},
        [OCL_FLOAT] = {CL_FLOAT},
    };
    const cl_channel_type type = types[argument->array.type][argument->normalised];
    if (type == 0)
        stop_with_error("%s cannot be an image, since no channel holds a %s%s", argument->name,
                        argument->normalised ? "normalised " : "",
                        ocl_type_name(argument->array.type));
    return type;
}

cl_image_format case_image_format(const launch_argument *image)
{
    const ocl_array *array = &image->array;
    if (array->count == 0 || (array->rank != 2 && (array->rank != 3 || array->shape[2] != 4)))
        stop_with_error("the image %s must be rows x columns, or rows x columns x 4", image->name);
    return (cl_image_format){array->rank == 2 ? CL_R : CL_RGBA, channel_type(image)};
}

static void make_output(launch_argument *argument)
{
    const ocl_array wanted = argument->array;
    const char *problem = ocl_array_make(&argument->array, wanted.type, wanted.rank, wanted.shape);
    if (problem != NULL)
        stop_with_error("cannot make the output %s: %s", argument->name, problem);
}

static void load_input(pool *p, launch_argument *argument, const char *folder, bool is_own)
{
    const char *path = text_format(p, "%s/in/%s.npy", folder, argument->name);
    const char *problem = ocl_array_load(&argument->array, path);
    if (problem != NULL)
        stop_with_error("cannot read %s: %s", path, problem);
    // A vector's components are a row.
    const bool is_vector = is_own && argument->array.rank == 1;
    if (argument->role == ARGUMENT_SCALAR && argument->array.count != 1 && !is_vector)
        stop_with_error("%s must hold one value, since it is a scalar", path);
}

static char *read_launch_text(pool *p, const char *folder)
{
    const char *path = text_format(p, "%s/launch.txt", folder);
    FILE *file = fopen(path, "r");
    if (file == NULL)
        stop_with_error("cannot open %s: %s", path, strerror(errno));
    char *text = NULL;
    size_t capacity = 0;
    const bool has_text = getdelim(&text, &capacity, '\0', file) > 0;
    char *copy = text_format(p, "%s", has_text ? text : "");
    free(text);
    fclose(file);
    return copy;
}

const case_launch *case_load(pool *p, const char *kernel, const char *folder)
{
    case_launch *launch = pool_alloc(p, sizeof *launch);
    char problem[CASE_PROBLEM_BYTES];
    if (!case_launch_read(launch, read_launch_text(p, folder), problem))
        stop_with_error("%s", problem);
    launch->kernel = kernel;
    launch->options = launch->options != NULL ? launch->options : "";
    for (cl_uint i = 0; i < launch->argument_count; i++) {
        launch_argument *argument = &launch->arguments[i];
        if (argument->role == ARGUMENT_OUTPUT)
            make_output(argument);
        else if (argument->role != ARGUMENT_SCRATCH && argument->role != ARGUMENT_SAMPLER)
            load_input(p, argument, folder, launch->own_local_bytes > 0);
        // A faulty case is an error before anything is held against the kernel.
        if (argument->is_image)
            case_image_format(argument);
    }
    return launch;
}

bool case_is_result(const launch_argument *argument)
{
    return argument->role == ARGUMENT_INOUT || argument->role == ARGUMENT_OUTPUT;
}

bool case_is_empty(const case_launch *launch)
{
    for (cl_uint i = 0; i < launch->dimensions; i++)
        if (launch->global[i] == 0)
            return true;
    return false;
}

void case_save_outputs(pool *p, const case_launch *launch, const char *folder)
{
    const char *path = path_join(p, folder, "out");
    if (mkdir(path, 0755) != 0 && errno != EEXIST)
        stop_with_error("cannot make %s: %s", path, strerror(errno));
    for (cl_uint i = 0; i < launch->argument_count; i++) {
        const launch_argument *argument = &launch->arguments[i];
        if (!case_is_result(argument))
            continue;
        path = text_format(p, "%s/out/%s.npy", folder, argument->name);
        const char *problem = ocl_array_save(&argument->array, path);
        if (problem != NULL)
            stop_with_error("cannot write %s: %s", path, problem);
    }
}

// ---- The kernel's signature ----
//
// Only what would make the launch meaningless is refused. Qualifiers, signedness, vector elements
// and names are the student's choice, and a typedef gets the benefit of the doubt.

static bool is_floating(ocl_type type)
{
    return type == OCL_FLOAT || type == OCL_DOUBLE;
}

// Whether the type is made of floats where `wanted` is an integer, or the reverse.
static bool is_other_kind(const char *type, ocl_type wanted)
{
    for (ocl_type known = OCL_CHAR; known <= OCL_DOUBLE; known++) {
        const size_t length = strlen(ocl_type_name(known));
        if (strncmp(type, ocl_type_name(known), length) == 0 &&
            type[length + strspn(type + length, "0123456789*")] == '\0')
            return is_floating(known) != is_floating(wanted);
    }
    return false;
}

static bool fits_image(const sim_parameter *parameter, const launch_argument *argument)
{
    if (text_starts(parameter->type, "image") && !text_equal(parameter->type, "image2d_t"))
        return false;
    return parameter->kind ==
           (argument->role == ARGUMENT_INPUT ? PARAMETER_READ_IMAGE : PARAMETER_WRITE_IMAGE);
}

static bool fits(const sim_parameter *parameter, const launch_argument *argument)
{
    if (argument->is_image)
        return fits_image(parameter, argument);
    if (argument->role == ARGUMENT_SAMPLER)
        return parameter->kind == PARAMETER_SAMPLER;
    if (argument->role == ARGUMENT_SCRATCH)
        return parameter->kind == PARAMETER_POINTER && parameter->space == SPACE_LOCAL;
    if (is_other_kind(parameter->type, argument->array.type))
        return false;
    if (argument->role == ARGUMENT_SCALAR)
        return parameter->kind == PARAMETER_VALUE &&
               parameter->size == ocl_array_bytes(&argument->array);
    return parameter->kind == PARAMETER_POINTER &&
           (parameter->space == SPACE_GLOBAL ||
            (parameter->space == SPACE_CONSTANT && argument->role == ARGUMENT_INPUT));
}

static const char *qualifier_of(const sim_parameter *parameter)
{
    static const char *const spaces[] = {[SPACE_PRIVATE] = "",
                                         [SPACE_GLOBAL] = "global ",
                                         [SPACE_CONSTANT] = "constant ",
                                         [SPACE_LOCAL] = "local "};
    if (parameter->kind == PARAMETER_READ_IMAGE)
        return "read_only ";
    if (parameter->kind == PARAMETER_WRITE_IMAGE)
        return "write_only ";
    return parameter->kind == PARAMETER_POINTER ? spaces[parameter->space] : "";
}

// The argument as a kernel would declare it.
static const char *declaration_of(pool *p, const launch_argument *argument)
{
    static const char *const before[] = {"", "global const ", "global ", "global ", "local "};
    if (argument->is_image)
        return text_format(p, "%s image2d_t %s",
                           argument->role == ARGUMENT_INPUT ? "read_only" : "write_only",
                           argument->name);
    if (argument->role == ARGUMENT_SAMPLER)
        return text_format(p, "sampler_t %s", argument->name);
    return text_format(p, "%s%s %s%s", before[argument->role],
                       argument->role == ARGUMENT_SCRATCH ? "TYPE"
                                                          : ocl_type_name(argument->array.type),
                       argument->role == ARGUMENT_SCALAR ? "" : "*", argument->name);
}

void signature_check(pool *p, const case_launch *launch, const sim_parameter *parameters,
                     size_t count)
{
    text_list wanted = {0};
    for (cl_uint i = 0; i < launch->argument_count; i++)
        text_list_add(p, &wanted, declaration_of(p, &launch->arguments[i]));
    if (count != wanted.count)
        stop_with_finding(ID_KERNEL_SIGNATURE, launch->kernel,
                          "%s has %zu parameter%s, but the lab passes it %zu: %s(%s).",
                          launch->kernel, count, text_plural(count), wanted.count, launch->kernel,
                          text_join(p, wanted, ", "));
    for (size_t i = 0; i < count; i++) {
        const sim_parameter *parameter = &parameters[i];
        const int type_length = (int)strcspn(parameter->type, "*");
        if (!fits(parameter, &launch->arguments[i]))
            stop_with_finding(
                ID_KERNEL_SIGNATURE, launch->kernel,
                "Parameter %zu of %s is `%s%.*s %s%s`, but the lab passes `%s` there.", i + 1,
                launch->kernel, qualifier_of(parameter), type_length, parameter->type,
                parameter->type + type_length, parameter->name, wanted.items[i]);
    }
}

void signature_check_name(pool *p, const case_launch *launch, text_list kernel_names)
{
    if (!text_list_has(kernel_names, launch->kernel))
        stop_with_finding(ID_KERNEL_MISSING, launch->kernel,
                          "kernel.cl has no kernel named %s. It has %s.", launch->kernel,
                          kernel_names.count > 0 ? text_join(p, kernel_names, ", ")
                                                 : "no kernels at all");
}
