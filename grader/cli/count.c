// clkit count: prints what the simulator counts for a lab's kernels. It gives no grade.
#include <stdio.h>

#include "cli/cli.h"
#include "judge/gaps.h"
#include "judge/header_lines.h"
#include "judge/verdict.h"
#include "report/report.h"
#include "run/batch.h"

// Counts that depend on the inputs are then the same from one call to the next.
enum { DEFAULT_SEED = 1 };

static bool plan_runs(cli_call *call, const case_set *k, run_list *runs)
{
    for (size_t i = 0; i < k->cases.count; i++) {
        run r = {.data = &k->cases.items[i], .simulated = true, .counted = true, .errors = ""};
        if (r.data->suite->is_kernel && (k->only_case || lab_counts_case(k->lab, r.data->spec)))
            LIST_APPEND(call->pool, *runs, r);
    }
    if (runs->count > 0)
        return true;
    if (k->only_case)
        return fault_input(&call->fault,
                           "'%s' is a case of the whole program; only a kernel's cases are counted",
                           k->only_case);
    return fault_input(&call->fault,
                       "no check of %s counts a case; name a kernel's case with --case",
                       k->lab->name);
}

static bool compiles(cli_call *call, const case_set *k, batch *into)
{
    build b = compile_kernel_for_simulator(call->pool, k, into->kernel_source);
    into->cache = b.product;
    into->simulation.has_doubles = b.has_doubles;
    if (b.fault)
        return fault_machine(&call->fault, "%s", b.fault);
    return !b.refused ||
           fault_input(&call->fault, "kernel.cl does not compile:\n%s",
                       header_lines_in_text(call->pool, k, LAB_KERNEL_FILE, b.log ? b.log : ""));
}

static const case_set *count(cli_call *call, const course *c, const lab *l, const submission *files,
                             run_list *runs)
{
    pool *p = call->pool;
    uint64_t seed = DEFAULT_SEED;
    if (!cli_number(call, "seed", 0, RESULT_LARGEST_SEED, &seed))
        return NULL;
    const machine *w = machine_open_without_device(p, c, &call->fault);
    if (!w)
        return NULL;
    bool ok = w->toolchain || fault_machine(&call->fault, "%s", w->no_simulator);
    const case_set *k =
        ok ? case_set_prepare(p, w, l, seed, cli_value(call, "case"), &call->fault) : NULL;
    k = k ? headers_attach(p, k, files) : NULL;
    const char *source = submission_find(files, LAB_KERNEL_FILE)->text;
    batch b = {.backend = ON_SIMULATOR, .kernel_source = source};
    ok = k && plan_runs(call, k, runs) && compiles(call, k, &b) &&
         batch_run(p, k, &b, *runs, &call->fault) &&
         (!gap_in_runs(*runs) || fault_machine(&call->fault, "%s", gap_in_runs(*runs)));
    machine_close(w);
    return ok ? k : NULL;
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

static shown_counts counts_of(pool *p, measurement_list measurements)
{
    shown_counts counts = {0};
    for (size_t i = 0; i < measurements.count; i++)
        LIST_APPEND(p, counts,
                    ((shown_count){measurements.items[i].measure, measurements.items[i].value}));
    return counts;
}

static counted_case case_of(pool *p, const case_set *k, const run *r)
{
    const lab_case *spec = r->data->spec;
    counted_case c = {.kernel = r->data->suite->name,
                      .name = spec->name,
                      .parameters = spec->parameters,
                      .warp_width = spec->device->warp_width,
                      .banks = spec->device->banks,
                      .is_right = run_is_sound(r),
                      .totals = counts_of(p, r->measurements)};
    for (size_t i = 0; i < k->lab->checks.count; i++) {
        const lab_check *check = &k->lab->checks.items[i];
        check_count limits = {.measure = check->measure, .full = check->full, .zero = check->zero};
        if (check->counted == spec)
            LIST_APPEND(p, c.checks, ((check_result){.name = check->name, .count = limits}));
    }
    for (size_t i = 0; i < r->lines.count; i++) {
        const source_place place = headers_place(k, LAB_KERNEL_FILE, r->lines.items[i].line);
        counted_line line = {text_equal(place.file, LAB_KERNEL_FILE) ? NULL : place.file,
                             place.line, source_excerpt(p, place.text, place.line),
                             counts_of(p, r->lines.items[i].measurements)};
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
    run_list runs = {0};
    const case_set *k = l ? count(call, c, l, &files, &runs) : NULL;
    if (!k)
        return cli_fail(call);
    counted_cases cases = {0};
    bool all_right = true;
    for (size_t i = 0; i < runs.count; i++) {
        counted_case counted = case_of(call->pool, k, &runs.items[i]);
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
