#include "judge/compare.h"

#include <string.h>

#include "base/encoding.h"

enum { MOST_SAMPLES = 4, SHOWN_TEXT_BYTES = 32 };

static const unsigned char *element_bytes(const ocl_array *array, size_t index)
{
    return (const unsigned char *)array->data + index * ocl_type_size(array->type);
}

static bool is_filled_with(const ocl_array *array, size_t index, unsigned char poison)
{
    const unsigned char *element = element_bytes(array, index);
    for (size_t i = 0; i < ocl_type_size(array->type); i++)
        if (element[i] != poison)
            return false;
    return true;
}

// One byte of a colour may hold the poison by chance, so all four channels must.
static bool is_never_written(const cell_comparison *c, size_t index)
{
    size_t channels = c->answer->is_picture && c->answer->values.rank == 3 ? 4 : 1;
    size_t first = index / channels * channels;
    for (size_t i = first; i < first + channels; i++)
        if (!is_filled_with(c->actual, i, DEVICE_POISON) &&
            !is_filled_with(c->actual, i, HOST_POISON))
            return false;
    return true;
}

static bool is_unchanged(const cell_comparison *c, size_t index)
{
    const ocl_array *before = c->answer->before;
    return before && before->type == c->actual->type &&
           memcmp(element_bytes(before, index), element_bytes(c->actual, index),
                  ocl_type_size(before->type)) == 0;
}

bool compare_matches(const cell_comparison *c, size_t index, const ocl_array *model,
                     size_t model_index)
{
    return ocl_value_matches(ocl_array_get(c->actual, index), ocl_array_get(model, model_index),
                             c->answer->tolerance ? c->answer->tolerance[model_index] : 0);
}

cell_comparison compare(pool *p, const case_answer *answer, const ocl_array *actual)
{
    unsigned char *cells = pool_alloc(p, actual->count);
    cell_comparison c = {answer, actual, actual->count, cells, .first_bad = actual->count};
    for (size_t i = 0; i < c.count; i++) {
        if (compare_matches(&c, i, &answer->values, i))
            continue;
        bool unwritten = is_never_written(&c, i) || is_unchanged(&c, i);
        cells[i] = unwritten ? CELL_UNWRITTEN : CELL_WRONG;
        c.unwritten += unwritten;
        c.wrong += !unwritten;
        c.first_bad = i < c.first_bad ? i : c.first_bad;
        c.last_bad = i;
    }
    return c;
}

const char *compare_element_name(pool *p, const cell_comparison *c, size_t index)
{
    const ocl_array *shape = &c->answer->values;
    const char *subscripts = "";
    for (size_t axis = shape->rank; axis-- > 0;) {
        subscripts = text_format(p, "[%zu]%s", index % shape->shape[axis], subscripts);
        index /= shape->shape[axis];
    }
    return text_format(p, "%s%s", c->answer->name, subscripts);
}

// An array of char is text, and shows as the words from that place on.
static const char *value_text(pool *p, const ocl_array *array, size_t index)
{
    long double value = ocl_array_get(array, index);
    if (array->type == OCL_CHAR) {
        const char *start = (const char *)element_bytes(array, index);
        const char *rest = text_copy(p, start, strnlen(start, array->count - index));
        return text_format(p, "\"%s\"", encoding_one_line(p, rest, SHOWN_TEXT_BYTES));
    }
    if (array->type == OCL_FLOAT || array->type == OCL_DOUBLE)
        return text_format(p, "%.*Lg", array->type == OCL_FLOAT ? 8 : 15, value);
    return text_format(p, "%.0Lf", value);
}

static const char *actual_text(pool *p, const cell_comparison *c, size_t index)
{
    if (is_never_written(c, index))
        return "never written";
    const char *value = value_text(p, c->actual, index);
    return is_unchanged(c, index) ? text_format(p, "%s (unchanged)", value) : value;
}

void compare_add_samples(pool *p, const cell_comparison *c, diagnosis *d)
{
    size_t most = c->actual->type == OCL_CHAR ? 1 : MOST_SAMPLES;
    for (size_t i = c->first_bad; i < c->count && d->samples.count < most; i++) {
        if (c->cells[i] == CELL_RIGHT)
            continue;
        wrong_value s = {compare_element_name(p, c, i), value_text(p, &c->answer->values, i),
                         actual_text(p, c, i)};
        LIST_APPEND(p, d->samples, s);
    }
}
