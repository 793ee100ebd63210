// Works out every final grade of a term, lab by lab in the order of the deadlines.
#include "class/export/term.h"

#include <string.h>

#include "base/ini_file.h"

term_lab *term_find_lab(const term *t, const char *name)
{
    LIST_EACH(term_lab, l, t->labs)
        if (text_equal(l->name, name))
            return l;
    return NULL;
}

bool term_has_late_days(const term *t)
{
    LIST_EACH(const policy_rule, rule, t->all_rules.rules)
        if (rule->kind == POLICY_LATE_DAYS && rule->count > 0)
            return true;
    return false;
}

// An empty text leaves `*seconds` alone.
static bool read_time(pool *p, const roster *r, const roster_student *student, const char *what,
                      const char *text, int64_t *seconds, fault *f)
{
    const char *problem = text[0] ? value_date(p, text, seconds) : NULL;
    return !problem ||
           ini_fault(f, r->sheet.path, student->line, "%s, '%s', %s", what, text, problem);
}

static bool describe_work(pool *p, const term_lab *l, size_t row, policy_case *work, fault *f)
{
    const roster *r = l->roster;
    const roster_student *student = &r->students.items[row];
    const row_match *match = &l->matches[row];
    const export_grade *grade = match->grade;
    work->ids = match->ids;
    if (!grade)
        return true;
    const roster_student *sender = student;
    if (match->teammate) {
        sender = &r->students.items[match->teammate - l->matches];
        work->handed_in_by = match->teammate->ids;
    }
    work->has_score = !grade->no_grade;
    work->awaits_score = !work->has_score;
    work->score = grade->score;
    work->marked_late = grade->handin.late;
    // Work that has its own time came through another system, whatever this one holds.
    work->held = grade->handin.submitted ? NULL : sender->held;
    if (!policy_has_deadline(&l->rules))
        return true;
    const char *time = grade->handin.submitted ? grade->handin.submitted : sender->submitted;
    work->has_time = time[0] != '\0';
    // As in Moodle, an extension replaces the due date.
    return read_time(p, r, sender, "the time of handing in", time, &work->submitted, f) &&
           read_time(p, r, student, "the due date", student->due, &work->own_due, f) &&
           read_time(p, r, student, "the extension", student->extension, &work->own_due, f);
}

static bool grade_row(pool *p, term *t, term_lab *l, size_t row, fault *f)
{
    const roster_student *listed = &l->roster->students.items[row];
    term_student *student = &t->students.items[l->students[row]];
    policy_case work = {.late_days_left = student->late_days - student->late_days_spent,
                        .unsettled_lab = student->unsettled_lab};
    const char *who = matching_label(p, listed->ids.items[0], listed->name);
    if (!describe_work(p, l, row, &work, f) || !policy_claim(p, &l->rules, work.ids, who, f))
        return false;
    l->finals[row] = policy_apply(p, &l->rules, &work);
    student->late_days_spent += l->finals[row].late_days;
    if (l->finals[row].lateness_unknown && !student->unsettled_lab)
        student->unsettled_lab = l->name;
    return true;
}

// Labs without a deadline come last.
static int by_deadline(const void *left, const void *right)
{
    const term_lab *a = left;
    const term_lab *b = right;
    if (a->due == b->due)
        return strcmp(a->name, b->name);
    return b->due == 0 || (a->due != 0 && a->due < b->due) ? -1 : 1;
}

static bool match_lab(pool *p, term *t, term_lab *l, fault *f)
{
    l->matches = matching_find(p, l->roster, l->grades, &l->rules, &l->remarks, f);
    if (!l->matches)
        return false;
    l->finals = pool_alloc(p, (l->roster->students.count + 1) * sizeof *l->finals);
    term_link_students(p, t, l);
    return true;
}

bool term_grade(pool *p, term *t, fault *f)
{
    if (!policy_for_lab(p, &t->all_rules, NULL, &t->rules, f))
        return false;
    LIST_EACH(term_lab, l, t->labs) {
        if (l->roster && !policy_for_lab(p, &t->all_rules, l->name, &l->rules, f))
            return false;
        l->due = policy_due(p, &l->rules, (text_list){0});
    }
    LIST_SORT(t->labs, by_deadline);
    LIST_EACH(term_lab, l, t->labs)
        if (l->roster && !match_lab(p, t, l, f))
            return false;
    LIST_EACH(term_student, student, t->students) {
        const policy_rule *budget = policy_rule_for(p, &t->rules, POLICY_LATE_DAYS, student->ids);
        student->late_days = budget ? budget->count : 0;
    }
    LIST_EACH(term_lab, l, t->labs)
        for (size_t row = 0; l->roster && row < l->roster->students.count; row++)
            if (!grade_row(p, t, l, row, f))
                return false;
    return true;
}

static bool lacks_times(const term_lab *l)
{
    for (size_t row = 0; l->roster_is_guess && row < l->roster->students.count; row++)
        if (l->finals[row].time_unknown ||
            (l->matches[row].grade && l->matches[row].grade->no_grade &&
             !l->matches[row].grade->handin.submitted))
            return true;
    return false;
}

bool term_check_times(const term *t, const roster *book, fault *f)
{
    const term_lab *unseen = NULL;
    LIST_EACH(const term_lab, l, t->labs) {
        if (!book->is_of_one_assignment || !l->due)
            continue;
        if (l->roster == book && unseen)
            return fault_input(
                f,
                "late days are spent in the order of the deadlines, and only its own "
                "worksheet says when %s was handed in; export that lab first",
                unseen->name);
        unseen = !unseen && lacks_times(l) ? l : unseen;
    }
    return true;
}
