#include "export/policy.h"

#include <math.h>

#include "base/ini_file.h"
#include "export/values.h"

static const int64_t MINUTE = 60;
enum { DAY = 24 * 60 * 60 };

static bool goes_by(text_list ids, const char *id)
{
    for (size_t i = 0; i < ids.count; i++)
        if (value_same_id(ids.items[i], id))
            return true;
    return false;
}

static bool check_repeats(const policy *rules, size_t index, text_list ids, fault *f)
{
    const policy_rule *rule = &rules->rules.items[index];
    for (size_t i = 0; i < index; i++) {
        const policy_rule *other = &rules->rules.items[i];
        if (other->kind == rule->kind && other->names_lab == rule->names_lab &&
            goes_by(ids, other->student))
            return ini_fault(f, rules->path, rule->line,
                             "line %u has already set this, since %s and %s are one student",
                             other->line, other->student, rule->student);
    }
    return true;
}

bool policy_claim(policy *rules, text_list ids, const char *who, fault *f)
{
    for (size_t i = 0; i < rules->rules.count; i++) {
        policy_rule *rule = &rules->rules.items[i];
        if (!rule->student[0] || !goes_by(ids, rule->student))
            continue;
        if (rule->owner)
            return ini_fault(f, rules->path, rule->line,
                             "'%s' could be %s or %s; use another of their ids", rule->student,
                             rule->owner, who);
        rule->owner = who;
        if (!check_repeats(rules, i, ids, f))
            return false;
    }
    return true;
}

static const policy_rule *find_rule(const policy *rules, policy_kind kind, text_list ids)
{
    const policy_rule *found = NULL;
    for (size_t i = 0; i < rules->rules.count; i++) {
        const policy_rule *rule = &rules->rules.items[i];
        if (rule->student[0] && !goes_by(ids, rule->student))
            continue;
        if (rule->kind == kind && (!found || rule->names_lab))
            found = rule;
    }
    return found;
}

bool policy_has_deadline(const policy *rules)
{
    for (size_t i = 0; i < rules->rules.count; i++)
        if (rules->rules.items[i].kind == POLICY_DUE)
            return true;
    return false;
}

// Each day that has begun counts. Past the grace period, days count from the deadline itself.
static int64_t days_late(const policy *rules, text_list ids, int64_t submitted)
{
    const policy_rule *extension = find_rule(rules, POLICY_EXTENSION, ids);
    const policy_rule *grace = find_rule(rules, POLICY_GRACE, ids);
    int64_t due = find_rule(rules, POLICY_DUE, ids)->seconds;
    if (extension && extension->is_length)
        due += extension->seconds;
    else if (extension && extension->seconds > due)
        due = extension->seconds;
    // Nobody who sets 23:59 means to punish 23:59:30. Half hours are for zones such as India's.
    if (due % (30 * MINUTE) == 29 * MINUTE)
        due += MINUTE - 1;
    int64_t over = submitted - due;
    return over <= (grace ? grace->seconds : 0) ? 0 : (over + DAY - 1) / DAY;
}

static policy_outcome apply_deadline(pool *p, const policy *rules, const policy_case *work)
{
    policy_outcome outcome = {.has_score = true, .score = work->score};
    const policy_rule *given = find_rule(rules, POLICY_SUBMITTED, work->ids);
    if (!given && !work->has_time && work->marked_late)
        return (policy_outcome){.remark = "is marked late, but nothing says by how much; add a "
                                          "'submitted' rule"};
    outcome.time_unknown = !given && !work->has_time;
    int64_t days = outcome.time_unknown
                       ? 0
                       : days_late(rules, work->ids, given ? given->seconds : work->submitted);
    if (days == 0)
        return outcome;
    const policy_rule *most = find_rule(rules, POLICY_MOST_PENALTY, work->ids);
    double penalty = (double)days * find_rule(rules, POLICY_PENALTY, work->ids)->points;
    outcome.score = fmax(0, work->score - fmin(penalty, most ? most->points : penalty));
    outcome.remark = text_format(p, "is %lld day%s late: %g becomes %g", (long long)days,
                                 text_plural((size_t)days), work->score, outcome.score);
    const policy_rule *extension = find_rule(rules, POLICY_EXTENSION, work->ids);
    if (extension && !extension->is_length &&
        extension->seconds < find_rule(rules, POLICY_DUE, work->ids)->seconds)
        outcome.remark = text_format(p, "%s; the extension on line %u ends before the deadline",
                                     outcome.remark, extension->line);
    return outcome;
}

policy_outcome policy_apply(pool *p, const policy *rules, const policy_case *work)
{
    const policy_rule *override = find_rule(rules, POLICY_OVERRIDE, work->ids);
    if (override)
        return (policy_outcome){
            true, override->points,
            text_format(p, "is set to %g: %s", override->points, override->reason), false};
    if (work->has_score && policy_has_deadline(rules))
        return apply_deadline(p, rules, work);
    return (policy_outcome){.has_score = work->has_score, .score = work->score};
}
