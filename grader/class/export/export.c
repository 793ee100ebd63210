// Gathers what an export needs: the grades of one lab, none of them out of date, and the policy.
#include "class/export/export.h"

#include <string.h>
#include <strings.h>

#include "base/encoding.h"
#include "class/folder/folder.h"

// ---- The grades and the policy ----

typedef struct {
    pool *pool;
    export_grade_list *grades;
} grade_loader;

static bool keep_grade(const result *r, const char *place, void *context, fault *f)
{
    const grade_loader *in = context;
    pool *p = in->pool;
    if (!r->handin.student || result_max_score(r) == 0)
        return fault_input(f, "%s.json is no student's record", place);
    export_grade grade = {.lab = text_keep(p, r->lab),
                          .handin = {.student = text_keep(p, r->handin.student),
                                     .name = text_keep(p, r->handin.name),
                                     .submitted = text_keep(p, r->handin.submitted),
                                     .late = r->handin.late},
                          .no_grade = result_is_grade(r) ? NULL : result_standing(r),
                          .score = 100.0 * result_score(r) / result_max_score(r),
                          .title = text_keep(p, r->title),
                          .place = text_keep(p, place)};
    text_list_keep_all(p, &grade.handin.aliases, r->handin.aliases);
    LIST_APPEND(p, *in->grades, grade);
    return true;
}

#define POLICY_NAME "policy.csv"

static bool choose_lab(pool *p, const export_request *request, export_grade_list *grades,
                       const char **lab_name, fault *f)
{
    const char *wanted = request->options.lab;
    text_list all = {0};
    text_list chosen = {0};
    size_t kept = 0;
    for (size_t i = 0; i < grades->count; i++) {
        const char *name = grades->items[i].lab;
        text_list_add_once(p, &all, name);
        if (wanted && !lab_name_matches(p, name, wanted))
            continue;
        text_list_add_once(p, &chosen, name);
        grades->items[kept++] = grades->items[i];
    }
    grades->count = kept;
    if (chosen.count != 1)
        return fault_input(f, "say with --lab which lab to export; %s has %s", request->folder,
                           all.count ? text_join(p, all, ", ") : "none");
    *lab_name = chosen.items[0];
    return true;
}

// What a spreadsheet, an editor or a browser makes of the name. Passing such a file over would
// drop every penalty and override.
static bool is_misnamed_policy(const char *name)
{
    static const char *usual[] = {"policy.xlsx",    "policy.xls",     "policy.ods",
                                  "policy.numbers", "policy.csv.csv", "policy.csv.txt"};
    return text_list_has((text_list){usual, COUNT_OF(usual)}, name) ||
           (text_starts(name, "policy (") && text_ends(name, ").csv"));
}

// `*path` stays NULL if the folder has no policy.
static bool find_policy(pool *p, const export_request *request, const char **path, fault *f)
{
    const char *folder = request->folder;
    text_list names = {0};
    text_list policies = {0};
    text_list misnamed = {0};
    if (!folder_list(p, folder, &names, f))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        if (strcasecmp(names.items[i], POLICY_NAME) == 0)
            text_list_add(p, &policies, names.items[i]);
        else if (is_misnamed_policy(text_lower(p, names.items[i])))
            text_list_add(p, &misnamed, encoding_one_line(p, names.items[i], 200));
    }
    if (policies.count > 1)
        return fault_input(f, "%s holds %s; remove all but one, or name it with --policy", folder,
                           text_join(p, policies, " and "));
    if (policies.count == 0 && misnamed.count > 0)
        return fault_input(f,
                           "%s holds %s, but no " POLICY_NAME ". Save the policy as CSV under that "
                           "name, name it with --policy, or move it out of the folder.",
                           folder, text_join(p, misnamed, " and "));
    *path = policies.count > 0 ? path_join(p, folder, policies.items[0]) : NULL;
    return true;
}

static bool read_policy(pool *p, const export_request *request, const char *lab_name, policy *rules,
                        fault *f)
{
    const char *path = request->policy;
    if (!path && !find_policy(p, request, &path, f))
        return false;
    if (!path)
        return true;
    text_list labs = {0};
    const course *c = course_open_trusted(p, NULL, NULL);
    if (c)
        text_list_add_all(p, &labs, c->labs);
    text_list_add(p, &labs, lab_name);
    bytes saved = {0};
    return file_read(p, path, MIB, &saved, f) &&
           policy_parse(p, path, saved, lab_name, labs, rules, f);
}

// ---- Scores that are out of date ----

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

static const char *regrade_command(pool *p, const outdated_report *report, const char *folder,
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

// False if an outdated score would be exported. An override takes the place of its student's score.
static bool accept_scores(pool *p, const outdated_report *report, const policy *rules,
                          const char *folder, const char *lab_name, fault *f)
{
    text_index overridden = overridden_ids(p, rules);
    text_list students[OUTDATED_CAUSES] = {0};
    size_t count = 0;
    LIST_EACH(const outdated_score, score, report->scores) {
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
            text_list_format(p, &lines, "  %s: %s", name_some(p, students[cause]),
                             cause_texts[cause]);
    text_list_format(p, &lines, "Run this, and export again:\n  %s",
                     regrade_command(p, report, folder, lab_name));
    if (students[OUTDATED_LAB].count > 0)
        text_list_format(p, &lines,
                         "The lab is that of %s. If you graded with another course, set "
                         "CLKIT_COURSE to its folder instead.",
                         encoding_one_line(p, report->course, KIB));
    return fault_input(f, "nothing is exported, because %zu score%s out of date.\n%s", count,
                       count == 1 ? " is" : "s are", text_join(p, lines, "\n"));
}

// An override excuses an outdated score, but the rest of a team must not get it either.
static void withhold_outdated(pool *p, const outdated_report *report, export_grade_list grades)
{
    text_index outdated = {0};
    for (size_t i = 0; i < report->scores.count; i++)
        index_add(p, &outdated, report->scores.items[i].ids.items[0], i);
    index_sort(outdated);
    for (size_t i = 0; i < grades.count; i++)
        if (index_find(outdated, grades.items[i].handin.student).count > 0)
            grades.items[i].no_grade = "out of date";
}

// ---- The whole export ----

static bool read_scores(pool *p, const export_request *request, export_grade_list *grades,
                        policy *rules, text_list *remarks, fault *f)
{
    const char *folder = request->folder;
    // Before the scores are read: a record that a running `grade` replaces in between is newer.
    outdated_report report = {0};
    fault unchecked = {0};
    bool checked = outdated_find(p, folder, request->options.lab, &report, &unchecked);
    const char *name = NULL;
    if (!graded_open_existing(folder, f) ||
        !graded_visit(folder, NULL, keep_grade, &(grade_loader){p, grades}, f) ||
        !choose_lab(p, request, grades, &name, f) || !read_policy(p, request, name, rules, f))
        return false;
    if (!checked) {
        *f = unchecked;
        return false;
    }
    if (!accept_scores(p, &report, rules, folder, name, f))
        return false;
    withhold_outdated(p, &report, *grades);
    if (report.judged_by_date > 0)
        text_list_format(p, remarks,
                         "an earlier clkit gave %zu of the scores. By the files' dates they "
                         "are current; to be certain, run: %s",
                         report.judged_by_date, regrade_command(p, &report, folder, name));
    return true;
}

bool export_gradebook(pool *p, const export_request *request, export_outcome *outcome,
                      text_list *remarks, fault *f)
{
    export_grade_list grades = {0};
    policy rules = {0};
    if (!read_scores(p, request, &grades, &rules, remarks, f))
        return false;
    roster_options options = request->options;
    options.lab = grades.items[0].lab;
    options.lab_title = grades.items[0].title;
    bytes saved = {0};
    roster *r = pool_alloc(p, sizeof *r);
    export_summary summary = {0};
    if (!file_read(p, request->gradebook, SHEET_LIMIT, &saved, f) ||
        !roster_parse(p, request->gradebook, saved, &options, r, f) ||
        !export_fill(p, r, grades, &rules, &summary, f))
        return false;
    text_list_add_all(p, remarks, summary.remarks);
    if (summary.filled.count == 0)
        return fault_input(f, "no grade could be filled in. If the ids are in another column, "
                              "name it with --id-column.");
    text_list_format(p, remarks, "filled in %zu of %zu rows of '%s' from %s, out of %g points",
                     summary.filled.count, r->students.count,
                     sheet_text(&r->sheet, r->sheet.header, r->column), options.lab, r->points);
    outcome->sheet = &r->sheet;
    LIST_APPEND(p, outcome->labs,
                ((exported_lab){options.lab, options.lab_title, r, summary.filled}));
    return true;
}
