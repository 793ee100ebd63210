// What the cases that fail have in common, and those that pass lack. This is only ever observed, so
// it is true even where it is not the cause.
#include <stdlib.h>
#include <string.h>

#include "judge/verdict.h"

typedef enum { UNKNOWN, ABSENT, PRESENT } presence;

typedef struct trait {
    presence (*in)(const case_run *r, const struct trait *t);
    const char *words;
    const char *parameter;
    double value;
} trait;

static presence presence_of(bool is_present)
{
    return is_present ? PRESENT : ABSENT;
}

// False for a case that leaves the parameter to its reference.
static bool parameter_of(const case_run *r, const char *name, double *value)
{
    const text_list parameters = r->data->spec->parameters;
    for (size_t i = 0; i < parameters.count; i++) {
        const char *parameter = parameters.items[i];
        if (text_starts(parameter, name) && parameter[strlen(name)] == '=') {
            *value = strtod(parameter + strlen(name) + 1, NULL);
            return true;
        }
    }
    return false;
}

static presence has_value(const case_run *r, const trait *t)
{
    double value = 0;
    return parameter_of(r, t->parameter, &value) ? presence_of(value == t->value) : UNKNOWN;
}

static presence has_ragged_group(const case_run *r, const trait *t)
{
    double n = 0;
    if (r->launches.count == 0 || !parameter_of(r, t->parameter, &n) || n < 0 || n > UINT32_MAX)
        return UNKNOWN;
    const size_t group = launch_group_size(r->launches.items);
    LIST_EACH(const launch, l, r->launches)
        if (l->dimensions != 1 || launch_group_size(l) != group)
            return UNKNOWN;
    return group > 0 ? presence_of((size_t)n % group != 0) : UNKNOWN;
}

static presence has_several_groups(const case_run *r, const trait *t)
{
    (void)t;
    bool several = false;
    LIST_EACH(const launch, l, r->launches) {
        if (!l->has_local || l->refused)
            return UNKNOWN;
        several = several || launch_items(l) > launch_group_size(l);
    }
    return r->launches.count > 0 ? presence_of(several) : UNKNOWN;
}

static presence is_oblong(const case_run *r, const trait *t)
{
    (void)t;
    double width = 0;
    double height = 0;
    return parameter_of(r, "width", &width) && parameter_of(r, "height", &height)
               ? presence_of(width != height)
               : UNKNOWN;
}

static bool tells_apart(const trait *t, run_list failing, run_list passing)
{
    LIST_EACH(const case_run, r, failing)
        if (t->in(r, t) != PRESENT)
            return false;
    LIST_EACH(const case_run, r, passing)
        if (t->in(r, t) != ABSENT)
            return false;
    return true;
}

static text_list traits_of_failures(pool *p, run_list failing, run_list passing)
{
    static const trait shapes[] = {
        {has_ragged_group, "n is no multiple of the local size", .parameter = "n"},
        {has_several_groups, .words = "there is more than one group"},
        {is_oblong, .words = "width differs from height"},
    };
    text_list found = {0};
    const text_list parameters = failing.items->data->spec->parameters;
    for (size_t i = 0; i < parameters.count; i++) {
        const char *name = text_split(p, parameters.items[i], "=").items[0];
        for (int value = 0; value <= 1; value++)
            if (tells_apart(&(trait){has_value, NULL, name, value}, failing, passing))
                text_list_format(p, &found, "%s is %d", name, value);
    }
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        if (tells_apart(&shapes[i], failing, passing))
            text_list_add(p, &found, shapes[i].words);
    return found;
}

static bool has_case(run_list runs, const case_data *data)
{
    LIST_EACH(const case_run, r, runs)
        if (r->data == data)
            return true;
    return false;
}

// Hidden cases are left out, since the answer would tell of their parameters.
static bool is_witness(const evidence *e, const case_run *r)
{
    return !r->knocked_out && !r->over_budget && !r->data->spec->secret && !simulator_gave_up(e, r);
}

static const char *contrast_note(pool *p, const evidence *e, run_list runs, const char *subject,
                                 bool (*passes)(const case_run *r))
{
    run_list failing = {0};
    run_list passing = {0};
    LIST_EACH(const case_run, r, runs)
        if (is_witness(e, r) && !passes(r) && !has_case(failing, r->data))
            LIST_APPEND(p, failing, *r);
    LIST_EACH(const case_run, r, runs)
        if (is_witness(e, r) && !has_case(failing, r->data) && !has_case(passing, r->data))
            LIST_APPEND(p, passing, *r);
    if (failing.count == 0 || passing.count == 0)
        return NULL;
    const text_list traits = traits_of_failures(p, failing, passing);
    if (traits.count == 0)
        return NULL;
    return text_format(
        p, "%s fails in %zu case%s where %s, and passes in %zu where that is not so.", subject,
        failing.count, text_plural(failing.count), text_join(p, traits, " and "), passing.count);
}

const char *failing_cases_note(pool *p, const evidence *e, run_list runs)
{
    return contrast_note(p, e, runs, "This", run_is_right);
}

const char *unsound_cases_note(pool *p, const evidence *e, run_list runs)
{
    return contrast_note(p, e, runs, "The kernel", run_is_sound);
}
