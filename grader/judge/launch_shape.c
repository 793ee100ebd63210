// launch-shape: the host's launches use the device well. Refused launches are others' business.
#include "base/event.h"
#include "judge/verdict.h"

enum { SMALLEST_GOOD_GROUP = 16 };

static void fail(verdict *v, const run *r, const launch *l, const char *id, const char *remark)
{
    const char *message =
        text_format(v->pool, "You launched %s as %s%s", l->kernel, launch_text(v->pool, l), remark);
    verdict_fail(v, r, diagnosis_at(id, message, &l->place));
}

static void judge_launch(verdict *v, const run *r, const launch *l, unsigned rules)
{
    size_t group = launch_group_size(l);
    if ((rules & RULE_LOCAL_SIZE) && !l->has_local)
        fail(v, r, l, ID_NO_LOCAL_SIZE, ", with no local size.");
    if ((rules & RULE_KERNEL_LIMIT) && l->has_local && !l->asked_limit)
        fail(v, r, l, ID_KERNEL_LIMIT_NOT_ASKED, ", and never asked for the kernel's limits.");
    if ((rules & RULE_FULL_GROUPS) && l->has_local && group < SMALLEST_GOOD_GROUP &&
        launch_items(l) >= 2 * (size_t)SMALLEST_GOOD_GROUP &&
        l->limit >= 2 * (size_t)SMALLEST_GOOD_GROUP)
        fail(v, r, l, ID_GROUP_TOO_SMALL,
             text_format(v->pool, ", where a group may have %zu.", l->limit));
}

static void judge_group_count(verdict *v, const run *r, const case_work *work)
{
    const launch *l = run_first_launch(r, work->kernel);
    if (!l || l->refused || !l->has_local)
        return;
    for (size_t axis = 0; axis < (work->items[1] > 0 ? 2U : 1U); axis++) {
        if (l->global[axis] < work->items[axis] + l->local[axis])
            continue;
        bool several = l->global[axis] >= work->items[axis] + 2 * l->local[axis];
        fail(v, r, l, ID_GROUP_TOO_MANY,
             text_format(v->pool, ", for %zu. %s nothing to do.", work->items[axis],
                         several ? "Several groups have" : "The last group has"));
    }
}

void judge_launch_shape(verdict *v, const lab_suite *suite, run_list runs)
{
    unsigned rules = lab_check_rules(v->lab, v->check, suite);
    for (size_t n = 0; n < runs.count; n++) {
        const run *r = &runs.items[n];
        if (run_find(r, ID_MONITOR_SILENCED))
            verdict_skip(v, "The record of the program's calls is incomplete.");
        else if (!r->knocked_out && !run_succeeded(r) && !simulator_gave_up(v->evidence, r))
            verdict_skip(v, "The program did not run to its end.");
        for (size_t i = 0; !r->knocked_out && i < r->launches.count; i++)
            if (!r->launches.items[i].refused)
                judge_launch(v, r, &r->launches.items[i], rules);
        for (size_t i = 0; !r->knocked_out && i < r->data->work.count; i++)
            if (rules & RULE_FEWEST_GROUPS)
                judge_group_count(v, r, &r->data->work.items[i]);
    }
}
