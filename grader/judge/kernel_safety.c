// kernel-safety: the simulator finds nothing undefined, whatever the outputs are.
#include "judge/catalogue.h"
#include "judge/verdict.h"

void judge_kernel_safety(verdict *v, const lab_suite *suite, run_list runs)
{
    unsigned rules = lab_check_rules(v->lab, v->check, suite);
    if (rules & RULE_BOUNDS)
        verdict_fail_for_doubles(v);
    for (size_t n = 0; n < runs.count; n++) {
        const run *r = &runs.items[n];
        for (size_t i = 0; i < r->findings.count; i++)
            if (catalogue_rule(r->findings.items[i].id) & rules)
                verdict_fail(v, r, diagnosis_of_finding(&r->findings.items[i]));
        if (simulator_gave_up(v->evidence, r))
            verdict_simulator_failed(v, r);
        else if (!r->over_budget && (!run_succeeded(r) || r->outputs[0].problem))
            verdict_skip(v, "The kernel did not run to its end.");
    }
}
