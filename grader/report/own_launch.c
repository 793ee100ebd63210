#include "report/own_launch.h"

#include <jansson.h>
#include <math.h>

#include "base/encoding.h"

enum { MOST_PRINTED_LINES = 256, MOST_PRINTED_BYTES = 1 << 20 };

// ---- Text ----

static void put_printed(FILE *out, pool *p, bytes printed)
{
    if (printed.size == 0)
        return;
    const text_list lines = text_lines(p, encoding_printable(p, printed.data, MOST_PRINTED_BYTES));
    fputs("\nIt printed:\n", out);
    for (size_t i = 0; i < lines.count && i < MOST_PRINTED_LINES; i++)
        fprintf(out, "  %s\n", lines.items[i]);
    if (lines.count > MOST_PRINTED_LINES)
        fprintf(out, "These are its first %d lines. --format json has up to 1 MiB.\n",
                MOST_PRINTED_LINES);
}

static bool has_unset(const shown_argument *a)
{
    for (size_t i = 0; a->is_unset && i < a->after.count; i++)
        if (a->is_unset[i])
            return true;
    return false;
}

static void put_arrays(FILE *out, pool *p, const shown_launch *l, bool colour)
{
    LIST_OF(value_grid) grids = {0};
    bool needs_key = false;
    LIST_EACH(const shown_argument, a, l->arguments) {
        const value_grid grid = {.title =
                                     a->after.data ? text_format(p, "%s before", a->name) : a->name,
                                 .values = &a->before};
        if (a->before.data && !a->is_scalar)
            LIST_APPEND(p, grids, grid);
    }
    LIST_EACH(const shown_argument, a, l->arguments) {
        const value_grid grid = {.title =
                                     a->before.data ? text_format(p, "%s after", a->name) : a->name,
                                 .values = &a->after,
                                 .is_unset = a->is_unset};
        if (a->after.data)
            LIST_APPEND(p, grids, grid);
        needs_key = needs_key || has_unset(a);
    }
    if (grids.count == 0)
        return;
    fputc('\n', out);
    report_grids(out, grids.items, grids.count, colour);
    if (needs_key)
        fputs("  A dot is an element that nothing wrote.\n", out);
}

void report_own_launch(FILE *out, const shown_launch *l, bool colour)
{
    LOCAL_POOL(p);
    if (l->kernel)
        fprintf(out, "kernel %s, %s\n", l->kernel, l->grid);
    put_printed(out, p, l->printed);
    put_arrays(out, p, l, colour);
    report_inspection(out, l->judged, colour);
    if (l->counted) {
        fputs("\nOn a GPU:\n", out);
        report_limits(out, l->counted);
    }
}

// ---- JSON ----

// What JSON has no number for is a string.
static json_t *number_to_json(pool *p, const ocl_array *array, size_t index)
{
    const long double value = ocl_array_get(array, index);
    if (!isfinite(value))
        return json_string(isnan(value) ? "nan" : value > 0 ? "inf" : "-inf");
    if (array->type == OCL_FLOAT || array->type == OCL_DOUBLE)
        return json_real((double)value);
    return value > INT64_MAX ? json_string(text_format(p, "%.0Lf", value))
                             : json_integer((json_int_t)value);
}

static json_t *values_to_json(pool *p, const ocl_array *array, const bool *is_unset)
{
    json_t *values = array->data ? json_array() : NULL;
    for (size_t i = 0; values && i < array->count; i++)
        json_array_append_new(values,
                              is_unset && is_unset[i] ? json_null() : number_to_json(p, array, i));
    return values;
}

static json_t *sizes_to_json(const size_t *sizes, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_integer((json_int_t)sizes[i]));
    return array;
}

static json_t *launch_to_json(pool *p, const shown_launch *l)
{
    json_t *arguments = json_object();
    LIST_EACH(const shown_argument, a, l->arguments) {
        const ocl_array *either = a->after.data ? &a->after : &a->before;
        json_object_set_new(arguments, a->name,
                            json_pack("{s:s, s:o, s:o*, s:o*}", "type", ocl_type_name(either->type),
                                      "shape", sizes_to_json(either->shape, either->rank), "before",
                                      values_to_json(p, &a->before, NULL), "after",
                                      values_to_json(p, &a->after, a->is_unset)));
    }
    return json_pack(
        "{s:s, s:o, s:o, s:o, s:s, s:o*}", "kernel", l->kernel, "global",
        sizes_to_json(l->global, l->dimensions), "local", sizes_to_json(l->local, l->dimensions),
        "arguments", arguments, "printed",
        encoding_printable(p, l->printed.data ? l->printed.data : "", MOST_PRINTED_BYTES), "counts",
        l->counted ? report_limits_value(l->counted) : NULL);
}

const char *report_own_launch_json(pool *p, const shown_launch *l)
{
    json_t *record = result_to_value(l->judged);
    if (l->kernel)
        json_object_set_new(record, "launch", launch_to_json(p, l));
    return result_value_text(p, record);
}
