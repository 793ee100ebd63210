// The reference program: its command line, and the numbers that a recipe starts from. A wrong call
// or a faulty recipe ends it with status 2.
#include "reference_case.h"
#include <math.h>

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void ref_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("reference: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(2);
}

void ref_path(char path[REF_PATH_BYTES], const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path, REF_PATH_BYTES, format, arguments);
    va_end(arguments);
    if (length < 0 || length >= REF_PATH_BYTES)
        ref_fail("the folder's path is too long");
}

bool ref_parse_number(const char *text, uint64_t *number)
{
    // On its own, strtoull would also take spaces and a minus sign.
    if (!*text || text[strspn(text, "0123456789")] != '\0')
        return false;
    errno = 0;
    *number = strtoull(text, NULL, 10);
    return errno == 0;
}

bool ref_is_array_file(const char *file_name)
{
    const char *dot = strrchr(file_name, '.');
    return dot && strcmp(dot, ".npy") == 0;
}

// ---- Parameters and random numbers ----

// Of two parameters with one name, the later counts.
static bool find_parameter(const ref_case *c, const char *name, uint64_t *value)
{
    size_t length = strlen(name);
    for (size_t i = c->parameter_count; i > 0; i--) {
        const char *parameter = c->parameters[i - 1];
        if (strncmp(parameter, name, length) == 0 && parameter[length] == '=')
            return ref_parse_number(parameter + length + 1, value);
    }
    return false;
}

size_t ref_param(const ref_case *c, const char *name)
{
    uint64_t value;
    if (!find_parameter(c, name, &value))
        ref_fail("the recipe needs the parameter \"%s\": add %s=NUMBER to the case", name, name);
    return (size_t)value;
}

size_t ref_param_or(const ref_case *c, const char *name, size_t fallback)
{
    uint64_t value;
    return find_parameter(c, name, &value) ? (size_t)value : fallback;
}

size_t ref_round_up(size_t size, size_t multiple)
{
    // A local size of 0 is left to the device, and any grid suits that.
    if (multiple == 0 || size % multiple == 0)
        return size;
    return size + (multiple - size % multiple);
}

// SplitMix64. Unlike rand(), it gives the same numbers on every machine.
uint32_t ref_random(ref_case *c)
{
    c->random_state += 0x9e3779b97f4a7c15U;
    uint64_t mixed = c->random_state;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111ebU;
    return (uint32_t)((mixed ^ (mixed >> 31)) >> 32);
}

// Small numbers stay within what the recipe asks for, so its answer holds for them too.
enum { LARGEST_SMALL = 99 };

static bool wants_small_numbers(const ref_case *c)
{
    return ref_param_or(c, "small_numbers", 0) != 0;
}

// Narrows a wide range to its part nearest to 0.
static void narrow(double *lowest, double *highest)
{
    if (*highest - *lowest <= 2 * LARGEST_SMALL)
        return;
    const double nearest = fmin(fmax(0, *lowest), *highest);
    *lowest = fmax(*lowest, nearest - LARGEST_SMALL);
    *highest = fmin(*highest, nearest + LARGEST_SMALL);
}

int32_t ref_random_int(ref_case *c, int32_t lowest, int32_t highest)
{
    if (lowest > highest)
        ref_fail("ref_random_int: no number lies from %d up to %d", lowest, highest);
    if (wants_small_numbers(c)) {
        double from = lowest, to = highest;
        narrow(&from, &to);
        lowest = (int32_t)from;
        highest = (int32_t)to;
    }
    uint64_t choices = (uint64_t)((int64_t)highest - lowest) + 1;
    return (int32_t)(lowest + (int64_t)((ref_random(c) * choices) >> 32));
}

float ref_random_float(ref_case *c, float lowest, float highest)
{
    double fraction = ref_random(c) / 0x1p32;
    double from = lowest, to = highest;
    if (!wants_small_numbers(c))
        return (float)(from + fraction * (to - from));
    narrow(&from, &to);
    const double drawn = from + fraction * (to - from);
    const double step = to - from > 10 ? 1 : 0.25;
    const double rounded = round(drawn / step) * step;
    return (float)(rounded != 0 && rounded >= from && rounded < to ? rounded : drawn);
}

// ---- The command line ----

// A lab's own list takes the place of this one.
__attribute__((weak)) const ref_stand_in ref_stand_ins[] = {{0}};

static const ref_recipe *find_recipe(const ref_recipe *recipes, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(recipes[i].name, name) == 0)
            return &recipes[i];
    return NULL;
}

static int print_usage(const ref_recipe *recipes, size_t count)
{
    fputs("usage: reference make RECIPE SEED FOLDER [NAME=NUMBER...]\n"
          "       reference compare FOLDER\n"
          "       reference stand-ins\n"
          "The recipes are:",
          stderr);
    for (size_t i = 0; i < count; i++)
        fprintf(stderr, " %s", recipes[i].name);
    fputc('\n', stderr);
    return 2;
}

static void check_parameter(const char *parameter)
{
    const char *equals = strchr(parameter, '=');
    uint64_t value;
    if (!equals || equals == parameter || !ref_parse_number(equals + 1, &value))
        ref_fail("the parameter \"%s\" is not NAME=NUMBER, with a whole number from 0 to 2^64 - 1",
                 parameter);
}

static void make_case(const ref_recipe *recipe, const char *seed, const char *folder,
                      char **parameters, size_t parameter_count)
{
    ref_case c = {.parameters = parameters, .parameter_count = parameter_count};
    if (!ref_parse_number(seed, &c.random_state))
        ref_fail("the seed \"%s\" is not a whole number from 0 to 2^64 - 1", seed);
    if (!*folder)
        ref_fail("the folder's name is empty");
    for (size_t i = 0; i < parameter_count; i++)
        check_parameter(parameters[i]);

    recipe->make(&c);
    ref_save_case(&c, folder);
    ref_free_case(&c);
}

int ref_main(int argc, char **argv, const ref_recipe *recipes, size_t recipe_count)
{
    if (argc == 3 && strcmp(argv[1], "compare") == 0)
        return ref_compare(argv[2]) ? 0 : 1;
    if (argc == 2 && strcmp(argv[1], "stand-ins") == 0) {
        ref_print_stand_ins();
        return 0;
    }
    if (argc < 5 || strcmp(argv[1], "make") != 0)
        return print_usage(recipes, recipe_count);

    const ref_recipe *recipe = find_recipe(recipes, recipe_count, argv[2]);
    if (!recipe) {
        fprintf(stderr, "reference: there is no recipe \"%s\"\n", argv[2]);
        return print_usage(recipes, recipe_count);
    }
    make_case(recipe, argv[3], argv[4], argv + 5, (size_t)argc - 5);
    return 0;
}
