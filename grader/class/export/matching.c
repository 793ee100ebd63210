// Decides whose work each row of a gradebook gets. Where that is in doubt, it gets none.
//
// The instructor's 'work' rules come first, then a group's name, and then ids with names that fit.
// Last, each of the policy's teams shares what its members got (teams.c).
#include <ctype.h>
#include <locale.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "base/encoding.h"
#include "base/ini_file.h"
#include "class/export/export.h"

// ---- Whether two systems' spellings of a name mean the same person, or the same group ----

enum { LONGEST_NAME = 300, MOST_WORDS = 32 };

// What a system that has only ASCII makes of "Müller".
typedef enum { AS_MULLER, AS_MUELLER, AS_MLLER, SPELLINGS } spelling;

static bool is_ascii(const char *text)
{
    while (*text && !(*text & 0x80))
        text++;
    return !*text;
}

// A letter that has no Latin form stays as it is.
static const char *spell_letter(pool *p, const char *letter, spelling style)
{
    static const char *const pairs[][2] = {
        {"ä", "ae"}, {"ö", "oe"}, {"ü", "ue"}, {"ø", "oe"}, {"å", "aa"}};
    if (is_ascii(letter))
        return letter;
    if (style == AS_MLLER)
        return "";
    for (size_t i = 0; style == AS_MUELLER && i < COUNT_OF(pairs); i++)
        if (text_equal(letter, pairs[i][0]))
            return pairs[i][1];
    const char *latin = encoding_convert(p, bytes_of(letter), "UTF-8", "ASCII//TRANSLIT").data;
    return latin && !strchr(latin, '?') ? latin : letter;
}

// In lower case and without accents. The C library knows both only in a Unicode locale.
static char *fold_name(pool *p, const char *name, spelling style)
{
    name = encoding_one_line(p, name, LONGEST_NAME);
    locale_t utf8 = is_ascii(name) ? NULL : newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (!utf8)
        return text_lower(p, name);
    locale_t before = uselocale(utf8);
    wchar_t wide[LONGEST_NAME + sizeof "..."];
    size_t count = mbsrtowcs(wide, &name, COUNT_OF(wide), &(mbstate_t){0});
    memory_file folded;
    FILE *out = memory_file_open(&folded);
    for (size_t i = 0; count != (size_t)-1 && i < count; i++)
        fputs(spell_letter(p, text_format(p, "%lc", towlower((wint_t)wide[i])), style), out);
    uselocale(before);
    freelocale(utf8);
    return text_lower(p, memory_file_close(p, &folded).data);
}

static text_list spelt_words(pool *p, const char *name, spelling style)
{
    char *text = text_join(p, text_split(p, fold_name(p, name, style), "'`"), "");
    for (char *c = text; *c; c++)
        if (!(*c & 0x80) && !isalnum((unsigned char)*c))
            *c = ' ';
    text_list words = text_split(p, text, " ");
    words.count = words.count < MOST_WORDS ? words.count : MOST_WORDS;
    return words;
}

// Whether `text` is some of the unused words, run together. They are then marked as used.
static bool take_words(const char *text, text_list words, uint32_t *used)
{
    uint32_t taken = *used;
    while (*text) {
        size_t best = 0;
        size_t longest = 0;
        for (size_t i = 0; i < words.count; i++) {
            if (!(taken >> i & 1) && text_starts(text, words.items[i]) &&
                strlen(words.items[i]) > longest) {
                best = i;
                longest = strlen(words.items[i]);
            }
        }
        if (longest == 0)
            return false;
        taken |= 1U << best;
        text += longest;
    }
    *used = taken;
    return true;
}

static bool take_initial(const char *initial, text_list words, uint32_t *used)
{
    for (size_t i = 0; isalpha((unsigned char)initial[0]) && !initial[1] && i < words.count; i++) {
        if (!(*used >> i & 1) && words.items[i][0] == initial[0]) {
            *used |= 1U << i;
            return true;
        }
    }
    return false;
}

// Whether `part` says nothing that `whole` does not. Initials alone are too little.
static bool is_part_of(text_list part, text_list whole)
{
    uint32_t used = 0;
    uint32_t found = 0;
    for (size_t i = 0; i < part.count; i++)
        found |= (uint32_t)take_words(part.items[i], whole, &used) << i;
    for (size_t i = 0; found && i < part.count; i++)
        if (!(found >> i & 1) && !take_initial(part.items[i], whole, &used))
            return false;
    return found != 0;
}

// "riveraanamaria" holds all of "Ana Rivera".
static bool holds_all(text_list squashed, text_list words)
{
    bool all = squashed.count == 1 && words.count >= 2;
    for (size_t i = 0; all && i < words.count; i++)
        all = strstr(squashed.items[0], words.items[i]) != NULL;
    return all;
}

static bool holds_one(text_list name, text_list words)
{
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (strlen(word) >= 2 && text_list_has(name, word))
            return true;
        if (strlen(word) >= 3 && name.count == 1 &&
            (text_starts(name.items[0], word) || text_ends(name.items[0], word)))
            return true;
    }
    return false;
}

static bool has_latin_word(text_list words)
{
    for (size_t i = 0; i < words.count; i++)
        if (is_ascii(words.items[i]))
            return true;
    return false;
}

static bool agree(text_list a, text_list b)
{
    return is_part_of(a, b) || is_part_of(b, a) || holds_all(a, b) || holds_all(b, a);
}

name_match matching_names(const char *a, const char *b)
{
    LOCAL_POOL(p);
    text_list x = spelt_words(p, a, AS_MULLER);
    text_list y = spelt_words(p, b, AS_MULLER);
    if (x.count == 0 || y.count == 0 || agree(x, y))
        return NAMES_AGREE;
    for (spelling style = AS_MUELLER; is_ascii(a) != is_ascii(b) && style < SPELLINGS; style++)
        if (agree(spelt_words(p, a, style), spelt_words(p, b, style)))
            return NAMES_AGREE;
    return holds_one(x, y) || holds_one(y, x) || has_latin_word(x) != has_latin_word(y)
               ? NAMES_OVERLAP
               : NAMES_DIFFER;
}

// Moodle writes "&" as "&amp;", turns underscores into spaces, and drops what a file's name cannot
// hold. Windows drops a little more when it unpacks.
const char *matching_group_key(pool *p, const char *name)
{
    const char *text = text_replace(p, fold_name(p, name, AS_MULLER), "amp;", "");
    text = text_join(p, text_split(p, text, "&<>\"`|':\\/*?"), "");
    return text_join(p, text_split(p, text, " _"), " ");
}

// ---- Rows and work ----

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

static text_list all_ids(pool *p, const roster_student *student, const row_match *match)
{
    text_list ids = {0};
    text_list_add_all(p, &ids, student->ids);
    if (match->grade && match->by_own_id) {
        text_list_add(p, &ids, match->grade->handin.student);
        text_list_add_all(p, &ids, match->grade->handin.aliases);
    }
    return ids;
}

static const char *work_label(const matcher *m, const export_grade *grade)
{
    return matching_label(m->pool, grade->handin.student, grade->handin.name);
}

const char *matching_name(const export_grade *grade)
{
    return grade->handin.name && grade->handin.name[0] ? grade->handin.name : grade->handin.student;
}

static unsigned line_of(const matcher *m, size_t row)
{
    return m->roster->students.items[row].line;
}

static void index_rows(matcher *m)
{
    pool *p = m->pool;
    for (size_t row = 0; row < m->roster->students.count; row++) {
        const roster_student *student = &m->roster->students.items[row];
        for (size_t i = 0; i < student->ids.count; i++)
            index_add(p, &m->rows_by_id, value_id_key(p, student->ids.items[i]), row);
        if (student->group[0])
            index_add(p, &m->rows_by_group, matching_group_key(p, student->group), row);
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
        index_add(p, &by_name, matching_group_key(p, matching_name(&m->grades.items[i])), i);
    }
    index_sort(by_id);
    index_sort(by_name);
    for (size_t row = 0; row < m->roster->students.count; row++) {
        const policy_rule *rule =
            policy_rule_for(p, rules, POLICY_WORK, m->roster->students.items[row].ids);
        if (!rule)
            continue;
        text_index found = index_find(by_id, value_id_key(p, rule->name));
        text_index named = index_find(by_name, matching_group_key(p, rule->name));
        found = found.count > 0 ? found : named;
        if (found.count != 1 ||
            (named.count > 0 && named.items[0].position != found.items[0].position))
            return ini_fault(m->fault, rules->path, rule->line,
                             "%s work in the graded folder has the id or name '%s'",
                             found.count ? "more than one" : "no", rule->name);
        const export_grade *grade = &m->grades.items[found.items[0].position];
        m->row_is_ruled[row] = m->grade_is_ruled[found.items[0].position] = true;
        m->matches[row] =
            (row_match){grade, .by_rule = true,
                        .remark = text_format(p, "gets the grade of %s", work_label(m, grade))};
    }
    return true;
}

static void pass_over(const matcher *m, const export_grade *grade, size_t row)
{
    if (!m->grade_is_ruled[grade - m->grades.items])
        text_list_format(m->pool, m->remarks, "%s is passed over for %s, who has a 'work' rule",
                         work_label(m, grade), m->roster->students.items[row].ids.items[0]);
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
    text_index alike =
        index_find(m->rows_by_group, matching_group_key(m->pool, matching_name(grade)));
    text_index exact = {0};
    bool one_group = true;
    for (size_t i = 0; i < alike.count; i++) {
        const char *group = group_of(m, alike.items[i]);
        one_group = one_group && text_equal(group, group_of(m, alike.items[0]));
        if (text_equal(group, matching_name(grade)))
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
    name_match names;
} row_candidate;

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
           (student->anonymous[0] && matching_names(name, student->anonymous) == NAMES_AGREE);
}

static name_match compare_names(pool *p, const roster_student *student, const export_grade *grade)
{
    const char *name = matching_name(grade);
    if (text_equal(name, grade->handin.student) || has_id(p, student->ids, 0, name) ||
        is_anonymous(student, name))
        return NAMES_AGREE;
    // With no name to compare, work for a team assignment must be taken for another group's.
    if (is_anonymous(student, student->name))
        return student->group[0] ? NAMES_DIFFER : NAMES_AGREE;
    return matching_names(name, student->name);
}

// The source's id in the system's own column is the best, so that it wins over a number that
// happens to be someone else's in another column. But such a number alone is weak proof, since
// groups and other assignments use the same numbers: it needs the whole name.
static row_candidate judge(const matcher *m, const export_grade *grade, size_t row)
{
    pool *p = m->pool;
    const roster_student *student = &m->roster->students.items[row];
    const char *id = grade->handin.student;
    row_candidate c = {row, MATCH_ALIAS, compare_names(p, student, grade)};
    if (has_id(p, student->ids, 0, id))
        c.quality = has_id(p, (text_list){student->ids.items, 1}, 0, id) ? MATCH_OWN_COLUMN
                                                                         : MATCH_OTHER_COLUMN;
    bool weak = c.quality == MATCH_OWN_COLUMN && text_to_number(id, &(uint64_t){0});
    for (size_t i = 0; weak && i < grade->handin.aliases.count; i++)
        weak = !has_id(p, student->ids, 1, grade->handin.aliases.items[i]);
    if (weak && c.names == NAMES_OVERLAP)
        c.names = NAMES_DIFFER;
    return c;
}

static int rank(row_candidate c)
{
    return (int)c.quality + (c.names == NAMES_DIFFER ? 0 : MATCH_OWN_COLUMN);
}

static bool find_row(const matcher *m, const export_grade *grade, row_candidate *best)
{
    text_list aliases = grade->handin.aliases;
    size_t rival = SIZE_MAX;
    *best = (row_candidate){SIZE_MAX, MATCH_NONE, NAMES_DIFFER};
    for (size_t i = 0; i <= aliases.count; i++) {
        const char *id = i < aliases.count ? aliases.items[i] : grade->handin.student;
        text_index rows = index_find(m->rows_by_id, value_id_key(m->pool, id));
        for (size_t k = 0; k < rows.count; k++) {
            row_candidate c = judge(m, grade, rows.items[k].position);
            if (rank(c) > rank(*best)) {
                *best = c;
                rival = SIZE_MAX;
            } else if (rank(c) == rank(*best) && c.row != best->row) {
                rival = c.row;
            }
        }
    }
    return rival == SIZE_MAX || best->names == NAMES_DIFFER ||
           fault_input(m->fault, "%s could be the student on line %u or on line %u of %s",
                       grade->handin.student, line_of(m, best->row), line_of(m, rival),
                       m->roster->sheet.path);
}

static void report_stray(const matcher *m, const export_grade *grade, row_candidate best)
{
    pool *p = m->pool;
    const char *what = "handed work in but is not in the gradebook";
    if (best.quality != MATCH_NONE)
        what = text_format(p,
                           "has the id of '%s' on line %u, but the name does not match, so nobody "
                           "gets this grade. For a group or a changed name, give each student a "
                           "'work' rule.",
                           m->roster->students.items[best.row].name, line_of(m, best.row));
    text_list_format(p, m->remarks, "%s %s", work_label(m, grade), what);
}

static bool give_by_id(const matcher *m, const export_grade *grade)
{
    row_candidate best;
    if (!find_row(m, grade, &best))
        return false;
    if (best.names == NAMES_DIFFER) {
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
    if (best.names == NAMES_OVERLAP)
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
    text_index teams = teams_by_work_name(p, rules);
    for (size_t i = 0; i < grades.count; i++) {
        text_index members = members_of(&m, &grades.items[i]);
        give_to_members(&m, &grades.items[i], members);
        is_a_groups[i] = members.count > 0 || teams_find(p, teams, &grades.items[i]).count > 0;
    }
    for (size_t i = 0; i < grades.count; i++)
        if (!is_a_groups[i] && !give_by_id(&m, &grades.items[i]))
            return NULL;
    for (size_t row = 0; row < r->students.count; row++)
        m.matches[row].ids = all_ids(p, &r->students.items[row], &m.matches[row]);
    return teams_share(p, r, grades, rules, m.matches, remarks, f) ? m.matches : NULL;
}
