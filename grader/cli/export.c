// clkit export: prints the instructor's own gradebook with the grades filled in.
#include <stdio.h>
#include <strings.h>

#include "base/encoding.h"
#include "base/file.h"
#include "class/export/export.h"
#include "cli/cli.h"
#include "cli/export_outdated.h"
#include "course/course.h"

#define POLICY_NAME "policy.csv"

static bool choose_lab(cli_call *call, export_grade_list *grades, const char **lab)
{
    pool *p = call->pool;
    const char *wanted = cli_value(call, "lab");
    text_list all = {0};
    text_list chosen = {0};
    size_t kept = 0;
    for (size_t i = 0; i < grades->count; i++) {
        const char *name = grades->items[i].lab;
        bool is_wanted = !wanted || lab_name_matches(p, name, wanted);
        if (is_wanted && !text_list_has(chosen, name))
            text_list_add(p, &chosen, name);
        if (!text_list_has(all, name))
            text_list_add(p, &all, name);
        if (is_wanted)
            grades->items[kept++] = grades->items[i];
    }
    grades->count = kept;
    if (chosen.count != 1)
        return fault_input(&call->fault, "say with --lab which lab to export; %s has %s",
                           cli_operand(call, 0), all.count ? text_join(p, all, ", ") : "none");
    *lab = chosen.items[0];
    return true;
}

// What a spreadsheet, an editor or a browser makes of the name. Passing such a file over would
// drop every penalty and override.
static bool is_misnamed_policy(const char *name)
{
    static const char *const usual[] = {"policy.xlsx",    "policy.xls",     "policy.ods",
                                        "policy.numbers", "policy.csv.csv", "policy.csv.txt"};
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (text_equal(name, usual[i]))
            return true;
    return text_starts(name, "policy (") && text_ends(name, ").csv");
}

// `*path` stays NULL if the folder has no policy.
static bool find_policy(cli_call *call, const char **path)
{
    pool *p = call->pool;
    const char *folder = cli_operand(call, 0);
    text_list names = {0};
    text_list policies = {0};
    text_list misnamed = {0};
    if (!folder_list(p, folder, &names, &call->fault))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        if (strcasecmp(names.items[i], POLICY_NAME) == 0)
            text_list_add(p, &policies, names.items[i]);
        else if (is_misnamed_policy(text_lower(p, names.items[i])))
            text_list_add(p, &misnamed, encoding_one_line(p, names.items[i], 200));
    }
    if (policies.count > 1)
        return fault_input(&call->fault,
                           "%s holds %s; remove all but one, or name it with --policy", folder,
                           text_join(p, policies, " and "));
    if (policies.count == 0 && misnamed.count > 0)
        return fault_input(&call->fault,
                           "%s holds %s, but no " POLICY_NAME ". Save the policy as CSV under that "
                           "name, name it with --policy, or move it out of the folder.",
                           folder, text_join(p, misnamed, " and "));
    *path = policies.count > 0 ? path_join(p, folder, policies.items[0]) : NULL;
    return true;
}

static bool read_policy(cli_call *call, const char *lab, policy *rules)
{
    pool *p = call->pool;
    const char *path = cli_value(call, "policy");
    if (!path && !find_policy(call, &path))
        return false;
    if (!path)
        return true;
    text_list labs = {0};
    fault no_course = {0};
    const course *c = course_open_trusted(p, NULL, &no_course);
    for (size_t i = 0; c && i < c->labs.count; i++)
        text_list_add(p, &labs, c->labs.items[i]);
    text_list_add(p, &labs, lab);
    bytes saved = {0};
    return file_read(p, path, MIB, &saved, &call->fault) &&
           policy_parse(p, path, saved, lab, labs, rules, &call->fault);
}

static bool read_roster(cli_call *call, const export_grade *any, roster *r)
{
    const char *path = cli_value(call, "into");
    roster_options options = {.system = cli_value(call, "to"),
                              .lab = any->lab,
                              .column = cli_value(call, "column"),
                              .id_column = cli_value(call, "id-column"),
                              .points = cli_value(call, "points"),
                              .lab_title = any->title};
    bytes saved = {0};
    return file_read(call->pool, path, SHEET_LIMIT, &saved, &call->fault) &&
           roster_parse(call->pool, path, saved, &options, r, &call->fault);
}

static void tell(pool *p, const char *text)
{
    fprintf(stderr, "clkit: %s\n", encoding_one_line(p, text, 2000));
}

static bool read_scores(cli_call *call, export_grade_list *grades, const char **lab, policy *rules)
{
    pool *p = call->pool;
    const char *folder = cli_operand(call, 0);
    // Before the scores are read: a record that a running `grade` replaces in between is newer.
    outdated_report report = {0};
    fault unchecked = {0};
    bool checked = outdated_find(p, folder, cli_value(call, "lab"), &report, &unchecked);
    if (!export_load_grades(p, folder, grades, &call->fault) || !choose_lab(call, grades, lab) ||
        !read_policy(call, *lab, rules))
        return false;
    if (!checked) {
        call->fault = unchecked;
        return false;
    }
    if (!export_accept_scores(p, &report, rules, folder, *lab, &call->fault))
        return false;
    export_withhold_outdated(p, &report, *grades);
    if (report.judged_by_date > 0)
        tell(p,
             text_format(p,
                         "an earlier clkit gave %zu of the scores. By the files' dates they "
                         "are current; to be certain, run: %s",
                         report.judged_by_date, export_regrade_command(p, &report, folder, *lab)));
    return true;
}

static exit_status run_export(cli_call *call)
{
    pool *p = call->pool;
    const char *folder = cli_operand(call, 0);
    if (!folder || !cli_value(call, "to") || !cli_value(call, "into")) {
        fault_input(&call->fault,
                    "usage: clkit export DIR --to canvas|moodle|blackboard --into FILE");
        return cli_fail(call);
    }
    export_grade_list grades = {0};
    const char *lab = NULL;
    policy rules = {0};
    roster r = {0};
    export_summary summary = {0};
    if (!read_scores(call, &grades, &lab, &rules) || !read_roster(call, &grades.items[0], &r) ||
        !export_fill(p, &r, grades, &rules, &summary, &call->fault))
        return cli_fail(call);
    for (size_t i = 0; i < summary.remarks.count; i++)
        tell(p, summary.remarks.items[i]);
    if (summary.filled == 0) {
        fault_input(&call->fault, "no grade could be filled in. If the ids are in another column, "
                                  "name it with --id-column.");
        return cli_fail(call);
    }
    tell(p, text_format(p, "filled in %zu of %zu rows of '%s' from %s, out of %g points",
                        summary.filled, r.students.count,
                        sheet_text(&r.sheet, r.sheet.header, r.column), lab, r.points));
    bytes filled = sheet_render(p, &r.sheet, r.column);
    fwrite(filled.data, 1, filled.size, stdout);
    return EXIT_OK;
}

static const cli_option options[] = {
    {"to", "SYSTEM", "canvas, moodle or blackboard (required)"},
    {"into", "FILE", "the gradebook that you downloaded (required); it is not changed"},
    {"lab", "LAB", "which lab, if the folder holds several"},
    {"column", "NAME", "the grade's column, or part of its title"},
    {"id-column", "NAME", "a further column that holds students' ids"},
    {"points", "N", "scale to N points, not to those that the gradebook gives"},
    {"policy", "FILE", "deadlines, extensions and overrides; by default DIR/policy.csv"},
    {0},
};

const cli_command export_command = {
    "export", "DIR", 1, "Print your gradebook with the grades filled in", options, run_export};
