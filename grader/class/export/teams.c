// The policy's teams: each member gets the work that one of them handed in.
#include "base/ini_file.h"
#include "class/export/export.h"

typedef struct {
    pool *pool;
    const roster *roster;
    const policy *rules;
    row_match *matches;
    text_list *remarks;
} sharing;

typedef LIST_OF(const export_grade *) work_list;

text_index teams_by_work_name(pool *p, const policy *rules)
{
    text_index teams = {0};
    for (size_t i = 0; i < rules->by_team.count; i++) {
        const index_entry *entry = &rules->by_team.items[i];
        if (i == 0 || !text_equal(entry->key, entry[-1].key))
            index_add(p, &teams, matching_group_key(p, rules->rules.items[entry->position].name),
                      entry->position);
    }
    index_sort(teams);
    return teams;
}

text_index teams_find(pool *p, text_index teams, const export_grade *grade)
{
    return teams.count > 0 ? index_find(teams, matching_group_key(p, matching_name(grade))) : teams;
}

static void add_work(pool *p, work_list *works, const export_grade *grade)
{
    for (size_t i = 0; i < works->count; i++)
        if (works->items[i] == grade)
            return;
    LIST_APPEND(p, *works, grade);
}

// Copies of the same files are one piece of work, unless they were marked differently.
static bool are_copies(work_list works)
{
    const export_grade *graded = NULL;
    for (size_t i = 0; i < works.count; i++) {
        const export_grade *work = works.items[i];
        if (i > 0 && (!work->files || !text_equal(work->files, works.items[0]->files)))
            return false;
        if (!work->no_grade && graded && work->score != graded->score)
            return false;
        graded = work->no_grade ? graded : work;
    }
    return true;
}

static const row_match *who_handed_in(const sharing *s, text_index members,
                                      const export_grade *work)
{
    const char *key = value_id_key(s->pool, work->handin.student);
    LIST_EACH(const index_entry, member, members) {
        const row_match *match = &s->matches[member->position];
        // A group's number in Moodle is no student's.
        if (s->roster->students.items[member->position].group[0])
            continue;
        if (match->grade == work && match->by_own_id)
            return match;
        for (size_t i = 0; i < match->ids.count; i++)
            if (text_equal(value_id_key(s->pool, match->ids.items[i]), key))
                return match;
    }
    return NULL;
}

// Moodle's time is in the row of the member who handed in. NULL if there is none.
static const char *time_of(const sharing *s, text_index members, const export_grade *work)
{
    const row_match *sender = work->handin.submitted ? NULL : who_handed_in(s, members, work);
    const char *listed = sender ? s->roster->students.items[sender - s->matches].submitted : "";
    return listed[0] ? listed : work->handin.submitted;
}

static bool is_earlier(const sharing *s, text_index members, const export_grade *a,
                       const export_grade *b)
{
    const char *times[] = {time_of(s, members, a), time_of(s, members, b)};
    int64_t seconds[] = {0, 0};
    if (times[0] && times[1] && !value_date(s->pool, times[0], &seconds[0]) &&
        !value_date(s->pool, times[1], &seconds[1]))
        return seconds[0] < seconds[1];
    return !a->handin.late && b->handin.late;
}

// The copy that has a grade, with the time of the first that came in.
static const export_grade *merge_copies(const sharing *s, text_index members, work_list works)
{
    const export_grade *first = works.items[0];
    const export_grade *graded = first->no_grade ? NULL : first;
    for (size_t i = 1; i < works.count; i++) {
        first = is_earlier(s, members, works.items[i], first) ? works.items[i] : first;
        graded = works.items[i]->no_grade ? graded : works.items[i];
    }
    if (!first->no_grade || !graded)
        return first;
    export_grade *merged = pool_alloc(s->pool, sizeof *merged);
    *merged = *graded;
    merged->handin.submitted = time_of(s, members, first);
    merged->handin.late = first->handin.late;
    return merged;
}

static const char *several_works(pool *p, const char *team, work_list works)
{
    text_list ids = {0};
    for (size_t i = 0; i < works.count && i < 5; i++)
        text_list_add(p, &ids, works.items[i]->handin.student);
    return text_format(p,
                       "is in the team %s, which has work with different files or marks from %s; "
                       "choose one with a 'work' rule for the team",
                       team, text_join(p, ids, " and "));
}

// `works` starts as those that were handed in under the team's name.
static void share(const sharing *s, const char *team, text_index members, work_list works)
{
    pool *p = s->pool;
    LIST_EACH(const index_entry, member, members) {
        const row_match *match = &s->matches[member->position];
        if (match->grade && !match->by_rule)
            add_work(p, &works, match->grade);
    }
    const export_grade *work =
        works.count > 0 && are_copies(works) ? merge_copies(s, members, works) : NULL;
    LIST_EACH(const index_entry, member, members) {
        row_match *match = &s->matches[member->position];
        if (match->by_rule || works.count == 0 || (work && match->grade == work))
            continue;
        *match = (row_match){work, .ids = match->ids};
        if (work)
            match->remark =
                text_format(p, "gets the grade of %s, for the team %s",
                            matching_label(p, work->handin.student, work->handin.name), team);
        else
            match->doubt = several_works(p, team, works);
    }
    const export_grade *sought = NULL;
    const row_match *sender = NULL;
    LIST_EACH(const index_entry, member, members) {
        row_match *match = &s->matches[member->position];
        if (match->grade != sought)
            sender = match->grade ? who_handed_in(s, members, match->grade) : NULL;
        sought = match->grade;
        match->teammate = sender == match ? NULL : sender;
    }
    if (members.count == 1)
        text_list_format(p, s->remarks, "the team %s has only one member", team);
}

// A rule for that name could be the student's or the team's.
static bool check_is_no_team(const sharing *s, const roster_student *student, fault *f)
{
    for (size_t i = 0; i < student->ids.count; i++) {
        text_index team = policy_team(s->pool, s->rules, student->ids.items[i]);
        if (team.count > 0)
            return ini_fault(f, s->rules->path, s->rules->rules.items[team.items[0].position].line,
                             "'%s' is a student's id; give the team a name of its own",
                             student->ids.items[i]);
    }
    return true;
}

bool teams_share(pool *p, const roster *r, export_grade_list grades, const policy *rules,
                 row_match *matches, text_list *remarks, fault *f)
{
    sharing s = {p, r, rules, matches, remarks};
    text_index members = {0};
    text_index named_work = {0};
    for (size_t row = 0; rules->by_team.count > 0 && row < r->students.count; row++) {
        const policy_rule *team = policy_rule_for(p, rules, POLICY_TEAM, matches[row].ids);
        if (!check_is_no_team(&s, &r->students.items[row], f))
            return false;
        if (team)
            index_add(p, &members, value_id_key(p, team->name), row);
    }
    text_index teams = teams_by_work_name(p, rules);
    for (size_t i = 0; i < grades.count; i++) {
        text_index found = teams_find(p, teams, &grades.items[i]);
        if (found.count > 1)
            return ini_fault(f, rules->path, rules->rules.items[found.items[1].position].line,
                             "the work '%s' could be this team's or that of line %u; spell each "
                             "team's name in one way",
                             matching_name(&grades.items[i]),
                             rules->rules.items[found.items[0].position].line);
        if (found.count == 1)
            index_add(p, &named_work,
                      value_id_key(p, rules->rules.items[found.items[0].position].name), i);
    }
    index_sort(members);
    index_sort(named_work);
    for (size_t i = 0; i < members.count;) {
        const char *key = members.items[i].key;
        text_index team = index_find(members, key);
        text_index named = index_find(named_work, key);
        work_list works = {0};
        LIST_EACH(const index_entry, entry, named)
            LIST_APPEND(p, works, &grades.items[entry->position]);
        text_list ids = matches[members.items[i].position].ids;
        share(&s, policy_rule_for(p, rules, POLICY_TEAM, ids)->name, team, works);
        i += team.count;
    }
    return true;
}
