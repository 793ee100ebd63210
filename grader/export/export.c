#include "export/export.h"

#include <math.h>
#include <string.h>

#include "base/ini_file.h"
#include "export/values.h"
#include "result/gradebook.h"

typedef struct {
    pool *pool;
    export_grade_list *grades;
} loader;

static const char *kept(pool *p, const char *text)
{
    return text ? text_copy(p, text, strlen(text)) : NULL;
}

static bool keep_grade(const result *r, const char *place, void *context, fault *f)
{
    const loader *in = context;
    pool *p = in->pool;
    if (!r->handin.student || result_max_score(r) == 0)
        return fault_input(f, "%s.json is no student's record", place);
    export_grade grade = {.lab = kept(p, r->lab),
                          .handin = {.student = kept(p, r->handin.student),
                                     .name = kept(p, r->handin.name),
                                     .submitted = kept(p, r->handin.submitted),
                                     .late = r->handin.late},
                          .standing = result_standing(r),
                          .score = 100.0 * result_score(r) / result_max_score(r)};
    for (size_t i = 0; i < r->handin.aliases.count; i++)
        text_list_add(p, &grade.handin.aliases, kept(p, r->handin.aliases.items[i]));
    LIST_APPEND(p, *in->grades, grade);
    return true;
}

bool export_load_grades(pool *p, const char *folder, export_grade_list *grades, fault *f)
{
    return gradebook_open_existing(folder, f) &&
           gradebook_visit(folder, keep_grade, &(loader){p, grades}, f);
}

typedef struct {
    pool *pool;
    roster *roster;
    policy *rules;
    export_summary *summary;
    size_t without_time;
    fault *fault;
} filling;

// 0 for no match. The source's id in the system's own column is the best, so that it wins over a
// number that happens to be someone else's in another column.
static int match_quality(const roster_student *student, const export_grade *grade)
{
    int best = 0;
    for (size_t i = 0; i < student->ids.count; i++) {
        if (value_same_id(student->ids.items[i], grade->handin.student))
            return i == 0 ? 3 : 2;
        for (size_t a = 0; a < grade->handin.aliases.count; a++)
            best = best || value_same_id(student->ids.items[i], grade->handin.aliases.items[a]);
    }
    return best;
}

static const char *label(pool *p, const char *id, const char *name)
{
    return name && name[0] && !text_equal(id, name) ? text_format(p, "%s (%s)", id, name) : id;
}

static void remark(const filling *job, const char *who, const char *what)
{
    text_list_add(job->pool, &job->summary->remarks, text_format(job->pool, "%s %s", who, what));
}

static bool find_row(const filling *job, const export_grade *grade, size_t *index)
{
    const roster *r = job->roster;
    int best = 0;
    size_t rival = SIZE_MAX;
    *index = SIZE_MAX;
    for (size_t i = 0; i < r->students.count; i++) {
        int quality = match_quality(&r->students.items[i], grade);
        if (quality > best) {
            best = quality;
            *index = i;
            rival = SIZE_MAX;
        } else if (quality == best && best > 0) {
            rival = i;
        }
    }
    return rival == SIZE_MAX ||
           fault_input(job->fault, "%s could be the student on line %u or on line %u of %s",
                       grade->handin.student,
                       r->sheet.rows.items[r->students.items[*index].row].line,
                       r->sheet.rows.items[r->students.items[rival].row].line, r->sheet.path);
}

static bool describe_work(const filling *job, const roster_student *student,
                          const export_grade *grade, policy_case *work)
{
    pool *p = job->pool;
    for (size_t i = 0; i < student->ids.count; i++)
        text_list_add(p, &work->ids, student->ids.items[i]);
    if (!grade)
        return true;
    text_list_add(p, &work->ids, grade->handin.student);
    for (size_t i = 0; i < grade->handin.aliases.count; i++)
        text_list_add(p, &work->ids, grade->handin.aliases.items[i]);
    work->has_score = text_equal(grade->standing, "graded");
    work->score = grade->score;
    work->marked_late = grade->handin.late;
    const char *time = grade->handin.submitted ? grade->handin.submitted : student->submitted;
    work->has_time = time[0] != '\0' && policy_has_deadline(job->rules);
    const char *problem = work->has_time ? value_moment(p, time, &work->submitted) : NULL;
    const sheet *s = &job->roster->sheet;
    return !problem || ini_fault(job->fault, s->path, s->rows.items[student->row].line,
                                 "the time of handing in, '%s', %s", time, problem);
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
    r->sheet.rows.items[student->row].new_text = text;
}

static bool fill_row(filling *job, const roster_student *student, const export_grade *grade)
{
    pool *p = job->pool;
    policy_case work = {0};
    const char *who = label(p, student->ids.items[0], student->name);
    if (!describe_work(job, student, grade, &work) ||
        !policy_claim(job->rules, work.ids, who, job->fault))
        return false;
    policy_outcome outcome = policy_apply(p, job->rules, &work);
    const char *why = outcome.remark;
    if (student->locked)
        why = student->locked;
    else if (!why && !outcome.has_score)
        why = grade ? text_format(p, "has no grade (status %s)", grade->standing)
                    : "is in the gradebook but handed nothing in";
    if (student->locked || !outcome.has_score) {
        remark(job, who, text_format(p, "%s; the cell is left as it is", why));
        return true;
    }
    if (why)
        remark(job, who, why);
    set_grade(job, student, who, grade_text(p, job->roster, outcome.score));
    job->summary->filled++;
    job->without_time += outcome.time_unknown;
    return true;
}

// For each student of the roster, one more than the index of their grade, or 0.
static size_t *match_all(const filling *job, export_grade_list grades)
{
    size_t *matches = pool_alloc(job->pool, job->roster->students.count * sizeof *matches);
    for (size_t i = 0; i < grades.count; i++) {
        const handin_facts *facts = &grades.items[i].handin;
        size_t row = 0;
        if (!find_row(job, &grades.items[i], &row))
            return NULL;
        if (row == SIZE_MAX) {
            remark(job, label(job->pool, facts->student, facts->name),
                   "handed work in but is not in the gradebook");
        } else if (matches[row]) {
            fault_input(job->fault,
                        "%s and %s are one student in the gradebook; remove one from the "
                        "graded folder",
                        grades.items[matches[row] - 1].handin.student, facts->student);
            return NULL;
        } else {
            matches[row] = i + 1;
        }
    }
    return matches;
}

bool export_fill(pool *p, roster *r, export_grade_list grades, policy *rules,
                 export_summary *summary, fault *f)
{
    filling job = {p, r, rules, summary, .fault = f};
    const size_t *matches = match_all(&job, grades);
    bool ok = matches != NULL;
    for (size_t i = 0; ok && i < r->students.count; i++)
        ok = fill_row(&job, &r->students.items[i],
                      matches[i] ? &grades.items[matches[i] - 1] : NULL);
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
    return ok;
}
