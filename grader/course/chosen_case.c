#include "course/chosen_case.h"

#include <inttypes.h>
#include <string.h>

// A case may be as large as the lab's own, or else this large: in one parameter, and in the product
// of them all.
enum { USUAL_LARGEST_VALUE = 1 << 20, USUAL_LARGEST_PRODUCT = 1 << 28 };

typedef LIST_OF(const lab_case *) case_pointers;

// The lab's cases of one kernel show which parameters its recipe takes.
typedef struct {
    pool *pool;
    const lab_suite *suite;
    case_pointers examples;
    text_list names;
} recipe_form;

static const char *name_in(pool *p, const char *parameter)
{
    return text_copy(p, parameter, strcspn(parameter, "="));
}

static bool find_value(pool *p, const lab_case *c, const char *name, uint64_t *value)
{
    for (size_t i = 0; i < c->parameters.count; i++)
        if (text_equal(text_lower(p, name_in(p, c->parameters.items[i])), text_lower(p, name)))
            return text_to_number(text_after(c->parameters.items[i], "="), value);
    return false;
}

static recipe_form form_of(pool *p, const lab_suite *suite)
{
    recipe_form form = {.pool = p, .suite = suite};
    LIST_EACH(const lab_case, c, suite->cases)
        LIST_APPEND(p, form.examples, c);
    if (suite->timed)
        LIST_APPEND(p, form.examples, suite->timed);
    for (size_t n = 0; n < form.examples.count; n++) {
        const text_list parameters = form.examples.items[n]->parameters;
        for (size_t i = 0; i < parameters.count; i++)
            text_list_add_once(p, &form.names, name_in(p, parameters.items[i]));
    }
    return form;
}

// What the lab's cases do with one parameter.
typedef struct {
    bool always_set;
    uint64_t lowest, highest;
} parameter_range;

static parameter_range range_of(const recipe_form *form, const char *name)
{
    parameter_range range = {true, 1, USUAL_LARGEST_VALUE};
    for (size_t i = 0; i < form->examples.count; i++) {
        uint64_t value = 0;
        if (!find_value(form->pool, form->examples.items[i], name, &value))
            range.always_set = false;
        range.lowest = value < range.lowest ? value : range.lowest;
        range.highest = value > range.highest ? value : range.highest;
    }
    return range;
}

static bool read_word(const recipe_form *form, const char *word, lab_case *c, fault *f)
{
    pool *p = form->pool;
    const char *typed = text_lower(p, name_in(p, word));
    const char *text = text_after(word, "=");
    if (!text)
        return fault_input(f, "--case expects NAME=NUMBER, not '%s'", word);
    if (text_equal(typed, "device")) {
        const char *choices = NULL;
        c->device = lab_find_device(p, text, &choices);
        return c->device ||
               fault_input(f, "unknown device '%s'; the devices are %s", text, choices);
    }
    const char *name = NULL;
    for (size_t i = 0; i < form->names.count; i++)
        if (text_equal(text_lower(p, form->names.items[i]), typed))
            name = form->names.items[i];
    if (!name)
        return fault_input(f, "the cases of %s have no parameter '%s'. They have: %s",
                           form->suite->name, typed, text_join(p, form->names, ", "));
    uint64_t value = 0;
    if (find_value(p, c, name, &value))
        return fault_input(f, "--case sets '%s' twice", name);
    const parameter_range range = range_of(form, name);
    if (!text_to_number(text, &value) || value < range.lowest || value > range.highest)
        return fault_input(
            f, "in --case, %s must be a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
            name, range.lowest, range.highest, text);
    text_list_format(p, &c->parameters, "%s=%" PRIu64, name, value);
    return true;
}

static double product_of(const lab_case *c)
{
    double product = 1;
    for (size_t i = 0; i < c->parameters.count; i++) {
        uint64_t value = 0;
        if (text_to_number(text_after(c->parameters.items[i], "="), &value) && value > 0)
            product *= (double)value;
    }
    return product;
}

static bool is_whole_and_small(const recipe_form *form, const lab_case *c, fault *f)
{
    pool *p = form->pool;
    uint64_t value = 0;
    for (size_t i = 0; i < form->names.count; i++) {
        const char *name = form->names.items[i];
        if (range_of(form, name).always_set && !find_value(p, c, name, &value))
            return fault_input(f, "--case must also set '%s', as in --case '%s'", name,
                               text_join(p, form->examples.items[0]->parameters, " "));
    }
    double most = USUAL_LARGEST_PRODUCT;
    for (size_t i = 0; i < form->examples.count; i++)
        if (product_of(form->examples.items[i]) > most)
            most = product_of(form->examples.items[i]);
    return product_of(c) <= most ||
           fault_input(f,
                       "that case is too large to count: the product of its parameters may be "
                       "at most %.0f",
                       most);
}

// It also takes "n = 4096, local = 128", which is how feedback writes a case.
static bool read_case(pool *p, const lab_suite *suite, const char *text, lab_case *c, fault *f)
{
    const char *spaced = text_join(p, text_split(p, text, " \t\r\n,;"), " ");
    const text_list words =
        text_split(p, text_replace(p, text_replace(p, spaced, " =", "="), "= ", "="), " ");
    const recipe_form form = form_of(p, suite);
    *c = (lab_case){.name = "given", .device = lab_default_device()};
    for (size_t i = 0; i < words.count; i++)
        if (!read_word(&form, words.items[i], c, f))
            return false;
    return is_whole_and_small(&form, c, f);
}

// With no name, the one whose cost earns points, or else the first.
static const lab_suite *choose_kernel(pool *p, const lab *l, const char *name, fault *f)
{
    if (!name && lab_cost_check(l))
        name = lab_cost_check(l)->suites.items[0];
    text_list names = {0};
    LIST_EACH(const lab_suite, suite, l->suites) {
        if (suite->is_kernel && (!name || text_equal(suite->name, name)))
            return suite;
        if (suite->is_kernel)
            text_list_add(p, &names, suite->name);
    }
    fault_input(f, "%s has no kernel '%s'. Its kernels are: %s", l->name, name ? name : "",
                text_join(p, names, ", "));
    return NULL;
}

static bool has_case(pool *p, const lab_suite *suite, const char *name, fault *f)
{
    text_list names = {0};
    LIST_EACH(const lab_case, c, suite->cases)
        text_list_add(p, &names, c->name);
    return text_list_has(names, text_lower(p, name)) ||
           fault_input(f, "%s has no case '%s'. Its cases are: %s", suite->name, name,
                       text_join(p, names, ", "));
}

const lab *lab_cut_down(pool *p, const lab *l, const char *kernel, const char **only_case, fault *f)
{
    const bool has_parameters = *only_case && strchr(*only_case, '=');
    if (!kernel && !has_parameters)
        return l;
    const lab_suite *chosen = choose_kernel(p, l, kernel, f);
    if (!chosen)
        return NULL;
    lab_suite suite = *chosen;
    if (has_parameters) {
        lab_case *c = pool_alloc(p, sizeof *c);
        if (!read_case(p, chosen, *only_case, c, f))
            return NULL;
        suite.cases.items = c;
        suite.cases.count = 1;
        *only_case = c->name;
    } else if (*only_case && !has_case(p, chosen, *only_case, f)) {
        return NULL;
    }
    lab *cut = pool_alloc(p, sizeof *cut);
    *cut = *l;
    cut->suites.items = NULL;
    cut->suites.count = 0;
    LIST_APPEND(p, cut->suites, suite);
    return cut;
}
