// clkit check: grades the work on one lab, or on every lab that has been started.
#include "base/encoding.h"
#include "class/jobs.h"
#include "cli/cli.h"
#include "judge/judge.h"
#include "report/report.h"
#include "run/plans.h"

typedef struct {
    cli_call *call;
    const report_format *format;
    const course *course;
    uint64_t seed;
    graded_labs graded;
} check_run;

typedef struct {
    const course *course;
    const lab *lab;
    const lab *unedited;    // the lab without the student's edits
    replay_options options; // `from` is NULL for the lab's own folder
    submission files;
    const evidence *evidence;
    const result *result;
} checked_lab;

// ---- --save: cases as folders of .npy files, and the commands that run them by hand ----

static const char *kind_of(const case_data *data)
{
    return data->suite->is_kernel ? "kernel" : "task";
}

static bool is_named(pool *p, const result *r, const case_data *data)
{
    const char *subject = text_format(p, "%s %s", kind_of(data), data->suite->name);
    LIST_EACH(const check_result, check, r->checks)
        LIST_EACH(const diagnosis, d, check->diagnoses)
            if (text_equal(d->subject, subject) && text_equal(d->case_name, data->spec->name))
                return true;
    return false;
}

static bool gave_output(const case_run *r)
{
    for (size_t i = 0; r->outputs && i < r->data->answers.count; i++)
        if (!r->outputs[i].problem)
            return true;
    return false;
}

// The device's run where it counts, and otherwise the simulator's.
static const case_run *run_to_save(const evidence *e, const case_data *data)
{
    const case_run *chosen = NULL;
    LIST_EACH(const case_run, r, e->runs)
        if (r->data == data && !r->knocked_out && !r->void_result && gave_output(r) &&
            (!chosen || !r->simulated))
            chosen = r;
    return chosen;
}

static bool write_outputs(pool *p, const case_run *r, const char *folder, fault *f)
{
    if (!folder_make(path_join(p, folder, "out"), f))
        return false;
    for (size_t i = 0; i < r->data->answers.count; i++) {
        const char *path = text_format(p, "%s/out/%s.npy", folder, r->data->answers.items[i].name);
        const run_output *output = &r->outputs[i];
        const char *problem = output->problem ? NULL : ocl_array_save(&output->values, path);
        if (problem)
            return fault_machine(f, "cannot write %s: %s", path, problem);
    }
    return true;
}

// A case is never saved over another, which may have had other inputs or gained a student's notes.
static const char *unused_folder(pool *p, const char *parent, const case_data *data)
{
    const char *name =
        text_format(p, "%s/%s-%s-%s", parent, kind_of(data), data->suite->name, data->spec->name);
    const char *folder = name;
    for (unsigned number = 2; path_exists(folder); number++)
        folder = text_format(p, "%s.%u", name, number);
    return folder;
}

// A variable for make's command line. Make would expand a lone $.
static const char *setting(pool *p, const char *name, const char *value)
{
    const char *escaped = value ? text_replace(p, value, "$", "$$") : NULL;
    return escaped ? text_format(p, " %s=%s", name, text_shell_word(p, escaped)) : "";
}

static void print_commands(FILE *out, pool *p, const lab *l, const case_data *data,
                           const replay_options *options, const char *folder)
{
    const char *make = text_equal(path_real(p, "."), path_real(p, l->folder))
                           ? "make"
                           : text_format(p, "make -s -C %s", text_shell_word(p, l->folder));
    const char *settings = text_format(
        p, "%s%s%s%s", setting(p, data->suite->is_kernel ? "KERNEL" : "TASK", data->suite->name),
        setting(p, "CASE", path_real(p, folder)),
        setting(p, "SOURCE", options->from ? path_real(p, options->from) : NULL),
        setting(p, "DEVICE", options->device));
    fprintf(out, "  Run:   %s run%s\n  Debug: %s debug%s\n", make, settings, make, settings);
}

static bool save_case(FILE *out, pool *p, const checked_lab *a, const case_data *data,
                      const char *parent, fault *f)
{
    const char *folder = unused_folder(p, parent, data);
    const case_run *r = run_to_save(a->evidence, data);
    if (!case_data_write_inputs(data, folder, f) || !case_data_write_answers(data, folder, f) ||
        (r && !write_outputs(p, r, folder, f)))
        return false;
    fprintf(out, "\nSaved %s\n", folder);
    if (r)
        fprintf(out, "  Its out/ holds what your code gave %s.\n",
                r->simulated ? "in the simulator" : "on the device");
    else
        fputs("  It has no out/, since your code gave no output.\n", out);
    print_commands(out, p, a->lab, data, &a->options, folder);
    return true;
}

// Saves the cases that --case chose, or else those that the result names.
static bool save_cases(FILE *out, pool *p, const checked_lab *a, const char *folder, fault *f)
{
    const evidence *e = a->evidence;
    const result *r = a->result;
    size_t saved = 0;
    LIST_EACH(const case_data, data, e->cases) {
        if (!r->only_case && !is_named(p, r, data))
            continue;
        if (!save_case(out, p, a, data, folder, f))
            return false;
        saved++;
    }
    fputc('\n', out);
    report_paragraph(out, 0, "",
                     saved > 0 ? "By hand, a case runs on a real device with its own limits, and "
                                 "nothing watches for races or accesses out of range."
                               : "No case is saved, since the feedback names none. Choose one "
                                 "with --case.");
    return true;
}

// ---- Grading ----

static exit_status status_of(const result *r)
{
    if (result_has_status(r, STATUS_ERROR))
        return EXIT_MACHINE;
    if (result_has_status(r, STATUS_FAIL))
        return EXIT_FINDINGS;
    if (r->incomplete)
        return EXIT_MACHINE;
    bool full_marks = r->only_case || !result_lost_points(r);
    return full_marks ? EXIT_OK : EXIT_FINDINGS;
}

// The worst of the labs' statuses.
static exit_status status_of_all(const check_run *run)
{
    exit_status worst = EXIT_OK;
    for (size_t i = 0; i < run->graded.records.count; i++) {
        const result *r = run->graded.records.items[i];
        exit_status status = status_of(r);
        if (status == EXIT_FINDINGS && run->format->lost_points_succeed)
            status = r->incomplete ? EXIT_MACHINE : EXIT_OK;
        worst = status > worst ? status : worst;
    }
    return worst;
}

static void add_timings(pool *p, const case_set *k, const evidence *e, result *r)
{
    LIST_EACH(const lab_suite, suite, e->lab->suites) {
        if (!timing_is_wanted(e->lab, suite, r))
            continue;
        const timed_launch timed = gather_timing(p, k, e, suite);
        timing_add(p, suite, &timed, r);
    }
}

static bool grade(cli_call *call, checked_lab *a, uint64_t seed)
{
    pool *p = call->pool;
    const machine *w = machine_open(p, a->course, a->options.device, &call->fault);
    if (!w)
        return false;
    const case_set *k =
        case_set_prepare(p, w, a->unedited, seed, cli_value(call, "case"), &call->fault);
    if (k) {
        const check_plan plan = {.use_two_cores = jobs_processor_count() > 1};
        a->evidence = gather_check(p, k, &a->files, &plan);
        result *r = judge_evidence(p, a->evidence, &a->options);
        if (a->options.device && !k->only_case)
            add_timings(p, k, a->evidence, r);
        a->result = r;
    }
    machine_close(w);
    return k != NULL;
}

// A record for a lab that the call's fault kept from being graded.
static const result *record_of_fault(const check_run *run, const char *name)
{
    pool *p = run->call->pool;
    const char *message = encoding_printable(p, run->call->fault.message, 8 * KIB);
    check_result check = {.name = "grader",
                          .status = STATUS_ERROR,
                          .max_score = LAB_POINTS,
                          .reason = text_format(p, "The lab could not be graded: %s.", message)};
    result *r = pool_alloc(p, sizeof *r);
    *r = (result){.lab = encoding_one_line(p, name, KIB), .seed = run->seed};
    LIST_APPEND(p, r->checks, check);
    return r;
}

static void add_record(check_run *run, const result *r, const char *folder)
{
    graded_labs *graded = &run->graded;
    result_list_add(graded->pool, &graded->records, r);
    text_list_add(graded->pool, &graded->folders, folder);
    if (run->format->after_lab)
        run->format->after_lab(graded);
}

static bool check_lab(check_run *run, const lab *l, const char *from)
{
    cli_call *call = run->call;
    pool *p = call->pool;
    const char *save = cli_value(call, "save");
    bool is_text = text_equal(run->format->name, "text");
    bool is_own_folder = !from || text_equal(path_real(p, from), path_real(p, l->folder));
    checked_lab a = {
        .course = run->course,
        .lab = l,
        .options = {.from = is_own_folder ? NULL : from, .device = cli_value(call, "device")}};
    a.unedited = work_read(call, a.course, l, from, &a.files);
    if (!a.unedited || (save && !folder_make(save, &call->fault)) || !grade(call, &a, run->seed))
        return false;
    const submission_file *answers = submission_find(&a.files, LAB_ANSWERS_FILE);
    if (answers && answers->problem)
        report_notice(p, text_format(p, "%s: %s Without it, your marker has no answers to read.",
                                     l->name, answers->problem));
    if (!a.options.from && !a.result->only_case)
        report_notice(p, work_record(p, a.course, &a.files, a.result));
    if (a.result->weak_sandbox && run->graded.records.count == 0)
        report_notice(p, PROTECTIONS_WARNING);
    add_record(run, a.result, from ? from : l->folder);
    const char *pictures = a.course->is_installed
                               ? NULL
                               : text_format(p, "%s/build/pictures/%s", a.course->root, l->name);
    if (is_text &&
        !report_pictures(stdout, p, a.result, pictures, !run->graded.shows_all, &call->fault))
        return false;
    if (save && !save_cases(is_text ? stdout : stderr, p, &a, save, &call->fault))
        return false;
    if (is_text && !a.options.from && result_has_status(a.result, STATUS_FAIL))
        printf("Stuck? Try: clkit hint %s\n", lab_number(p, l));
    return true;
}

static bool check_chosen(check_run *run)
{
    cli_call *call = run->call;
    if (run->format->lost_points_succeed && cli_value(call, "case"))
        return fault_input(&call->fault, "--format %s needs a score, and --case gives none",
                           run->format->name);
    const lab *l = work_choose_lab(call, run->course);
    if (!l)
        return false;
    if (check_lab(run, l, cli_value(call, "from")))
        return true;
    if (!run->format->reports_faults || call->fault.kind != FAULT_MACHINE ||
        run->graded.records.count > 0)
        return false;
    cli_fail(call);
    add_record(run, record_of_fault(run, l->name), l->folder);
    return true;
}

// With --from, the work is in DIR/labs/LAB or DIR/LAB. NULL if the lab has no folder there.
static const char *folder_under(pool *p, const char *from, const char *name)
{
    const char *in_labs = path_join(p, path_join(p, from, "labs"), name);
    const char *folder = path_is_folder(in_labs) ? in_labs : path_join(p, from, name);
    return path_is_folder(folder) ? folder : NULL;
}

// One lab's fault must not cost the others their reports.
static void check_if_started(check_run *run, const char *name, const char *from)
{
    pool *p = run->call->pool;
    const lab *l = course_load_lab(p, run->course, name, &run->call->fault);
    if (l && !work_is_started(p, l, from ? from : l->folder))
        return;
    if (!l || !check_lab(run, l, from))
        add_record(run, record_of_fault(run, name), from ? from : run->course->root);
}

static bool check_started(check_run *run)
{
    cli_call *call = run->call;
    const char *from = cli_value(call, "from");
    text_list labs = run->course->labs;
    size_t present = 0;
    if (cli_operand(call, 0) || cli_value(call, "case") || cli_value(call, "save"))
        return fault_input(&call->fault, "--started chooses the labs, so it takes no LAB, --case "
                                         "or --save; leave it out to check one lab");
    for (size_t i = 0; i < labs.count; i++) {
        const char *folder = from ? folder_under(call->pool, from, labs.items[i]) : NULL;
        if (from && !folder)
            continue;
        present++;
        check_if_started(run, labs.items[i], folder);
    }
    if (from && present == 0)
        return fault_input(
            &call->fault,
            "%s has no lab's folder; with --started, --from names a folder that holds "
            "labs/LAB or LAB",
            from);
    // The formats that print feedback say this in their own report.
    if (run->graded.records.count == 0 && !run->format->after_lab)
        report_notice(call->pool, report_total(call->pool, run->graded.records));
    return true;
}

static exit_status run_check(cli_call *call)
{
    pool *p = call->pool;
    check_run run = {.call = call,
                     .format = report_find_format(p, cli_value(call, "format"), &call->fault),
                     .graded = {.pool = p, .is_list = cli_value(call, "started") != NULL}};
    if (!run.format || !cli_seed(call, LARGEST_RANDOM_SEED, &run.seed) ||
        (run.format->prepare && !run.format->prepare(p, &call->fault)))
        return cli_fail(call);
    run.course = cli_value(call, "from") ? work_open_course(call)
                                         : work_recover(p, course_open_to_change(p, &call->fault));
    if (!run.course)
        return cli_fail(call);
    // Nobody can run a job's log again with --all.
    run.graded.shows_all = cli_value(call, "all") || ci_variable("GITHUB_ACTIONS", NULL) ||
                           ci_variable("GITLAB_CI", NULL);
    run.graded.course_root = run.course->root;
    if (!(run.graded.is_list ? check_started(&run) : check_chosen(&run)) ||
        !run.format->finish(&run.graded, &call->fault))
        return cli_fail(call);
    return status_of_all(&run);
}

static const cli_option options[] = {
    {"all", NULL, "show every check and diagnosis, not just the first cause"},
    {"started", NULL, "grade every lab whose files differ from its starter"},
    {"from", "DIR", "grade the files in DIR, not those in the lab's folder"},
    {"seed", "N", "draw the inputs from N, to repeat a run"},
    {"case", "NAME", "run only the cases of that name"},
    {"save", "DIR", "write those cases, or else the failing ones, as .npy files"},
    {"device", "SPEC", "run and time on this device: an index, a type or part of a name"},
    {"format", "F", "text (the default), json, junit, github, classroom50 or gradescope"},
    {0},
};

const cli_command check_command = {"check", "[LAB]",  1, "Grade your work on a lab",
                                   options, run_check};
