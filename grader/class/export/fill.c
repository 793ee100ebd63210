// Writes each row's final grade into the gradebook, and remarks on all that is not plain.
#include <math.h>
#include <string.h>

#include "class/export/term.h"

typedef struct {
    pool *pool;
    roster *roster;
    exported_grade_list *filled;
    text_list *remarks;
    size_t without_time;
} filling;

static void remark(const filling *job, const char *who, const char *what)
{
    text_list_format(job->pool, job->remarks, "%s %s", who, what);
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
    if (match->grade && text_equal(match->grade->no_grade, "unmarked"))
        return "has no grade (status unmarked): a check waits for its mark by hand";
    if (match->grade)
        return text_format(p, "has no grade (status %s)", match->grade->no_grade);
    return match->doubt ? match->doubt : "is in the gradebook but handed nothing in";
}

static void fill_row(filling *job, const roster_student *student, const row_match *match,
                     final_grade outcome)
{
    pool *p = job->pool;
    const char *who = matching_label(p, student->ids.items[0], student->name);
    const char *why = student->locked ? student->locked : outcome.remark;
    if (student->locked || !outcome.has_score) {
        remark(job, who,
               text_format(p, "%s; the cell is left as it is", why ? why : why_no_score(p, match)));
        return;
    }
    if (match->remark)
        remark(job, who, match->remark);
    if (why)
        remark(job, who, why);
    exported_grade filled = {student, match->grade, outcome,
                             grade_text(p, job->roster, outcome.score)};
    set_grade(job, student, who, filled.cell);
    LIST_APPEND(p, *job->filled, filled);
    job->without_time += outcome.time_unknown;
}

bool export_fill(pool *p, const term_lab *lab, roster *r, exported_grade_list *filled,
                 text_list *remarks, fault *f)
{
    filling job = {p, r, filled, .remarks = remarks};
    const policy *rules = &lab->rules;
    text_list_add_all(p, remarks, lab->remarks);
    for (size_t i = 0; i < r->students.count; i++)
        fill_row(&job, &r->students.items[i], &lab->matches[i], lab->finals[i]);
    for (size_t i = 0; i < rules->rules.count; i++) {
        const policy_rule *rule = &rules->rules.items[i];
        if (rule->student[0] && !rule->owner)
            remark(&job, text_format(p, "%s:%u: %s", rules->path, rule->line, rule->student),
                   "is not in the gradebook, so this rule did nothing");
    }
    if (job.without_time > 0 && r->missing_time_column)
        return fault_input(f,
                           "the deadline needs times of handing in, but %s has no column '%s'. "
                           "Download it in English, or add 'submitted' rules.",
                           r->sheet.path, r->missing_time_column);
    if (job.without_time > 0)
        remark(&job, text_format(p, "%zu of the submissions", job.without_time),
               "came with no time and no late mark, and count as on time");
    if (r->remark)
        text_list_add(p, remarks, r->remark);
    if (r->late_remark && policy_has_deadline(rules))
        text_list_add(p, remarks, r->late_remark);
    return true;
}
