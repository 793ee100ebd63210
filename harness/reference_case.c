// Collects what a recipe says about its case. reference_save.c writes it out.
#include "reference_case.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void append_list(char **text, const char *format, va_list arguments)
{
    va_list copy;
    va_copy(copy, arguments);
    int added = vsnprintf(NULL, 0, format, copy);
    va_end(copy);

    size_t length = *text ? strlen(*text) : 0;
    char *longer = added < 0 ? NULL : realloc(*text, length + (size_t)added + 1);
    if (!longer)
        ref_fail("there is not enough memory");
    vsnprintf(longer + length, (size_t)added + 1, format, arguments);
    *text = longer;
}

__attribute__((format(printf, 2, 3))) static void append(char **text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_list(text, format, arguments);
    va_end(arguments);
}

// Names become file names, and words in the case's text files.
static void check_name(const char *name)
{
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
    size_t length = strlen(name);
    if (length == 0 || length >= REF_NAME_BYTES || strspn(name, allowed) != length)
        ref_fail("\"%s\" is not a name: use 1 to %d letters, digits, - and _", name,
                 REF_NAME_BYTES - 1);
}

static void check_one_line(const char *text)
{
    if (strpbrk(text, "\r\n"))
        ref_fail("\"%s\" must be one line", text);
}

const ocl_array *ref_find(const ref_case *c, ref_role role, const char *name)
{
    for (const ref_item *item = c->items; item; item = item->next)
        if (item->role == role && strcmp(item->name, name) == 0)
            return &item->array;
    return NULL;
}

static void *add_item(ref_case *c, ref_role role, const char *name, ocl_type type, size_t rank,
                      const size_t *shape)
{
    check_name(name);
    if (ref_find(c, role, name))
        ref_fail("the recipe makes \"%s\" twice", name);
    ref_item *item = malloc(sizeof *item);
    if (!item)
        ref_fail("there is not enough memory");
    *item = (ref_item){.next = c->items, .role = role};
    c->items = item;
    snprintf(item->name, sizeof item->name, "%s", name);

    const char *problem = role == REF_LOCAL ? ocl_array_describe(&item->array, type, rank, shape)
                                            : ocl_array_make(&item->array, type, rank, shape);
    if (problem)
        ref_fail("cannot make \"%s\": %s", name, problem);
    return item->array.data;
}

void ref_free_case(ref_case *c)
{
    while (c->items) {
        ref_item *item = c->items;
        c->items = item->next;
        ocl_array_free(&item->array);
        free(item);
    }
    free(c->launch_arguments);
    free(c->build_options);
    free(c->notes);
    free(c->simulated);
}

// ---- Inputs ----

void *ref_input(ref_case *c, const char *name, ocl_type type, size_t count)
{
    return add_item(c, REF_INPUT, name, type, 1, &count);
}

void *ref_input_2d(ref_case *c, const char *name, ocl_type type, size_t rows, size_t columns)
{
    return add_item(c, REF_INPUT, name, type, 2, (size_t[]){rows, columns});
}

void *ref_input_3d(ref_case *c, const char *name, ocl_type type, size_t rows, size_t columns,
                   size_t channels)
{
    return add_item(c, REF_INPUT, name, type, 3, (size_t[]){rows, columns, channels});
}

void ref_int(ref_case *c, const char *name, int32_t value)
{
    *(int32_t *)add_item(c, REF_INPUT, name, OCL_INT, 0, NULL) = value;
}

void ref_uint(ref_case *c, const char *name, uint32_t value)
{
    *(uint32_t *)add_item(c, REF_INPUT, name, OCL_UINT, 0, NULL) = value;
}

void ref_ulong(ref_case *c, const char *name, uint64_t value)
{
    *(uint64_t *)add_item(c, REF_INPUT, name, OCL_ULONG, 0, NULL) = value;
}

void ref_float(ref_case *c, const char *name, float value)
{
    *(float *)add_item(c, REF_INPUT, name, OCL_FLOAT, 0, NULL) = value;
}

// ---- The answer ----

void *ref_expect(ref_case *c, const char *name, ocl_type type, size_t count)
{
    return add_item(c, REF_EXPECTED, name, type, 1, &count);
}

void *ref_expect_2d(ref_case *c, const char *name, ocl_type type, size_t rows, size_t columns)
{
    return add_item(c, REF_EXPECTED, name, type, 2, (size_t[]){rows, columns});
}

void *ref_expect_3d(ref_case *c, const char *name, ocl_type type, size_t rows, size_t columns,
                    size_t channels)
{
    return add_item(c, REF_EXPECTED, name, type, 3, (size_t[]){rows, columns, channels});
}

static const ocl_array *answer_for(const ref_case *c, const char *name)
{
    const ocl_array *answer = ref_find(c, REF_EXPECTED, name);
    if (!answer)
        ref_fail("there is no output \"%s\": call ref_expect first", name);
    return answer;
}

double *ref_tolerance(ref_case *c, const char *name)
{
    const ocl_array *answer = answer_for(c, name);
    const ocl_array *earlier = ref_find(c, REF_TOLERANCE, name);
    if (earlier)
        return earlier->data;
    return add_item(c, REF_TOLERANCE, name, OCL_DOUBLE, answer->rank, answer->shape);
}

void *ref_suspect(ref_case *c, const char *name, const char *diagnosis, const char *message)
{
    const ocl_array *answer = answer_for(c, name);
    check_name(diagnosis);
    check_one_line(message);

    char number[REF_NAME_BYTES];
    snprintf(number, sizeof number, "%zu", c->suspect_count++);
    append(&c->notes, "suspect %s %s %s %s\n", number, name, diagnosis, message);
    void *suspect = add_item(c, REF_SUSPECT, number, answer->type, answer->rank, answer->shape);
    return memcpy(suspect, answer->data, ocl_array_bytes(answer));
}

// ---- Launches ----

void ref_launch(ref_case *c, const char *arguments, ref_grid grid)
{
    if (c->launch_arguments)
        ref_fail("the recipe calls ref_launch twice, but a case has one launch");
    append(&c->launch_arguments, "%s", arguments);
    c->grid = grid;
}

void ref_local(ref_case *c, const char *name, size_t bytes)
{
    add_item(c, REF_LOCAL, name, OCL_UCHAR, 1, &bytes);
}

void ref_build_options(ref_case *c, const char *options)
{
    check_one_line(options);
    if (*options)
        append(&c->build_options, "%s%s", c->build_options ? " " : "", options);
}

void ref_backwards(ref_case *c)
{
    c->backwards = true;
}

void ref_work(ref_case *c, const char *kernel, size_t columns, size_t rows)
{
    check_name(kernel);
    append(&c->notes, "work %s %zu %zu\n", kernel, columns, rows);
}

void ref_simulate(ref_case *c, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_list(&c->simulated, format, arguments);
    va_end(arguments);
    append(&c->simulated, "\n");
}

// ---- Images, samplers and pictures ----

static void check_pixels(const ocl_array *array, const char *name)
{
    if (!array)
        ref_fail("there is no array \"%s\": make it first", name);
    if (array->count == 0 || (array->rank != 2 && (array->rank != 3 || array->shape[2] != 4)))
        ref_fail("\"%s\" is not pixels: it must be rows x columns, or rows x columns x 4", name);
}

const launch_argument *ref_find_special(const ref_case *c, const char *name)
{
    for (size_t i = 0; i < c->special_count; i++)
        if (strcmp(c->specials[i].name, name) == 0)
            return &c->specials[i].argument;
    return NULL;
}

static void add_special(ref_case *c, const char *name, launch_argument argument)
{
    check_name(name);
    if (ref_find_special(c, name))
        ref_fail("the recipe makes \"%s\" an image or a sampler twice", name);
    if (c->special_count == REF_MOST_SPECIALS)
        ref_fail("a launch may have %d images and samplers", REF_MOST_SPECIALS);
    ref_special *special = &c->specials[c->special_count++];
    snprintf(special->name, sizeof special->name, "%s", name);
    special->argument = argument;
    special->argument.name = special->name;
}

void ref_image(ref_case *c, const char *name, ref_scale channels)
{
    const ocl_array *input = ref_find(c, REF_INPUT, name);
    const ocl_array *output = ref_find(c, REF_EXPECTED, name);
    if (input && output)
        ref_fail("\"%s\" changes in place, but a kernel either reads or writes an image", name);
    const ocl_array *pixels = input ? input : output;
    check_pixels(pixels, name);
    add_special(c, name,
                (launch_argument){.role = input ? ARGUMENT_INPUT : ARGUMENT_OUTPUT,
                                  .array = *pixels,
                                  .is_image = true,
                                  .normalised = channels == REF_NORMALISED});
}

void ref_sampler(ref_case *c, const char *name, ref_scale coordinates, ref_address address,
                 ref_filter filter)
{
    add_special(c, name,
                (launch_argument){.role = ARGUMENT_SAMPLER,
                                  .normalised = coordinates == REF_NORMALISED,
                                  .address = (sampler_address)address,
                                  .linear = filter == REF_LINEAR});
}

void ref_picture(ref_case *c, const char *name)
{
    check_pixels(ref_find(c, REF_EXPECTED, name), name);
    append(&c->notes, "picture %s\n", name);
}
