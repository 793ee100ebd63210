#include "judge/compare.h"

#include <string.h>

enum { MOST_SAMPLES = 4, TELLING_BYTES = 4 };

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

bool compare_is_poison(const ocl_array *array, size_t index)
{
    return is_filled_with(array, index, DEVICE_POISON) || is_filled_with(array, index, HOST_POISON);
}

// A small value may equal the poison by chance, so its neighbours must too: all channels of a
// colour, or enough elements in a row.
static bool lies_in_poison(const cell_comparison *c, size_t index, unsigned char poison)
{
    const size_t size = ocl_type_size(c->actual->type);
    const bool has_channels = c->answer->is_picture && c->answer->values.rank == 3;
    const size_t wanted = has_channels ? 4 : (TELLING_BYTES + size - 1) / size;
    size_t first = has_channels ? index / wanted * wanted : index;
    if (!is_filled_with(c->actual, index, poison))
        return false;
    while (!has_channels && first > 0 && index - first + 1 < wanted &&
           is_filled_with(c->actual, first - 1, poison))
        first--;
    size_t found = 0;
    while (found < wanted && first + found < c->count &&
           is_filled_with(c->actual, first + found, poison))
        found++;
    return found == wanted || found == c->count;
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

// `trusts_poison` is false if a kernel may have copied the device's poison into the output.
static bool is_unwritten(const cell_comparison *c, size_t index, bool trusts_poison)
{
    if (c->stores)
        return !c->stores[index].is_stored &&
               (compare_is_poison(c->actual, index) || is_unchanged(c, index));
    return is_unchanged(c, index) || lies_in_poison(c, index, HOST_POISON) ||
           (trusts_poison && lies_in_poison(c, index, DEVICE_POISON));
}

static cell_comparison compare_cells(pool *p, const case_answer *answer, const ocl_array *actual,
                                     const cell_store *stores, bool trusts_poison)
{
    unsigned char *cells = pool_alloc(p, actual->count);
    cell_comparison c = {answer,          actual, actual->count, cells, .first_bad = actual->count,
                         .stores = stores};
    for (size_t i = 0; i < c.count; i++) {
        if (compare_matches(&c, i, &answer->values, i))
            continue;
        bool unwritten = is_unwritten(&c, i, trusts_poison);
        cells[i] = unwritten ? CELL_UNWRITTEN : CELL_WRONG;
        c.unwritten += unwritten;
        c.unchanged += unwritten && !stores && is_unchanged(&c, i);
        c.wrong += !unwritten;
        c.first_bad = i < c.first_bad ? i : c.first_bad;
        c.last_bad = i;
    }
    return c;
}

cell_comparison compare(pool *p, const case_answer *answer, const ocl_array *actual)
{
    return compare_cells(p, answer, actual, NULL, true);
}

bool compare_saw_stray_reads(const evidence *e, const lab_suite *suite)
{
    LIST_EACH(const case_run, r, e->runs)
        if (r->data->suite == suite && !r->knocked_out && !r->void_result &&
            (run_find(r, ID_UNSET_VALUE) || run_find(r, ID_OUT_OF_RANGE_READ)))
            return true;
    return false;
}

cell_comparison compare_output(pool *p, const evidence *e, const case_run *r, size_t index)
{
    const run_output *output = &r->outputs[index];
    return compare_cells(p, &r->data->answers.items[index], &output->values, output->stores,
                         !compare_saw_stray_reads(e, r->data->suite));
}

bool compare_may_be_untouched(const cell_comparison *c, size_t index)
{
    return c->cells[index] == CELL_UNWRITTEN ||
           (c->cells[index] == CELL_RIGHT && is_unwritten(c, index, true));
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

const char *compare_value_text(pool *p, const ocl_array *array, size_t index)
{
    long double value = ocl_array_get(array, index);
    if (array->type == OCL_FLOAT || array->type == OCL_DOUBLE)
        return text_format(p, "%.*Lg", array->type == OCL_FLOAT ? 8 : 15, value);
    return text_format(p, "%.0Lf", value);
}

static const char *actual_text(pool *p, const cell_comparison *c, size_t index)
{
    if (c->cells[index] == CELL_UNWRITTEN && !is_unchanged(c, index))
        return "never written";
    const char *value = compare_value_text(p, c->actual, index);
    return is_unchanged(c, index) ? text_format(p, "%s (unchanged)", value) : value;
}

void compare_add_samples(pool *p, const cell_comparison *c, diagnosis *d)
{
    for (size_t i = c->first_bad; i < c->count && d->samples.count < MOST_SAMPLES; i++) {
        if (c->cells[i] == CELL_RIGHT)
            continue;
        wrong_value s = {compare_element_name(p, c, i),
                         compare_value_text(p, &c->answer->values, i), actual_text(p, c, i)};
        LIST_APPEND(p, d->samples, s);
    }
}
