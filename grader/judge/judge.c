// From evidence to a result: each check in turn, and then folding.
#include <inttypes.h>

#include "base/encoding.h"
#include "judge/verdict.h"

// ---- Missing evidence ----

// The driver always starts the simulator, but a host that launches nothing may never do so.
static bool had_kernels_to_watch(const case_run *r)
{
    if (r->data->suite->is_kernel)
        return run_succeeded(r) || r->over_budget;
    for (size_t i = 0; i < r->launches.count; i++)
        if (!r->launches.items[i].refused)
            return true;
    return false;
}

// A check passes on what was seen, and never on having seen nothing.
static const char *gap_in_run(const case_run *r)
{
    if (r->events_unreadable)
        return "Part of the grader's record of a run cannot be read. Check that the temporary "
               "folder has room, and that the program writes only to files of its own.";
    if (r->simulated && !r->simulator_watched && had_kernels_to_watch(r))
        return "The simulator never reported that it was watching. Run make to rebuild it, and "
               "then clkit doctor.";
    return NULL;
}

const char *gap_in_runs(run_list runs)
{
    for (size_t i = 0; i < runs.count; i++)
        if (!runs.items[i].knocked_out && gap_in_run(&runs.items[i]))
            return gap_in_run(&runs.items[i]);
    return NULL;
}

// ---- Judging ----

static judge_function *const judges[CHECK_KIND_COUNT] = {
    [CHECK_KERNEL_OUTPUT] = judge_kernel_output,   [CHECK_KERNEL_SAFETY] = judge_kernel_safety,
    [CHECK_PROGRAM_OUTPUT] = judge_program_output, [CHECK_PROGRAM_SAFETY] = judge_program_safety,
    [CHECK_LAUNCH_SHAPE] = judge_launch_shape,     [CHECK_HOST_COUNT] = judge_host_count,
    [CHECK_KERNEL_COUNT] = judge_kernel_count,
};

// Another of the lab's files, for want of which this one was refused, or NULL.
static const source_header *missing_part(const student_file *file, const build *b)
{
    LIST_EACH(const source_header, h, file->headers)
        if (file->text && h->problem && (h->is_unit || b->line == h->lines_before + 1))
            return h;
    return NULL;
}

// The first check that needs a broken file fails and says why. The others are skipped.
static bool file_is_usable(verdict *v, const student_file *file, const build *b, const char *id,
                           bool *reported)
{
    if (b->fault) {
        verdict_error(v, b->fault);
        return false;
    }
    if (file->text && !b->refused)
        return true;
    diagnosis d = {.id = ID_MISSING_FILE, .message = file->problem, .file = file->name};
    const char *culprit = evidence_place(v->evidence, file->name, b->line).file;
    if (!text_list_has(v->lab->files, culprit))
        culprit = file->name;
    const char *state = "is missing";
    const source_header *lost = missing_part(file, b);
    if (lost) {
        d.file = lost->name;
        d.message = lost->problem;
    } else if (file->text) {
        state = "does not compile";
        d.id = id;
        d.line = b->line;
        d.column = b->column;
        d.log = b->log;
        d.message = text_format(v->pool, "%s does not compile%s%s.", culprit,
                                b->problem ? ": " : "", b->problem ? b->problem : "");
    }
    if (*reported)
        verdict_skip(v, text_format(v->pool, "%s %s.", lost ? lost->name : culprit, state));
    else
        verdict_fail(v, NULL, d);
    *reported = true;
    return false;
}

typedef struct {
    bool host;
    bool kernel;
} reported_files;

static const lab_check *first_check_of(const lab *l, const lab_suite *suite)
{
    LIST_EACH(const lab_check, check, l->checks)
        if (lab_check_covers(check, suite))
            return check;
    return NULL;
}

static bool suite_can_be_judged(verdict *v, const lab_suite *suite, reported_files *reported)
{
    const evidence *e = v->evidence;
    bool usable = true;
    const build *own = build_of_kernel(&e->kernel, suite->name);
    bool told_of_own = v->check != first_check_of(v->lab, suite);
    if (suite->launches && !task_is_apart(e, suite))
        usable = file_is_usable(v, &e->kernel_file, own, ID_KERNEL_COMPILE_ERROR,
                                own == &e->kernel ? &reported->kernel : &told_of_own);
    if (!suite->is_kernel)
        usable =
            file_is_usable(v, &e->host_file, &e->host, ID_HOST_COMPILE_ERROR, &reported->host) &&
            usable;
    if (!usable)
        return false;
    if (e->fault)
        verdict_error(v, e->fault);
    else if (suite->is_kernel && e->conditions.no_simulator)
        verdict_skip(v, "It needs the simulator.");
    else if (suite->is_kernel && e->simulator_refusal)
        verdict_error(v, e->simulator_refusal);
    else
        return true;
    return false;
}

static run_list runs_that_count(pool *p, const evidence *e, const lab_suite *suite)
{
    run_list runs = {0};
    LIST_EACH(const case_run, r, e->runs)
        if (r->data->suite == suite && r->ending != RUN_NOT_MADE && !r->void_result)
            LIST_APPEND(p, runs, *r);
    return runs;
}

// Of a run that the simulator left unfinished, only its findings and its lack of counts tell.
static run_list runs_for_kind(pool *p, run_list runs, lab_check_kind kind)
{
    if (kind == CHECK_KERNEL_SAFETY || kind == CHECK_PROGRAM_SAFETY || kind == CHECK_KERNEL_COUNT)
        return runs;
    run_list finished = {0};
    for (size_t i = 0; i < runs.count; i++)
        if (!runs.items[i].over_budget)
            LIST_APPEND(p, finished, runs.items[i]);
    return finished;
}

// A NULL suite stands for any.
static bool was_cut_short(const evidence *e, const lab_suite *suite)
{
    for (size_t i = 0; i < e->runs.count; i++)
        if (e->runs.items[i].cut_short && (!suite || e->runs.items[i].data->suite == suite))
            return true;
    return false;
}

static bool suite_has_cases(const evidence *e, const lab_suite *suite)
{
    for (size_t i = 0; i < e->cases.count; i++)
        if (e->cases.items[i].suite == suite)
            return true;
    return false;
}

// A check whose needs are not met earns nothing, but what it has found stands.
static void apply_needs(verdict *v, verdict_list so_far)
{
    for (size_t i = 0; i < so_far.count; i++) {
        const check_result *earlier = &so_far.items[i].result;
        if (earlier->status == STATUS_PASS || !text_list_has(v->check->needs, earlier->name))
            continue;
        verdict_skip(v, text_format(v->pool, "It counts once %s passes.", earlier->name));
    }
}

static void judge_check(verdict *v, verdict_list so_far, reported_files *reported)
{
    if (v->check->kind == CHECK_MANUAL) {
        v->result.status = v->evidence->only_case ? STATUS_SKIP : STATUS_WAITING;
        v->result.reason = "A person marks this after you hand in.";
        v->result.rubric = v->check->rubric;
        return;
    }
    if (check_is_of_project(v->check)) {
        judge_project(v);
        apply_needs(v, so_far);
        v->result.score = v->result.status == STATUS_PASS ? v->check->points : 0;
        return;
    }
    // The counts of a kernel that is not yet right would only distract.
    if (v->check->kind == CHECK_KERNEL_COUNT && !v->evidence->only_case)
        apply_needs(v, so_far);
    if (v->result.status != STATUS_PASS)
        return;
    size_t judged = 0;
    const char *host_gap = NULL;
    LIST_EACH(const lab_suite, suite, v->lab->suites) {
        if (!lab_check_covers(v->check, suite) || !suite_has_cases(v->evidence, suite))
            continue;
        judged++;
        if (!suite_can_be_judged(v, suite, reported))
            continue;
        run_list runs = runs_that_count(v->pool, v->evidence, suite);
        const char *gap = gap_in_runs(runs);
        const bool none_ran = runs.count == 0;
        runs = runs_for_kind(v->pool, runs, v->check->kind);
        // No student code shares a process with the driver, so a gap there is the grader's.
        if (suite->is_kernel && (gap || none_ran))
            verdict_error(v, gap ? gap : "None of the kernel's cases ran.");
        else if (runs.count == 0)
            verdict_skip(v, "It cannot be judged until the kernel is safe to run.");
        else
            judges[v->check->kind](v, suite, runs);
        if (gap && v->check->kind != CHECK_PROGRAM_OUTPUT)
            host_gap = gap;
        if (was_cut_short(v->evidence, suite))
            verdict_error(v, OUT_OF_TIME_REASON);
    }
    judge_kernel_faults(v);
    if (judged == 0)
        verdict_skip(v, "It does not have this case.");
    if (!v->evidence->only_case)
        apply_needs(v, so_far);
    // A host can spoil its own record, so that undoes a pass and excuses nothing.
    if (v->result.status == STATUS_PASS && host_gap)
        verdict_error(v, host_gap);
    if (v->result.status == STATUS_PASS)
        v->result.score = v->check->points;
}

static bool was_stalled(const evidence *e)
{
    for (size_t i = 0; i < e->runs.count; i++)
        if (e->runs.items[i].ending == RUN_WALL_LIMIT && !e->runs.items[i].void_result)
            return true;
    return e->host.stalled || e->kernel.stalled;
}

// A kernel that never ran has nothing to show.
static bool can_be_traced(const open_diagnosis *d)
{
    static const char *const never_ran[] = {ID_KERNEL_MISSING, ID_KERNEL_SIGNATURE,
                                            ID_KERNEL_COMPILE_ERROR, ID_LAUNCH_REFUSED,
                                            ID_SIMULATOR_FAILURE};
    for (size_t i = 0; i < COUNT_OF(never_ran); i++)
        if (text_equal(d->told.id, never_ran[i]))
            return false;
    return d->about.kind == ABOUT_KERNEL;
}

static const char *command_line(pool *p, const char *name, const lab *l,
                                const replay_options *replay)
{
    const char *line = text_format(p, "clkit %s %s", name, lab_number(p, l));
    if (replay->from)
        line = text_format(p, "%s --from %s", line, text_shell_word(p, replay->from));
    if (replay->device)
        line = text_format(p, "%s --device %s", line, text_shell_word(p, replay->device));
    return encoding_one_line(p, line, 8192);
}

static void add_commands(verdict *v, const replay_options *replay, bool offers_traces)
{
    LIST_EACH(open_diagnosis, d, v->drafts) {
        if (!d->told.case_name)
            continue;
        const char *which = text_format(v->pool, "--seed %" PRIu64 " --case %s", v->evidence->seed,
                                        d->told.case_name);
        d->told.replay =
            text_format(v->pool, "%s %s", command_line(v->pool, "check", v->lab, replay), which);
        if (offers_traces && can_be_traced(d))
            d->told.trace =
                text_format(v->pool, "%s %s --kernel %s --out trace.html",
                            command_line(v->pool, "trace", v->lab, replay), which, d->about.name);
    }
}

static void add_warnings(pool *p, const char *file, const build *b, result *r)
{
    for (size_t i = 0; i < b->warnings.count; i++) {
        warning w = {file, b->warnings.items[i].line, b->warnings.items[i].column,
                     b->warnings.items[i].message};
        LIST_APPEND(p, r->warnings, w);
    }
}

// The program can make up advice, so none comes from a hidden case. A wrong run's may be an effect.
static void add_advice(pool *p, const evidence *e, result *r)
{
    LIST_EACH(const case_run, run, e->runs) {
        if (run->advice.count == 0 || run->data->spec->secret || !run_is_right(run))
            continue;
        LIST_EACH(const finding, advice, run->advice)
            result_advise(p, r,
                          (warning){advice->place.file, advice->place.line, advice->place.column,
                                    advice->message});
    }
}

static result *result_without_checks(pool *p, const evidence *e)
{
    const run_conditions *on = &e->conditions;
    result *r = pool_alloc(p, sizeof *r);
    *r = (result){.lab = e->lab->name,
                  .title = e->lab->title,
                  .seed = e->seed,
                  .stalled = was_stalled(e),
                  .device = text_format(p, "%s (%s)", on->device, on->platform),
                  .protections = on->protections,
                  .weak_sandbox = on->weak_sandbox,
                  .only_case = e->only_case,
                  .device_fault = e->device_fault,
                  .stand_ins = stand_ins_note(p, e),
                  .incomplete = lab_has_kernels(e->lab) ? on->no_simulator : NULL};
    if (was_cut_short(e, NULL))
        r->incomplete = "The time for grading ran out before every case had run.";
    add_warnings(p, LAB_KERNEL_FILE, &e->kernel, r);
    add_warnings(p, LAB_HOST_FILE, &e->host, r);
    add_advice(p, e, r);
    if (e->project)
        project_add_remarks(p, e, r);
    return r;
}

result *judge_checks(pool *p, const evidence *e, const replay_options *replay, bool offers_traces)
{
    verdict_list verdicts = {0};
    reported_files reported = {0};
    LIST_EACH(const lab_check, check, e->lab->checks) {
        verdict v = {p, e, e->lab, check,
                     .result = {.name = check->name, .max_score = check->points}};
        judge_check(&v, verdicts, &reported);
        add_commands(&v, replay, offers_traces);
        LIST_APPEND(p, verdicts, v);
    }
    fold_diagnoses(p, verdicts);
    result *r = result_without_checks(p, e);
    for (size_t i = 0; i < verdicts.count; i++)
        LIST_APPEND(p, r->checks, verdict_finish(&verdicts.items[i]));
    return r;
}

result *judge_evidence(pool *p, const evidence *e, const replay_options *replay)
{
    result *r = judge_checks(p, e, replay, true);
    header_lines_in_result(p, e, r);
    return r;
}
