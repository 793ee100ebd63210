// The kinds of check that judge the whole program.
#include <inttypes.h>

#include "course/catalogue.h"
#include "judge/verdict.h"

// ---- program-output ----

// The whole program gives the answer, and gets it from the device.

static bool is_clean_and_right(const case_run *r)
{
    return r->findings.count == 0 && run_is_right(r);
}

// Wrong values, or a crash, and nothing found to explain either.
static bool fails_without_cause(const case_run *r)
{
    const finding *crash = run_find(r, ID_CRASH);
    if (crash || r->ending == RUN_SIGNALED)
        return r->findings.count == (crash ? 1U : 0U);
    return run_succeeded(r) && r->findings.count == 0 && !run_is_right(r);
}

// A case that is clean and right in the simulator, and fails on the device. Both ran the same
// well-defined code, so one of them is broken.
static const case_run *contradiction(run_list runs)
{
    for (size_t i = 1; i < runs.count; i++) {
        const case_run *simulated = &runs.items[i - 1];
        const case_run *native = &runs.items[i];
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
    const case_run *disputed = simulator_sees_no_fault(runs) ? contradiction(runs) : NULL;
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
    LIST_EACH(const case_run, r, runs) {
        judged += !r->knocked_out && !simulator_gave_up(v->evidence, r);
    }
    judge_origin(v, suite, runs);
    if (judged == 0)
        verdict_skip(v, "It cannot be judged until the kernel is safe to run.");
}

// ---- program-safety ----

// The monitor and the sanitizers find nothing, and kernels that are safe under the
// driver are safe as the host launches them too.

static void judge_finding(verdict *v, const case_run *r, const finding *found, unsigned rules)
{
    unsigned rule = catalogue_rule(found->id);
    diagnosis d = diagnosis_of_finding(found);
    if (rule & KERNEL_RULES) {
        const bool by_stand_in = text_list_has(r->stand_ins, found->kernel);
        // A kernel's own fault has cost its points already.
        if (!by_stand_in && kernel_is_unsafe(v->evidence, found->kernel))
            return;
        rule = RULE_MEMORY;
        d = by_stand_in ? d : diagnosis_of_launch(v, found);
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
    LIST_EACH(const case_run, r, runs) {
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
    judge_trials(v, suite, rules);
}

// ---- launch-shape ----

// The host's launches use the device well. Refused launches are others' business.

enum { SMALLEST_GOOD_GROUP = 16 };

static void fail_launch(verdict *v, const case_run *r, const launch *l, const char *id,
                        const char *remark)
{
    const char *message =
        text_format(v->pool, "You launched %s as %s%s", l->kernel, launch_text(v->pool, l), remark);
    verdict_fail(v, r, diagnosis_at(id, message, &l->place));
}

static void judge_launch(verdict *v, const case_run *r, const launch *l, unsigned rules)
{
    size_t group = launch_group_size(l);
    if ((rules & RULE_LOCAL_SIZE) && !l->has_local)
        fail_launch(v, r, l, ID_NO_LOCAL_SIZE, ", with no local size.");
    if ((rules & RULE_KERNEL_LIMIT) && l->has_local && !l->asked_limit)
        fail_launch(v, r, l, ID_KERNEL_LIMIT_NOT_ASKED,
                    ", and never asked for the kernel's limits.");
    if ((rules & RULE_FULL_GROUPS) && l->has_local && group < SMALLEST_GOOD_GROUP &&
        launch_items(l) >= 2 * (size_t)SMALLEST_GOOD_GROUP &&
        l->limit >= 2 * (size_t)SMALLEST_GOOD_GROUP)
        fail_launch(v, r, l, ID_GROUP_TOO_SMALL,
                    text_format(v->pool, ", where a group may have %zu.", l->limit));
}

static bool has_launch_with_groups(const case_run *r, const char *kernel, size_t group)
{
    LIST_EACH(const launch, l, r->launches)
        if (text_equal(l->kernel, kernel) && !l->refused && launch_group_size(l) == group)
            return true;
    return false;
}

diagnosis groups_that_differ(pool *p, const case_run *r)
{
    const text_list kernels = r->data->suite->same_groups;
    const launch *first = kernels.count > 0 ? run_first_launch(r, kernels.items[0]) : NULL;
    if (!first || first->refused || !first->has_local)
        return (diagnosis){0};
    LIST_EACH(const launch, l, r->launches) {
        if (l->refused || !l->has_local || !text_list_has(kernels, l->kernel) ||
            has_launch_with_groups(r, first->kernel, launch_group_size(l)))
            continue;
        const char *message =
            text_format(p, "You launched %s in groups of %zu, and %s in groups of %zu.",
                        first->kernel, launch_group_size(first), l->kernel, launch_group_size(l));
        return diagnosis_at(ID_GROUPS_DIFFER, message, &l->place);
    }
    return (diagnosis){0};
}

static void judge_group_count(verdict *v, const case_run *r, const case_work *work)
{
    const launch *l = run_first_launch(r, work->kernel);
    if (!l || l->refused || launch_group_size(l) == 0)
        return;
    const size_t groups = launch_items(l) / launch_group_size(l);
    size_t busy = groups;
    bool has_spare = false;
    for (size_t axis = 0; axis < (work->items[1] > 0 ? 2U : 1U); axis++) {
        if (l->global[axis] < work->items[axis] + l->local[axis])
            continue;
        const size_t needed = (work->items[axis] + l->local[axis] - 1) / l->local[axis];
        busy = busy / (l->global[axis] / l->local[axis]) * needed;
        has_spare = true;
    }
    if (has_spare)
        fail_launch(v, r, l, ID_GROUP_TOO_MANY,
                    text_format(v->pool, ". The work needs %s, so %zu %s nothing to do.",
                                work_text(v->pool, work), groups - busy,
                                groups - busy == 1 ? "group has" : "groups have"));
}

void judge_launch_shape(verdict *v, const lab_suite *suite, run_list runs)
{
    unsigned rules = lab_check_rules(v->lab, v->check, suite);
    LIST_EACH(const case_run, r, runs) {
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

// ---- host-count ----

// Something that the monitor counts is in range, in every run that gave the answer.

static const char *count_text(pool *p, const char *measure, uint64_t count)
{
#define WORDS_OF(name, ...) {__VA_ARGS__},
    static const struct {
        const char *measure, *verb, *one, *many, *rest;
    } words[] = {HOST_MEASURES(WORDS_OF)};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_equal(measure, words[i].measure))
            return text_format(p, "%s %" PRIu64 " %s%s", words[i].verb, count,
                               count == 1 ? words[i].one : words[i].many, words[i].rest);
    return text_format(p, "calls %s %" PRIu64 " time%s", measure, count, text_plural(count));
}

void judge_host_count(verdict *v, const lab_suite *suite, run_list runs)
{
    (void)suite;
    const lab_check *check = v->check;
    LIST_EACH(const case_run, r, runs) {
        if (r->knocked_out || simulator_gave_up(v->evidence, r))
            continue;
        uint64_t count = run_measurement(r, check->measure);
        bool too_few = count < check->at_least;
        if (!run_is_right(r)) {
            verdict_skip(v, "It is counted once the outputs are right.");
        } else if (run_find(r, ID_MONITOR_SILENCED)) {
            verdict_skip(v, "The record of the program's calls is incomplete.");
        } else if (r->events_unreadable && !r->monitor_finished) {
            continue; // a count that was lost is not 0, and the gap makes this check an error
        } else if (too_few || count > check->at_most) {
            const char *message = text_format(v->pool, "The program %s. The task %s %" PRIu64 ".",
                                              count_text(v->pool, check->measure, count),
                                              too_few ? "needs at least" : "allows at most",
                                              too_few ? check->at_least : check->at_most);
            verdict_fail(
                v, r,
                (diagnosis){.id = check->diagnosis, .message = message, .file = LAB_HOST_FILE});
        }
    }
}
