// clkit inspect: runs any OpenCL program under the simulator and the monitor.
#include <jansson.h>
#include <string.h>

#include "base/encoding.h"
#include "cli/cli.h"
#include "cli/count.h"
#include "judge/judge.h"
#include "report/report.h"
#include "run/plans.h"

// N, KERNEL or KERNEL:N.
static bool read_choice(cli_call *call, launch_choice *choice)
{
    const char *text = cli_value(call, "launch");
    if (!cli_value(call, "count") && !choice->traced)
        return !text || fault_input(&call->fault, "--launch goes with --count or --trace");
    uint64_t number = 1;
    bool ok = true;
    if (text && !text_to_number(text, &number)) {
        const char *after = text_after(text, ":");
        number = 1;
        choice->kernel = text_copy(call->pool, text, strcspn(text, ":"));
        ok = !strchr(DIGITS ":", text[0]) && !strpbrk(text, " \t\r\n") &&
             (!after || text_to_number(after, &number));
    }
    choice->number = (size_t)number;
    return (ok && number > 0) ||
           fault_input(&call->fault,
                       "--launch takes a number from 1, a kernel, or both as in blur:3, not '%s'",
                       text);
}

static bool read_request(cli_call *call, inspect_request *request, const char **page)
{
    if (!cli_wants_json(call, &request->keep_stdout_clear) || !cli_page(call, "trace", page))
        return false;
    request->studied.traced = *page != NULL;
    request->profile = cli_profile(call);
    if (!request->profile || !read_choice(call, &request->studied))
        return false;

    request->argv = call->operands;
    return request->argv.count > 0 ||
           fault_input(&call->fault, "name a command to run, as in 'clkit inspect -- ./program'");
}

// ---- The chosen launch ----

// Its counts are described as those of a lab's case are, and then get the lines of the user's file.
static counted_case counts_of(pool *p, const studied_launch *s, const device_profile *device)
{
    const lab_suite suite = {.name = s->run.launches.items[0].kernel};
    const lab_case spec = {.name = "own", .device = device};
    const case_data data = {.suite = &suite, .spec = &spec};
    const evidence e = {.lab = &(lab){0},
                        .kernel_file = {.name = LAB_KERNEL_FILE, .text = s->source}};
    case_run run = s->run;
    run.data = &data;
    counted_case c = count_describe(p, &e, &run);
    LIST_EACH(counted_line, line, c.lines)
        line->line -= line->line > 0 ? s->lines_before : 0;
    LIST_EACH(counted_advice, a, c.advice) {
        a->cause.file = s->file;
        a->line.line -= a->line.line > 0 ? s->lines_before : 0;
    }
    count_drop_advice_on_few_groups(&c);
    return c;
}

// The page numbers lines as the compiler did.
static const result *diagnoses_of_kernel(pool *p, const studied_launch *s, const result *all)
{
    const char *subject = text_format(p, "kernel %s", s->run.launches.items[0].kernel);
    check_result check = {0};
    LIST_EACH(const diagnosis, told, all->checks.items[0].diagnoses) {
        diagnosis d = *told;
        const unsigned shift = text_equal(d.file, s->file) ? s->lines_before : 0;
        d.line += d.line > 0 ? shift : 0;
        d.other_line += d.other_line > 0 ? shift : 0;
        if (text_equal(d.subject, subject))
            LIST_APPEND(p, check.diagnoses, d);
    }
    result *r = pool_alloc(p, sizeof *r);
    LIST_APPEND(p, r->checks, check);
    return r;
}

static bool write_page(pool *p, const studied_launch *s, const result *r, const char *page,
                       fault *f)
{
    const launch *l = &s->run.launches.items[0];
    const trace_subject subject = {.title = path_base(s->file),
                                   .file =
                                       s->lines_before > 0 ? "kernel source" : path_base(s->file),
                                   .kernel = l->kernel,
                                   .launch = launch_text(p, l),
                                   .source = s->source,
                                   .finished = !result_find_diagnosis(r, ID_KERNEL_HANG),
                                   .judged = diagnoses_of_kernel(p, s, r),
                                   .run = &s->run};
    const char *data = trace_page_data(p, s->run.recording, &subject);
    if (!data)
        return fault_machine(f, "the simulator could not record that launch; try a smaller one");
    return file_store(page, bytes_of(report_trace_page(p, data)), f);
}

static bool no_such_launch(pool *p, const inspection *seen, const launch_choice *choice, fault *f)
{
    if (seen->kernels.count == 0)
        return fault_input(f, "the program launched no kernel, so there is none to count or trace");
    return fault_input(f, "the program made no launch %zu%s%s. The kernels that it ran are: %s",
                       choice->number, choice->kernel ? " of " : "",
                       choice->kernel ? choice->kernel : "",
                       encoding_one_line(p, text_join(p, seen->kernels, ", "), 2 * KIB));
}

// ---- The report ----

static void print_json(pool *p, const result *r, const counted_case *counted)
{
    json_t *record = result_to_value(r);
    if (counted)
        json_object_set_new(record, "counts", report_limits_value(counted));
    fputs(result_value_text(p, record), stdout);
}

static void print_report(cli_call *call, const inspect_request *request, const studied_launch *s,
                         const result *r)
{
    pool *p = call->pool;
    const bool is_counted = s && cli_value(call, "count") && s->run.measurements.count > 0;
    const counted_case counted = is_counted ? counts_of(p, s, request->profile) : (counted_case){0};
    if (request->keep_stdout_clear) {
        print_json(p, r, is_counted ? &counted : NULL);
        return;
    }
    report_inspection(stdout, r, report_wants_colour(stdout));
    if (!is_counted)
        return;
    printf("\nkernel %s, %s\n", counted.kernel, launch_text(p, &s->run.launches.items[0]));
    report_limits(stdout, &counted);
}

static exit_status run_inspect(cli_call *call)
{
    pool *p = call->pool;
    inspect_request request = {0};
    const char *page = NULL;
    const course *c = read_request(call, &request, &page) ? course_open(p, &call->fault) : NULL;
    const evidence *e = c ? gather_inspection(p, c, &request, &call->fault) : NULL;
    if (!e)
        return cli_fail(call);
    const result *r = judge_inspection(p, e);
    const studied_launch *s = e->inspection->studied;
    print_report(call, &request, s, r);
    exit_status status = EXIT_OK;
    if (!s && request.studied.number > 0) {
        no_such_launch(p, e->inspection, &request.studied, &call->fault);
        status = cli_fail(call);
    } else if (s && page) {
        if (!write_page(p, s, r, page, &call->fault))
            return cli_fail(call);
        fprintf(request.keep_stdout_clear ? stderr : stdout, "\nOpen %s in a browser.\n",
                encoding_one_line(p, page, 4 * KIB));
    }
    if (result_has_status(r, STATUS_ERROR))
        return EXIT_MACHINE;
    return result_has_status(r, STATUS_FAIL) ? EXIT_FINDINGS : status;
}

static const cli_option options[] = {
    {"format", "F", "text (the default) or json"},
    {"profile", "NAME", "a simulated device, such as small; the default is large"},
    {"count", NULL, "also say what would limit one launch on a GPU"},
    {"trace", "FILE.html", "also write a page that steps through one launch"},
    {"launch", "N|KERNEL[:N]", "that launch; the default is the first"},
    {0},
};

const cli_command inspect_command = {
    .name = "inspect",
    .operands = "-- COMMAND...",
    .most_operands = SIZE_MAX,
    .summary = "Look for mistakes in any OpenCL program",
    .options = options,
    .run = run_inspect,
};
