// clkit hint: one more hint for the leading cause.
#include "base/encoding.h"
#include "class/jobs.h"
#include "cli/cli.h"
#include "course/hints.h"
#include "judge/judge.h"
#include "report/report.h"
#include "result/progress.h"
#include "run/plans.h"

// Counts one more hint as given, and returns how many are due. Where the count cannot be kept, the
// later hints would never come, so all are due.
static size_t count_hint(FILE *out, pool *p, const course *c, const lab *l, hint_series hints)
{
    fault f = {0};
    size_t due = progress_count_hint(p, c->root, l->name, hints.topic, hints.texts.count, &f);
    if (due > 0)
        return due;
    fprintf(out, "Hints cannot be counted, so here are all of them: %s.\n\n",
            encoding_printable(p, f.message, sizeof f.message));
    return hints.texts.count;
}

static void print_failure(FILE *out, pool *p, const lab *l, const check_result *failed)
{
    const diagnosis *cause = result_check_cause(failed);
    const char *detail = cause ? cause->message : failed->reason;
    const char *verb = failed->status == STATUS_FAIL ? "fails" : "could not run";
    const char *text = text_format(p, "%s: the check %s %s. %s", l->name, failed->name, verb,
                                   detail ? detail : "");
    report_paragraph(out, 0, "", encoding_printable(p, text, 4 * KIB));
    fputc('\n', out);
}

void hint_print(FILE *out, pool *p, const course *c, const lab *l, const result *r)
{
    const lab_suite *puzzle = work_current_puzzle(l, r);
    const check_result *failed =
        report_first_problem(puzzle ? work_puzzle_result(p, l, puzzle, r) : r);
    if (!failed) {
        fprintf(out, "%s passes every %scheck, so you need no hint.\n", l->name,
                result_has_status(r, STATUS_WAITING) ? "automatic " : "");
        return;
    }
    print_failure(out, p, l, failed);
    const lab_check *check = lab_find_check(l, failed->name);
    if (failed->status != STATUS_FAIL || !check) {
        fputs("No hint can help with that. Try 'clkit doctor'.\n", out);
        return;
    }
    const diagnosis *cause = result_check_cause(failed);
    const hint_series hints = hints_for(p, l, check, cause ? cause->id : NULL);
    size_t total = hints.texts.count;
    size_t due = total > 0 ? count_hint(out, p, c, l, hints) : 0;
    for (size_t i = 0; i < due; i++) {
        report_paragraph(out, 0, text_format(p, "Hint %zu of %zu: ", i + 1, total),
                         hints.texts.items[i]);
        fputc('\n', out);
    }
    if (due < total)
        fputs("Ask again for the next hint.\n", out);
    else
        fprintf(out, "%s For more: clkit explain %s\n",
                total > 0 ? "That was the last hint." : "This check has no hints.",
                cause ? encoding_one_line(p, cause->id, KIB) : "");
}

static const result *check_now(cli_call *call, const course *c, const lab *l)
{
    pool *p = call->pool;
    submission files = {0};
    uint64_t seed = 0;
    const lab *unedited = work_read(call, c, l, NULL, &files);
    if (!unedited || !cli_seed(call, LARGEST_RANDOM_SEED, &seed))
        return NULL;
    report_notice(p, "Checking your files first.");
    const machine *w = machine_open(p, c, NULL, &call->fault);
    if (!w)
        return NULL;
    const check_plan plan = {.use_two_cores = jobs_processor_count() > 1};
    const case_set *k = case_set_prepare(p, w, unedited, seed, NULL, &call->fault);
    const result *r =
        k ? judge_evidence(p, gather_check(p, k, &files, &plan), &(replay_options){0}) : NULL;
    machine_close(w);
    if (r)
        report_notice(p, work_record(p, c, &files, r));
    return r;
}

// Whether the last check still speaks for the files, the lab and the machine.
static bool is_fresh(const lab_status *s)
{
    if ((s->state != LAB_SCORED && s->state != LAB_DONE) || s->last->incomplete)
        return false;
    const check_result *failed = report_first_problem(s->last);
    return !failed || lab_find_check(s->lab, failed->name);
}

static exit_status run_hint(cli_call *call)
{
    const course *c = work_recover(call->pool, course_open_to_change(call->pool, &call->fault));
    const lab *l = c ? work_choose_lab(call, c) : NULL;
    lab_status s = {0};
    if (!l || !work_status(call->pool, c, l->name, &s, &call->fault))
        return cli_fail(call);
    const result *r = is_fresh(&s) ? s.last : check_now(call, c, l);
    if (!r)
        return cli_fail(call);
    hint_print(stdout, call->pool, c, l, r);
    const check_result *failed = report_first_problem(r);
    return !failed || failed->status == STATUS_FAIL ? EXIT_OK : EXIT_MACHINE;
}

static const cli_option options[] = {
    {"seed", "N", "draw the inputs from N, if the files must be checked first"},
    {0},
};

const cli_command hint_command = {"hint",  "[LAB]", 1, "Get the next hint for the leading mistake",
                                  options, run_hint};
