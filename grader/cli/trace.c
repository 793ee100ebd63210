// clkit trace: writes a page that shows what a kernel did.
#include <inttypes.h>
#include <string.h>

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
    if (!cli_page(call, "out", &q->out))
        return false;
    q->out = q->out ? q->out : "trace.html";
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

// One run of a case, and what the checks say of it.
typedef struct {
    const case_set *set;
    const evidence *evidence;
    const case_run *run; // NULL if none was made
    const result *verdict;
} choice;

static choice choose(pool *p, const trace_request *q, const case_set *k)
{
    const evidence *e = gather_check(p, k, &q->files, &(check_plan){.kernels_only = true});
    const case_run *r = trace_choose(p, e);
    return (choice){k, e, r,
                    r ? trace_judge(p, e, r, &q->options) : judge_evidence(p, e, &q->options)};
}

static const char *causes_of(pool *p, const result *verdict)
{
    const text_list causes = result_causes(p, verdict);
    return causes.count > 0 ? text_join(p, causes, ", ") : "no diagnoses";
}

static bool has_same_inputs(const case_data *a, const case_data *b)
{
    for (size_t i = 0; i < a->inputs.count && i < b->inputs.count; i++) {
        const bytes one = a->inputs.items[i].file, other = b->inputs.items[i].file;
        if (one.size != other.size || memcmp(one.data, other.data, one.size) != 0)
            return false;
    }
    return true;
}

// The same case with small numbers, unless they hide the fault, as they would an overflow.
static choice with_small_numbers(pool *p, const trace_request *q, choice usual)
{
    const case_data *data = usual.run->data;
    const case_set wanted = {.machine = usual.set->machine,
                             .lab = q->lab,
                             .seed = q->seed,
                             .only_case = data->spec->name,
                             .has_small_numbers = true,
                             .host = usual.set->host};
    fault f = {0};
    const case_set *k = case_set_make(p, wanted, &f);
    k = k ? trace_case_set(p, k, data->suite->name, &f) : NULL;
    if (!k || has_same_inputs(data, &k->cases.items[0]))
        return usual;
    const choice small = choose(p, q, k);
    return small.run && text_equal(causes_of(p, small.verdict), causes_of(p, usual.verdict))
               ? small
               : usual;
}

static void announce(pool *p, const trace_request *q, choice c)
{
    const char *name = c.run->data->spec->name;
    printf("Drew kernel %s, case %s, seed %" PRIu64 ": %s.\nOpen %s in a browser.\n",
           c.run->data->suite->name, name, q->seed, causes_of(p, c.verdict),
           encoding_one_line(p, q->out, 4096));
    if (c.set->has_small_numbers)
        printf("The numbers are made small. For those that 'clkit check' uses, add --case %s.\n",
               name);
}

static exit_status draw(cli_call *call, const trace_request *q, const case_set *k)
{
    pool *p = call->pool;
    choice c = choose(p, q, k);
    if (!c.run)
        return explain_instead(call, c.verdict);
    if (!k->only_case && c.run->launches.count > 0)
        c = with_small_numbers(p, q, c);
    const case_run *recorded = gather_trace(p, c.set, c.evidence, c.run, &call->fault);
    if (!recorded)
        return cli_fail(call);
    const char *data = trace_data(p, c.evidence, recorded, c.verdict);
    if (!data && launch_items(&c.run->launches.items[0]) > 0 &&
        result_causes(p, c.verdict).count == 0) {
        fault_machine(&call->fault, "the simulator could not record case %s; try a smaller one",
                      c.run->data->spec->name);
        return cli_fail(call);
    }
    if (!data)
        return explain_instead(call, c.verdict);
    if (!file_store(q->out, bytes_of(report_trace_page(p, data)), &call->fault))
        return cli_fail(call);
    announce(p, q, c);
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
    return k ? draw(call, q, k) : cli_fail(call);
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
    {"case", "NAME", "draw this case, with the numbers that the checks use"},
    {"seed", "N", "draw the inputs from N, to repeat a run"},
    {"device", "SPEC", "ask this device, not PoCL, about a compile error"},
    {0},
};

const cli_command trace_command = {"trace", "[LAB]",  1, "Draw what a kernel did, as a web page",
                                   options, run_trace};
