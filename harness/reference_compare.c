// Compares a run's outputs with the answer, for `make run`. The grader goes on to find the cause.
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif

#include "reference_case.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DIFFERENCES_SHOWN = 5 };

typedef struct {
    const char *name;
    ocl_array actual;
    ocl_array expected;
    ocl_array tolerance; // without data when the answer must be exact
} comparison;

static bool is_right(const comparison *output, size_t index)
{
    long double actual = ocl_array_get(&output->actual, index);
    long double expected = ocl_array_get(&output->expected, index);
    long double allowed = output->tolerance.data ? ocl_array_get(&output->tolerance, index) : 0;
    return ocl_value_matches(actual, expected, allowed);
}

// Enough digits to tell any two values of the type apart.
static int digits_for(ocl_type type)
{
    if (type == OCL_FLOAT)
        return 9;
    return type == OCL_DOUBLE ? 17 : 20;
}

static void print_difference(const comparison *output, size_t index)
{
    const ocl_array *expected = &output->expected;
    const size_t *shape = expected->shape;
    if (expected->rank == 3)
        printf("        %s[%zu][%zu][%zu]", output->name, index / shape[2] / shape[1],
               index / shape[2] % shape[1], index % shape[2]);
    else if (expected->rank == 2)
        printf("        %s[%zu][%zu]", output->name, index / shape[1], index % shape[1]);
    else
        printf("        %s[%zu]", output->name, index);
    int digits = digits_for(expected->type);
    printf(" is %.*Lg, expected %.*Lg\n", digits, ocl_array_get(&output->actual, index), digits,
           ocl_array_get(expected, index));
}

static bool compare_values(const comparison *output)
{
    size_t count = output->expected.count;
    size_t first_wrong[DIFFERENCES_SHOWN];
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_right(output, i))
            continue;
        if (wrong < DIFFERENCES_SHOWN)
            first_wrong[wrong] = i;
        wrong++;
    }
    printf("%-5s %s: %zu of %zu values right\n", wrong ? "WRONG" : "ok", output->name,
           count - wrong, count);
    for (size_t i = 0; i < wrong && i < DIFFERENCES_SHOWN; i++)
        print_difference(output, first_wrong[i]);
    return wrong == 0;
}

static bool compare_with_file(comparison *output, const char *path)
{
    const char *problem = ocl_array_load(&output->actual, path);
    if (problem) {
        printf("WRONG %s: cannot load %s: %s\n", output->name, path, problem);
        return false;
    }
    const ocl_array *actual = &output->actual;
    const ocl_array *expected = &output->expected;
    if (actual->type != expected->type || actual->count != expected->count) {
        printf("WRONG %s: it holds %zu of type %s, expected %zu of type %s\n", output->name,
               actual->count, ocl_type_name(actual->type), expected->count,
               ocl_type_name(expected->type));
        return false;
    }
    return compare_values(output);
}

static void load_or_fail(ocl_array *array, const char *path)
{
    const char *problem = ocl_array_load(array, path);
    if (problem)
        ref_fail("cannot load %s: %s", path, problem);
}

static bool compare_output(const char *folder, const char *name)
{
    comparison output = {.name = name};
    char path[REF_PATH_BYTES];
    ref_path(path, "%s/expected/%s.npy", folder, name);
    load_or_fail(&output.expected, path);
    ref_path(path, "%s/tolerance/%s.npy", folder, name);
    if (access(path, F_OK) == 0) {
        load_or_fail(&output.tolerance, path);
        if (output.tolerance.count != output.expected.count)
            ref_fail("%s is not the size of the answer", path);
    }

    ref_path(path, "%s/out/%s.npy", folder, name);
    bool right = compare_with_file(&output, path);
    ocl_array_free(&output.actual);
    ocl_array_free(&output.expected);
    ocl_array_free(&output.tolerance);
    return right;
}

static bool is_simulated(const char *folder)
{
    char path[REF_PATH_BYTES];
    ref_path(path, "%s/settings.txt", folder);
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    char *text = NULL;
    size_t capacity = 0;
    case_settings settings = {0};
    char problem[CASE_PROBLEM_BYTES];
    if (getdelim(&text, &capacity, '\0', file) > 0 && !case_settings_read(&settings, text, problem))
        ref_fail("%s:%s", path, problem);
    bool simulated = case_settings_change_answer(&settings);
    free(settings.storage);
    free(text);
    fclose(file);
    return simulated;
}

static int is_array_entry(const struct dirent *entry)
{
    return ref_is_array_file(entry->d_name);
}

bool ref_compare(const char *folder)
{
    if (is_simulated(folder)) {
        puts(
            "--    not compared: the answer holds only on the machine that `make check` simulates");
        return true;
    }
    char path[REF_PATH_BYTES];
    ref_path(path, "%s/expected", folder);
    struct dirent **entries;
    int count = scandir(path, &entries, is_array_entry, alphasort);
    if (count < 0)
        ref_fail("cannot read the answer in %s: %s", path, strerror(errno));
    if (count == 0)
        ref_fail("%s holds no answer", path);

    bool all_right = true;
    for (int i = 0; i < count; i++) {
        char *name = entries[i]->d_name;
        name[strlen(name) - strlen(".npy")] = '\0';
        if (!compare_output(folder, name))
            all_right = false;
        free(entries[i]);
    }
    free(entries);
    return all_right;
}
