// Without the device, a right element proves nothing if the host only put it there: a zero, a fill
// value, a copy of an input. Several different right values that are in no input were computed.
#include "judge/knock_out.h"

#include <math.h>

#include "judge/compare.h"

enum { SMALLEST_ARRAY = 16, TELLING_VALUES = 4, MOST_SEARCHES = 64 };

static bool is_in_inputs(const case_data *data, long double value)
{
    for (size_t n = 0; n < data->inputs.count; n++) {
        const ocl_array *input = &data->inputs.items[n].values;
        for (size_t i = 0; i < input->count; i++)
            if (ocl_array_get(input, i) == value)
                return true;
    }
    return false;
}

static bool is_among(const long double *values, size_t count, long double value)
{
    for (size_t i = 0; i < count; i++)
        if (values[i] == value)
            return true;
    return false;
}

// The first element of several that the host computed, or the count if there are not so many.
static size_t first_computed(const case_data *data, const comparison *c)
{
    long double searched[MOST_SEARCHES];
    size_t searches = 0;
    size_t computed = 0;
    size_t first = c->count;
    for (size_t i = 0; i < c->count && searches < MOST_SEARCHES; i++) {
        long double value = ocl_array_get(c->actual, i);
        bool anything_goes = c->answer->tolerance && isinf(c->answer->tolerance[i]);
        if (c->cells[i] != CELL_RIGHT || anything_goes || is_among(searched, searches, value))
            continue;
        searched[searches++] = value;
        if (value == 0 || is_in_inputs(data, value))
            continue;
        first = computed == 0 ? i : first;
        if (++computed == TELLING_VALUES)
            return first;
    }
    return c->count;
}

const char *knock_out_host_work(pool *p, const run *r)
{
    if (compare_run_is_right(r))
        return "the program still gave the right answer";
    for (size_t n = 0; run_succeeded(r) && n < r->data->answers.count; n++) {
        const case_answer *answer = &r->data->answers.items[n];
        if (answer->values.count < SMALLEST_ARRAY || !compare_is_comparable(answer, &r->outputs[n]))
            continue;
        comparison c = compare(p, answer, &r->outputs[n].values);
        size_t first = first_computed(r->data, &c);
        if (first < c.count)
            return text_format(p, "part of %s was still right, from %s on", answer->name,
                               compare_element_name(p, &c, first));
    }
    return NULL;
}
