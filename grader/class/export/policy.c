#include "class/export/policy.h"

#include <math.h>

#include "base/ini_file.h"
#include "class/export/values.h"

static const int64_t MINUTE = 60;
enum { DAY = 24 * 60 * 60 };

// For each kind, the rule that holds for one student, or NULL.
typedef struct {
    const policy_rule *of[POLICY_KINDS];
} rule_set;

static text_index rules_under(pool *p, const policy *rules, const char *id)
{
    return index_find(rules->by_student, value_id_key(p, id));
}

bool policy_claim(pool *p, policy *rules, text_list ids, const char *who, fault *f)
{
    const policy_rule *claimed[POLICY_KINDS][2] = {0};
    for (size_t i = 0; i < ids.count; i++) {
        text_index found = ids.items[i][0] ? rules_under(p, rules, ids.items[i]) : (text_index){0};
        for (size_t k = 0; k < found.count; k++) {
            policy_rule *rule = &rules->rules.items[found.items[k].position];
            const policy_rule *other = claimed[rule->kind][rule->names_lab];
            if (other == rule)
                continue;
            if (rule->owner)
                return ini_fault(f, rules->path, rule->line,
                                 "'%s' could be %s or %s; use another of their ids", rule->student,
                                 rule->owner, who);
            if (other)
                return ini_fault(f, rules->path,
                                 rule->line > other->line ? rule->line : other->line,
                                 "line %u has already set this, since %s and %s are one student",
                                 rule->line > other->line ? other->line : rule->line,
                                 other->student, rule->student);
            rule->owner = who;
            claimed[rule->kind][rule->names_lab] = rule;
        }
    }
    return true;
}

static void add_rules(const policy *rules, text_index found, rule_set *set)
{
    for (size_t i = 0; i < found.count; i++) {
        const policy_rule *rule = &rules->rules.items[found.items[i].position];
        if (!set->of[rule->kind] || rule->names_lab)
            set->of[rule->kind] = rule;
    }
}

static rule_set rules_for(pool *p, const policy *rules, text_list ids)
{
    rule_set set = {0};
    add_rules(rules, index_find(rules->by_student, ""), &set);
    for (size_t i = 0; i < ids.count; i++)
        add_rules(rules, rules_under(p, rules, ids.items[i]), &set);
    return set;
}

const policy_rule *policy_rule_for(pool *p, const policy *rules, policy_kind kind, text_list ids)
{
    return rules_for(p, rules, ids).of[kind];
}

bool policy_has_deadline(const policy *rules)
{
    rule_set set = {0};
    add_rules(rules, index_find(rules->by_student, ""), &set);
    return set.of[POLICY_DUE] != NULL;
}

// The class's deadline, or the end of the policy's extension if that is later.
static int64_t extended_due(const rule_set *set)
{
    const policy_rule *extension = set->of[POLICY_EXTENSION];
    int64_t due = set->of[POLICY_DUE]->seconds;
    if (extension && extension->is_length)
        return due + extension->seconds;
    return extension && extension->seconds > due ? extension->seconds : due;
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

static policy_outcome apply_penalty(pool *p, const rule_set *set, double score, int64_t days)
{
    const policy_rule *most = set->of[POLICY_MOST_PENALTY];
    const policy_rule *extension = set->of[POLICY_EXTENSION];
    double penalty = (double)days * set->of[POLICY_PENALTY]->points;
    policy_outcome outcome = {.has_score = true};
    outcome.score = fmax(0, score - fmin(penalty, most ? most->points : penalty));
    outcome.remark = text_format(p, "is %lld day%s late: %g becomes %g", (long long)days,
                                 text_plural((size_t)days), score, outcome.score);
    if (extension && !extension->is_length && extension->seconds < set->of[POLICY_DUE]->seconds)
        outcome.remark = text_format(p, "%s; the extension on line %u ends before the deadline",
                                     outcome.remark, extension->line);
    return outcome;
}

// The latest deadline counts, so an extension that stands in both places is given once.
static policy_outcome apply_deadline(pool *p, const rule_set *set, const policy_case *work)
{
    const policy_rule *given = set->of[POLICY_SUBMITTED];
    if (!given && !work->has_time && work->marked_late)
        return (policy_outcome){.remark = "is marked late, but nothing says by how much; add a "
                                          "'submitted' rule"};
    policy_outcome outcome = {true, work->score, .time_unknown = !given && !work->has_time};
    if (outcome.time_unknown)
        return outcome;
    int64_t submitted = given ? given->seconds : work->submitted;
    int64_t by_policy = days_late(set, extended_due(set), submitted);
    int64_t by_gradebook = work->own_due ? days_late(set, work->own_due, submitted) : by_policy;
    int64_t days = by_gradebook < by_policy ? by_gradebook : by_policy;
    if (days > 0)
        outcome = apply_penalty(p, set, work->score, days);
    if (by_gradebook != by_policy)
        outcome.remark =
            text_format(p, "%s; %s", days > 0 ? outcome.remark : "is on time",
                        by_gradebook < by_policy
                            ? "the gradebook gives them a later deadline"
                            : "the policy's deadline counts, not the gradebook's earlier one");
    return outcome;
}

policy_outcome policy_apply(pool *p, const policy *rules, const policy_case *work)
{
    rule_set set = rules_for(p, rules, work->ids);
    const policy_rule *override = set.of[POLICY_OVERRIDE];
    if (override)
        return (policy_outcome){
            true, override->points,
            text_format(p, "is set to %g: %s", override->points, override->reason), false};
    if (work->has_score && work->held && !set.of[POLICY_SUBMITTED])
        return (policy_outcome){
            .remark = text_format(p, "%s; to count its score of %g, add a 'submitted' rule",
                                  work->held, work->score)};
    if (work->has_score && set.of[POLICY_DUE] && set.of[POLICY_PENALTY])
        return apply_deadline(p, &set, work);
    return (policy_outcome){.has_score = work->has_score, .score = work->score};
}
