// Whether a task's answer comes from its kernels. Each test catches what the one before it misses:
//
//  1. With launches that do nothing, no part of the answer is right.
//  2. The kernels read the input, and not a token part of it.
//  3. The host does not hand them an output that it has worked out itself.
//  4. What the launches that read the input store decides the answer.
//  5. So does what each required kernel stores.
#include <math.h>

#include "judge/compare.h"
#include "judge/verdict.h"

static void fail_as_from_host(verdict *v, const case_run *r, const char *message)
{
    verdict_fail(v, r,
                 (diagnosis){.id = ID_ANSWER_FROM_HOST, .message = message, .file = LAB_HOST_FILE});
}

// ---- Runs whose launches did nothing ----

// Without the device, a right element proves nothing if the host only put it there: a zero, a fill
// value, a copy of an input. Several different right values that are in no input were computed.

enum { TELLING_VALUES = 4, MOST_SEARCHES = 64 };

static bool is_in_inputs(const case_data *data, long double value)
{
    for (size_t n = 0; n < data->inputs.count; n++) {
        const ocl_array *input = &data->inputs.items[n].values;
        for (size_t i = 0; i < input->count; i++)
            if (ocl_array_get(input, i) == value)
                return true;
    }
    return false;
}

static bool is_among(const long double *values, size_t count, long double value)
{
    for (size_t i = 0; i < count; i++)
        if (values[i] == value)
            return true;
    return false;
}

// The first element of several that the host computed, or the count if there are not so many.
static size_t first_computed(const case_data *data, const cell_comparison *c)
{
    long double searched[MOST_SEARCHES];
    size_t searches = 0;
    size_t computed = 0;
    size_t first = c->count;
    for (size_t i = 0; i + data->suite->host_tail < c->count && searches < MOST_SEARCHES; i++) {
        long double value = ocl_array_get(c->actual, i);
        bool anything_goes = c->answer->tolerance && isinf(c->answer->tolerance[i]);
        if (c->cells[i] != CELL_RIGHT || anything_goes || is_among(searched, searches, value))
            continue;
        searched[searches++] = value;
        if (value == 0 || is_in_inputs(data, value))
            continue;
        first = computed == 0 ? i : first;
        if (++computed == TELLING_VALUES)
            return first;
    }
    return c->count;
}

// What the host computed by itself, in words, or NULL if nothing.
static const char *knock_out_host_work(pool *p, const case_run *r)
{
    if (run_is_right(r))
        return "the program still gave the right answer";
    for (size_t n = 0; run_succeeded(r) && n < r->data->answers.count; n++) {
        const case_answer *answer = &r->data->answers.items[n];
        if (answer->values.count < SMALLEST_TELLING_ARRAY ||
            !output_is_comparable(answer, &r->outputs[n]))
            continue;
        cell_comparison c = compare(p, answer, &r->outputs[n].values);
        size_t first = first_computed(r->data, &c);
        if (first < c.count)
            return text_format(p, "part of %s was still right, from %s on", answer->name,
                               compare_element_name(p, &c, first));
    }
    return NULL;
}

static void judge_knock_outs(verdict *v, run_list runs)
{
    LIST_EACH(const case_run, r, runs) {
        const char *work =
            r->knocked_out && !r->wipe.is_on ? knock_out_host_work(v->pool, r) : NULL;
        if (work)
            fail_as_from_host(
                v, r,
                text_format(v->pool, "The grader made every launch do nothing, and %s.", work));
    }
}

// ---- What the kernels took in ----

// The host may keep an eighth of an input, or what is left over after the last whole group.
enum { SMALL_PART = 8, LARGEST_GROUP = 1024 };

static bool is_nearly_all(const lab_suite *task, size_t read, size_t count)
{
    const size_t left = count - read;
    return left <= count / SMALL_PART || left <= task->host_tail ||
           (left < LARGEST_GROUP && left < read);
}

// A kernel that crops or gathers reads only as many elements as it gives.
static bool is_more_than_a_token(const case_data *data, size_t read, size_t count)
{
    LIST_EACH(const case_answer, answer, data->answers)
        if (answer->values.count >= SMALLEST_TELLING_ARRAY && 2 * read >= answer->values.count)
            return true;
    return read >= count / SMALL_PART || count - read <= data->suite->host_tail;
}

// An input that the kernels neglect, or NULL. If the task names none, any one will do for them.
static const case_input *neglected_input(const case_run *r)
{
    const lab_suite *task = r->data->suite;
    const case_input *largest = NULL;
    LIST_EACH(const case_input, input, r->data->inputs) {
        const size_t count = input->values.count;
        if (count < WORTH_A_LAUNCH ||
            (task->names_inputs && !text_list_has(task->read_inputs, input->name)))
            continue;
        const size_t read = intake_elements_of(r, &input->values);
        const bool is_read = (task->names_inputs ? is_nearly_all(task, read, count)
                                                 : is_more_than_a_token(r->data, read, count)) ||
                             intake_may_hold_rest_of(r, &input->values);
        if (task->names_inputs && !is_read)
            return input;
        if (!task->names_inputs && is_read)
            return NULL;
        if (!is_read && (!largest || count > largest->values.count))
            largest = input;
    }
    return largest;
}

static bool has_intake(const case_run *r)
{
    return !r->knocked_out && r->intake.data;
}

static bool judge_inputs_of(verdict *v, const case_run *r)
{
    const case_input *input = neglected_input(r);
    if (!input)
        return false;
    const size_t read = intake_elements_of(r, &input->values);
    fail_as_from_host(
        v, r,
        text_format(v->pool,
                    "The answer is right, but the kernels read %s of the %zu elements "
                    "of the input '%s'.",
                    read ? text_format(v->pool, "at most %zu", read) : "none", input->values.count,
                    input->name));
    return true;
}

// Where the lab does not say what must be read, only the largest case is sure enough.
static bool judge_inputs(verdict *v, const lab_suite *task, run_list runs)
{
    const case_run *largest = NULL;
    LIST_EACH(const case_run, r, runs) {
        if (has_intake(r) && task->names_inputs && judge_inputs_of(v, r))
            return true;
        if (has_intake(r) && (!largest || r->data->size >= largest->data->size))
            largest = r;
    }
    return largest && !task->names_inputs && judge_inputs_of(v, largest);
}

static bool judge_handed_outputs(verdict *v, const lab_suite *task, run_list runs)
{
    const case_run *wiped = run_with_all_wiped(v->evidence, task);
    LIST_EACH(const case_run, r, runs) {
        const case_answer *handed =
            wiped && has_intake(r) && r->data == wiped->data ? intake_output_of(wiped, r) : NULL;
        if (!handed)
            continue;
        fail_as_from_host(v, wiped,
                          text_format(v->pool,
                                      "The grader set all that the kernels store to zero, and the "
                                      "host still sent the finished output '%s' to the device.",
                                      handed->name));
        return true;
    }
    return false;
}

// ---- What the kernels stored ----

static bool judge_readers(verdict *v, const lab_suite *task)
{
    if (!wipe_outcome_of(v->evidence, task, NULL).changed_nothing)
        return false;
    fail_as_from_host(v, NULL,
                      text_format(v->pool,
                                  "In task %s, the grader set to zero what the launches that read "
                                  "the bulk of the input store, and the answer was still right.",
                                  task->name));
    return true;
}

static bool may_have_launched(const evidence *e, const lab_suite *task, const char *kernel)
{
    LIST_EACH(const case_run, r, e->runs) {
        if (r->data->suite != task || r->knocked_out)
            continue;
        const launch *l = run_first_launch(r, kernel);
        if ((l && !l->refused) || r->launches.count >= MOST_REPEATED_EVENTS ||
            (run_succeeded(r) && !r->monitor_finished))
            return true;
    }
    return false;
}

static void judge_required_kernels(verdict *v, const lab_suite *task)
{
    for (size_t i = 0; i < task->required_kernels.count; i++) {
        const char *kernel = task->required_kernels.items[i];
        const char *fact = NULL;
        if (!may_have_launched(v->evidence, task, kernel))
            fact = "the program never launches it";
        else if (wipe_outcome_of(v->evidence, task, kernel).changed_nothing)
            fact = "the answer is still right when the grader sets all that it stores to zero";
        if (!fact)
            continue;
        const char *message =
            text_format(v->pool, "Task %s must use kernel %s, but %s.", task->name, kernel, fact);
        verdict_fail(
            v, NULL,
            (diagnosis){.id = ID_KERNEL_NOT_USED, .message = message, .file = LAB_HOST_FILE});
    }
}

// A wrong answer has a cause of its own, and may well leave an input unread.
static bool is_right_throughout(run_list runs)
{
    size_t right = 0;
    LIST_EACH(const case_run, r, runs) {
        if (!r->knocked_out && !run_is_right(r))
            return false;
        right += !r->knocked_out;
    }
    return right > 0;
}

void judge_origin(verdict *v, const lab_suite *task, run_list runs)
{
    const size_t told = v->drafts.count;
    judge_knock_outs(v, runs);
    if (!task->launches || v->drafts.count > told || !is_right_throughout(runs))
        return;
    if (!judge_inputs(v, task, runs) && !judge_handed_outputs(v, task, runs) &&
        !judge_readers(v, task) && !v->evidence->only_case)
        judge_required_kernels(v, task);
}
