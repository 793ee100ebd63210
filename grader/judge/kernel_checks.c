// The kinds of check that judge a kernel as the grader's own driver launches it.
#include <inttypes.h>

#include "course/catalogue.h"
#include "judge/verdict.h"

// ---- kernel-output ----

// Under the grader's own driver, every launch gives the answer.
void judge_kernel_output(verdict *v, const lab_suite *suite, run_list runs)
{
    (void)suite;
    explain_wrong_runs(v, runs);
    for (size_t i = 0; i < runs.count; i++)
        if (simulator_gave_up(v->evidence, &runs.items[i]))
            verdict_simulator_failed(v, &runs.items[i]);
}

// ---- kernel-safety ----

// An index is out of range only for some sizes, and those are a clue. It is given once for a run.
static diagnosis diagnosis_among_cases(const verdict *v, const case_run *r, const finding *found,
                                       run_list runs)
{
    diagnosis d = diagnosis_of_finding(found);
    const finding *write = run_find(r, ID_OUT_OF_RANGE_WRITE);
    const finding *first = write ? write : run_find(r, ID_OUT_OF_RANGE_READ);
    const char *note = found == first ? unsound_cases_note(v->pool, v->evidence, runs) : NULL;
    if (note)
        d.message = text_format(v->pool, "%s %s", d.message, note);
    return d;
}

// The simulator finds nothing undefined, whatever the outputs are.
void judge_kernel_safety(verdict *v, const lab_suite *suite, run_list runs)
{
    unsigned rules = lab_check_rules(v->lab, v->check, suite);
    if (rules & RULE_BOUNDS)
        verdict_fail_for_doubles(v);
    LIST_EACH(const case_run, r, runs) {
        for (size_t i = 0; i < r->findings.count; i++)
            if (catalogue_rule(r->findings.items[i].id) & rules)
                verdict_fail(v, r, diagnosis_among_cases(v, r, &r->findings.items[i], runs));
        if (simulator_gave_up(v->evidence, r))
            verdict_simulator_failed(v, r);
        else if (!r->over_budget && (!run_succeeded(r) || r->outputs[0].problem))
            verdict_skip(v, "The kernel did not run to its end.");
    }
}

// ---- kernel-count ----

// The points fall from all to none as a count of one case goes from `full` to `zero`.

static unsigned points_earned(const lab_check *check, uint64_t count)
{
    if (count >= check->zero)
        return 0;
    return (unsigned)(check->points * (check->zero - count) / (check->zero - check->full));
}

static const char *standing(pool *p, const check_count *c)
{
    if (c->solution == 0)
        return text_format(p,
                           "In all, %s is %" PRIu64 ". Up to %" PRIu64
                           " earns all the points, and %" PRIu64 " or more earns none.",
                           c->measure, c->value, c->full, c->zero);
    const double solution = (double)c->solution;
    return text_format(p,
                       "In all, %s is %" PRIu64 ", or %.2f times the solution's. Up to %" PRIu64
                       " (%.3g times) earns all the points, and %" PRIu64
                       " (%.3g times) or more earns none.",
                       c->measure, c->value, (double)c->value / solution, c->full,
                       (double)c->full / solution, c->zero, (double)c->zero / solution);
}

static void judge_count(verdict *v, const case_run *r)
{
    const lab_check *check = v->check;
    uint64_t count = run_measurement(r, check->measure);
    v->result.count = (check_count){.measure = check->measure,
                                    .value = count,
                                    .full = check->full,
                                    .zero = check->zero,
                                    .solution = check->solution,
                                    .best = check->best};
    if (count <= check->full)
        return;
    diagnosis d = cost_explain(v->pool, r, check->measure, check->full);
    if (check->diagnosis) {
        d.id = check->diagnosis;
        d.advice = NULL;
    }
    d.message = text_format(v->pool, "%s %s", d.message, standing(v->pool, &v->result.count));
    verdict_fail(v, r, d);
    v->result.score = points_earned(check, count);
}

static bool has_count(const case_run *r, const char *measure)
{
    for (size_t i = 0; i < r->measurements.count; i++)
        if (text_equal(r->measurements.items[i].measure, measure))
            return true;
    return false;
}

void judge_kernel_count(verdict *v, const lab_suite *suite, run_list runs)
{
    const case_run *r = NULL;
    for (size_t i = 0; i < runs.count; i++)
        if (runs.items[i].data->spec == v->check->counted && runs.items[i].simulated)
            r = &runs.items[i];
    if (!r && v->evidence->only_case)
        verdict_skip(v, "It counts another case.");
    else if (r && simulator_gave_up(v->evidence, r))
        verdict_simulator_failed(v, r);
    else if (r && r->over_budget)
        verdict_skip(v, "The kernel does more work on this case than the simulator will count.");
    else if ((r && !run_is_right(r)) || kernel_is_unsafe(v->evidence, suite->name))
        verdict_skip(v, "It is counted once the kernel is right and safe.");
    else if (!r)
        verdict_error(v, "The case that it counts did not run.");
    else if (!has_count(r, v->check->measure))
        verdict_error(v, "The simulator gave no counts. Run make to rebuild it.");
    else
        judge_count(v, r);
}

// ---- Real times ----

// A kernel that is right but slow is timed too: its author has the most to learn from that.
bool timing_is_wanted(const lab *l, const lab_suite *suite, const result *r)
{
    for (size_t i = 0; i < l->checks.count; i++) {
        const lab_check *check = &l->checks.items[i];
        bool matters = check->kind == CHECK_KERNEL_OUTPUT || check->kind == CHECK_KERNEL_SAFETY;
        if (matters && lab_check_covers(check, suite) && r->checks.items[i].status != STATUS_PASS)
            return false;
    }
    return suite->timed != NULL;
}

void timing_add(pool *p, const lab_suite *suite, const timed_launch *timed, result *r)
{
    timing t = {.kernel = suite->name,
                .case_text = text_join(p, case_parameters(p, suite->timed), ", ")};
    if (timed->problem) {
        t.problem = timed->problem;
    } else if (!timed->is_right) {
        t.problem = "its output was wrong at this size, with the device's optimiser on";
    } else {
        t.ms = (double)timed->nanoseconds / 1e6;
        t.gb_per_s = (double)timed->bytes / (double)timed->nanoseconds;
        t.on_cpu = timed->on_cpu;
    }
    LIST_APPEND(p, r->timings, t);
}
