#include "run/excuse.h"

#include "base/event.h"
#include "judge/compare.h"

bool excuse_build(pool *p, const case_set *k, control_step step, build *b)
{
    if (build_succeeded(b) || text_equal(b->fault, MACHINE_OUT_OF_TIME))
        return false;
    const char *problem = control_problem(p, k->machine, k->lab, step);
    if (problem)
        *b = (build){.fault = problem};
    return problem != NULL;
}

// Some labs ask for calls that fail, and then the answer is right all the same.
static bool went_smoothly(const run *r)
{
    return run_succeeded(r) && !run_find(r, ID_MONITOR_SILENCED) &&
           (r->failed_calls.count == 0 || compare_run_is_right(r));
}

// A student's code can forge this, but gains nothing when it spares the machine the blame.
static bool vouches_for(const run *witness, const run *failed)
{
    const lab_suite *task = failed->data->suite;
    return went_smoothly(witness) && !witness->knocked_out &&
           (witness->launches.count > 0 || (witness->data->suite == task && !task->launches));
}

// A host may well give up when its launches are knocked out.
static bool is_in_doubt(const run *r, run_list runs)
{
    if (r->ending == RUN_NOT_MADE || r->knocked_out || r->over_budget || went_smoothly(r))
        return false;
    for (size_t i = 0; i < runs.count; i++)
        if (vouches_for(&runs.items[i], r))
            return false;
    return true;
}

const char *excuse_for_runs(pool *p, const case_set *k, run_list runs)
{
    const run *doubted = NULL;
    bool needs_kernel = false;
    for (size_t i = 0; i < runs.count; i++) {
        const run *r = &runs.items[i];
        if (!is_in_doubt(r, runs))
            continue;
        doubted = r;
        // A task that launches nothing may still build a kernel.
        needs_kernel = needs_kernel || r->data->suite->launches || r->failed_calls.count > 0;
    }
    if (!doubted)
        return NULL;
    const control_step on_device = needs_kernel ? CONTROL_LAUNCH_ON_DEVICE : CONTROL_OPEN_DEVICE;
    return control_problem(p, k->machine, k->lab,
                           doubted->simulated ? CONTROL_LAUNCH_ON_SIMULATOR : on_device);
}
