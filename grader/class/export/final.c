// Applies a lab's rules to one student's score.
#include <math.h>

#include "base/ini_file.h"
#include "class/export/policy.h"

static const int64_t MINUTE = 60;
enum { DAY = 24 * 60 * 60 };

// ---- Which rules are a student's ----

typedef struct {
    const policy_rule *of[POLICY_KINDS]; // for each kind, the rule that holds, or NULL
    policy_rule_list adjustments;
} rule_set;

static text_index rules_under(pool *p, const policy *rules, const char *id)
{
    return id[0] ? index_find(rules->by_student, value_id_key(p, id)) : (text_index){0};
}

// Whether a rule that names a team holds for its members.
static bool is_shared(policy_kind kind)
{
    return kind != POLICY_TEAM && kind != POLICY_LATE_DAYS;
}

bool policy_claim(pool *p, policy *rules, text_list ids, const char *who, fault *f)
{
    const policy_rule *claimed[POLICY_KINDS][2] = {0};
    for (size_t i = 0; i < ids.count; i++) {
        text_index found = rules_under(p, rules, ids.items[i]);
        for (size_t k = 0; k < found.count; k++) {
            policy_rule *rule = &rules->rules.items[found.items[k].position];
            const policy_rule *other = claimed[rule->kind][rule->names_lab];
            if (rule->owner == who)
                continue;
            if (rule->owner)
                return ini_fault(f, rules->path, rule->line,
                                 "'%s' could be %s or %s; use another of their ids", rule->student,
                                 rule->owner, who);
            if (other && rule->kind != POLICY_ADJUST)
                return ini_fault(f, rules->path,
                                 rule->line > other->line ? rule->line : other->line,
                                 "line %u has already set this, since %s and %s are one student",
                                 rule->line > other->line ? other->line : rule->line,
                                 other->student, rule->student);
            rule->owner = who;
            claimed[rule->kind][rule->names_lab] = rule;
        }
    }
    const policy_rule *team = policy_rule_for(p, rules, POLICY_TEAM, ids);
    text_index shared = rules_under(p, rules, team ? team->name : "");
    LIST_EACH(const index_entry, entry, shared)
        if (is_shared(rules->rules.items[entry->position].kind))
            rules->rules.items[entry->position].owner = who;
    return true;
}

// Two of a student's ids may have one key.
static void add_adjustment(pool *p, const policy_rule *rule, policy_rule_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == rule)
            return;
    LIST_APPEND(p, *list, rule);
}

// A rule that names the lab beats one that does not. Otherwise the one that is added later does.
static void add_rule(pool *p, const policy_rule *rule, rule_set *set)
{
    const policy_rule *held = set->of[rule->kind];
    if (rule->kind == POLICY_ADJUST)
        add_adjustment(p, rule, &set->adjustments);
    else if (!held || rule->names_lab || !held->names_lab)
        set->of[rule->kind] = rule;
}

static void add_rules(pool *p, const policy *rules, text_index found, rule_set *set)
{
    LIST_EACH(const index_entry, entry, found)
        add_rule(p, &rules->rules.items[entry->position], set);
}

static rule_set rules_for(pool *p, const policy *rules, text_list ids)
{
    rule_set set = {0};
    add_rules(p, rules, index_find(rules->by_student, ""), &set);
    for (size_t i = 0; i < ids.count; i++)
        add_rules(p, rules, rules_under(p, rules, ids.items[i]), &set);
    const policy_rule *team = set.of[POLICY_TEAM];
    text_index shared = rules_under(p, rules, team ? team->name : "");
    LIST_EACH(const index_entry, entry, shared) {
        const policy_rule *rule = &rules->rules.items[entry->position];
        const policy_rule *own = set.of[rule->kind];
        if (is_shared(rule->kind) && (!own || (rule->names_lab && !own->names_lab)))
            add_rule(p, rule, &set);
    }
    return set;
}

const policy_rule *policy_rule_for(pool *p, const policy *rules, policy_kind kind, text_list ids)
{
    return rules_for(p, rules, ids).of[kind];
}

text_index policy_team(pool *p, const policy *rules, const char *name)
{
    return index_find(rules->by_team, value_id_key(p, name));
}

bool policy_has_deadline(const policy *rules)
{
    text_index for_everyone = index_find(rules->by_student, "");
    LIST_EACH(const index_entry, entry, for_everyone)
        if (rules->rules.items[entry->position].kind == POLICY_DUE)
            return true;
    return false;
}

// ---- Lateness ----

// The class's deadline, or the end of the policy's extension if that is later.
static int64_t extended_due(const rule_set *set)
{
    const policy_rule *extension = set->of[POLICY_EXTENSION];
    int64_t due = set->of[POLICY_DUE]->seconds;
    if (extension && extension->is_length)
        return due + extension->seconds;
    return extension && extension->seconds > due ? extension->seconds : due;
}

int64_t policy_due(pool *p, const policy *rules, text_list ids)
{
    rule_set set = rules_for(p, rules, ids);
    return set.of[POLICY_DUE] ? extended_due(&set) : 0;
}

// Each day that has begun counts. Past the grace period, days count from the deadline itself.
static int64_t days_late(const rule_set *set, int64_t due, int64_t submitted)
{
    const policy_rule *grace = set->of[POLICY_GRACE];
    // Nobody who sets 23:59 means to punish 23:59:30. Half hours are for zones such as India's.
    if (due % (30 * MINUTE) == 29 * MINUTE)
        due += MINUTE - 1;
    int64_t over = submitted - due;
    return over <= (grace ? grace->seconds : 0) ? 0 : (over + DAY - 1) / DAY;
}

static void add_remark(pool *p, final_grade *grade, const char *remark)
{
    grade->remark = grade->remark ? text_format(p, "%s; %s", grade->remark, remark) : remark;
}

static void add_change(pool *p, final_grade *grade, change_kind kind, double points,
                       const char *reason)
{
    LIST_APPEND(p, grade->changes, ((grade_change){kind, points == 0 ? 0 : points, reason}));
    grade->score += points;
}

static const char *days_text(pool *p, int64_t days, const char *kind)
{
    return text_format(p, "%lld %sday%s", (long long)days, kind, text_plural((size_t)days));
}

static void apply_penalty(pool *p, const rule_set *set, const policy_case *work, int64_t days,
                          final_grade *grade)
{
    const policy_rule *most = set->of[POLICY_MOST_PENALTY];
    const policy_rule *extension = set->of[POLICY_EXTENSION];
    const char *late = text_format(p, "%s late", days_text(p, days, ""));
    unsigned covered = days < work->late_days_left ? (unsigned)days : work->late_days_left;
    grade->late_days = covered;
    if (covered > 0) {
        late = text_format(p, "%s, with %s used and %u left", late, days_text(p, covered, "late "),
                           work->late_days_left - covered);
        add_change(p, grade, CHANGE_LATE_DAYS, 0, late);
    }
    if (days > covered) {
        double penalty = (double)(days - covered) * set->of[POLICY_PENALTY]->points;
        const char *beyond =
            text_format(p, "%s beyond the late days", days_text(p, days - covered, ""));
        add_change(p, grade, CHANGE_LATE,
                   -fmin(grade->score, fmin(penalty, most ? most->points : penalty)),
                   covered > 0 ? beyond : late);
        late = text_format(p, "%s: %g becomes %g", late, work->score, grade->score);
    }
    add_remark(p, grade, text_format(p, "is %s", late));
    if (extension && !extension->is_length && extension->seconds < set->of[POLICY_DUE]->seconds)
        add_remark(
            p, grade,
            text_format(p, "the extension on line %u ends before the deadline", extension->line));
}

// The latest deadline counts, so an extension that stands in both places is given once.
static void apply_deadline(pool *p, const rule_set *set, const policy_case *work,
                           final_grade *grade)
{
    const policy_rule *given = set->of[POLICY_SUBMITTED];
    if (!given && !work->has_time && work->marked_late) {
        *grade = (final_grade){
            .remark = "is marked late, but nothing says by how much; add a 'submitted' rule",
            .lateness_unknown = true};
        return;
    }
    grade->time_unknown = !given && !work->has_time;
    if (grade->time_unknown)
        return;
    int64_t submitted = given ? given->seconds : work->submitted;
    int64_t by_policy = days_late(set, extended_due(set), submitted);
    int64_t by_gradebook = work->own_due ? days_late(set, work->own_due, submitted) : by_policy;
    int64_t days = by_gradebook < by_policy ? by_gradebook : by_policy;
    if (days > 0 && work->late_days_left > 0 && work->unsettled_lab) {
        *grade = (final_grade){
            .remark = text_format(p,
                                  "is late, but nothing says how many late days %s took; add a "
                                  "'submitted' rule for that lab",
                                  work->unsettled_lab)};
        return;
    }
    if (days > 0)
        apply_penalty(p, set, work, days, grade);
    if (by_gradebook == by_policy)
        return;
    if (days == 0)
        add_remark(p, grade, "is on time");
    add_remark(p, grade,
               by_gradebook < by_policy
                   ? "the gradebook gives them a later deadline"
                   : "the policy's deadline counts, not the gradebook's earlier one");
}

// ---- The final grade ----

static void apply_adjustments(pool *p, const rule_set *set, final_grade *grade)
{
    for (size_t i = 0; i < set->adjustments.count; i++) {
        const policy_rule *rule = set->adjustments.items[i];
        add_change(p, grade, CHANGE_ADJUST, rule->points, rule->reason);
        add_remark(p, grade, text_format(p, "is adjusted by %+g: %s", rule->points, rule->reason));
    }
    double kept = fmin(100, fmax(0, grade->score));
    if (fabs(kept - grade->score) > 1e-9) {
        add_change(p, grade, CHANGE_LIMIT, kept - grade->score, "a grade stays between 0 and 100");
        add_remark(p, grade, text_format(p, "the grade stops at %g", kept));
    }
    grade->score = kept;
}

static void apply_override(pool *p, const rule_set *set, final_grade *grade)
{
    const policy_rule *override = set->of[POLICY_OVERRIDE];
    add_change(p, grade, CHANGE_OVERRIDE, override->points - grade->score, override->reason);
    grade->has_score = true;
    grade->score = override->points;
    add_remark(p, grade, text_format(p, "is set to %g: %s", override->points, override->reason));
    for (size_t i = 0; i < set->adjustments.count; i++)
        add_remark(p, grade,
                   text_format(p, "the adjustment on line %u does not count beside an override",
                               set->adjustments.items[i]->line));
}

final_grade policy_apply(pool *p, const policy *rules, const policy_case *work)
{
    rule_set set = rules_for(p, rules, work->ids);
    if (!set.of[POLICY_SUBMITTED])
        set.of[POLICY_SUBMITTED] = policy_rule_for(p, rules, POLICY_SUBMITTED, work->handed_in_by);
    double score = work->has_score ? work->score : 0;
    final_grade grade = {.has_score = work->has_score, .work_score = score, .score = score};
    if (set.of[POLICY_OVERRIDE]) {
        apply_override(p, &set, &grade);
        return grade;
    }
    bool is_held = work->held && !set.of[POLICY_SUBMITTED];
    if (work->has_score && is_held)
        return (final_grade){
            .remark = text_format(p, "%s; to count its score of %g, add a 'submitted' rule",
                                  work->held, work->score)};
    if ((work->has_score || work->awaits_score) && !is_held && set.of[POLICY_DUE])
        apply_deadline(p, &set, work, &grade);
    if (!work->has_score)
        return (final_grade){.late_days = grade.late_days,
                             .lateness_unknown = grade.lateness_unknown};
    if (grade.has_score)
        apply_adjustments(p, &set, &grade);
    return grade;
}
