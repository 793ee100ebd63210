// clkit run: runs any kernel in the simulator, with no host and no lab.
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/encoding.h"
#include "cli/cli.h"
#include "cli/count.h"
#include "cli/watch.h"
#include "report/own_launch.h"

typedef struct {
    own_request launch;
    bool json;
    const char *trace; // or NULL
} run_request;

// ---- The command line ----

// Returns how many there are, which is 0 after a fault.
static unsigned read_sizes(cli_call *call, const char *option, size_t sizes[3])
{
    const char *text = cli_value(call, option);
    const text_list words = text_split(call->pool, text, ", ");
    bool ok = words.count >= 1 && words.count <= 3;
    uint64_t items = 1;
    for (size_t i = 0; ok && i < words.count; i++) {
        uint64_t size = 0;
        ok = text_to_number(words.items[i], &size) && size > 0;
        sizes[i] = (size_t)size;
        items = size > OWN_MOST_ITEMS ? OWN_MOST_ITEMS + 1 : items * size;
    }
    if (!ok)
        fault_input(&call->fault,
                    "--%s takes one to three sizes from 1 up, as in 64 or 8,4, not '%s'", option,
                    text);
    else if (items > OWN_MOST_ITEMS)
        ok = fault_input(&call->fault, "--%s %s is too large: the limit is %d work-items", option,
                         text, OWN_MOST_ITEMS);
    return ok ? (unsigned)words.count : 0;
}

static bool read_grid(cli_call *call, own_request *q)
{
    if (!cli_value(call, "global"))
        return fault_input(&call->fault,
                           "say how many work-items to run, as in:\n    %s --global 8", q->command);
    q->dimensions = read_sizes(call, "global", q->global);
    if (q->dimensions == 0 || !cli_value(call, "local"))
        return q->dimensions > 0;
    const unsigned count = read_sizes(call, "local", q->local);
    return count == q->dimensions ||
           (count > 0 &&
            fault_input(&call->fault, "--global has %u size%s, so --local needs as many",
                        q->dimensions, text_plural(q->dimensions)));
}

static bool read_defines(cli_call *call, own_request *q)
{
    pool *p = call->pool;
    const text_list defines = cli_values(call, "define");
    text_list words = {0};
    for (size_t i = 0; i < defines.count; i++) {
        const char *define = defines.items[i];
        if (strpbrk(define, "\r\n\\") || strchr("=" DIGITS, define[0]))
            return fault_input(&call->fault,
                               "-D takes NAME or NAME=VALUE, on one line and with no backslash");
        text_list_format(p, &words, "\"-D%s\"", text_replace(p, define, "\"", "\\\""));
    }
    q->options = text_join(p, words, " ");
    return true;
}

static const char *command_so_far(const cli_call *call)
{
    pool *p = call->pool;
    text_list words = words_of(p, "clkit", "run", NULL);
    for (size_t i = 0; i < call->operands.count; i++)
        text_list_add(p, &words, text_shell_word(p, call->operands.items[i]));
    for (const cli_option *option = call->command->options; option->name; option++) {
        const text_list values = cli_values(call, option->name);
        for (size_t i = 0; i < values.count; i++) {
            text_list_format(p, &words, "--%s", option->name);
            if (option->value)
                text_list_add(p, &words, text_shell_word(p, values.items[i]));
        }
    }
    return text_join(p, words, " ");
}

static bool read_request(cli_call *call, run_request *request)
{
    own_request *q = &request->launch;
    q->file = cli_operand(call, 0);
    if (!q->file || (strchr(q->file, '=') && !path_exists(q->file)))
        return fault_input(&call->fault,
                           "name a file of kernels first, as in 'clkit run add.cl --global 8'");
    for (size_t i = 1; i < call->operands.count; i++) {
        const char *value = call->operands.items[i];
        if (!strchr(value, '=') || value[0] == '=' || !strchr(value, '=')[1])
            return fault_input(&call->fault, "'%s' is not NAME=VALUE, such as n=8 or a=1,2,3",
                               value);
        text_list_add(call->pool, &q->values, value);
    }
    q->command = command_so_far(call);
    q->kernel = cli_value(call, "kernel");
    q->device = cli_profile(call);
    return q->device && read_grid(call, q) && read_defines(call, q) &&
           cli_wants_json(call, &request->json) && cli_page(call, "trace", &request->trace);
}

// The file takes the name kernel.cl, by which every later step knows it.
static bool read_files(pool *p, const char *path, submission *files, fault *f)
{
    if (!file_read_text(p, path, SUBMISSION_FILE_LIMIT, f) ||
        !submission_read(p, path_parent(p, path), words_of(p, path_base(path), NULL),
                         LINKS_FOLLOWED, files, f))
        return false;
    submission_file *root = &files->items[0];
    if (!root->text)
        return fault_input(f, "%s", root->problem);
    if (!text_equal(root->name, LAB_KERNEL_FILE) &&
        strstr(root->text, "#include \"" LAB_KERNEL_FILE "\""))
        return fault_input(f,
                           "%s includes " LAB_KERNEL_FILE ", which a header may not be called; run "
                           "that file itself, or include a copy with another name",
                           path);
    root->name = LAB_KERNEL_FILE;
    return true;
}

// ---- What to show ----

static const run_output *output_of(const case_run *r, const char *name)
{
    for (size_t i = 0; r->outputs && i < r->data->answers.count; i++)
        if (text_equal(r->data->answers.items[i].name, name) && r->outputs[i].touches)
            return &r->outputs[i];
    return NULL;
}

// What a buffer holds by default is shown only if the kernel read it.
static shown_argument argument_shown(pool *p, const own_request *q, const own_parameter *taken,
                                     const launch_argument *given, const run_output *output)
{
    const char *touches = output ? output->touches : NULL;
    shown_argument a = {.name = taken->name, .is_scalar = given->role == ARGUMENT_SCALAR};
    const bool is_read = touches && strpbrk(touches, "ru");
    const bool has_values =
        given->role != ARGUMENT_OUTPUT &&
        (given->role != ARGUMENT_INOUT || is_read || own_request_value(q, a.name));
    if (has_values)
        a.before = own_array_shown(p, taken, &given->array, &(const char *){NULL});
    if (!touches || (has_values && !strpbrk(touches, "wu")))
        return a;
    a.after = own_array_shown(p, taken, &output->values, &touches);
    bool *is_unset = has_values ? NULL : pool_alloc(p, a.after.count * sizeof *is_unset);
    for (size_t i = 0; is_unset && i < a.after.count; i++)
        is_unset[i] = !strchr("wu", touches[i]);
    a.is_unset = is_unset;
    return a;
}

static const counted_case *limits_shown(pool *p, const evidence *e, const char *file)
{
    counted_case *c = pool_alloc(p, sizeof *c);
    *c = count_describe(p, e, &e->runs.items[0]);
    LIST_EACH(counted_advice, a, c->advice)
        a->cause.file = encoding_one_line(p, file, 4 * KIB);
    count_drop_advice_on_few_groups(c);
    return c;
}

static shown_launch launch_shown(pool *p, const own_request *q, const evidence *e,
                                 const own_launch *made)
{
    shown_launch l = {.judged = judge_own_launch(p, e, q->file)};
    if (e->runs.count == 0)
        return l;
    const case_run *r = &e->runs.items[0];
    const case_launch *plan = &made->data.launch;
    l.kernel = made->kernel->name;
    l.grid = launch_text(p, &r->launches.items[0]);
    l.dimensions = plan->dimensions;
    l.global = plan->global;
    l.local = plan->local;
    l.printed = r->kernel_output;
    for (unsigned i = 0; i < plan->argument_count; i++) {
        const own_parameter *taken = &made->kernel->parameters.items[i];
        const launch_argument *given = &plan->arguments[i];
        const shown_argument a = argument_shown(p, q, taken, given, output_of(r, taken->name));
        if (a.before.data || a.after.data)
            LIST_APPEND(p, l.arguments, a);
    }
    // The speed of a wrong kernel is of no interest.
    if (result_has_status(l.judged, STATUS_PASS) && r->measurements.count > 0)
        l.counted = limits_shown(p, e, q->file);
    return l;
}

// ---- Running ----

static bool write_trace(pool *p, const machine *m, const run_request *request, const evidence *e,
                        fault *f)
{
    FILE *notices = request->json ? stderr : stdout;
    if (e->runs.count == 0 || run_find(&e->runs.items[0], ID_LAUNCH_REFUSED)) {
        fputs("\nThere is no launch to draw.\n", notices);
        return true;
    }
    const case_run *recorded = gather_own_trace(p, m, e, f);
    if (!recorded)
        return false;
    const trace_subject subject = {.title = path_base(request->launch.file),
                                   .file = path_base(request->launch.file),
                                   .kernel = recorded->data->suite->name,
                                   .launch = launch_text(p, &recorded->launches.items[0]),
                                   .source = source_listing(p, &e->kernel_file),
                                   .finished = run_succeeded(recorded),
                                   .judged = judge_own_launch(p, e, NULL),
                                   .run = recorded,
                                   .evidence = e};
    const char *data = trace_page_data(p, recorded->recording, &subject);
    if (!data)
        return fault_machine(f, "the simulator could not record this launch; try a smaller one");
    if (!file_store(request->trace, bytes_of(report_trace_page(p, data)), f))
        return false;
    fprintf(notices, "\nOpen %s in a browser.\n", encoding_one_line(p, request->trace, 4 * KIB));
    return true;
}

static exit_status run_once(cli_call *call, const machine *m, const run_request *request)
{
    LOCAL_POOL(p);
    submission files = {0};
    own_launch made = {0};
    const evidence *e = read_files(p, request->launch.file, &files, &call->fault)
                            ? gather_own_launch(p, m, &request->launch, &files, &made, &call->fault)
                            : NULL;
    if (!e)
        return cli_fail(call);
    const shown_launch l = launch_shown(p, &request->launch, e, &made);
    if (request->json)
        fputs(report_own_launch_json(p, &l), stdout);
    else
        report_own_launch(stdout, &l, report_wants_colour(stdout));
    const bool is_traced = !request->trace || write_trace(p, m, request, e, &call->fault);
    if (e->kernel.product)
        folder_remove(path_parent(p, e->kernel.product));
    if (!is_traced)
        return cli_fail(call);
    if (result_has_status(l.judged, STATUS_ERROR))
        return EXIT_MACHINE;
    return result_has_status(l.judged, STATUS_FAIL) ? EXIT_FINDINGS : EXIT_OK;
}

// Returns false if the user has asked to stop.
static bool wait_for_save(watch_queue *w)
{
    for (;;) {
        const watch_event event = watch_queue_wait(w);
        if (event.kind == WATCH_SETTLED)
            return true;
        if (event.kind == WATCH_SIGNAL && event.value == SIGTSTP)
            watch_queue_obey(SIGTSTP);
        else if (event.kind == WATCH_SIGNAL && event.value != SIGWINCH)
            return false;
    }
}

static exit_status run_on_saves(cli_call *call, const machine *m, const run_request *request)
{
    pool *p = call->pool;
    const own_request *q = &request->launch;
    lab watched = {.folder = path_parent(p, q->file),
                   .files = words_of(p, path_base(q->file), NULL)};
    for (size_t i = 0; i < q->values.count; i++)
        text_list_add(p, &watched.files, path_base(text_after(q->values.items[i], "=")));
    watch_queue w;
    if (!file_read_text(p, q->file, SUBMISSION_FILE_LIMIT, &call->fault) ||
        !watch_queue_open(&w, &call->fault))
        return cli_fail(call);
    w.keys = -1;
    do {
        if (!watch_queue_follow(&w, &watched, &call->fault))
            return cli_fail(call);
        if (!request->json && report_wants_colour(stdout))
            fputs("\033[H\033[2J", stdout);
        run_once(call, m, request);
        fflush(stdout);
        fprintf(stderr, "\nSave %s to run it again. Ctrl-C stops.\n",
                encoding_one_line(p, q->file, 4 * KIB));
    } while (wait_for_save(&w));
    return EXIT_OK;
}

static exit_status run_run(cli_call *call)
{
    run_request request = {0};
    const course *c = read_request(call, &request) ? course_open(call->pool, &call->fault) : NULL;
    const machine *m = c ? machine_open_without_device(call->pool, c, &call->fault) : NULL;
    if (!m)
        return cli_fail(call);
    const exit_status status =
        cli_value(call, "watch") ? run_on_saves(call, m, &request) : run_once(call, m, &request);
    machine_close(m);
    return status;
}

static const cli_option options[] = {
    {"global", "X[,Y[,Z]]", "how many work-items to run"},
    {"local", "X[,Y[,Z]]", "the size of a group; the default is at most 256"},
    {"kernel", "NAME", "the kernel to run, if the file has several"},
    {"define", "MACRO", "define NAME or NAME=VALUE; -D is short for it"},
    {"profile", "NAME", "a simulated device, such as small; the default is large"},
    {"trace", "FILE.html", "also write a page that steps through the launch"},
    {"format", "F", "text (the default) or json"},
    {"watch", NULL, "run again at every save"},
    {0},
};

const cli_command run_command = {
    .name = "run",
    .operands = "FILE.cl [NAME=VALUE...]",
    .most_operands = SIZE_MAX,
    .summary = "Run any kernel in the simulator, with no host and no lab",
    .options = options,
    .run = run_run,
};
