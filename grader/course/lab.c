// Questions about a lab that has been loaded.
#include "course/lab.h"

#include <string.h>

#include "course/vocabulary.h"

const char *lab_number(pool *p, const lab *l)
{
    size_t digits = strspn(l->name, "0123456789");
    return digits > 0 && l->name[digits] == '-' ? text_copy(p, l->name, digits) : l->name;
}

bool lab_has_kernels(const lab *l)
{
    return text_list_has(l->files, LAB_KERNEL_FILE);
}

const lab_suite *lab_find_suite(const lab *l, bool is_kernel, const char *name)
{
    for (size_t i = 0; i < l->suites.count; i++) {
        const lab_suite *suite = &l->suites.items[i];
        if (suite->is_kernel == is_kernel && text_equal(suite->name, name))
            return suite;
    }
    return NULL;
}

const lab_case *lab_find_case(const lab_suite *suite, const char *name)
{
    for (size_t i = 0; i < suite->cases.count; i++)
        if (text_equal(suite->cases.items[i].name, name))
            return &suite->cases.items[i];
    return NULL;
}

const lab_check *lab_find_check(const lab *l, const char *name)
{
    for (size_t i = 0; i < l->checks.count; i++)
        if (text_equal(l->checks.items[i].name, name))
            return &l->checks.items[i];
    return NULL;
}

const lab_diagnosis *lab_find_diagnosis(const lab *l, const char *id)
{
    for (size_t i = 0; i < l->diagnoses.count; i++)
        if (text_equal(l->diagnoses.items[i].id, id))
            return &l->diagnoses.items[i];
    return NULL;
}

bool lab_counts_case(const lab *l, const lab_case *c)
{
    for (size_t i = 0; i < l->checks.count; i++)
        if (l->checks.items[i].counted == c)
            return true;
    return false;
}

bool lab_check_covers(const lab_check *check, const lab_suite *suite)
{
    return kind_forms[check->kind].on_kernels == suite->is_kernel &&
           text_list_has(check->suites, suite->name);
}

unsigned lab_check_rules(const lab *l, const lab_check *check, const lab_suite *suite)
{
    if (check->rules != RULE_NONE)
        return check->rules;
    unsigned rules = kind_forms[check->kind].rules;
    for (size_t i = 0; i < l->checks.count; i++)
        if (lab_check_covers(&l->checks.items[i], suite))
            rules &= ~l->checks.items[i].rules;
    return rules;
}
