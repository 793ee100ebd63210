// Which case to draw, and the run that records it.
#include "judge/checks.h"
#include "run/batch.h"
#include "run/trace.h"

// Fewer groups or smaller ones hide how work is shared out.
enum { SEVERAL_GROUPS = 3, SEVERAL_ITEMS = 8 };

static bool no_such_kernel(pool *p, const lab *l, const char *kernel, fault *f)
{
    text_list names = {0};
    for (size_t i = 0; i < l->suites.count; i++)
        if (l->suites.items[i].is_kernel)
            text_list_add(p, &names, l->suites.items[i].name);
    if (names.count == 0)
        return fault_input(f, "%s has no kernel to trace", l->name);
    return fault_input(f, "%s has no kernel '%s'. Its kernels are: %s", l->name, kernel,
                       text_join(p, names, ", "));
}

static bool is_wanted(const lab_suite *suite, const char *kernel)
{
    return suite->is_kernel && (!kernel || text_equal(suite->name, kernel));
}

static bool no_such_case(pool *p, const case_set *k, const char *kernel, fault *f)
{
    text_list names = {0};
    for (size_t n = 0; n < k->lab->suites.count; n++) {
        const lab_suite *suite = &k->lab->suites.items[n];
        for (size_t i = 0; is_wanted(suite, kernel) && i < suite->cases.count; i++)
            if (!text_list_has(names, suite->cases.items[i].name))
                text_list_add(p, &names, suite->cases.items[i].name);
    }
    if (names.count == 0)
        return no_such_kernel(p, k->lab, kernel, f);
    return fault_input(f, "'%s' is not a case of %s. The cases that can be traced are: %s",
                       k->only_case, kernel ? kernel : "a kernel", text_join(p, names, ", "));
}

const case_set *trace_case_set(pool *p, const case_set *k, const char *kernel, fault *f)
{
    case_set *narrow = pool_alloc(p, sizeof *narrow);
    *narrow = *k;
    narrow->cases.items = NULL;
    narrow->cases.count = 0;
    for (size_t i = 0; i < k->cases.count; i++)
        if (is_wanted(k->cases.items[i].suite, kernel))
            LIST_APPEND(p, narrow->cases, k->cases.items[i]);
    return narrow->cases.count > 0 || no_such_case(p, k, kernel, f) ? narrow : NULL;
}

const result *trace_judge(pool *p, const evidence *e, const run *r)
{
    case_set one_case = *e->case_set;
    one_case.only_case = r->data->spec->name;
    one_case.cases.items = (case_data *)r->data;
    one_case.cases.count = 1;
    evidence one_run = *e;
    one_run.case_set = &one_case;
    one_run.runs = (run_list){(run *)r, 1};
    return checks_judge(p, &one_run, "");
}

static size_t group_count(const launch *l)
{
    return l->has_local ? launch_items(l) / launch_group_size(l) : 1;
}

typedef enum { TOO_LARGE, TINY, ONE_GROUP, SOME_GROUPS, TYPICAL, COUNTED } appeal;

// How good a picture a passing run makes. Of equals, the smallest is drawn.
static appeal appeal_of(const run *r)
{
    const launch *l = &r->launches.items[0];
    if (r->data->size > TRACE_MOST_CELLS || launch_items(l) > TRACE_MOST_CELLS)
        return TOO_LARGE;
    if (r->counted && group_count(l) > 1)
        return COUNTED;
    bool mostly_busy = 2 * r->data->size >= launch_items(l);
    if (mostly_busy && group_count(l) >= SEVERAL_GROUPS && launch_group_size(l) >= SEVERAL_ITEMS)
        return TYPICAL;
    if (r->data->size < SEVERAL_ITEMS)
        return TINY;
    return group_count(l) > 1 ? SOME_GROUPS : ONE_GROUP;
}

// Suites lie in the manifest's order, and the first kernel is the lab's main one.
static bool is_better(const run *r, const run *best)
{
    if ((appeal_of(r) == COUNTED) != (appeal_of(best) == COUNTED) ||
        r->data->suite == best->data->suite)
        return appeal_of(r) > appeal_of(best);
    return r->data->suite < best->data->suite;
}

const run *trace_choose(pool *p, const evidence *e)
{
    const run *best = NULL;
    for (size_t i = 0; i < e->runs.count; i++) {
        const run *r = &e->runs.items[i];
        if (r->ending == RUN_NOT_MADE)
            continue;
        if (result_has_status(trace_judge(p, e, r), STATUS_FAIL))
            return r;
        if (!best || is_better(r, best))
            best = r;
    }
    return best;
}

const run *trace_record(pool *p, const evidence *e, const run *chosen, fault *f)
{
    case_data *data = pool_alloc(p, sizeof *data);
    *data = *chosen->data;
    data->launch = text_format(p, "trace\n%s", data->launch);
    run *r = pool_alloc(p, sizeof *r);
    *r = (run){.data = data, .simulated = true, .counted = true, .traced = true, .errors = ""};
    run_note_planned_launch(p, r);
    batch b = {.backend = ON_SIMULATOR,
               .simulation.has_doubles = e->kernel.has_doubles,
               .kernel_source = e->kernel_file->text};
    return batch_run(p, e->case_set, &b, (run_list){r, 1}, f) ? r : NULL;
}
