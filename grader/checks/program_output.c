// program-output: the whole program gives the answer, and gets it from the device.
#include "checks/compare.h"
#include "checks/explain.h"

void judge_program_output(verdict *v, const lab_suite *suite, run_list runs)
{
    (void)suite;
    explain_wrong_runs(v, runs);
    size_t judged = 0;
    for (size_t i = 0; i < runs.count; i++) {
        const run *r = &runs.items[i];
        judged += !r->knocked_out && !simulator_gave_up(v->evidence, r);
        if (r->knocked_out && compare_run_is_right(r))
            verdict_fail(v, r,
                         (diagnosis){.id = "answer-from-host",
                                     .file = LAB_HOST_FILE,
                                     .message = "The grader made every launch do nothing, and the "
                                                "program still gave the right answer."});
    }
    if (judged == 0)
        verdict_skip(v, "It cannot be judged until the kernel is safe to run.");
}
