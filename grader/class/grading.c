// Decides who needs grading, and grades them on this machine.
#include <string.h>

#include "base/digest.h"
#include "base/encoding.h"
#include "class/class.h"
#include "class/folder/attempts.h"
#include "class/folder/fingerprint.h"
#include "class/jobs.h"
#include "judge/judge.h"
#include "run/plans.h"

// ---- The plan ----

typedef struct {
    const char *fingerprint;
    const char *place;
    uint64_t shard_key;
} due_work;

typedef LIST_OF(due_work) due_list;

static bool consider(pool *p, const class_setting *class, const char *place, class_plan *plan,
                     due_list *due, fault *f)
{
    LOCAL_POOL(scratch);
    stored_work h = {0};
    attempts a = {0};
    bool ok = attempts_open(scratch, place, class->lab, &a, f) &&
              graded_load_work(scratch, place, class->lab, &h, f);
    for (size_t i = 0; ok && i < a.remarks.count; i++)
        text_list_format(p, &plan->remarks, "%s: %s", h.facts.student, a.remarks.items[i]);
    // By the work and not by the student, so that equal submissions meet in one shard.
    uint64_t shard_key =
        ok ? digest_number(bytes_of(fingerprint_of_work(scratch, "", &h.files))) : 0;
    if (ok && shard_key % class->shards == class->shard) {
        const char *path = graded_record_path(scratch, place);
        const result *old = result_load(scratch, path, NULL);
        due_work work = {fingerprint_of_work(p, plan->setting, &h.files), place, shard_key};
        bool same_work = old && fingerprint_holds(old->fingerprint, work.fingerprint);
        if (same_work && result_is_complete(old)) {
            result refreshed = *old;
            refreshed.handin = h.facts;
            ok = (!h.facts.review || graded_remember_score(place, f)) &&
                 result_store(&refreshed, path, f);
            plan->current++;
        } else {
            ok = graded_remember_score(place, f);
            LIST_APPEND(p, *due, work);
        }
    }
    return ok;
}

static int by_fingerprint(const void *a, const void *b)
{
    const due_work *x = a;
    const due_work *y = b;
    int order = strcmp(x->fingerprint, y->fingerprint);
    return order != 0 ? order : strcmp(x->place, y->place);
}

static int by_first_student(const void *a, const void *b)
{
    return strcmp(((const class_job *)a)->places.items[0], ((const class_job *)b)->places.items[0]);
}

static void gather_jobs(pool *p, due_list due, class_plan *plan)
{
    LIST_SORT(due, by_fingerprint);
    for (size_t i = 0; i < due.count; i++) {
        class_job job = {.fingerprint = due.items[i].fingerprint,
                         .shard_key = due.items[i].shard_key};
        if (i == 0 || !text_equal(job.fingerprint, due.items[i - 1].fingerprint))
            LIST_APPEND(p, plan->jobs, job);
        text_list_add(p, &plan->jobs.items[plan->jobs.count - 1].places, due.items[i].place);
    }
    LIST_SORT(plan->jobs, by_first_student);
    plan->due = due.count;
}

bool class_make_plan(pool *p, const class_setting *class, class_plan *plan, fault *f)
{
    *plan = (class_plan){0};
    plan->setting =
        fingerprint_of_setting(p, class->course, class->lab, class->seed, class->device, f);
    if (plan->setting && (class->is_shard || class->slurm))
        plan->setting = fingerprint_on_any_processor(p, plan->setting);
    text_list places = {0};
    due_list due = {0};
    bool ok = plan->setting && graded_places(p, class->folder, class->lab->name, &places, f);
    if (ok && places.count == 0)
        return fault_input(f, "%s holds no work for %s; name the download to grade", class->folder,
                           class->lab->name);
    for (size_t i = 0; ok && i < places.count; i++)
        ok = consider(p, class, places.items[i], plan, &due, f);
    gather_jobs(p, due, plan);
    return ok;
}

// ---- Running it ----

// A submission that a limit on the clock ended is graded once more at the end, with the machine to
// itself, and only that result counts.

typedef struct {
    pool *pool;
    const class_setting *class;
    const char *setting;
    const class_listener *listener;
    const case_set *case_set;
    const class_job *jobs;
    bool alone;
    LIST_OF(class_job) stalled;
    fault *fault;
} grading;

static const result *grade_job(pool *p, size_t index, void *context, fault *f)
{
    const grading *state = context;
    stored_work h = {0};
    if (!graded_load_work(p, state->jobs[index].places.items[0], state->class->lab, &h, f))
        return NULL;
    result *r = judge_evidence(p, gather_check(p, state->case_set, &h.files, &(check_plan){0}),
                               &(replay_options){0});
    r->fingerprint = fingerprint_of_work(p, state->setting, &h.files);
    return r;
}

// A failed regrade never replaces a good one.
static bool store_for(const grading *state, const class_job *job, const char *place, result r)
{
    LOCAL_POOL(p);
    stored_work h = {0};
    bool ok = graded_load_work(p, place, state->class->lab, &h, state->fault);
    // A mend, or another run, may have brought other files since the plan was made.
    if (ok && text_equal(r.fingerprint, job->fingerprint) &&
        text_equal(r.fingerprint, fingerprint_of_work(p, state->setting, &h.files))) {
        const char *path = graded_record_path(p, place);
        const result *old = result_load(p, path, NULL);
        bool keep_earlier = old && result_is_complete(old) && !result_is_complete(&r);
        r.handin = h.facts;
        ok = keep_earlier || result_store(&r, path, state->fault);
        if (ok)
            state->listener->graded(&r, keep_earlier, state->listener->context);
    }
    return ok;
}

static bool take_job(size_t index, const result *graded, const char *problem, void *context)
{
    grading *state = context;
    const class_job *job = &state->jobs[index];
    if (graded && graded->stalled && !state->alone) {
        LIST_APPEND(state->pool, state->stalled, *job);
        return true;
    }
    LOCAL_POOL(p);
    result r = graded ? *graded
                      : graded_blank_result(p, state->class->lab, STATUS_ERROR,
                                            encoding_printable(p, problem, 2000));
    if (!graded) {
        r.seed = state->class->seed;
        r.fingerprint = job->fingerprint;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < job->places.count; i++)
        ok = store_for(state, job, job->places.items[i], r);
    return ok;
}

static bool run_rounds(grading *state, const class_plan *plan)
{
    const machine *w = state->case_set->machine;
    state->jobs = plan->jobs.items;
    if (!jobs_run(
            w, &(job_list){plan->jobs.count, state->class->parallel, state, grade_job, take_job}))
        return false;
    state->jobs = state->stalled.items;
    state->alone = true;
    return jobs_run(w, &(job_list){state->stalled.count, 1, state, grade_job, take_job});
}

bool class_sandbox_is_strong(fault *f)
{
    return sandbox_is_strong(sandbox_probe()) ||
           fault_machine(f, PROTECTIONS_WEAK
                         ", such as the solutions and other students' work. "
                         "Use another machine, or accept that with --allow-weak-sandbox");
}

bool class_grade(const class_setting *class, const class_plan *plan, const class_listener *listener,
                 fault *f)
{
    if (plan->jobs.count == 0)
        return true;
    if (!class->allow_weak_sandbox && !class_sandbox_is_strong(f))
        return false;
    grading state = {pool_new(), class, plan->setting, listener, .fault = f};
    const machine *w = machine_open(state.pool, class->course, class->device, f);
    if (w && plan->jobs.count > class->parallel && lab_has_kernels(class->lab))
        machine_warm_compiler(state.pool, w);
    state.case_set = w ? case_set_prepare(state.pool, w, class->lab, class->seed, NULL, f) : NULL;
    bool ok = state.case_set && run_rounds(&state, plan);
    if (w)
        machine_close(w);
    pool_free(state.pool);
    return ok;
}
