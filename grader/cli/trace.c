// clkit trace: writes a page that shows what a kernel did.
#include <inttypes.h>

#include "base/encoding.h"
#include "cli/cli.h"
#include "judge/judge.h"
#include "report/report.h"
#include "run/plans.h"

typedef struct {
    const char *out;
    uint64_t seed;
    const course *course;
    const lab *lab;
    submission files;
    replay_options options;
} trace_request;

// Says what is wrong with --out before the work starts.
static bool read_out(cli_call *call, trace_request *q)
{
    q->out = cli_value(call, "out") ? cli_value(call, "out") : "trace.html";
    if (!q->out[0])
        return fault_input(&call->fault, "say where the page goes, as in --out trace.html");
    const char *lower = text_lower(call->pool, q->out);
    if (path_is_folder(q->out) || !(text_ends(lower, ".html") || text_ends(lower, ".htm")))
        return fault_input(&call->fault, "--out takes a file whose name ends in .html, not '%s'",
                           q->out);
    return file_check_place(call->pool, q->out, &call->fault);
}

static bool read_request(cli_call *call, trace_request *q)
{
    if (!read_out(call, q) || !cli_seed(call, LARGEST_RANDOM_SEED, &q->seed))
        return false;
    q->course = work_open_course(call);
    q->lab = q->course ? work_choose_lab(call, q->course) : NULL;
    if (!q->lab)
        return false;
    const char *from = cli_value(call, "from");
    q->options = (replay_options){.from = from, .device = cli_value(call, "device")};
    q->lab = work_read(call, q->course, q->lab, from, &q->files);
    return q->lab != NULL;
}

// There is nothing to draw, and the checks know why.
static exit_status explain_instead(cli_call *call, const result *verdict)
{
    result told = {.title = "There is no launch to draw."};
    LIST_EACH(const check_result, check, verdict->checks)
        if (told.checks.count == 0 && (check->diagnoses.count > 0 || check->status == STATUS_ERROR))
            LIST_APPEND(call->pool, told.checks, *check);
    if (told.checks.count == 0) {
        fault_input(&call->fault, "this case launches no work-items; choose another with --case");
        return cli_fail(call);
    }
    report_inspection(stdout, &told, report_wants_colour(stdout));
    return result_has_status(&told, STATUS_ERROR) ? EXIT_MACHINE : EXIT_FINDINGS;
}

static void announce(pool *p, const trace_request *q, const case_run *r, const result *verdict)
{
    text_list causes = result_causes(p, verdict);
    printf("Drew kernel %s, case %s, seed %" PRIu64 ": %s.\nOpen %s in a browser.\n",
           r->data->suite->name, r->data->spec->name, q->seed,
           causes.count > 0 ? text_join(p, causes, ", ") : "no diagnoses",
           encoding_one_line(p, q->out, 4096));
}

static exit_status draw(cli_call *call, const trace_request *q, const case_set *k,
                        const evidence *e)
{
    pool *p = call->pool;
    const case_run *chosen = trace_choose(p, e);
    if (!chosen)
        return explain_instead(call, judge_evidence(p, e, &q->options));
    const result *verdict = trace_judge(p, e, chosen, &q->options);
    const case_run *recorded = gather_trace(p, k, e, chosen, &call->fault);
    if (!recorded)
        return cli_fail(call);
    const char *data = trace_data(p, e, recorded, verdict);
    if (!data && launch_items(&chosen->launches.items[0]) > 0 &&
        result_causes(p, verdict).count == 0) {
        fault_machine(&call->fault, "the simulator could not record case %s; try a smaller one",
                      chosen->data->spec->name);
        return cli_fail(call);
    }
    if (!data)
        return explain_instead(call, verdict);
    if (!file_store(q->out, bytes_of(report_trace_page(p, data)), &call->fault))
        return cli_fail(call);
    announce(p, q, chosen, verdict);
    return EXIT_OK;
}

static exit_status trace_in(cli_call *call, const trace_request *q, const machine *w)
{
    pool *p = call->pool;
    if (w->no_simulator) {
        fault_machine(&call->fault, "%s", w->no_simulator);
        return cli_fail(call);
    }
    const case_set *k =
        case_set_prepare(p, w, q->lab, q->seed, cli_value(call, "case"), &call->fault);
    k = k ? trace_case_set(p, k, cli_value(call, "kernel"), &call->fault) : NULL;
    return k ? draw(call, q, k, gather_check(p, k, &q->files, &(check_plan){.kernels_only = true}))
             : cli_fail(call);
}

static exit_status run_trace(cli_call *call)
{
    trace_request q = {0};
    const machine *w = read_request(call, &q)
                           ? machine_open(call->pool, q.course, q.options.device, &call->fault)
                           : NULL;
    if (!w)
        return cli_fail(call);
    exit_status status = trace_in(call, &q, w);
    machine_close(w);
    return status;
}

static const cli_option options[] = {
    {"out", "FILE.html", "write the page to this file, not to trace.html"},
    {"from", "DIR", "trace the kernel.cl in DIR, not the one in the lab's folder"},
    {"kernel", "NAME", "draw this kernel"},
    {"case", "NAME", "draw this case, not the smallest that fails"},
    {"seed", "N", "draw the inputs from N, to repeat a run"},
    {"device", "SPEC", "ask this device, not PoCL, about a compile error"},
    {0},
};

const cli_command trace_command = {"trace", "[LAB]",  1, "Draw what a kernel did, as a web page",
                                   options, run_trace};
