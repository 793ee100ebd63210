// An export from start to end: the labs that it is for, none with a score that is out of date, their
// final grades, and their columns.
#include "class/export/export.h"

#include "base/encoding.h"
#include "class/export/term.h"
#include "class/marks/marks.h"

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

// ---- The whole export ----

typedef struct {
    const char *name;
    outdated_report outdated;
    roster *roster; // or NULL if the gradebook has no column for it
} chosen_lab;

typedef struct {
    pool *pool;
    const export_request *request;
    term term;
    LIST_OF(chosen_lab) chosen;
    bool is_whole_term; // several labs, of which the instructor named none
    text_list *remarks;
    fault *fault;
} export_job;

static bool keep_grade(const result *r, const char *place, void *context, fault *f)
{
    export_job *job = context;
    return term_add(job->pool, &job->term, r, place, f);
}

// Why the export is for one lab only, or NULL.
static const char *why_one_lab(const roster_options *options)
{
    const lms *system = lms_find(options->system);
    if (system && system->has_one_assignment)
        return ", since Moodle's worksheet is for one assignment";
    if (options->column || options->points)
        return ", since --column and --points are for one lab";
    return options->lab ? "" : NULL;
}

static bool choose_labs(export_job *job)
{
    pool *p = job->pool;
    const roster_options *options = &job->request->options;
    text_list all = {0};
    LIST_EACH(const term_lab, l, job->term.labs)
        text_list_add(p, &all, l->name);
    text_list_sort(all);
    for (size_t i = 0; i < all.count; i++)
        if (!options->lab || lab_name_matches(p, all.items[i], options->lab))
            LIST_APPEND(p, job->chosen, ((chosen_lab){.name = all.items[i]}));
    const char *why = why_one_lab(options);
    job->is_whole_term = job->chosen.count > 1 && !why;
    return job->chosen.count == 1 || job->is_whole_term ||
           fault_input(job->fault, "say with --lab which lab to export%s; %s has %s",
                       why && !options->lab && all.count ? why : "", job->request->folder,
                       all.count ? text_join(p, all, ", ") : "none");
}

static bool read_term(export_job *job)
{
    job->term = (term){0};
    return marks_visit(job->request->folder, NULL, keep_grade, job, job->fault);
}

static bool read_columns(export_job *job, sheet *s)
{
    pool *p = job->pool;
    const export_request *request = job->request;
    bytes saved = {0};
    if (!file_read(p, request->gradebook, SHEET_LIMIT, &saved, job->fault) ||
        !roster_parse_sheet(p, request->gradebook, saved, request->options.system, s, job->fault))
        return false;
    const char **filled_from = pool_alloc(p, sheet_width(s) * sizeof *filled_from);
    LIST_EACH(chosen_lab, c, job->chosen) {
        term_lab *l = term_find_lab(&job->term, c->name);
        roster_options options = request->options;
        options.lab = l->name;
        options.lab_title = l->title;
        if (job->is_whole_term && !roster_has_column(p, s, &options)) {
            text_list_format(p, job->remarks,
                             "%s is left out, since no one column is certainly its own; export it "
                             "with --lab and --column",
                             l->name);
            continue;
        }
        l->roster = c->roster = pool_alloc(p, sizeof *c->roster);
        if (!roster_read(p, s, &options, c->roster, job->fault))
            return false;
        size_t column = c->roster->column;
        if (filled_from[column])
            return fault_input(job->fault,
                               "the column '%s' could be for %s or for %s; export each with --lab "
                               "and --column",
                               sheet_text(s, s->header, column), filled_from[column], l->name);
        filled_from[column] = l->name;
    }
    return true;
}

static bool accept_lab(export_job *job, const chosen_lab *c)
{
    pool *p = job->pool;
    const char *folder = job->request->folder;
    term_lab *l = term_find_lab(&job->term, c->name);
    policy rules = {0};
    if (!policy_for_lab(p, &job->term.all_rules, c->name, &rules, job->fault) ||
        !policy_check_deadline(&rules, c->name, job->fault) ||
        !accept_scores(p, &c->outdated, &rules, folder, c->name, job->fault))
        return false;
    term_withhold_outdated(p, l, &c->outdated);
    if (c->outdated.judged_by_date > 0)
        text_list_format(p, job->remarks,
                         "an earlier clkit gave %zu of the scores. By the files' dates they "
                         "are current; to be certain, run: %s",
                         c->outdated.judged_by_date,
                         regrade_command(p, &c->outdated, folder, c->name));
    return true;
}

// The scores are read again after the search: a record that a running `grade` replaces in between
// is newer, and so not out of date.
static bool read_current_scores(export_job *job)
{
    const export_request *request = job->request;
    if (!graded_open_existing(request->folder, job->fault) || !read_term(job) || !choose_labs(job))
        return false;
    LIST_EACH(chosen_lab, c, job->chosen)
        if (!outdated_find(job->pool, request->folder, c->name, &c->outdated, job->fault))
            return false;
    if (!read_term(job))
        return false;
    LIST_EACH(const chosen_lab, c, job->chosen)
        if (!term_find_lab(&job->term, c->name))
            return fault_input(job->fault, "%s has just been removed from %s", c->name,
                               request->folder);
    return term_read_policy(job->pool, &job->term, request->folder, request->policy, job->fault);
}

// Canvas's file keeps the columns of every lab that is filled in.
static void keep_columns(pool *p, sheet *whole, const sheet *part)
{
    if (!part->kept)
        return;
    bool *kept = pool_alloc(p, sheet_width(whole) * sizeof *kept);
    for (size_t i = 0; i < sheet_width(whole); i++)
        kept[i] = part->kept[i] || (whole->kept && whole->kept[i]);
    whole->kept = kept;
}

static bool fill_column(export_job *job, const chosen_lab *c, export_outcome *outcome)
{
    pool *p = job->pool;
    const term_lab *l = term_find_lab(&job->term, c->name);
    roster *r = c->roster;
    exported_lab exported = {l->name, l->title, .roster = r};
    text_list remarks = {0};
    if (!export_fill(p, l, r, &exported.grades, &remarks, job->fault))
        return false;
    for (size_t i = 0; i < r->students.count; i++)
        if (l->matches[i].grade && !sheet_new_text(&r->sheet, r->students.items[i].row, r->column))
            index_add(p, &exported.unfilled, l->matches[i].grade->place, i);
    index_sort(exported.unfilled);
    for (size_t i = 0; i < remarks.count; i++) {
        if (!job->is_whole_term)
            text_list_add(p, job->remarks, remarks.items[i]);
        else if (remarks.items[i] == r->late_remark)
            text_list_add_once(p, job->remarks, remarks.items[i]);
        else
            text_list_format(p, job->remarks, "%s: %s", l->name, remarks.items[i]);
    }
    if (exported.grades.count > 0 || job->is_whole_term)
        text_list_format(p, job->remarks,
                         "filled in %zu of %zu rows of '%s' from %s, out of %g points",
                         exported.grades.count, r->students.count,
                         sheet_text(&r->sheet, r->sheet.header, r->column), l->name, r->points);
    if (exported.grades.count > 0) {
        keep_columns(p, outcome->sheet, &r->sheet);
        LIST_APPEND(p, outcome->labs, exported);
    }
    return true;
}

// A gradebook in which nobody's work was found is not the class's, and is not remembered. One whose
// work all waits for marks is.
static void remember_roster(export_job *job, const chosen_lab *c)
{
    const term_lab *l = term_find_lab(&job->term, c->name);
    bool fits = false;
    for (size_t row = 0; row < c->roster->students.count; row++)
        fits = fits || l->matches[row].grade;
    fault unsaved = {0};
    if (fits && !roster_remember(job->request->folder, c->name, c->roster, &unsaved))
        text_list_format(job->pool, job->remarks,
                         "the term's totals will not know this gradebook: %s", unsaved.message);
}

static bool refuse_empty(const export_job *job, bool has_column)
{
    bool unmarked = false;
    LIST_EACH(const chosen_lab, c, job->chosen)
        LIST_EACH(const export_grade, grade, term_find_lab(&job->term, c->name)->grades)
            unmarked = unmarked || text_equal(grade->no_grade, "unmarked");
    if (!has_column)
        return fault_input(job->fault, "say with --lab which lab to export, and with --column "
                                       "which column is its own");
    return fault_input(job->fault, "no grade could be filled in. %s",
                       unmarked ? "Checks wait for marks by hand; give them with 'clkit marks'."
                                : "If the ids are in another column, name it with --id-column.");
}

bool export_gradebook(pool *p, const export_request *request, export_outcome *outcome,
                      text_list *remarks, fault *f)
{
    export_job job = {p, request, .remarks = remarks, .fault = f};
    outcome->sheet = pool_alloc(p, sizeof *outcome->sheet);
    if (!read_current_scores(&job) || (!job.is_whole_term && !accept_lab(&job, job.chosen.items)) ||
        !read_columns(&job, outcome->sheet))
        return false;
    const roster *book = NULL;
    LIST_EACH(const chosen_lab, c, job.chosen) {
        book = c->roster ? c->roster : book;
        if (c->roster && job.is_whole_term && !accept_lab(&job, c))
            return false;
    }
    if (!book)
        return refuse_empty(&job, false);
    if ((term_has_late_days(&job.term) &&
         !term_find_rosters(p, &job.term, request->folder, book, f)) ||
        !term_grade(p, &job.term, f) || !term_check_times(&job.term, book, f))
        return false;
    LIST_EACH(const chosen_lab, c, job.chosen) {
        if (c->roster && !fill_column(&job, c, outcome))
            return false;
        if (c->roster)
            remember_roster(&job, c);
    }
    return outcome->labs.count > 0 || refuse_empty(&job, true);
}
