// Runs a plan. A submission that a limit on the clock ended is graded once more at the end, with
// the machine to itself, and only that result counts.
#include "class/class.h"

#include "base/encoding.h"
#include "class/folder/fingerprint.h"
#include "class/folder/gradebook.h"
#include "class/folder/handin.h"
#include "class/jobs.h"
#include "run/protections.h"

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
    handin h = {0};
    if (!handin_load(p, state->jobs[index].places.items[0], state->class->lab, &h, f))
        return NULL;
    result *r = engine_grade(p, state->case_set, &h.files, &(engine_options){0});
    r->fingerprint = fingerprint_of_work(p, state->setting, &h.files);
    return r;
}

// A failed regrade never replaces a good one.
static bool store_for(const grading *state, const class_job *job, const char *place, result r)
{
    pool *p = pool_new();
    handin h = {0};
    bool ok = handin_load(p, place, state->class->lab, &h, state->fault);
    // A mend, or another run, may have brought other files since the plan was made.
    if (ok && text_equal(r.fingerprint, job->fingerprint) &&
        text_equal(r.fingerprint, fingerprint_of_work(p, state->setting, &h.files))) {
        fault none = {0};
        const char *path = gradebook_record_path(p, place);
        const result *old = result_load(p, path, &none);
        bool keep_earlier = old && result_is_complete(old) && !result_is_complete(&r);
        r.handin = h.facts;
        ok = keep_earlier || result_store(&r, path, state->fault);
        if (ok)
            state->listener->graded(&r, keep_earlier, state->listener->context);
    }
    pool_free(p);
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
    pool *p = pool_new();
    result r = graded ? *graded
                      : handin_blank_result(p, state->class->lab, STATUS_ERROR,
                                            encoding_printable(p, problem, 2000));
    if (!graded) {
        r.seed = state->class->seed;
        r.fingerprint = job->fingerprint;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < job->places.count; i++)
        ok = store_for(state, job, job->places.items[i], r);
    pool_free(p);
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

bool class_grade(const class_setting *class, const class_plan *plan, const class_listener *listener,
                 fault *f)
{
    if (plan->jobs.count == 0)
        return true;
    if (!class->allow_weak_sandbox && !sandbox_is_strong(sandbox_probe()))
        return fault_machine(f, PROTECTIONS_WEAK
                             ", such as the solutions and other students' work. "
                             "Grade on another machine, or accept that with --allow-weak-sandbox");
    grading state = {pool_new(), class, plan->setting, listener, .fault = f};
    const machine *w = machine_open(state.pool, class->course, class->device, f);
    if (w && plan->jobs.count > class->parallel && lab_has_kernels(class->lab))
        machine_warm_compiler(state.pool, w);
    state.case_set = w ? engine_prepare(state.pool, w, class->lab, class->seed, NULL, f) : NULL;
    bool ok = state.case_set && run_rounds(&state, plan);
    if (w)
        machine_close(w);
    pool_free(state.pool);
    return ok;
}
