// What a sheet must say before its questions: the code, the launch and the arguments.
#include <stdlib.h>
#include <string.h>

#include "audit/audit.h"
#include "quiz/scene.h"

// ---- Arguments ----

// With as many digits as it takes to be exact.
static const char *element_text(pool *p, const ocl_array *values, size_t index)
{
    const long double value = ocl_array_get(values, index);
    if (values->type != OCL_FLOAT && values->type != OCL_DOUBLE)
        return text_format(p, "%.0Lf", value);
    for (int digits = 6;; digits++) {
        const char *text = text_format(p, "%.*Lg", digits, value);
        if (digits == 17 ||
            (values->type == OCL_FLOAT ? strtof(text, NULL) : strtod(text, NULL)) == value)
            return text;
    }
}

static bool has_values(const launch_argument *a)
{
    return a->role == ARGUMENT_INPUT || a->role == ARGUMENT_INOUT;
}

// A launch only names its inputs, and gives only the shape of an output.
static launch_argument argument_of(const scene *s, long number)
{
    launch_argument a = s->run->data->launch.arguments[number];
    if (a.role == ARGUMENT_OUTPUT) {
        a.array.count = 1;
        for (size_t i = 0; i < a.array.rank; i++)
            a.array.count *= a.array.shape[i];
        return a;
    }
    LIST_EACH(const case_input, input, s->run->data->inputs)
        if (text_equal(input->name, a.name))
            a.array = input->values;
    return a;
}

static const scene_array *array_of(const scene *s, long argument)
{
    LIST_EACH(const scene_array, a, s->arrays)
        if (a->argument == argument)
            return a;
    return NULL;
}

// A flag for each element. An image is shown whole, since a sampler may blend its pixels.
// No question depends on what an atomic operation finds in a buffer.
static bool *elements_read(const scene *s, const scene *also, long argument)
{
    const launch_argument given = argument_of(s, argument);
    const long size = (long)ocl_type_size(given.array.type), count = (long)given.array.count;
    bool *is_read = pool_alloc(s->pool, (size_t)count + 1);
    memset(is_read, given.is_image, (size_t)count);
    const scene *both[] = {s, also ? also : s};
    for (size_t n = 0; n < COUNT_OF(both); n++)
        LIST_EACH(const scene_access, a, both[n]->accesses) {
            if (a->array->argument != argument || a->kind != SCENE_READ || a->offset < 0)
                continue;
            for (long i = a->offset / size; i < count && i * size < a->offset + a->size; i++)
                is_read[i] = true;
        }
    return is_read;
}

size_t scene_inputs_read(const scene *s)
{
    const case_launch *l = &s->run->data->launch;
    size_t count = 0;
    for (unsigned n = 0; n < l->argument_count; n++) {
        const bool *is_read = has_values(&l->arguments[n]) ? elements_read(s, NULL, n) : NULL;
        const size_t elements = is_read ? argument_of(s, n).array.count : 0;
        for (size_t i = 0; i < elements; i++)
            count += is_read[i];
    }
    return count;
}

static const char *values_text(pool *p, const ocl_array *values, const bool *is_read)
{
    const char *text = "";
    for (size_t i = 0; i < values->count; i++) {
        const size_t first = i;
        text_list run = {0};
        for (; is_read[i]; i++)
            text_list_add(p, &run, element_text(p, values, i));
        if (run.count > 0)
            text = text_format(p, "%s; [%zu%s] = %s", text, first,
                               run.count > 1 ? text_format(p, " to %zu", i - 1) : "",
                               text_join(p, run, ", "));
    }
    return text;
}

static const char *size_text(pool *p, size_t count, ocl_type type)
{
    return text_format(p, "%zu %s%s", count, ocl_type_name(type), text_plural(count));
}

static const char *argument_text(const scene *s, const scene *mutated, unsigned n)
{
    static const char *const addresses[] = {"none", "clamp to edge", "clamp", "repeat",
                                            "mirrored repeat"};
    pool *p = s->pool;
    const launch_argument given = argument_of(s, n), *a = &given;
    const scene_array *seen = array_of(s, n);
    text_list parts = {0};
    for (size_t i = 0; a->role == ARGUMENT_SCALAR && i < a->array.count; i++)
        text_list_add(p, &parts, element_text(p, &a->array, i));
    if (a->role == ARGUMENT_SCALAR)
        return text_join(p, parts, ", ");
    if (a->role == ARGUMENT_SAMPLER)
        return text_format(p, "a sampler: %s coordinates, %s, %s",
                           a->normalised ? "normalised" : "plain", addresses[a->address],
                           a->linear ? "linear" : "nearest");
    if (a->role == ARGUMENT_SCRATCH)
        return text_format(
            p, "%s of local memory, unset",
            seen ? size_text(p, a->scratch_bytes / ocl_type_size(seen->type), seen->type)
                 : text_format(p, "%zu bytes", a->scratch_bytes));
    const char *what = size_text(p, a->array.count, a->array.type);
    if (a->is_image)
        what = text_format(p, "an image %zu wide and %zu high, of %s%s", a->array.shape[1],
                           a->array.shape[0], what, a->normalised ? " (normalised)" : "");
    return text_format(p, "%s%s", what,
                       has_values(a) ? values_text(p, &a->array, elements_read(s, mutated, n))
                                     : ", unset");
}

// A student may rename a parameter.
static const char *argument_name(const scene *s, unsigned n)
{
    return array_of(s, n) ? array_of(s, n)->name : s->run->data->launch.arguments[n].name;
}

text_list scene_arguments(const scene *s, const scene *mutated)
{
    text_list lines = {0};
    for (unsigned n = 0; n < s->run->data->launch.argument_count; n++)
        text_list_format(s->pool, &lines, "`%s`: %s", argument_name(s, n),
                         argument_text(s, mutated, n));
    return lines;
}

// ---- The launch ----

const char *scene_launch_text(const scene *s)
{
    pool *p = s->pool;
    const long dimensions = field_number(s->recording, "dimensions");
    text_list global = {0}, local = {0}, group = {0};
    long rest = s->group;
    for (size_t i = 0; i < (size_t)dimensions; i++) {
        const long all = row_number(scene_list(s, "global"), i);
        const long each = row_number(scene_list(s, "local"), i);
        const long groups = (all + each - 1) / each;
        text_list_format(p, &global, "%ld", all);
        text_list_format(p, &local, "%ld", each);
        text_list_format(p, &group, "%ld", rest % groups);
        rest /= groups;
    }
    const char *options = s->run->data->launch.options;
    const char *id = text_join(p, group, ", ");
    const long across = row_number(scene_list(s, "local"), 0);
    const char *numbering =
        dimensions == 1 ? "A work-item's number is its local id."
        : dimensions == 2
            ? text_format(p, "The work-item with local id (x, y) has the number x + %ldy.", across)
            : text_format(p,
                          "The work-item with local id (x, y, z) has the number x + %ldy + %ldz.",
                          across, across * row_number(scene_list(s, "local"), 1));
    return text_format(
        p, "The global size is %s and the local size is %s%s. The questions are about group %s. %s",
        text_join(p, global, " × "), text_join(p, local, " × "),
        options && *options ? text_format(p, ", with `%s`", options) : "",
        dimensions > 1 ? text_format(p, "(%s)", id) : id, numbering);
}

// ---- The code ----

static bool uses_function(const scene *s, const char *name)
{
    size_t i = 0;
    const json_t *scope = NULL;
    JSON_EACH(scene_list(s, "scopes"), i, scope)
        if (text_equal(json_string_value(json_object_get(scope, "function")), name))
            return true;
    return text_equal(s->run->data->suite->name, name);
}

const char *scene_listing(const scene *s, const char *source)
{
    pool *p = s->pool;
    const text_list lines = text_lines(p, source);
    const source_function_list functions = mutants_find_functions(p, source);
    bool *is_hidden = pool_alloc(p, lines.count + 2);
    // Two functions may share a line, so those that are used have the last word.
    LIST_EACH(const source_function, fn, functions)
        for (unsigned n = fn->first_line; n <= fn->last_line && n <= lines.count; n++)
            is_hidden[n] = !scene_runs_line(s, n);
    LIST_EACH(const source_function, fn, functions)
        for (unsigned n = fn->first_line; n <= fn->last_line && n <= lines.count; n++)
            is_hidden[n] = is_hidden[n] && !uses_function(s, fn->name);
    // A comment on a line of its own takes room, and may give an answer away.
    text_list shown = {0};
    for (size_t n = 1; n <= lines.count; n++) {
        const char *text = text_trim(p, lines.items[n - 1]);
        if (!is_hidden[n] && *text && (!text_starts(text, "//") || strstr(text, "*/")))
            text_list_format(p, &shown, "%3zu  %s", n, lines.items[n - 1]);
    }
    return text_join(p, shown, "\n");
}
