// clkit count: says what limits the speed of a lab's kernels. It gives no grade.
#include "cli/count.h"
#include "cli/cli.h"
#include "course/chosen_case.h"
#include "judge/judge.h"
#include "report/report.h"
#include "run/plans.h"

// Counts that depend on the inputs are then the same from one call to the next.
enum { DEFAULT_SEED = 1 };

static bool is_over_budget(run_list runs)
{
    LIST_EACH(const case_run, r, runs)
        if (r->over_budget)
            return true;
    return false;
}

static const evidence *count(cli_call *call, const course *c, const lab *l, const submission *files)
{
    pool *p = call->pool;
    fault *f = &call->fault;
    uint64_t seed = DEFAULT_SEED;
    if (!cli_number(call, "seed", 0, RESULT_LARGEST_SEED, &seed))
        return NULL;
    const char *only_case = cli_value(call, "case");
    l = lab_cut_down(p, l, cli_value(call, "kernel"), &only_case, f);
    const machine *m = l ? machine_open_without_device(p, c, f) : NULL;
    if (!m)
        return NULL;
    const evidence *e = gather_counts(p, m, l, seed, only_case, files, f);
    machine_close(m);
    if (e && e->kernel.refused)
        fault_input(
            f, "%s does not compile:\n%s", evidence_place(e, LAB_KERNEL_FILE, e->kernel.line).file,
            header_lines_in_text(p, e, LAB_KERNEL_FILE, e->kernel.log ? e->kernel.log : ""));
    else if (e && gap_in_runs(e->runs))
        fault_machine(f, "%s", gap_in_runs(e->runs));
    else if (e && is_over_budget(e->runs))
        fault_input(f, "the kernel does more work than the simulator will count; if its loops do "
                       "end, give --case a smaller case");
    else
        return e;
    return NULL;
}

// Returns the lab as it was handed out.
static const lab *read_work(cli_call *call, const course *c, const lab *l, submission *files)
{
    if (lab_is_project(l)) {
        fault_input(&call->fault,
                    "an open project has no cases; in its folder, try "
                    "'clkit inspect --count -- make %s'",
                    l->make_run);
        return NULL;
    }
    if (!lab_has_kernels(l)) {
        fault_input(&call->fault, "%s has no kernels to count", l->name);
        return NULL;
    }
    const lab *unedited = work_read(call, c, l, cli_value(call, "from"), files);
    if (!unedited)
        return NULL;
    const submission_file *kernel = submission_find(files, LAB_KERNEL_FILE);
    if (!kernel->text)
        fault_input(&call->fault, "%s", kernel->problem);
    return kernel->text ? unedited : NULL;
}

static counted_line line_of(pool *p, const evidence *e, line_measurements line)
{
    const source_place place = evidence_place(e, LAB_KERNEL_FILE, line.line);
    return (counted_line){text_equal(place.file, LAB_KERNEL_FILE) ? NULL : place.file, place.line,
                          source_excerpt(p, place.text, place.line), line.measurements};
}

static void add_advice(pool *p, const evidence *e, const case_run *r, counted_case *c)
{
    const launch_counts counts = counts_of_run(r);
    const advice_list all = advice_for(p, &counts);
    LIST_EACH(const speed_advice, a, all) {
        const counted_advice advice = {limit_measures[a->limit],
                                       a->limit_name,
                                       a->cause,
                                       line_of(p, e, (line_measurements){.line = a->cause.line}),
                                       a->gain,
                                       a->cost_after};
        LIST_APPEND(p, c->advice, advice);
    }
}

counted_case count_describe(pool *p, const evidence *e, const case_run *r)
{
    const lab_case *spec = r->data->spec;
    counted_case c = {.kernel = r->data->suite->name,
                      .name = spec->name,
                      .parameters = spec->parameters,
                      .warp_width = spec->device->warp_width,
                      .banks = spec->device->banks,
                      .is_right = run_is_sound(r),
                      .is_given = spec->line == 0,
                      .cost = run_measurement(r, MEASURE_COST),
                      .totals = r->measurements};
    LIST_EACH(const lab_check, check, e->lab->checks) {
        if (check->counted != spec)
            continue;
        const check_count count = {check->measure,  run_measurement(r, check->measure),
                                   check->full,     check->zero,
                                   check->solution, check->best};
        LIST_APPEND(p, c.checks, ((check_result){.name = check->name, .count = count}));
    }
    LIST_EACH(const line_measurements, line, r->lines)
        LIST_APPEND(p, c.lines, line_of(p, e, *line));
    add_advice(p, e, r, &c);
    return c;
}

void count_drop_advice_on_few_groups(counted_case *c)
{
    enum { FEWEST_TO_MERGE = 4 };
    if (measurement_of(c->totals, MEASURE_GROUPS) >= FEWEST_TO_MERGE)
        return;
    size_t kept = 0;
    LIST_EACH(const counted_advice, a, c->advice) {
        if (!text_equal(a->cause.id, ID_TOO_MANY_GROUPS))
            c->advice.items[kept++] = *a;
        else if (kept == 0)
            break;
    }
    c->advice.count = kept;
}

static exit_status run_count(cli_call *call)
{
    bool json = false;
    const course *c = cli_wants_json(call, &json) ? work_open_course(call) : NULL;
    const lab *l = c ? work_choose_lab(call, c) : NULL;
    submission files = {0};
    l = l ? read_work(call, c, l, &files) : NULL;
    const evidence *e = l ? count(call, c, l, &files) : NULL;
    if (!e)
        return cli_fail(call);
    counted_cases cases = {0};
    bool all_right = true;
    for (size_t i = 0; i < e->runs.count; i++) {
        counted_case counted = count_describe(call->pool, e, &e->runs.items[i]);
        LIST_APPEND(call->pool, cases, counted);
        all_right = all_right && counted.is_right;
    }
    if (json)
        fputs(report_counts_json(call->pool, l->name, cases), stdout);
    else
        report_counts(stdout, lab_number(call->pool, l), cases,
                      cli_value(call, "counters") != NULL);
    return all_right ? EXIT_OK : EXIT_FINDINGS;
}

static const cli_option options[] = {
    {"from", "DIR", "count the kernel.cl in DIR, not the one in the lab's folder"},
    {"kernel", "NAME", "count only that kernel"},
    {"case", "CASE", "count the cases of that name, or one such as 'n=4096 local=128'"},
    {"counters", NULL, "also show every count, in all and line by line"},
    {"seed", "N", "draw the inputs from N and not from 1"},
    {"format", "F", "text (the default) or json"},
    {0},
};

const cli_command count_command = {
    "count", "[LAB]",  1, "Show what limits your kernels on a GPU, and what to try",
    options, run_count};
