// program-safety: the monitor and the sanitizers find nothing, and kernels that are safe under the
// driver are safe as the host launches them too.
#include "judge/catalogue.h"
#include "judge/verdict.h"

static void judge_finding(verdict *v, const run *r, const finding *found, unsigned rules)
{
    unsigned rule = catalogue_rule(found->id);
    diagnosis d = diagnosis_of_finding(found);
    if (rule & KERNEL_RULES) {
        // A kernel's own fault has cost its points already.
        if (kernel_is_unsafe(v->evidence, found->kernel))
            return;
        rule = RULE_MEMORY;
        d.message = text_format(v->pool,
                                "%s This happens only with the buffers and sizes that "
                                "host.c gives the kernel.",
                                d.message);
    }
    if (rule & rules)
        verdict_fail(v, r, d);
}

static bool checks_kernels_alone(const lab *l)
{
    for (size_t i = 0; i < l->suites.count; i++)
        if (l->suites.items[i].is_kernel)
            return true;
    return false;
}

void judge_program_safety(verdict *v, const lab_suite *suite, run_list runs)
{
    unsigned rules = lab_check_rules(v->lab, v->check, suite);
    if (suite->launches && v->evidence->simulator_refusal && (rules & RULE_MEMORY))
        verdict_error(v, v->evidence->simulator_refusal);
    if (suite->launches && (rules & RULE_CALLS) && !checks_kernels_alone(v->lab))
        verdict_fail_for_doubles(v);
    for (size_t n = 0; n < runs.count; n++) {
        const run *r = &runs.items[n];
        if (r->knocked_out)
            continue;
        if (simulator_gave_up(v->evidence, r)) {
            if (rules & RULE_MEMORY)
                verdict_simulator_failed(v, r);
            continue;
        }
        for (size_t i = 0; i < r->findings.count; i++)
            judge_finding(v, r, &r->findings.items[i], rules);
        if (!run_succeeded(r) && !r->over_budget)
            verdict_skip(v, "The program did not run to its end.");
    }
}
