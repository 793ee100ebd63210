// From evidence to a result: each check in turn, then folding. Nothing in judge/ runs anything.
#include <inttypes.h>

#include "base/event.h"
#include "judge/catalogue.h"
#include "judge/checks.h"
#include "judge/gaps.h"
#include "judge/verdict.h"
#include "run/protections.h"

// ---- Missing evidence ----

// The driver always starts the simulator, but a host that launches nothing may never do so.
static bool had_kernels_to_watch(const run *r)
{
    if (r->data->suite->is_kernel)
        return run_succeeded(r) || r->over_budget;
    for (size_t i = 0; i < r->launches.count; i++)
        if (!r->launches.items[i].refused)
            return true;
    return false;
}

const char *gap_in_run(const run *r)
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

// The first check that needs a broken file fails and says why. The others are skipped.
static bool file_is_usable(verdict *v, const submission_file *file, const build *b, const char *id,
                           bool *reported)
{
    if (b->fault) {
        verdict_error(v, b->fault);
        return false;
    }
    if (file->text && !b->refused)
        return true;
    diagnosis d = {.id = ID_MISSING_FILE, .message = file->problem, .file = file->name};
    if (file->text) {
        d.id = id;
        d.line = b->line;
        d.log = b->log;
        d.message = text_format(v->pool, "%s does not compile%s%s.", file->name,
                                b->problem ? ": " : "", b->problem ? b->problem : "");
    }
    if (*reported)
        verdict_skip(v, text_format(v->pool, "%s %s.", file->name,
                                    file->text ? "does not compile" : "is missing"));
    else
        verdict_fail(v, NULL, d);
    *reported = true;
    return false;
}

typedef struct {
    bool host;
    bool kernel;
} reported_files;

static bool suite_can_be_judged(verdict *v, const lab_suite *suite, reported_files *reported)
{
    const evidence *e = v->evidence;
    bool usable = true;
    if (suite->launches)
        usable = file_is_usable(v, e->kernel_file, &e->kernel, ID_KERNEL_COMPILE_ERROR,
                                &reported->kernel);
    if (!suite->is_kernel)
        usable =
            file_is_usable(v, e->host_file, &e->host, ID_HOST_COMPILE_ERROR, &reported->host) &&
            usable;
    if (!usable)
        return false;
    if (e->fault)
        verdict_error(v, e->fault);
    else if (suite->is_kernel && e->case_set->machine->no_simulator)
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
    for (size_t i = 0; i < e->runs.count; i++) {
        const run *r = &e->runs.items[i];
        if (r->data->suite == suite && r->ending != RUN_NOT_MADE && !r->void_result)
            LIST_APPEND(p, runs, *r);
    }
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

static bool suite_has_cases(const case_set *k, const lab_suite *suite)
{
    for (size_t i = 0; i < k->cases.count; i++)
        if (k->cases.items[i].suite == suite)
            return true;
    return false;
}

// A check whose needs are not met earns nothing, but what it has found stands.
static void apply_needs(verdict *v, const result *so_far)
{
    for (size_t i = 0; i < so_far->checks.count; i++) {
        const check_result *earlier = &so_far->checks.items[i];
        if (earlier->status == STATUS_PASS || !text_list_has(v->check->needs, earlier->name))
            continue;
        verdict_skip(v, text_format(v->pool, "It counts once %s passes.", earlier->name));
    }
}

static void judge_check(verdict *v, const result *so_far, reported_files *reported)
{
    // The counts of a kernel that is not yet right would only distract.
    if (v->check->kind == CHECK_KERNEL_COUNT && !v->evidence->case_set->only_case)
        apply_needs(v, so_far);
    if (v->result->status != STATUS_PASS)
        return;
    size_t judged = 0;
    const char *host_gap = NULL;
    for (size_t i = 0; i < v->lab->suites.count; i++) {
        const lab_suite *suite = &v->lab->suites.items[i];
        if (!lab_check_covers(v->check, suite) || !suite_has_cases(v->evidence->case_set, suite))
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
            verdict_error(v, MACHINE_OUT_OF_TIME);
    }
    if (judged == 0)
        verdict_skip(v, "It does not have this case.");
    if (!v->evidence->case_set->only_case)
        apply_needs(v, so_far);
    // A host can spoil its own record, so that undoes a pass and excuses nothing.
    if (v->result->status == STATUS_PASS && host_gap)
        verdict_error(v, host_gap);
    if (v->result->status == STATUS_PASS)
        v->result->score = v->check->points;
}

// The replay's arguments suit `clkit trace` too. A kernel that never ran has nothing to show.
static const char *trace_command_of(pool *p, const diagnosis *d)
{
    text_list never_ran =
        words_of(p, ID_KERNEL_MISSING, ID_KERNEL_SIGNATURE, ID_KERNEL_COMPILE_ERROR,
                 ID_LAUNCH_REFUSED, ID_SIMULATOR_FAILURE, NULL);
    const char *arguments = d->replay ? text_after(d->replay, "clkit check ") : NULL;
    if (!arguments || !text_starts(d->subject, "kernel ") || text_list_has(never_ran, d->id))
        return NULL;
    return text_format(p, "clkit trace %s --kernel %s --out trace.html", arguments,
                       text_after(d->subject, "kernel "));
}

static bool passes_images(const case_set *k, const diagnosis *d)
{
    for (size_t i = 0; d->subject && i < k->cases.count; i++)
        if (text_equal(k->cases.items[i].suite->name, text_after(d->subject, "kernel ")) &&
            case_data_has_images(&k->cases.items[i]))
            return true;
    return false;
}

static void add_replays(pool *p, const case_set *k, result *r, const char *replay)
{
    for (size_t n = 0; n < r->checks.count; n++) {
        for (size_t i = 0; i < r->checks.items[n].diagnoses.count; i++) {
            diagnosis *d = &r->checks.items[n].diagnoses.items[i];
            if (d->case_name)
                d->replay = text_format(p, "%s --seed %" PRIu64 " --case %s", replay, r->seed,
                                        d->case_name);
            d->trace = passes_images(k, d) ? NULL : trace_command_of(p, d);
        }
    }
}

static void add_warnings(pool *p, result *r, const build *b)
{
    for (size_t i = 0; i < b->warnings.count; i++)
        LIST_APPEND(p, r->warnings, b->warnings.items[i]);
}

static bool was_stalled(const evidence *e)
{
    for (size_t i = 0; i < e->runs.count; i++)
        if (e->runs.items[i].ending == RUN_WALL_LIMIT && !e->runs.items[i].void_result)
            return true;
    return e->host.stalled || e->kernel.stalled;
}

result *checks_judge(pool *p, const evidence *e, const char *replay)
{
    const case_set *k = e->case_set;
    const machine *w = k->machine;
    result *r = pool_alloc(p, sizeof *r);
    *r = (result){.lab = k->lab->name,
                  .title = k->lab->title,
                  .seed = k->seed,
                  .stalled = was_stalled(e),
                  .device = text_format(p, "%s (%s)", w->device, w->platform),
                  .protections = protections_in_force(p, w->protections),
                  .weak_sandbox = !sandbox_is_strong(w->protections),
                  .only_case = k->only_case,
                  .device_fault = e->device_fault,
                  .incomplete = lab_has_kernels(k->lab) ? w->no_simulator : NULL};
    if (was_cut_short(e, NULL))
        r->incomplete = "The time for grading ran out before every case had run.";
    reported_files reported = {0};
    for (size_t i = 0; i < k->lab->checks.count; i++) {
        const lab_check *check = &k->lab->checks.items[i];
        check_result outcome = {.name = check->name, .max_score = check->points};
        verdict v = {p, e, k->lab, check, &outcome};
        judge_check(&v, r, &reported);
        LIST_APPEND(p, r->checks, outcome);
    }
    checks_fold(p, e, r);
    add_replays(p, k, r, replay);
    add_warnings(p, r, &e->kernel);
    add_warnings(p, r, &e->host);
    return r;
}

static bool is_defined(const case_set *k, const char *id, unsigned line, fault *f)
{
    return catalogue_find(id) || lab_find_diagnosis(k->lab, id) ||
           ini_fault(f, k->lab->manifest, line,
                     "this uses the diagnosis '%s', and there is no "
                     "[diagnosis %s]",
                     id, id);
}

bool checks_know_diagnoses(const case_set *k, fault *f)
{
    bool ok = true;
    for (size_t i = 0; ok && i < k->lab->checks.count; i++) {
        const lab_check *check = &k->lab->checks.items[i];
        ok = !check->diagnosis || is_defined(k, check->diagnosis, check->line, f);
    }
    for (size_t n = 0; n < k->cases.count; n++) {
        const case_data *data = &k->cases.items[n];
        for (size_t a = 0; a < data->answers.count; a++)
            for (size_t i = 0; ok && i < data->answers.items[a].suspects.count; i++)
                ok = is_defined(k, data->answers.items[a].suspects.items[i].diagnosis,
                                data->spec->line, f);
    }
    return ok;
}
