// clkit attempts: lists one student's attempts at a lab, and lets another of them count.
#include <unistd.h>

#include "base/encoding.h"
#include "class/class.h"
#include "class/folder/attempts.h"
#include "cli/cli.h"

static const char *score_text(pool *p, const result *r)
{
    if (!r)
        return "not graded";
    return result_is_complete(r) ? text_format(p, "%u/%u", result_score(r), result_max_score(r))
                                 : result_standing(r);
}

static bool print_attempt(const attempts *a, unsigned number, fault *f)
{
    pool *p = a->pool;
    const attempt *at = attempt_at(&a->log, number);
    const char *kept = attempt_place(p, a->place, number);
    bool counts = number == a->log.counts;
    handin_facts facts = {0};
    if (!attempts_facts(a, number, &facts, f))
        return false;
    submission files = graded_load_files(p, kept, a->lab);
    text_list names = {0};
    text_list about = {0};
    for (size_t i = 0; i < files.count; i++)
        if (files.items[i].text)
            text_list_add(p, &names, files.items[i].name);
    text_list_add(p, &about, names.count > 0 ? text_join(p, names, " ") : "no files");
    if (at->mend_of)
        text_list_format(p, &about, "a mend of %u", at->mend_of);
    else if (facts.submitted)
        text_list_format(p, &about, "handed in %s", facts.submitted);
    else if (at->id)
        text_list_format(p, &about, "upload %s", at->id);
    if (facts.late)
        text_list_add(p, &about, "late");
    if (facts.review)
        text_list_format(p, &about, "review: %s", facts.review);
    const result *r = counts ? result_load(p, graded_record_path(p, a->place), NULL) : NULL;
    r = r ? r : result_load(p, graded_record_path(p, kept), NULL);
    printf("%3u  %-6s  %-10s  %s\n", number, counts ? "counts" : "", score_text(p, r),
           encoding_one_line(p, text_join(p, about, ", "), 2 * KIB));
    return true;
}

static bool print_attempts(const attempts *a, fault *f)
{
    for (size_t i = 0; i < a->remarks.count; i++)
        printf("Note: %s.\n", a->remarks.items[i]);
    bool ok = true;
    for (unsigned number = 1; ok && number <= a->log.all.count; number++)
        ok = print_attempt(a, number, f);
    printf("Each score is from that attempt's last grading, without marks by hand.\nThe files are "
           "in %s/.\n",
           encoding_one_line(a->pool, graded_attempts_path(a->pool, a->place), 8 * KIB));
    return ok;
}

static bool list_or_choose(cli_call *call, const char *folder, const lab *l)
{
    pool *p = call->pool;
    fault *f = &call->fault;
    const char *place = class_find_student(p, folder, l, cli_operand(call, 1), f);
    attempts a = {0};
    uint64_t chosen = 0;
    if (!place || !attempts_open(p, place, l, &a, f) ||
        !cli_number(call, "choose", 1, a.log.all.count, &chosen))
        return false;
    if (chosen == 0)
        return print_attempts(&a, f);
    bool ok = attempts_choose(&a, (unsigned)chosen, f) && print_attempts(&a, f) &&
              class_reports_write(p, folder, f) && class_name_lower_scores(folder, l->name, f);
    if (ok && !path_exists(graded_record_path(p, place)))
        printf("Grade it with: clkit grade --lab %s --out %s\n", l->name,
               encoding_one_line(p, text_shell_word(p, folder), 8 * KIB));
    return ok;
}

static exit_status run_attempts(cli_call *call)
{
    fault *f = &call->fault;
    const char *folder = cli_operand(call, 0);
    if (!cli_operand(call, 1) || !cli_value(call, "lab")) {
        fault_input(f, "usage: clkit attempts DIR STUDENT --lab LAB [--choose N]");
        return cli_fail(call);
    }
    int lock = -1;
    const lab *l = cli_lock_graded_lab(call, folder, &lock);
    if (!l)
        return cli_fail(call);
    bool ok = list_or_choose(call, folder, l);
    close(lock);
    return ok ? EXIT_OK : cli_fail(call);
}

static const cli_option options[] = {
    {"lab", "LAB", "the lab (required)"},
    {"choose", "N", "let attempt N count; if it counts already, settle its review"},
    {0},
};

const cli_command attempts_command = {
    "attempts", "DIR STUDENT", 2, "List a student's attempts, or choose the one that counts",
    options,    run_attempts};
