#include "run/timings.h"

#include "base/encoding.h"
#include "judge/compare.h"
#include "run/timing.h"

// A kernel that is right but slow is timed too: its author has the most to learn from that.
static bool is_right_and_safe(const lab *l, const lab_suite *suite, const result *r)
{
    for (size_t i = 0; i < l->checks.count; i++) {
        const lab_check *check = &l->checks.items[i];
        bool matters = check->kind == CHECK_KERNEL_OUTPUT || check->kind == CHECK_KERNEL_SAFETY;
        if (matters && lab_check_covers(check, suite) && r->checks.items[i].status != STATUS_PASS)
            return false;
    }
    return true;
}

static const char *describe_case(pool *p, const lab_case *c)
{
    text_list parts = {0};
    for (size_t i = 0; i < c->parameters.count; i++)
        text_list_add(p, &parts, text_join(p, text_split(p, c->parameters.items[i], "="), " = "));
    return text_join(p, parts, ", ");
}

static timing time_kernel(pool *p, const evidence *e, const lab_suite *suite)
{
    timing t = {.kernel = suite->name, .case_text = describe_case(p, suite->timed)};
    pool *large = pool_new();
    timed_run made = {0};
    fault f = {0};
    if (!timing_run(large, e->case_set, suite, e->kernel_file->text, &made, &f)) {
        t.problem = encoding_one_line(p, f.message, 500);
    } else if (!compare_run_is_right(&made.run)) {
        t.problem = "its output was wrong at this size, with the device's optimiser on";
    } else {
        t.ms = (double)made.nanoseconds / 1e6;
        t.gb_per_s = (double)made.bytes / (double)made.nanoseconds;
        t.on_cpu = made.on_cpu;
    }
    pool_free(large);
    return t;
}

void timings_add(pool *p, const evidence *e, result *r)
{
    const lab *l = e->case_set->lab;
    for (size_t i = 0; i < l->suites.count; i++) {
        const lab_suite *suite = &l->suites.items[i];
        if (!suite->timed || !is_right_and_safe(l, suite, r))
            continue;
        timing t = time_kernel(p, e, suite);
        LIST_APPEND(p, r->timings, t);
    }
}
