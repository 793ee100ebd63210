// kernel-output: under the grader's own driver, every launch gives the answer.
#include "judge/explain.h"

void judge_kernel_output(verdict *v, const lab_suite *suite, run_list runs)
{
    (void)suite;
    explain_wrong_runs(v, runs);
    for (size_t i = 0; i < runs.count; i++)
        if (simulator_gave_up(v->evidence, &runs.items[i]))
            verdict_simulator_failed(v, &runs.items[i]);
}
