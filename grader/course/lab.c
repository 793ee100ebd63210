// The fixed names that a lab.ini may use, and questions about a lab that has been loaded.
#include "course/lab.h"

#include <string.h>
#include <strings.h>

#include "base/event.h"
#include "course/project.h"

// ---- Kinds of check, rules, devices and measures ----

const kind_form kind_forms[CHECK_KIND_COUNT] = {
    [CHECK_KERNEL_OUTPUT] = {"kernel-output", true, RULE_NONE, ""},
    [CHECK_KERNEL_SAFETY] = {"kernel-safety", true, KERNEL_RULES, "rules"},
    [CHECK_KERNEL_COUNT] = {"kernel-count", true, RULE_NONE,
                            "case measure solution best full zero diagnosis"},
    [CHECK_PROGRAM_OUTPUT] = {"program-output", false, RULE_NONE, ""},
    [CHECK_PROGRAM_SAFETY] = {"program-safety", false, HOST_RULES, "rules"},
    [CHECK_LAUNCH_SHAPE] = {"launch-shape", false, LAUNCH_RULES, "rules"},
    [CHECK_HOST_COUNT] = {"host-count", false, RULE_NONE, "measure at-least at-most diagnosis"},
    [CHECK_MANUAL] = {"manual", false, RULE_NONE, "rubric"},
    [CHECK_PROJECT_BUILDS] = {"project-builds", false, RULE_NONE, ""},
    [CHECK_PROJECT_RUNS] = {"project-runs", false, RULE_NONE, ""},
    [CHECK_PROJECT_LAUNCHES] = {"project-launches", false, RULE_NONE, "at-least"},
    [CHECK_PROJECT_SAFETY] = {"project-safety", false, KERNEL_RULES | HOST_RULES, "rules"},
};

// In the order of their bits.
static const char *const rule_names[] = {
    "bounds", "races",  "barriers",   "unset",         "calls",        "order",
    "leaks",  "memory", "local-size", "fewest-groups", "kernel-limit", "full-groups"};

// The simulated devices that a case may name. The first is the default.
static const device_profile devices[] = {
    {"medium", "a GPU with groups of at most 256", PROFILE_GPU, 256, 256, 32 * KIB, 32, 32, false},
    {"large", "a GPU with groups of at most 1024", PROFILE_GPU, 1024, 1024, 48 * KIB, 32, 32,
     false},
    {"small", "a CPU with groups of at most 64 and 4 KiB of local memory", PROFILE_CPU, 64, 64,
     4 * KIB, 32, 32, false},
    {"tight", "a GPU that runs this kernel in groups of at most 24", PROFILE_GPU, 256, 24, 32 * KIB,
     32, 32, false},
    {"odd", "a GPU that runs this kernel in groups of at most 45", PROFILE_GPU, 256, 45, 32 * KIB,
     32, 32, false},
    {"wide", "a GPU with warps of 64", PROFILE_GPU, 256, 256, 32 * KIB, 64, 32, false},
    {"mobile", "a GPU without doubles", PROFILE_GPU, 256, 256, 32 * KIB, 32, 32, true},
};

#define NAME_OF(name, text, ...) text,
const char *const kernel_measures[] = {KERNEL_MEASURES(NAME_OF) MEASURE_COST, NULL};

const device_profile *lab_find_device(pool *p, const char *name, const char **choices)
{
    text_list names = {0};
    for (size_t i = 0; i < COUNT_OF(devices); i++) {
        if (strcasecmp(name, devices[i].name) == 0)
            return &devices[i];
        text_list_add(p, &names, devices[i].name);
    }
    *choices = text_join(p, names, ", ");
    return NULL;
}

const device_profile *lab_default_device(void)
{
    return &devices[0];
}

unsigned lab_find_rule(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(rule_names); i++)
        if (strcasecmp(name, rule_names[i]) == 0)
            return 1U << i;
    return RULE_NONE;
}

const char *lab_rule_names(pool *p, unsigned rules)
{
    text_list names = {0};
    for (size_t i = 0; i < COUNT_OF(rule_names); i++)
        if (rules & (1U << i))
            text_list_add(p, &names, rule_names[i]);
    return text_join(p, names, ", ");
}

// ---- A loaded lab ----

const char *lab_number(pool *p, const lab *l)
{
    size_t digits = strspn(l->name, "0123456789");
    return digits > 0 && l->name[digits] == '-' ? text_copy(p, l->name, digits) : l->name;
}

bool lab_is_project(const lab *l)
{
    return project_is_named(l->files);
}

bool check_is_of_project(const lab_check *check)
{
    return check->kind >= CHECK_PROJECT_BUILDS && check->kind <= CHECK_PROJECT_SAFETY;
}

bool lab_has_kernels(const lab *l)
{
    return lab_is_project(l) || text_list_has(l->files, LAB_KERNEL_FILE);
}

bool lab_has_host(const lab *l)
{
    return !lab_is_project(l) && text_list_has(l->files, LAB_HOST_FILE);
}

bool lab_has_puzzles(const lab *l)
{
    return l->suites.count > 0 && l->suites.items[0].puzzle;
}

const lab_suite *lab_find_suite(const lab *l, bool is_kernel, const char *name)
{
    LIST_EACH(const lab_suite, suite, l->suites)
        if (suite->is_kernel == is_kernel && text_equal(suite->name, name))
            return suite;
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

const lab_check *lab_cost_check(const lab *l)
{
    LIST_EACH(const lab_check, check, l->checks)
        if (text_equal(check->measure, MEASURE_COST) && check->solution > 0)
            return check;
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
        if (!suite || lab_check_covers(&l->checks.items[i], suite))
            rules &= ~l->checks.items[i].rules;
    return rules;
}
