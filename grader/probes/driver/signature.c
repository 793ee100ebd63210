// Checks that a kernel's parameters fit the arguments of a case.
//
// Only what would make the launch meaningless is refused. Qualifiers, signedness, vector elements
// and names are the student's choice, and a typedef gets the benefit of the doubt.
#include <stdio.h>
#include <string.h>

#include "base/event.h"
#include "probes/driver/driver.h"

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

static bool fits_image(const sim_parameter *given, const launch_argument *argument)
{
    if (text_starts(given->type, "image") && !text_equal(given->type, "image2d_t"))
        return false;
    return given->kind ==
           (argument->role == ROLE_INPUT ? PARAMETER_READ_IMAGE : PARAMETER_WRITE_IMAGE);
}

static bool fits(const sim_parameter *given, const launch_argument *argument)
{
    if (argument->is_image)
        return fits_image(given, argument);
    if (argument->role == ROLE_SAMPLER)
        return given->kind == PARAMETER_SAMPLER;
    if (argument->role == ROLE_SCRATCH)
        return given->kind == PARAMETER_POINTER && given->space == SPACE_LOCAL;
    if (is_other_kind(given->type, argument->array.type))
        return false;
    if (argument->role == ROLE_SCALAR)
        return given->kind == PARAMETER_VALUE && given->size == ocl_array_bytes(&argument->array);
    return given->kind == PARAMETER_POINTER &&
           (given->space == SPACE_GLOBAL ||
            (given->space == SPACE_CONSTANT && argument->role == ROLE_INPUT));
}

static const char *qualifier_of(const sim_parameter *given)
{
    static const char *const spaces[] = {[SPACE_PRIVATE] = "",
                                         [SPACE_GLOBAL] = "global ",
                                         [SPACE_CONSTANT] = "constant ",
                                         [SPACE_LOCAL] = "local "};
    if (given->kind == PARAMETER_READ_IMAGE)
        return "read_only ";
    if (given->kind == PARAMETER_WRITE_IMAGE)
        return "write_only ";
    return given->kind == PARAMETER_POINTER ? spaces[given->space] : "";
}

// Appends the argument to `text`, as a kernel would declare it.
static void declare(char text[LONGEST_LINE], const launch_argument *argument)
{
    static const char *const before[] = {"", "global const ", "global ", "global ", "local "};
    const size_t used = strlen(text);
    if (argument->is_image || argument->role == ROLE_SAMPLER) {
        const char *image =
            argument->role == ROLE_INPUT ? "read_only image2d_t" : "write_only image2d_t";
        snprintf(text + used, LONGEST_LINE - used, "%s%s %s", used > 0 ? ", " : "",
                 argument->is_image ? image : "sampler_t", argument->name);
        return;
    }
    snprintf(text + used, LONGEST_LINE - used, "%s%s%s %s%s", used > 0 ? ", " : "",
             before[argument->role],
             argument->role == ROLE_SCRATCH ? "TYPE" : ocl_type_name(argument->array.type),
             argument->role == ROLE_SCALAR ? "" : "*", argument->name);
}

static void check_count(const launch_case *launch, size_t count)
{
    if (count == launch->argument_count)
        return;
    char wanted[LONGEST_LINE] = "";
    for (cl_uint i = 0; i < launch->argument_count; i++)
        declare(wanted, &launch->arguments[i]);
    stop_with_finding(ID_KERNEL_SIGNATURE, launch->kernel,
                      "%s has %zu parameter%s, but the lab passes it %u: %s(%s).", launch->kernel,
                      count, count == 1 ? "" : "s", launch->argument_count, launch->kernel, wanted);
}

static void check_parameter(const launch_case *launch, const sim_parameter *given, cl_uint index)
{
    const launch_argument *argument = &launch->arguments[index];
    if (fits(given, argument))
        return;
    char wanted[LONGEST_LINE] = "";
    declare(wanted, argument);
    const int type_length = (int)strcspn(given->type, "*");
    stop_with_finding(ID_KERNEL_SIGNATURE, launch->kernel,
                      "Parameter %u of %s is `%s%.*s %s%s`, but the lab passes `%s` there.",
                      index + 1, launch->kernel, qualifier_of(given), type_length, given->type,
                      given->type + type_length, given->name, wanted);
}

void signature_check(const launch_case *launch, const sim_parameter *parameters, size_t count)
{
    check_count(launch, count);
    for (cl_uint i = 0; i < launch->argument_count; i++)
        check_parameter(launch, &parameters[i], i);
}

void signature_check_name(pool *p, const launch_case *launch, text_list kernel_names)
{
    if (!text_list_has(kernel_names, launch->kernel))
        stop_with_finding(ID_KERNEL_MISSING, launch->kernel,
                          "kernel.cl has no kernel named %s. It has %s.", launch->kernel,
                          kernel_names.count > 0 ? text_join(p, kernel_names, ", ")
                                                 : "no kernels at all");
}
