// The instructor's 'work' rules come first, then a group's name, and then ids with names that fit.
#include "class/export/matching.h"

#include <string.h>

#include "base/ini_file.h"
#include "class/export/likeness.h"
#include "class/export/values.h"

typedef struct {
    pool *pool;
    const roster *roster;
    export_grade_list grades;
    text_index rows_by_id;
    text_index rows_by_group;
    row_match *matches;
    bool *row_is_ruled;
    bool *grade_is_ruled;
    text_list *remarks;
    fault *fault;
} matcher;

const char *matching_label(pool *p, const char *id, const char *name)
{
    return name && name[0] && !text_equal(id, name) ? text_format(p, "%s (%s)", id, name) : id;
}

static const char *work_label(const matcher *m, const export_grade *grade)
{
    return matching_label(m->pool, grade->handin.student, grade->handin.name);
}

// A source that has no names repeats the id.
static const char *name_or_id(const export_grade *grade)
{
    return grade->handin.name && grade->handin.name[0] ? grade->handin.name : grade->handin.student;
}

static unsigned line_of(const matcher *m, size_t row)
{
    return m->roster->sheet.rows.items[m->roster->students.items[row].row].line;
}

static void index_rows(matcher *m)
{
    pool *p = m->pool;
    for (size_t row = 0; row < m->roster->students.count; row++) {
        const roster_student *student = &m->roster->students.items[row];
        for (size_t i = 0; i < student->ids.count; i++)
            index_add(p, &m->rows_by_id, value_id_key(p, student->ids.items[i]), row);
        if (student->group[0])
            index_add(p, &m->rows_by_group, likeness_group_key(p, student->group), row);
    }
    index_sort(m->rows_by_id);
    index_sort(m->rows_by_group);
}

// ---- By a rule ----

static bool follow_rules(matcher *m, const policy *rules)
{
    pool *p = m->pool;
    text_index by_id = {0};
    text_index by_name = {0};
    for (size_t i = 0; i < m->grades.count; i++) {
        index_add(p, &by_id, value_id_key(p, m->grades.items[i].handin.student), i);
        index_add(p, &by_name, likeness_group_key(p, name_or_id(&m->grades.items[i])), i);
    }
    index_sort(by_id);
    index_sort(by_name);
    for (size_t row = 0; row < m->roster->students.count; row++) {
        const policy_rule *rule =
            policy_rule_for(p, rules, POLICY_WORK, m->roster->students.items[row].ids);
        if (!rule)
            continue;
        text_index found = index_find(by_id, value_id_key(p, rule->work));
        text_index named = index_find(by_name, likeness_group_key(p, rule->work));
        found = found.count > 0 ? found : named;
        if (found.count != 1 ||
            (named.count > 0 && named.items[0].position != found.items[0].position))
            return ini_fault(m->fault, rules->path, rule->line,
                             "%s work in the graded folder has the id or name '%s'",
                             found.count ? "more than one" : "no", rule->work);
        const export_grade *grade = &m->grades.items[found.items[0].position];
        m->row_is_ruled[row] = m->grade_is_ruled[found.items[0].position] = true;
        m->matches[row] = (row_match){
            grade, .remark = text_format(p, "gets the grade of %s", work_label(m, grade))};
    }
    return true;
}

static void pass_over(const matcher *m, const export_grade *grade, size_t row)
{
    if (!m->grade_is_ruled[grade - m->grades.items])
        text_list_add(m->pool, m->remarks,
                      text_format(m->pool, "%s is passed over for %s, who has a 'work' rule",
                                  work_label(m, grade),
                                  m->roster->students.items[row].ids.items[0]));
}

// ---- By a group's name ----

static const char *group_of(const matcher *m, index_entry member)
{
    return m->roster->students.items[member.position].group;
}

// Where groups differ only in what the key leaves out, such as "Team A" and "team a", the very
// spelling must decide.
static text_index members_of(const matcher *m, const export_grade *grade)
{
    text_index alike = index_find(m->rows_by_group, likeness_group_key(m->pool, name_or_id(grade)));
    text_index exact = {0};
    bool one_group = true;
    for (size_t i = 0; i < alike.count; i++) {
        const char *group = group_of(m, alike.items[i]);
        one_group = one_group && text_equal(group, group_of(m, alike.items[0]));
        if (text_equal(group, name_or_id(grade)))
            LIST_APPEND(m->pool, exact, alike.items[i]);
    }
    return one_group ? alike : exact;
}

static void give_to_members(const matcher *m, const export_grade *grade, text_index members)
{
    for (size_t i = 0; i < members.count; i++) {
        row_match *match = &m->matches[members.items[i].position];
        if (m->row_is_ruled[members.items[i].position])
            pass_over(m, grade, members.items[i].position);
        else if (match->grade)
            *match = (row_match){.doubt = text_format(m->pool, "could have the work of %s or of %s",
                                                      work_label(m, match->grade),
                                                      work_label(m, grade))};
        else if (!match->doubt)
            match->grade = grade;
    }
}

// ---- By an id ----

typedef enum { MATCH_NONE, MATCH_ALIAS, MATCH_OTHER_COLUMN, MATCH_OWN_COLUMN } match_quality;

typedef struct {
    size_t row;
    match_quality quality;
    name_likeness likeness;
} candidate;

static bool has_id(pool *p, text_list ids, size_t first, const char *id)
{
    for (size_t i = first; i < ids.count; i++)
        if (text_equal(value_id_key(p, ids.items[i]), value_id_key(p, id)))
            return true;
    return false;
}

static bool is_anonymous(const roster_student *student, const char *name)
{
    return !name[0] ||
           (student->anonymous[0] && likeness_of_names(name, student->anonymous) == NAMES_AGREE);
}

static name_likeness compare_names(pool *p, const roster_student *student,
                                   const export_grade *grade)
{
    const char *name = name_or_id(grade);
    if (text_equal(name, grade->handin.student) || has_id(p, student->ids, 0, name) ||
        is_anonymous(student, name))
        return NAMES_AGREE;
    // With no name to compare, work for a team assignment must be taken for another group's.
    if (is_anonymous(student, student->name))
        return student->group[0] ? NAMES_DIFFER : NAMES_AGREE;
    return likeness_of_names(name, student->name);
}

// The source's id in the system's own column is the best, so that it wins over a number that happens
// to be someone else's in another column. But such a number alone is weak proof, since groups and
// other assignments use the same numbers: it needs the whole name.
static candidate judge(const matcher *m, const export_grade *grade, size_t row)
{
    pool *p = m->pool;
    const roster_student *student = &m->roster->students.items[row];
    const char *id = grade->handin.student;
    candidate c = {row, MATCH_ALIAS, compare_names(p, student, grade)};
    if (has_id(p, student->ids, 0, id))
        c.quality = has_id(p, (text_list){student->ids.items, 1}, 0, id) ? MATCH_OWN_COLUMN
                                                                         : MATCH_OTHER_COLUMN;
    bool weak = c.quality == MATCH_OWN_COLUMN && text_to_number(id, &(uint64_t){0});
    for (size_t i = 0; weak && i < grade->handin.aliases.count; i++)
        weak = !has_id(p, student->ids, 1, grade->handin.aliases.items[i]);
    if (weak && c.likeness == NAMES_OVERLAP)
        c.likeness = NAMES_DIFFER;
    return c;
}

static int rank(candidate c)
{
    return (int)c.quality + (c.likeness == NAMES_DIFFER ? 0 : MATCH_OWN_COLUMN);
}

static bool find_row(const matcher *m, const export_grade *grade, candidate *best)
{
    text_list aliases = grade->handin.aliases;
    size_t rival = SIZE_MAX;
    *best = (candidate){SIZE_MAX, MATCH_NONE, NAMES_DIFFER};
    for (size_t i = 0; i <= aliases.count; i++) {
        const char *id = i < aliases.count ? aliases.items[i] : grade->handin.student;
        text_index rows = index_find(m->rows_by_id, value_id_key(m->pool, id));
        for (size_t k = 0; k < rows.count; k++) {
            candidate c = judge(m, grade, rows.items[k].position);
            if (rank(c) > rank(*best)) {
                *best = c;
                rival = SIZE_MAX;
            } else if (rank(c) == rank(*best) && c.row != best->row) {
                rival = c.row;
            }
        }
    }
    return rival == SIZE_MAX || best->likeness == NAMES_DIFFER ||
           fault_input(m->fault, "%s could be the student on line %u or on line %u of %s",
                       grade->handin.student, line_of(m, best->row), line_of(m, rival),
                       m->roster->sheet.path);
}

static void report_stray(const matcher *m, const export_grade *grade, candidate best)
{
    pool *p = m->pool;
    const char *what = "handed work in but is not in the gradebook";
    if (best.quality != MATCH_NONE)
        what = text_format(p,
                           "has the id of '%s' on line %u, but the name does not match, so nobody "
                           "gets this grade. For a group or a changed name, give each student a "
                           "'work' rule.",
                           m->roster->students.items[best.row].name, line_of(m, best.row));
    text_list_add(p, m->remarks, text_format(p, "%s %s", work_label(m, grade), what));
}

static bool give_by_id(const matcher *m, const export_grade *grade)
{
    candidate best;
    if (!find_row(m, grade, &best))
        return false;
    if (best.likeness == NAMES_DIFFER) {
        if (!m->grade_is_ruled[grade - m->grades.items])
            report_stray(m, grade, best);
        row_match *match = best.quality == MATCH_NONE ? NULL : &m->matches[best.row];
        if (match && !match->grade && !match->doubt)
            match->doubt = text_format(m->pool, "shares only an id with %s", work_label(m, grade));
        return true;
    }
    row_match *match = &m->matches[best.row];
    if (m->row_is_ruled[best.row]) {
        pass_over(m, grade, best.row);
        return true;
    }
    if (match->grade)
        return fault_input(m->fault,
                           "%s and %s are one student in the gradebook; choose one with a 'work' "
                           "rule, or remove the other from the graded folder",
                           match->grade->handin.student, grade->handin.student);
    *match = (row_match){grade, .by_own_id = true};
    if (best.likeness == NAMES_OVERLAP)
        match->remark = text_format(m->pool, "handed in as '%s'", grade->handin.name);
    return true;
}

const row_match *matching_find(pool *p, const roster *r, export_grade_list grades,
                               const policy *rules, text_list *remarks, fault *f)
{
    matcher m = {p,
                 r,
                 grades,
                 .matches = pool_alloc(p, r->students.count * sizeof(row_match)),
                 .row_is_ruled = pool_alloc(p, r->students.count * sizeof(bool)),
                 .grade_is_ruled = pool_alloc(p, (grades.count + 1) * sizeof(bool)),
                 .remarks = remarks,
                 .fault = f};
    index_rows(&m);
    if (!follow_rules(&m, rules))
        return NULL;
    bool *is_a_groups = pool_alloc(p, (grades.count + 1) * sizeof(bool));
    for (size_t i = 0; i < grades.count; i++) {
        text_index members = members_of(&m, &grades.items[i]);
        give_to_members(&m, &grades.items[i], members);
        is_a_groups[i] = members.count > 0;
    }
    for (size_t i = 0; i < grades.count; i++)
        if (!is_a_groups[i] && !give_by_id(&m, &grades.items[i]))
            return NULL;
    return m.matches;
}
