// Whether a program noticed that one of its calls failed. Nothing shows whether a code was looked
// at, so what counts is how the run ended, and any style of checking passes. The program noticed if
// it gave up with a failure, or said so and returned, or was right all the same.
#include <string.h>

#include "course/catalogue.h"
#include "judge/verdict.h"

// A program with no checks fails nearly every trial, and the first few make the point.
enum { MOST_TOLD = 3 };

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

// Wrong values print in other letters than right ones, and are no message.
static bool is_part_of_number(const char *word)
{
    return word[strspn(word, "abcdefxABCDEFX")] == '\0' || text_equal(word, "nan") ||
           text_equal(word, "inf");
}

static bool has_new_word(pool *p, const char *text, const char *usual)
{
    for (text += strcspn(text, LETTERS); *text; text += strcspn(text, LETTERS)) {
        const char *word = text_copy(p, text, strspn(text, LETTERS));
        if (!is_part_of_number(word) && !strstr(usual, word))
            return true;
        text += strlen(word);
    }
    return false;
}

// What main.c prints of a right answer in another case, such as "no device", is no message either.
static const char *usually_printed(const verdict *v, const call_trial *trial)
{
    text_list all = {0};
    text_list_add(v->pool, &all, trial->usually_printed);
    LIST_EACH(const case_run, r, v->evidence->runs)
        if (r->data->suite == trial->run.data->suite && r->printed && run_is_right(r))
            text_list_add(v->pool, &all, r->printed);
    return text_join(v->pool, all, "\n");
}

// A function that returns nothing can only say that it has failed.
static bool reported_error(const verdict *v, const call_trial *trial)
{
    const case_run *r = &trial->run;
    return (r->errors[0] && !text_equal(r->errors, trial->usual_errors)) ||
           has_new_word(v->pool, r->printed, usually_printed(v, trial));
}

// The run was sound before, so a kernel that now leaves its buffers was given the one that failed.
static const char *kernel_without_buffer(const call_trial *trial)
{
    LIST_EACH(const finding, found, trial->run.findings)
        if (text_starts(trial->failed.call, "clCreate") && found->kernel &&
            catalogue_rule(found->id) == RULE_BOUNDS)
            return found->kernel;
    return NULL;
}

// main.c touches the outputs even after a function has given up on the read that was to fill them.
static bool stopped_at_unfinished_read(const case_run *r)
{
    return r->stopped_by && run_find(r, ID_READ_NOT_WAITED);
}

// What the program did in place of noticing, or NULL if it noticed or the run does not tell.
static const char *oversight(const verdict *v, const call_trial *trial)
{
    const case_run *r = &trial->run;
    if (r->failed_calls.count == 0 || r->over_budget || run_find(r, ID_SIMULATOR_FAILURE))
        return NULL;
    const char *kernel = kernel_without_buffer(trial);
    if (kernel)
        return text_format(v->pool, "went on to launch %s without what that call was to make",
                           kernel);
    if (r->ending == RUN_CPU_LIMIT || run_has_hung_kernel(r))
        return "went on, and did not finish";
    if (stopped_at_unfinished_read(r))
        return reported_error(v, trial) ? NULL : "reported no error, and its data had not arrived";
    if (r->stopped_by)
        return "went on, and crashed";
    if (!run_succeeded(r) || run_is_right(r) || reported_error(v, trial))
        return NULL;
    return "reported no error, and ended with status 0 and a wrong output";
}

// Tasks that launch nothing try the same places, and a slip in a function that they share costs
// the points of the first alone.
static bool is_told_in_earlier_task(const verdict *v, const call_trial *trial)
{
    const lab_suite *task = trial->run.data->suite;
    LIST_EACH(const call_trial, other, v->evidence->trials)
        if (!task->launches && other->run.data->suite < task &&
            other->failed.place.line == trial->failed.place.line && oversight(v, other))
            return true;
    return false;
}

// Returns whether it found a fault.
static bool judge_noticing(verdict *v, const call_trial *trial)
{
    const char *sequel = oversight(v, trial);
    if (!sequel || is_told_in_earlier_task(v, trial))
        return false;
    const char *message = text_format(
        v->pool, "The grader made this %s fail with CL_OUT_OF_HOST_MEMORY. The program %s.",
        trial->failed.call, sequel);
    verdict_fail(v, &trial->run, diagnosis_at(ID_ERROR_NOT_CHECKED, message, &trial->failed.place));
    return true;
}

static bool judge_tidying(verdict *v, const call_trial *trial)
{
    const finding *leak = run_find(&trial->run, ID_LEAKED_MEMORY);
    if (!leak || trial->run.failed_calls.count == 0)
        return false;
    const char *message = text_format(v->pool, "The grader made the %s on line %u fail. %s",
                                      trial->failed.call, trial->failed.place.line, leak->message);
    verdict_fail(v, &trial->run, diagnosis_at(ID_LEAKED_MEMORY, message, &leak->place));
    return true;
}

void judge_trials(verdict *v, const lab_suite *task, unsigned rules)
{
    const bool must_notice = rules & RULE_CALLS;
    const bool must_tidy = (rules & RULE_LEAKS) && task->tidies_up;
    size_t told = 0;
    LIST_EACH(const call_trial, trial, v->evidence->trials) {
        if (trial->run.data->suite != task || !(must_notice || must_tidy))
            continue;
        if (trial->run.cut_short)
            verdict_error(v, OUT_OF_TIME_REASON);
        else if (told < MOST_TOLD)
            told +=
                (must_notice && judge_noticing(v, trial)) || (must_tidy && judge_tidying(v, trial));
    }
}
