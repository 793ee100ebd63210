// program-output: the whole program gives the answer, and gets it from the device.
#include "base/event.h"
#include "judge/compare.h"
#include "judge/explain.h"
#include "judge/knock_out.h"

static bool is_clean_and_right(const run *r)
{
    return r->findings.count == 0 && compare_run_is_right(r);
}

// Wrong values, or a crash, and nothing found to explain either.
static bool fails_without_cause(const run *r)
{
    const finding *crash = run_find(r, ID_CRASH);
    if (crash || r->ending == RUN_SIGNALED)
        return r->findings.count == (crash ? 1U : 0U);
    return run_succeeded(r) && r->findings.count == 0 && !compare_run_is_right(r);
}

// A case that is clean and right in the simulator, and fails on the device. Both ran the same
// well-defined code, so one of them is broken.
static const run *contradiction(run_list runs)
{
    for (size_t i = 1; i < runs.count; i++) {
        const run *simulated = &runs.items[i - 1];
        const run *native = &runs.items[i];
        if (native->data == simulated->data && simulated->simulated && !native->simulated &&
            !native->knocked_out && is_clean_and_right(simulated) && fails_without_cause(native))
            return native;
    }
    return NULL;
}

static bool simulator_sees_no_fault(run_list runs)
{
    for (size_t i = 0; i < runs.count; i++)
        if (runs.items[i].simulated && !runs.items[i].knocked_out &&
            !is_clean_and_right(&runs.items[i]))
            return false;
    return true;
}

void judge_program_output(verdict *v, const lab_suite *suite, run_list runs)
{
    const run *disputed = simulator_sees_no_fault(runs) ? contradiction(runs) : NULL;
    if (disputed) {
        verdict_error(
            v, text_format(v->pool,
                           "Case %s of task %s is right in the simulator, which finds "
                           "nothing undefined, and fails on the device. The device's "
                           "compiler may be at fault; tell your instructor.",
                           disputed->data->spec->secret ? "(hidden)" : disputed->data->spec->name,
                           suite->name));
        return;
    }
    explain_wrong_runs(v, runs);
    size_t judged = 0;
    for (size_t i = 0; i < runs.count; i++) {
        const run *r = &runs.items[i];
        judged += !r->knocked_out && !simulator_gave_up(v->evidence, r);
        const char *host_work = r->knocked_out ? knock_out_host_work(v->pool, r) : NULL;
        if (host_work) {
            const char *message =
                text_format(v->pool, "The grader made every launch do nothing, and %s.", host_work);
            verdict_fail(v, r,
                         diagnosis_at(ID_ANSWER_FROM_HOST, message,
                                      &(code_location){.file = LAB_HOST_FILE}));
        }
    }
    if (judged == 0)
        verdict_skip(v, "It cannot be judged until the kernel is safe to run.");
}
