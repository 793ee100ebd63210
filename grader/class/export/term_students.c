// Who is in a term: each lab's roster, and which rows of different labs are one student.
#include <string.h>

#include "class/export/term.h"

// ---- Rosters for the labs that are not being exported ----

// The students of another lab's gradebook. This lab's `own`, which may be NULL, says who is excused.
static const roster *borrow(pool *p, const roster *from, const roster *own)
{
    text_list excused = {0};
    for (size_t i = 0; own && i < own->students.count; i++)
        if (own->students.items[i].excused)
            text_list_add(p, &excused, own->students.items[i].ids.items[0]);
    text_list_sort(excused);
    roster *r = pool_alloc(p, sizeof *r);
    r->sheet.path = from->sheet.path;
    LIST_EACH(const roster_student, student, from->students) {
        roster_student plain = roster_plain_student(student->ids, student->name);
        plain.line = student->line;
        plain.excused = text_list_has_sorted(excused, student->ids.items[0]);
        LIST_APPEND(p, r->students, plain);
    }
    return r;
}

static bool places_a_student(pool *p, const policy *rules, const policy_rule *rule)
{
    return (rule->kind == POLICY_TEAM || rule->kind == POLICY_WORK ||
            rule->kind == POLICY_OVERRIDE) &&
           policy_team(p, rules, rule->student).count == 0;
}

// With no gradebook, the students are those who handed in and those whom a rule gives a grade.
static const roster *guess(pool *p, const term_lab *l, const policy *rules)
{
    roster *r = pool_alloc(p, sizeof *r);
    r->sheet.path = "the graded folder";
    text_index groups = teams_by_work_name(p, rules);
    text_index named = {0};
    text_index known = {0};
    LIST_EACH(const policy_rule, rule, rules->rules) {
        if (rule->kind == POLICY_WORK && !text_to_number(rule->name, &(uint64_t){0}))
            index_add(p, &groups, matching_group_key(p, rule->name), 0);
        if (places_a_student(p, rules, rule))
            index_add(p, &named, value_id_key(p, rule->student),
                      (size_t)(rule - rules->rules.items));
    }
    index_sort(groups);
    index_sort(named);
    LIST_EACH(const export_grade, grade, l->grades) {
        const handin_facts *h = &grade->handin;
        bool has_name = !text_equal(matching_name(grade), h->student);
        if (teams_find(p, groups, grade).count > 0 &&
            (has_name || policy_team(p, rules, h->student).count > 0))
            continue;
        text_list ids = words_of(p, h->student, NULL);
        text_list_add_all(p, &ids, h->aliases);
        for (size_t i = 0; i < ids.count; i++)
            index_add(p, &known, value_id_key(p, ids.items[i]), 0);
        LIST_APPEND(p, r->students, roster_plain_student(ids, has_name ? h->name : ""));
    }
    index_sort(known);
    for (size_t i = 0; i < named.count; i++) {
        const index_entry *entry = &named.items[i];
        const char *id = rules->rules.items[entry->position].student;
        if ((i == 0 || !text_equal(entry->key, entry[-1].key)) &&
            !index_find(known, entry->key).count)
            LIST_APPEND(p, r->students, roster_plain_student(words_of(p, id, NULL), ""));
    }
    return r;
}

bool term_find_rosters(pool *p, term *t, const char *folder, const roster *book, fault *f)
{
    const roster *of_class = book && !book->is_of_one_assignment ? book : NULL;
    const char *latest = "";
    LIST_EACH(term_lab, l, t->labs) {
        if (l->roster || (book && !book->is_of_one_assignment))
            continue;
        if (!roster_recall(p, folder, l->name, &l->roster, f))
            return false;
        if (l->roster && !l->roster->is_of_one_assignment && strcmp(l->name, latest) > 0) {
            of_class = l->roster;
            latest = l->name;
        }
    }
    LIST_EACH(term_lab, l, t->labs) {
        // Students join and leave, so the latest lab's gradebook says who is in the class.
        if (!book && of_class && l->roster && !l->roster->is_of_one_assignment)
            l->roster = borrow(p, of_class, l->roster);
        if (l->roster)
            continue;
        policy rules = {0};
        if (!policy_for_lab(p, &t->all_rules, l->name, &rules, f))
            return false;
        l->roster = of_class ? borrow(p, of_class, NULL) : guess(p, l, &rules);
        l->roster_is_guess = true;
    }
    return true;
}

// ---- One student in several labs ----

#define NOBODY SIZE_MAX

static bool names_fit(const char *a, const char *b)
{
    return text_equal(a, b) || matching_names(a, b) != NAMES_DIFFER;
}

// One student's number may be another's in a second column, so the most ids in common decide, and
// then the system's own.
static size_t find_by_ids(const term *t, text_index by_id, const bool *taken, text_list ids,
                          const char *name)
{
    LOCAL_POOL(p);
    size_t best = NOBODY;
    size_t best_rank = 0;
    for (size_t i = 0; i < ids.count; i++) {
        text_index found = index_find(by_id, value_id_key(p, ids.items[i]));
        LIST_EACH(const index_entry, entry, found) {
            const term_student *student = &t->students.items[entry->position];
            size_t rank = 1 + text_equal(student->ids.items[0], ids.items[0]);
            for (size_t k = 0; k < ids.count; k++)
                rank += text_list_has(student->ids, ids.items[k]) ? 2 : 0;
            if (rank > best_rank && !taken[entry->position] && names_fit(student->name, name)) {
                best = entry->position;
                best_rank = rank;
            }
        }
    }
    return best;
}

static size_t link_by_ids(const term *t, term_lab *l, bool *taken)
{
    LOCAL_POOL(p);
    text_index by_id = {0};
    size_t linked = 0;
    for (size_t i = 0; i < t->students.count; i++)
        for (size_t k = 0; k < t->students.items[i].ids.count; k++)
            index_add(p, &by_id, value_id_key(p, t->students.items[i].ids.items[k]), i);
    index_sort(by_id);
    for (size_t row = 0; row < l->roster->students.count; row++) {
        size_t found =
            find_by_ids(t, by_id, taken, l->matches[row].ids, l->roster->students.items[row].name);
        l->students[row] = found;
        if (found != NOBODY) {
            taken[found] = true;
            linked++;
        }
    }
    return linked;
}

// A name counts only if one row and one student have it.
static void link_by_names(const term *t, term_lab *l, const bool *taken)
{
    LOCAL_POOL(p);
    text_index students = {0};
    text_index rows = {0};
    for (size_t i = 0; i < t->students.count; i++)
        if (!taken[i])
            index_add(p, &students, matching_group_key(p, t->students.items[i].name), i);
    for (size_t row = 0; row < l->roster->students.count; row++)
        if (l->students[row] == NOBODY)
            index_add(p, &rows, matching_group_key(p, l->roster->students.items[row].name), row);
    index_sort(students);
    index_sort(rows);
    LIST_EACH(const index_entry, row, rows) {
        text_index found = index_find(students, row->key);
        if (row->key[0] && found.count == 1 && index_find(rows, row->key).count == 1)
            l->students[row->position] = found.items[0].position;
    }
}

void term_link_students(pool *p, term *t, term_lab *l)
{
    size_t rows = l->roster->students.count;
    size_t known = t->students.count;
    bool *taken = pool_alloc(p, (known + 1) * sizeof *taken);
    l->students = pool_alloc(p, (rows + 1) * sizeof *l->students);
    // Moodle numbers the students afresh in each assignment, and may give no other id.
    if (2 * link_by_ids(t, l, taken) < (rows < known ? rows : known))
        link_by_names(t, l, taken);
    for (size_t row = 0; row < rows; row++) {
        const roster_student *listed = &l->roster->students.items[row];
        if (l->students[row] == NOBODY && known > 0 && l->roster->is_of_one_assignment)
            text_list_format(
                p, &l->remarks,
                "%s is not found in the earlier labs, so has spent no late days on them",
                matching_label(p, listed->ids.items[0], listed->name));
        if (l->students[row] == NOBODY) {
            l->students[row] = t->students.count;
            LIST_APPEND(p, t->students, ((term_student){.name = ""}));
        }
        term_student *student = &t->students.items[l->students[row]];
        student->name = student->name[0] ? student->name : listed->name;
        for (size_t i = 0; i < l->matches[row].ids.count; i++)
            text_list_add_once(p, &student->ids, l->matches[row].ids.items[i]);
    }
}
