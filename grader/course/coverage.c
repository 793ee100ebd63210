#include "course/coverage.h"

#include "course/vocabulary.h"

static bool suite_is_covered(pool *p, const lab *l, const lab_suite *suite, fault *f)
{
    lab_check_kind output = suite->is_kernel ? CHECK_KERNEL_OUTPUT : CHECK_PROGRAM_OUTPUT;
    lab_check_kind safety = suite->is_kernel ? CHECK_KERNEL_SAFETY : CHECK_PROGRAM_SAFETY;
    bool has_output_check = false;
    unsigned open_rules = kind_forms[safety].rules;
    for (size_t i = 0; i < l->checks.count; i++) {
        const lab_check *check = &l->checks.items[i];
        if (!lab_check_covers(check, suite))
            continue;
        has_output_check = has_output_check || check->kind == output;
        unsigned rules = lab_check_rules(l, check, suite);
        if (check->kind == safety && rules == RULE_NONE)
            return ini_fault(f, l->manifest, check->line,
                             "this check cannot fail: others name every rule for '%s'",
                             suite->name);
        open_rules &= ~rules;
    }
    if (!has_output_check)
        return ini_fault(f, l->manifest, suite->line, "'%s' needs a check of kind %s", suite->name,
                         kind_forms[output].name);
    if (open_rules != RULE_NONE)
        return ini_fault(f, l->manifest, suite->line, "'%s' needs a check of kind %s for: %s",
                         suite->name, kind_forms[safety].name,
                         vocabulary_rule_names(p, open_rules));
    if (suite->launches && !lab_has_kernels(l))
        return ini_fault(f, l->manifest, suite->line,
                         "'%s' launches kernels, but 'files' has no kernel.cl", suite->name);
    return true;
}

bool coverage_is_complete(pool *p, const lab *l, fault *f)
{
    for (size_t i = 0; i < l->suites.count; i++)
        if (!suite_is_covered(p, l, &l->suites.items[i], f))
            return false;
    unsigned points = 0;
    unsigned last_line = 1;
    for (size_t i = 0; i < l->checks.count; i++) {
        points += l->checks.items[i].points;
        last_line = l->checks.items[i].line;
    }
    if (points != LAB_POINTS)
        return ini_fault(f, l->manifest, last_line, "the checks' points add up to %u, not %d",
                         points, LAB_POINTS);
    return true;
}
