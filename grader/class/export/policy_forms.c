// The rules that a policy may have, and the value that each takes.
#include <string.h>

#include "class/export/policy.h"

enum { LARGEST_COUNT = 365, LARGEST_WEIGHT = 10000 };

// A number with or without a % sign.
static const char *read_number(pool *p, const char *text, policy_rule *rule)
{
    rule->is_percent = text_ends(text, "%");
    const char *number = text_trim(p, text_copy(p, text, strlen(text) - rule->is_percent));
    return value_number(number, &rule->points, NULL);
}

static const char *read_date(pool *p, const char *text, policy_rule *rule)
{
    return value_date(p, text, &rule->seconds);
}

static const char *read_length(pool *p, const char *text, policy_rule *rule)
{
    rule->is_length = true;
    return value_duration(p, text, &rule->seconds);
}

static const char *read_date_or_length(pool *p, const char *text, policy_rule *rule)
{
    bool looks_like_length =
        text_split(p, text, " ,./-").count < 3 || !value_duration(p, text, &rule->seconds);
    return looks_like_length ? read_length(p, text, rule) : read_date(p, text, rule);
}

static const char *read_points(pool *p, const char *text, policy_rule *rule)
{
    const char *problem = read_number(p, text, rule);
    if (problem)
        return problem;
    // A spreadsheet may save 10% as 0.1, and 100% as 1.
    if (!rule->is_percent && rule->points > 0 && rule->points <= 1)
        return "could be a fraction or points; write it with a % sign";
    return rule->points > 100 ? "is more than the lab's 100 points" : NULL;
}

static const char *read_work(pool *p, const char *text, policy_rule *rule)
{
    (void)p;
    rule->name = text;
    return text[0] ? NULL : "is no id or name from the graded folder";
}

// Word processors and some spreadsheets write a minus as a longer stroke.
static size_t minus_length(const char *text)
{
    static const char *const signs[] = {"-", "−", "–"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (text_starts(text, signs[i]))
            return strlen(signs[i]);
    return 0;
}

static const char *read_signed_points(pool *p, const char *text, policy_rule *rule)
{
    size_t minus = minus_length(text);
    const char *size = text + (minus > 0 ? minus : text[0] == '+');
    // Nobody adjusts by 100%, so 1 is no fraction here.
    const char *problem = read_points(p, text_equal(size, "1") ? "1%" : size, rule);
    rule->points = minus > 0 && rule->points > 0 ? -rule->points : rule->points;
    return problem;
}

static const char *read_team(pool *p, const char *text, policy_rule *rule)
{
    (void)p;
    rule->name = text;
    return text[0] ? NULL : "is no name for a team";
}

// "3", "3.00", or with one of the `units` "3 days".
static const char *read_count(pool *p, const char *text, const char *units, policy_rule *rule)
{
    size_t length = strspn(text, DIGITS ".,");
    const char *unit = text_lower(p, text_trim(p, text + length));
    double number = 0;
    bool is_number = !value_number(text_copy(p, text, length), &number, NULL) &&
                     number <= LARGEST_COUNT &&
                     (!unit[0] || text_list_has(text_split(p, units, " "), unit));
    rule->count = is_number ? (unsigned)number : 0;
    if (is_number && rule->count == number)
        return NULL;
    return text_format(p, "is not a whole number of %s up to %d", text_after(units, " "),
                       LARGEST_COUNT);
}

// A spreadsheet drops the sign of "+2", so it cannot mean two more.
static const char *read_late_days(pool *p, const char *text, policy_rule *rule)
{
    return text[0] == '+'
               ? "could be extra days or all of them; write the whole budget, with no sign"
               : read_count(p, text, "day days", rule);
}

static const char *read_labs(pool *p, const char *text, policy_rule *rule)
{
    return read_count(p, text, "lab labs", rule);
}

static const char *read_weight(pool *p, const char *text, policy_rule *rule)
{
    const char *problem = read_number(p, text, rule);
    if (!problem && rule->points > LARGEST_WEIGHT)
        return text_format(p, "is more than the largest weight, %d", LARGEST_WEIGHT);
    return problem;
}

const policy_form policy_forms[POLICY_KINDS] = {
    [POLICY_DUE] = {"due", NEVER, MAYBE, read_date},
    [POLICY_GRACE] = {"grace", NEVER, MAYBE, read_length},
    [POLICY_PENALTY] = {"penalty", NEVER, MAYBE, read_points},
    [POLICY_MOST_PENALTY] = {"max-penalty", NEVER, MAYBE, read_points},
    [POLICY_EXTENSION] = {"extension", ALWAYS, MAYBE, read_date_or_length},
    [POLICY_SUBMITTED] = {"submitted", ALWAYS, MAYBE, read_date},
    [POLICY_OVERRIDE] = {"override", ALWAYS, MAYBE, read_points},
    [POLICY_WORK] = {"work", ALWAYS, MAYBE, read_work},
    [POLICY_ADJUST] = {"adjust", ALWAYS, ALWAYS, read_signed_points},
    [POLICY_TEAM] = {"team", ALWAYS, MAYBE, read_team},
    [POLICY_LATE_DAYS] = {"late-days", MAYBE, NEVER, read_late_days},
    [POLICY_WEIGHT] = {"weight", NEVER, MAYBE, read_weight},
    [POLICY_DROP_LOWEST] = {"drop-lowest", NEVER, NEVER, read_labs},
    [POLICY_BEHIND] = {"behind", NEVER, NEVER, read_points},
};
