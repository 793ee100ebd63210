// clkit count: prints what the simulator counts for a lab's kernels. It gives no grade.
#include "cli/cli.h"
#include "judge/judge.h"
#include "report/report.h"
#include "run/plans.h"

// Counts that depend on the inputs are then the same from one call to the next.
enum { DEFAULT_SEED = 1 };

static const evidence *count(cli_call *call, const course *c, const lab *l, const submission *files)
{
    pool *p = call->pool;
    fault *f = &call->fault;
    uint64_t seed = DEFAULT_SEED;
    if (!cli_number(call, "seed", 0, RESULT_LARGEST_SEED, &seed))
        return NULL;
    const machine *m = machine_open_without_device(p, c, f);
    if (!m)
        return NULL;
    const evidence *e = gather_counts(p, m, l, seed, cli_value(call, "case"), files, f);
    machine_close(m);
    if (e && e->kernel.refused)
        fault_input(
            f, "kernel.cl does not compile:\n%s",
            header_lines_in_text(p, e, LAB_KERNEL_FILE, e->kernel.log ? e->kernel.log : ""));
    else if (e && gap_in_runs(e->runs))
        fault_machine(f, "%s", gap_in_runs(e->runs));
    else
        return e;
    return NULL;
}

// Returns the lab as it was handed out.
static const lab *read_work(cli_call *call, const course *c, const lab *l, submission *files)
{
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

static counted_case case_of(pool *p, const evidence *e, const case_run *r)
{
    const lab_case *spec = r->data->spec;
    counted_case c = {.kernel = r->data->suite->name,
                      .name = spec->name,
                      .parameters = spec->parameters,
                      .warp_width = spec->device->warp_width,
                      .banks = spec->device->banks,
                      .is_right = run_is_sound(r),
                      .totals = r->measurements};
    LIST_EACH(const lab_check, check, e->lab->checks) {
        check_count limits = {.measure = check->measure, .full = check->full, .zero = check->zero};
        if (check->counted == spec)
            LIST_APPEND(p, c.checks, ((check_result){.name = check->name, .count = limits}));
    }
    for (size_t i = 0; i < r->lines.count; i++) {
        const source_place place = evidence_place(e, LAB_KERNEL_FILE, r->lines.items[i].line);
        counted_line line = {text_equal(place.file, LAB_KERNEL_FILE) ? NULL : place.file,
                             place.line, source_excerpt(p, place.text, place.line),
                             r->lines.items[i].measurements};
        LIST_APPEND(p, c.lines, line);
    }
    return c;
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
        counted_case counted = case_of(call->pool, e, &e->runs.items[i]);
        LIST_APPEND(call->pool, cases, counted);
        all_right = all_right && counted.is_right;
    }
    if (json)
        fputs(report_counts_json(call->pool, l->name, cases), stdout);
    else
        report_counts(stdout, lab_number(call->pool, l), cases);
    return all_right ? EXIT_OK : EXIT_FINDINGS;
}

static const cli_option options[] = {
    {"from", "DIR", "count the kernel.cl in DIR, not the one in the lab's folder"},
    {"case", "NAME", "count the kernels' cases of that name, not those that the checks count"},
    {"seed", "N", "draw the inputs from N and not from 1"},
    {"format", "F", "text (the default) or json"},
    {0},
};

const cli_command count_command = {
    "count", "[LAB]",  1, "Count what your kernels would cost a GPU, line by line",
    options, run_count};
