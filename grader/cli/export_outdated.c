#include "cli/export_outdated.h"

#include "base/encoding.h"
#include "class/export/index.h"

enum { MOST_NAMED = 10, LONGEST_ID = 60 };

static const char *const cause_texts[OUTDATED_CAUSES] = {
    [OUTDATED_LAB] = "the lab has changed (lab.ini, hidden.ini, or a given .c or .h file)",
    [OUTDATED_SEED] = "the seed has changed",
    [OUTDATED_FILES] = "other files count now",
    [OUTDATED_ATTEMPT] = "another attempt counts now"};

static text_index overridden_ids(pool *p, const policy *rules)
{
    text_index ids = {0};
    for (size_t i = 0; i < rules->rules.count; i++)
        if (rules->rules.items[i].kind == POLICY_OVERRIDE)
            index_add(p, &ids, text_lower(p, rules->rules.items[i].student), i);
    index_sort(ids);
    return ids;
}

static bool is_among(pool *p, const outdated_score *score, text_index ids)
{
    for (size_t i = 0; i < score->ids.count; i++)
        if (index_find(ids, text_lower(p, score->ids.items[i])).count > 0)
            return true;
    return false;
}

static const char *name_some(pool *p, text_list students)
{
    text_list named = {0};
    for (size_t i = 0; i < students.count && i < MOST_NAMED; i++)
        text_list_add(p, &named, encoding_one_line(p, students.items[i], LONGEST_ID));
    const char *names = text_join(p, named, ", ");
    size_t others = students.count - named.count;
    return others > 0 ? text_format(p, "%s and %zu more", names, others) : names;
}

const char *export_regrade_command(pool *p, const outdated_report *report, const char *folder,
                                   const char *lab_name)
{
    const char *prefix =
        report->course && !report->course_is_usual
            ? text_format(p, "CLKIT_COURSE=%s ", text_shell_word(p, report->course))
            : "";
    return encoding_one_line(p,
                             text_format(p, "%sclkit grade --lab %s --out %s", prefix,
                                         text_shell_word(p, lab_name), text_shell_word(p, folder)),
                             KIB);
}

bool export_accept_scores(pool *p, const outdated_report *report, const policy *rules,
                          const char *folder, const char *lab_name, fault *f)
{
    text_index overridden = overridden_ids(p, rules);
    text_list students[OUTDATED_CAUSES] = {0};
    size_t count = 0;
    for (size_t i = 0; i < report->scores.count; i++) {
        const outdated_score *score = &report->scores.items[i];
        if (!is_among(p, score, overridden)) {
            text_list_add(p, &students[score->cause], score->ids.items[0]);
            count++;
        }
    }
    if (count == 0)
        return true;
    text_list lines = {0};
    for (size_t cause = 0; cause < OUTDATED_CAUSES; cause++)
        if (students[cause].count > 0)
            text_list_add(
                p, &lines,
                text_format(p, "  %s: %s", name_some(p, students[cause]), cause_texts[cause]));
    text_list_add(p, &lines,
                  text_format(p, "Run this, and export again:\n  %s",
                              export_regrade_command(p, report, folder, lab_name)));
    if (students[OUTDATED_LAB].count > 0)
        text_list_add(p, &lines,
                      text_format(p,
                                  "The lab is that of %s. If you graded with another course, set "
                                  "CLKIT_COURSE to its folder instead.",
                                  encoding_one_line(p, report->course, KIB)));
    return fault_input(f, "nothing is exported, because %zu score%s out of date.\n%s", count,
                       count == 1 ? " is" : "s are", text_join(p, lines, "\n"));
}

void export_withhold_outdated(pool *p, const outdated_report *report, export_grade_list grades)
{
    text_index outdated = {0};
    for (size_t i = 0; i < report->scores.count; i++)
        index_add(p, &outdated, report->scores.items[i].ids.items[0], i);
    index_sort(outdated);
    for (size_t i = 0; i < grades.count; i++)
        if (index_find(outdated, grades.items[i].handin.student).count > 0)
            grades.items[i].standing = "out of date";
}
