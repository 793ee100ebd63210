#include "course/vocabulary.h"

#include <strings.h>

#include "base/event.h"

const kind_form kind_forms[CHECK_KIND_COUNT] = {
    [CHECK_KERNEL_OUTPUT] = {"kernel-output", true, RULE_NONE, ""},
    [CHECK_KERNEL_SAFETY] = {"kernel-safety", true, KERNEL_RULES, "rules"},
    [CHECK_KERNEL_COUNT] = {"kernel-count", true, RULE_NONE, "case measure full zero diagnosis"},
    [CHECK_PROGRAM_OUTPUT] = {"program-output", false, RULE_NONE, ""},
    [CHECK_PROGRAM_SAFETY] = {"program-safety", false, HOST_RULES, "rules"},
    [CHECK_LAUNCH_SHAPE] = {"launch-shape", false, LAUNCH_RULES, "rules"},
    [CHECK_HOST_COUNT] = {"host-count", false, RULE_NONE, "measure at-least at-most diagnosis"},
};

static const struct {
    const char *name;
    unsigned rule;
} rule_names[] = {
    {"bounds", RULE_BOUNDS},
    {"races", RULE_RACES},
    {"barriers", RULE_BARRIERS},
    {"unset", RULE_UNSET},
    {"calls", RULE_CALLS},
    {"order", RULE_ORDER},
    {"leaks", RULE_LEAKS},
    {"memory", RULE_MEMORY},
    {"local-size", RULE_LOCAL_SIZE},
    {"fewest-groups", RULE_FEWEST_GROUPS},
    {"kernel-limit", RULE_KERNEL_LIMIT},
    {"full-groups", RULE_FULL_GROUPS},
};

static const lab_device devices[] = {
    {"medium", "a GPU with groups of at most 256", true, 256, 256, 32 * 1024, 32, 32, false},
    {"large", "a GPU with groups of at most 1024", true, 1024, 1024, 48 * 1024, 32, 32, false},
    {"small", "a CPU with groups of at most 64 and 4 KiB of local memory", false, 64, 64, 4 * 1024,
     32, 32, false},
    {"tight", "a GPU that runs this kernel in groups of at most 24", true, 256, 24, 32 * 1024, 32,
     32, false},
    {"odd", "a GPU that runs this kernel in groups of at most 45", true, 256, 45, 32 * 1024, 32, 32,
     false},
    {"wide", "a GPU with warps of 64", true, 256, 256, 32 * 1024, 64, 32, false},
    {"mobile", "a GPU without doubles", true, 256, 256, 32 * 1024, 32, 32, true},
};

#define NAME_OF(name, text) text,
const char *const kernel_measures[] = {KERNEL_MEASURES(NAME_OF) MEASURE_COST, NULL};

bool vocabulary_kind(pool *p, const char *name, lab_check_kind *kind, const char **choices)
{
    text_list names = {0};
    for (size_t i = 0; i < COUNT_OF(kind_forms); i++) {
        if (strcasecmp(name, kind_forms[i].name) == 0) {
            *kind = (lab_check_kind)i;
            return true;
        }
        text_list_add(p, &names, kind_forms[i].name);
    }
    *choices = text_join(p, names, ", ");
    return false;
}

const lab_device *vocabulary_device(pool *p, const char *name, const char **choices)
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

const char *vocabulary_measure(pool *p, const char *name, const char **choices)
{
    text_list names = {0};
    for (const char *const *measure = kernel_measures; *measure; measure++) {
        if (strcasecmp(name, *measure) == 0)
            return *measure;
        text_list_add(p, &names, *measure);
    }
    *choices = text_join(p, names, ", ");
    return NULL;
}

const lab_device *vocabulary_default_device(void)
{
    return &devices[0];
}

unsigned vocabulary_rule(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(rule_names); i++)
        if (strcasecmp(name, rule_names[i].name) == 0)
            return rule_names[i].rule;
    return RULE_NONE;
}

const char *vocabulary_rule_names(pool *p, unsigned rules)
{
    text_list names = {0};
    for (size_t i = 0; i < COUNT_OF(rule_names); i++)
        if (rules & rule_names[i].rule)
            text_list_add(p, &names, rule_names[i].name);
    return text_join(p, names, ", ");
}
