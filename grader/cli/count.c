// clkit count: prints what the simulator counts for a lab's kernels. It gives no grade.
#include <stdio.h>

#include "cli/count_table.h"
#include "cli/given.h"
#include "cli/student.h"
#include "judge/gaps.h"
#include "judge/header_lines.h"
#include "judge/verdict.h"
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

// Returns the lab as it was given.
static const lab *read_work(cli_call *call, const course *c, const lab *l, submission *files)
{
    if (!lab_has_kernels(l)) {
        fault_input(&call->fault, "%s has no kernels to count", l->name);
        return NULL;
    }
    const char *from = cli_value(call, "from");
    const lab *given = given_lab_telling(call->pool, c, l, from, &call->fault);
    if (!given || !given_read_work(call->pool, given, from ? from : l->folder, files, &call->fault))
        return NULL;
    const submission_file *kernel = submission_find(files, LAB_KERNEL_FILE);
    if (!kernel->text)
        fault_input(&call->fault, "%s", kernel->problem);
    return kernel->text ? given : NULL;
}

static exit_status run_count(cli_call *call)
{
    bool json = false;
    const course *c = cli_wants_json(call, &json) ? student_open_course(call) : NULL;
    const lab *l = c ? student_choose_lab(call, c) : NULL;
    submission files = {0};
    l = l ? read_work(call, c, l, &files) : NULL;
    run_list runs = {0};
    const case_set *k = l ? count(call, c, l, &files, &runs) : NULL;
    if (!k)
        return cli_fail(call);
    if (json)
        count_table_json(stdout, k, runs);
    else
        count_table_text(stdout, call->pool, k, runs);
    for (size_t i = 0; i < runs.count; i++)
        if (!run_is_sound(&runs.items[i]))
            return EXIT_FINDINGS;
    return EXIT_OK;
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
