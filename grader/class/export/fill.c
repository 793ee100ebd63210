// Works out each row's grade from its work and the policy, and remarks on all that is not plain.
#include <math.h>
#include <string.h>

#include "base/ini_file.h"
#include "class/export/export.h"

typedef struct {
    pool *pool;
    roster *roster;
    policy *rules;
    export_summary *summary;
    size_t without_time;
    fault *fault;
} filling;

static void remark(const filling *job, const char *who, const char *what)
{
    text_list_format(job->pool, &job->summary->remarks, "%s %s", who, what);
}

// An empty text leaves `*seconds` alone.
static bool read_time(const filling *job, const roster_student *student, const char *what,
                      const char *text, int64_t *seconds)
{
    const char *problem = text[0] ? value_date(job->pool, text, seconds) : NULL;
    const sheet *s = &job->roster->sheet;
    return !problem || ini_fault(job->fault, s->path, s->rows.items[student->row].line,
                                 "%s, '%s', %s", what, text, problem);
}

static bool describe_work(const filling *job, const roster_student *student, const row_match *match,
                          policy_case *work)
{
    pool *p = job->pool;
    const export_grade *grade = match->grade;
    text_list_add_all(p, &work->ids, student->ids);
    if (!grade)
        return true;
    if (match->by_own_id) {
        text_list_add(p, &work->ids, grade->handin.student);
        text_list_add_all(p, &work->ids, grade->handin.aliases);
    }
    work->has_score = !grade->no_grade;
    work->score = grade->score;
    work->marked_late = grade->handin.late;
    // Work that has its own time came through another system, whatever this one holds.
    work->held = grade->handin.submitted ? NULL : student->held;
    if (!policy_has_deadline(job->rules))
        return true;
    const char *time = grade->handin.submitted ? grade->handin.submitted : student->submitted;
    work->has_time = time[0] != '\0';
    // As in Moodle, an extension replaces the due date.
    return read_time(job, student, "the time of handing in", time, &work->submitted) &&
           read_time(job, student, "the due date", student->due, &work->own_due) &&
           read_time(job, student, "the extension", student->extension, &work->own_due);
}

// Never above the maximum, which Moodle would skip.
static const char *grade_text(pool *p, const roster *r, double score)
{
    double hundredths = fmin(round(score * r->points), floor(100 * r->points + 1e-6));
    char *text = text_format(p, "%.2f", hundredths / 100);
    *strchr(text, '.') = r->decimal_mark;
    return text;
}

// A grade that was typed in by hand must not go unnoticed.
static void set_grade(const filling *job, const roster_student *student, const char *who,
                      const char *text)
{
    roster *r = job->roster;
    const char *old = sheet_text(&r->sheet, student->row, r->column);
    double before = 0;
    double after = 0;
    if (!value_number(old, &before, NULL) && !value_number(text, &after, NULL) && before != after)
        remark(job, who, text_format(job->pool, "had %s, which becomes %s", old, text));
    sheet_set(job->pool, &r->sheet, student->row, r->column, text);
}

static const char *why_no_score(pool *p, const row_match *match)
{
    if (match->grade)
        return text_format(p, "has no grade (status %s)", match->grade->no_grade);
    return match->doubt ? match->doubt : "is in the gradebook but handed nothing in";
}

static bool fill_row(filling *job, const roster_student *student, const row_match *match)
{
    pool *p = job->pool;
    policy_case work = {0};
    const char *who = matching_label(p, student->ids.items[0], student->name);
    if (!describe_work(job, student, match, &work) ||
        !policy_claim(p, job->rules, work.ids, who, job->fault))
        return false;
    final_grade outcome = policy_apply(p, job->rules, &work);
    const char *why = student->locked ? student->locked : outcome.remark;
    if (student->locked || !outcome.has_score) {
        remark(job, who,
               text_format(p, "%s; the cell is left as it is", why ? why : why_no_score(p, match)));
        return true;
    }
    if (match->remark)
        remark(job, who, match->remark);
    if (why)
        remark(job, who, why);
    exported_grade filled = {student, match->grade, outcome,
                             grade_text(p, job->roster, outcome.score)};
    set_grade(job, student, who, filled.cell);
    LIST_APPEND(p, job->summary->filled, filled);
    job->without_time += outcome.time_unknown;
    return true;
}

bool export_fill(pool *p, roster *r, export_grade_list grades, policy *rules,
                 export_summary *summary, fault *f)
{
    filling job = {p, r, rules, summary, .fault = f};
    const row_match *matches = matching_find(p, r, grades, rules, &summary->remarks, f);
    bool ok = matches != NULL;
    for (size_t i = 0; ok && i < r->students.count; i++)
        ok = fill_row(&job, &r->students.items[i], &matches[i]);
    for (size_t i = 0; ok && i < rules->rules.count; i++) {
        const policy_rule *rule = &rules->rules.items[i];
        if (rule->student[0] && !rule->owner)
            remark(&job, text_format(p, "%s:%u: %s", rules->path, rule->line, rule->student),
                   "is not in the gradebook, so this rule did nothing");
    }
    if (ok && job.without_time > 0 && r->missing_time_column)
        return fault_input(f,
                           "the deadline needs times of handing in, but %s has no column '%s'. "
                           "Download it in English, or add 'submitted' rules.",
                           r->sheet.path, r->missing_time_column);
    if (job.without_time > 0)
        remark(&job, text_format(p, "%zu of the submissions", job.without_time),
               "came with no time and no late mark, and count as on time");
    if (r->remark)
        text_list_add(p, &summary->remarks, r->remark);
    if (r->late_remark && policy_has_deadline(rules))
        text_list_add(p, &summary->remarks, r->late_remark);
    return ok;
}
