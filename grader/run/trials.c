// Makes each of the student's OpenCL calls fail in turn. Every place in host.c gets one run, on the
// smallest case that reached it and was right, however many cases and tasks share that place. It
// gets a second only if the first leaves a doubt. A task that launches nothing is cheap, so it gets
// runs of its own: its function may drop a code that a shared one has passed on.
#include "run/steps.h"

// With a single element, a kernel's result can be right though nothing was computed.
enum { SMALLEST_TELLING_SIZE = 2 };

enum { MOST_TRIALS = 200 };

static uint64_t address_of(const call_place *call)
{
    return call->place.stack.count > 0 ? call->place.stack.items[0].offset : 0;
}

// A run can be right by luck, or stop only because the garbage that it went on with made some later
// call fail.
static bool is_doubtful(const case_run *r)
{
    return r->over_budget || run_is_right(r) ||
           (r->code != 0 && !r->stopped_by && r->failed_calls.count > 1);
}

// Where a call may be tried again, if its one trial so far is doubtful.
typedef enum { NOT_AGAIN, IN_ANOTHER_TASK, IN_ANOTHER_CASE } second_try;

static bool needs_trial(const evidence *e, const call_place *call, const case_data *data,
                        second_try again)
{
    size_t earlier = 0;
    LIST_EACH(const call_trial, trial, e->trials) {
        if (address_of(&trial->failed) != address_of(call))
            continue;
        const case_data *tried = trial->run.data;
        if (tried->suite != data->suite && !data->suite->launches)
            continue;
        if (again == NOT_AGAIN || ++earlier > 1 || tried == data || !is_doubtful(&trial->run) ||
            (again == IN_ANOTHER_TASK && tried->suite == data->suite))
            return false;
    }
    return true;
}

static void plan_trials_of(pool *p, const case_run *right, second_try again, evidence *e)
{
    for (size_t i = 0; i < right->calls.count && e->trials.count < MOST_TRIALS; i++) {
        const call_place *call = &right->calls.items[i];
        if (!call->place.file || !needs_trial(e, call, right->data, again))
            continue;
        const call_trial trial = {.failed = *call,
                                  .usual_errors = right->errors,
                                  .usually_printed = right->printed,
                                  .run = {.data = right->data, .failing_call = i + 1}};
        LIST_APPEND(p, e->trials, trial);
    }
}

static void plan_trials(pool *p, const case_set *set, const batch *b, second_try again, evidence *e)
{
    const bool simulated = b->backend == ON_SIMULATOR;
    LIST_EACH(const case_data, data, set->cases) {
        if (data->suite->launches && data->size < SMALLEST_TELLING_SIZE)
            continue;
        LIST_EACH(const case_run, r, e->runs)
            if (r->data == data && r->lists_calls && r->simulated == simulated && run_is_sound(r))
                plan_trials_of(p, r, again, e);
    }
}

static void run_batch(pool *p, const case_set *set, const batch *b, size_t first, evidence *e)
{
    run_list runs = {0};
    for (size_t i = first; i < e->trials.count; i++) {
        const case_run *r = &e->trials.items[i].run;
        if (b->backend != ON_SIMULATOR ||
            build_has_doubles_on(&e->kernel, r->data->spec->device) == b->simulation.has_doubles)
            LIST_APPEND(p, runs, *r);
    }
    fault f = {0};
    if (runs.count > 0 && !batch_run(p, set, b, runs, &f))
        e->host.fault = text_format(p, "%s", f.message);
    // A batch may change the order of its runs.
    LIST_EACH(const case_run, made, runs) {
        for (size_t i = first; i < e->trials.count; i++) {
            case_run *planned = &e->trials.items[i].run;
            if (planned->data == made->data && planned->failing_call == made->failing_call)
                *planned = *made;
        }
    }
}

static void run_planned(pool *p, const case_set *set, batch b, size_t first, evidence *e)
{
    b.kernel = &e->kernel_file;
    b.simulation.has_doubles = false;
    run_batch(p, set, &b, first, e);
    b.simulation.has_doubles = true;
    if (b.backend == ON_SIMULATOR)
        run_batch(p, set, &b, first, e);
}

void trials_run(pool *p, const case_set *set, batch b, evidence *e)
{
    size_t first = e->trials.count;
    plan_trials(p, set, &b, NOT_AGAIN, e);
    run_planned(p, set, b, first, e);

    first = e->trials.count;
    plan_trials(p, set, &b, IN_ANOTHER_TASK, e);
    plan_trials(p, set, &b, IN_ANOTHER_CASE, e);
    run_planned(p, set, b, first, e);
}
