// Chooses the runs that show whether a task's answer comes from its kernels. judge/origin.c says
// what each of them proves.
#include "run/steps.h"

// A simulated clock gives the right time even for a launch that does nothing.
static bool can_tell(const case_data *data)
{
    bool has_array = false;
    LIST_EACH(const case_answer, answer, data->answers)
        has_array = has_array || answer->values.count >= SMALLEST_TELLING_ARRAY;
    return !data->spec->secret && data->size >= 2 && data->size > data->suite->host_tail &&
           (has_array || case_settings_are_empty(&data->settings));
}

// On a task's largest case, and on its smallest that is worth a launch.
static void plan_knock_outs_of(pool *p, const case_set *set, const lab_suite *task, run_list *runs)
{
    const case_data *smallest = NULL;
    const case_data *largest = NULL;
    LIST_EACH(const case_data, data, set->cases) {
        if (data->suite != task || !can_tell(data))
            continue;
        largest = data;
        if (!smallest && data->size >= WORTH_A_LAUNCH)
            smallest = data;
    }
    if (smallest && smallest != largest)
        LIST_APPEND(p, *runs, ((case_run){.data = smallest, .knocked_out = true}));
    if (largest)
        LIST_APPEND(p, *runs, ((case_run){.data = largest, .knocked_out = true}));
}

void plan_knock_outs(pool *p, const case_set *set, run_list *runs)
{
    LIST_EACH(const lab_suite, suite, set->lab->suites)
        if (!suite->is_kernel && suite->launches)
            plan_knock_outs_of(p, set, suite, runs);
}

// ---- Wiped runs ----

// Wiping leaves zeros, so it cannot spoil an answer that has nothing else.
static bool has_only_zeros(const case_data *data)
{
    LIST_EACH(const case_answer, answer, data->answers)
        for (size_t i = 0; i < answer->values.count; i++)
            if (ocl_array_get(&answer->values, i) != 0)
                return false;
    return true;
}

// The task's finished runs that are worth repeating, smallest first. There are none if one is wrong.
static run_list runs_to_repeat(pool *p, const evidence *e, const lab_suite *task)
{
    run_list all = {0};
    LIST_EACH(const case_run, r, e->runs) {
        if (r->data->suite != task || !r->simulated || r->knocked_out || r->over_budget ||
            r->void_result)
            continue;
        if (!run_is_right(r))
            return (run_list){0};
        if (can_tell(r->data) && !has_only_zeros(r->data))
            LIST_APPEND(p, all, *r);
    }
    while (all.count > 1 && all.items[0].data->size < WORTH_A_LAUNCH)
        all = (run_list){all.items + 1, all.count - 1};
    return all;
}

// Repeats the first of the runs with this wipe, and the others only if that stays right.
static void plan_wipe(pool *p, const evidence *e, run_list wanted, run_list *runs)
{
    if (wanted.count == 0)
        return;
    const wipe_outcome so_far =
        wipe_outcome_of(e, wanted.items[0].data->suite, wanted.items[0].wipe.kernel);
    const size_t end = so_far.runs == 0 ? 1 : so_far.changed_nothing ? wanted.count : 0;
    for (size_t i = so_far.runs; i < end; i++)
        LIST_APPEND(p, *runs, wanted.items[i]);
}

static case_run wiped(const case_run *r, const char *kernel, size_t allowance)
{
    return (case_run){.data = r->data, .knocked_out = true, .wipe = {true, kernel, allowance}};
}

// If it launched no other kernel, the runs without launches have tested this one.
static void plan_kernel_wipe(pool *p, const evidence *e, run_list right, const char *kernel,
                             run_list *runs)
{
    run_list wanted = {0};
    bool has_others = false;
    LIST_EACH(const case_run, r, right) {
        if (run_first_launch(r, kernel))
            LIST_APPEND(p, wanted, wiped(r, kernel, 0));
        LIST_EACH(const launch, l, r->launches)
            has_others = has_others || !text_equal(l->kernel, kernel);
    }
    if (has_others)
        plan_wipe(p, e, wanted, runs);
}

// Launches that together take in less than this part of an input cannot have done the task.
enum { TOKEN_PART = 16 };

static size_t token_bytes(const case_run *r)
{
    size_t most = 0;
    LIST_EACH(const case_input, input, r->data->inputs) {
        const size_t size = ocl_array_bytes(&input->values);
        if (r->intake.data && input->values.count >= WORTH_A_LAUNCH && size > most &&
            2 * intake_elements_of(r, &input->values) > input->values.count)
            most = size;
    }
    return most / TOKEN_PART;
}

// With two launches, one can be for show and the other carry the host's answer.
static void plan_reader_wipe(pool *p, const evidence *e, run_list right, run_list *runs)
{
    run_list wanted = {0};
    LIST_EACH(const case_run, r, right) {
        const size_t allowance = r->launches.count >= 2 ? token_bytes(r) : 0;
        if (allowance > 0)
            LIST_APPEND(p, wanted, wiped(r, NULL, allowance));
    }
    plan_wipe(p, e, wanted, runs);
}

static void plan_wipes_of(pool *p, const evidence *e, const lab_suite *task, run_list *runs)
{
    const run_list right = runs_to_repeat(p, e, task);
    if (right.count == 0)
        return;
    // The host may have had that output from the device. With every store wiped, it cannot.
    const case_run *largest = &right.items[right.count - 1];
    if (!run_with_all_wiped(e, task) && intake_output_of(largest, largest))
        LIST_APPEND(p, *runs, wiped(largest, NULL, 0));
    // One case may have no need of a kernel, so these verdicts take them all.
    if (e->only_case)
        return;
    plan_reader_wipe(p, e, right, runs);
    for (size_t i = 0; i < task->required_kernels.count; i++)
        plan_kernel_wipe(p, e, right, task->required_kernels.items[i], runs);
}

run_list plan_wipes(pool *p, const evidence *e)
{
    run_list runs = {0};
    LIST_EACH(const lab_suite, suite, e->lab->suites)
        if (!suite->is_kernel && suite->launches)
            plan_wipes_of(p, e, suite, &runs);
    return runs;
}
