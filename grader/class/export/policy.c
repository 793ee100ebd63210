// Reads a policy, and applies it to one student's score.
#include "class/export/policy.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/ini_file.h"

// ---- Reading a table with the columns rule, lab, student, value and reason ----

typedef const char *value_reader(pool *p, const char *text, policy_rule *rule);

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
    bool is_percent = text_ends(text, "%");
    const char *number = text_trim(p, text_copy(p, text, strlen(text) - is_percent));
    const char *problem = value_number(number, &rule->points, NULL);
    if (problem)
        return problem;
    // A spreadsheet may save 10% as 0.1, and 100% as 1.
    if (!is_percent && rule->points > 0 && rule->points <= 1)
        return "could be a fraction or points; write it with a % sign";
    return rule->points > 100 ? "is more than the lab's 100 points" : NULL;
}

static const char *read_work(pool *p, const char *text, policy_rule *rule)
{
    (void)p;
    rule->work = text;
    return text[0] ? NULL : "is no id or name from the graded folder";
}

static const struct {
    const char *name;
    bool for_a_student;
    value_reader *read;
} rule_forms[POLICY_KINDS] = {
    [POLICY_DUE] = {"due", false, read_date},
    [POLICY_GRACE] = {"grace", false, read_length},
    [POLICY_PENALTY] = {"penalty", false, read_points},
    [POLICY_MOST_PENALTY] = {"max-penalty", false, read_points},
    [POLICY_EXTENSION] = {"extension", true, read_date_or_length},
    [POLICY_SUBMITTED] = {"submitted", true, read_date},
    [POLICY_OVERRIDE] = {"override", true, read_points},
    [POLICY_WORK] = {"work", true, read_work},
};

static bool is_header(const sheet *s, size_t row)
{
    return sheet_find(s, row, "rule") != NO_COLUMN && sheet_find(s, row, "value") != NO_COLUMN;
}

static const char *cell(const sheet *s, size_t row, const char *column)
{
    return sheet_text(s, row, sheet_find(s, s->header, column));
}

static const char *rule_name(pool *p, const sheet *s, size_t row)
{
    return text_join(p, text_split(p, text_lower(p, cell(s, row, "rule")), " _-"), "-");
}

// A column that is not read would be a rule that is silently dropped, unless it is plainly notes.
static bool check_columns(pool *p, const sheet *s, fault *f)
{
    text_list known = text_split(
        p, "rule lab student value reason name note notes remark remarks comment comments", " ");
    const sheet_row *header = &s->rows.items[s->header];
    for (size_t i = 0; i < header->cells.count; i++) {
        const char *name = header->cells.items[i].text;
        if (name[0] &&
            (!text_list_has(known, text_lower(p, name)) || sheet_find(s, s->header, name) != i))
            return ini_fault(f, s->path, header->line,
                             "the column '%s' is unknown or stands twice; "
                             "the columns are rule, lab, student, value and reason",
                             name);
    }
    return true;
}

static bool is_comment(const sheet *s, size_t row)
{
    return sheet_text(s, row, 0)[0] == '#';
}

static bool check_one_zone(const sheet *s, size_t row, const char **zone, fault *f)
{
    const char *value = cell(s, row, "value");
    bool alone = !cell(s, row, "student")[0] && (!*zone || text_equal(*zone, value));
    *zone = value;
    return alone || ini_fault(f, s->path, s->rows.items[row].line,
                              "a policy has one time zone; give other times an offset, as in "
                              "2026-03-02 23:59 -05:00");
}

// These two come first, since they say how the other rows are read.
static bool read_setting(pool *p, const sheet *s, size_t row, const char **zone_so_far, fault *f)
{
    const char *name = rule_name(p, s, row);
    const char *value = cell(s, row, "value");
    unsigned line = s->rows.items[row].line;
    double format = 0;
    if (text_equal(name, "format") &&
        (value_number(value, &format, NULL) || format != POLICY_FORMAT))
        return ini_fault(f, s->path, line, "this clkit reads format %d, not '%s'", POLICY_FORMAT,
                         value);
    if (!text_equal(name, "time-zone"))
        return true;
    const char *zone = text_format(p, "/usr/share/zoneinfo/%s", value);
    if (!text_equal(value, "UTC") &&
        (!path_exists(zone) || path_is_folder(zone) || strchr(value, '.')))
        return ini_fault(f, s->path, line,
                         "'%s' is no time zone of this machine's package tzdata, "
                         "such as Europe/Berlin",
                         value);
    setenv("TZ", value, 1);
    tzset();
    return check_one_zone(s, row, zone_so_far, f);
}

// Without quotes, "7,5%" is the value 7 and the reason "5%".
static bool spills_into_next_cell(pool *p, const sheet *s, size_t row, policy_rule rule)
{
    size_t column = sheet_find(s, s->header, "value");
    const char *next = sheet_text(s, row, column + 1);
    const char *whole = text_format(p, "%s,%s", sheet_text(s, row, column), next);
    return rule.kind != POLICY_WORK && s->separator == ',' && isdigit((unsigned char)next[0]) &&
           column + 1 != sheet_find(s, s->header, "lab") &&
           column + 1 != sheet_find(s, s->header, "student") &&
           !rule_forms[rule.kind].read(p, whole, &rule);
}

static bool read_rule(pool *p, const sheet *s, size_t row, policy_rule *rule, fault *f)
{
    const char *name = rule_name(p, s, row);
    const char *value = cell(s, row, "value");
    while (rule->kind < POLICY_KINDS && !text_equal(rule_forms[rule->kind].name, name))
        rule->kind++;
    if (rule->kind == POLICY_KINDS)
        return ini_fault(f, s->path, rule->line,
                         "unknown rule '%s'; the rules are due, grace, "
                         "penalty, max-penalty, extension, submitted, override, work and time-zone",
                         name);
    for (size_t i = s->rows.items[s->header].cells.count; i < s->rows.items[row].cells.count; i++)
        if (sheet_text(s, row, i)[0])
            return ini_fault(f, s->path, rule->line,
                             "this row has more cells than the header; put "
                             "quotes round a cell that holds '%c'",
                             s->separator);
    if (rule_forms[rule->kind].for_a_student != (rule->student[0] != '\0'))
        return ini_fault(f, s->path, rule->line, "'%s' %s", name,
                         rule->student[0] ? "is for everyone, so it takes no student"
                                          : "needs a student");
    if (isdigit((unsigned char)rule->student[0]) && strstr(rule->student, "E+"))
        return ini_fault(f, s->path, rule->line,
                         "a spreadsheet has rounded the id '%s'; format that column as text",
                         rule->student);
    if (rule->kind == POLICY_OVERRIDE &&
        !strpbrk(text_lower(p, rule->reason), "abcdefghijklmnopqrstuvwxyz") &&
        !(rule->reason[0] & 0x80))
        return ini_fault(f, s->path, rule->line, "an override needs a reason in words");
    const char *problem =
        spills_into_next_cell(p, s, row, *rule)
            ? "seems to go on in the next cell; put quotes round a value that holds a comma"
            : rule_forms[rule->kind].read(p, value, rule);
    return !problem || ini_fault(f, s->path, rule->line, "'%s' %s", value, problem);
}

// Also refuses two rules that set one thing.
static bool index_rules(pool *p, policy *rules, fault *f)
{
    for (size_t i = 0; i < rules->rules.count; i++)
        index_add(p, &rules->by_student, value_id_key(p, rules->rules.items[i].student), i);
    index_sort(rules->by_student);
    unsigned lines[POLICY_KINDS][2] = {0};
    for (size_t i = 0; i < rules->by_student.count; i++) {
        const index_entry *entry = &rules->by_student.items[i];
        const policy_rule *rule = &rules->rules.items[entry->position];
        if (i > 0 && !text_equal(entry->key, entry[-1].key))
            memset(lines, 0, sizeof lines);
        unsigned *earlier = &lines[rule->kind][rule->names_lab];
        if (*earlier)
            return ini_fault(f, rules->path, rule->line, "line %u has already set this", *earlier);
        *earlier = rule->line;
    }
    return true;
}

static bool check_whole(const policy *rules, fault *f)
{
    const policy_rule *due = NULL;
    const policy_rule *penalty = NULL;
    LIST_EACH(const policy_rule, rule, rules->rules) {
        due = rule->kind == POLICY_DUE ? rule : due;
        penalty = rule->kind == POLICY_PENALTY ? rule : penalty;
    }
    if (due && !penalty)
        return ini_fault(f, rules->path, due->line, "a deadline needs a 'penalty' rule");
    if (penalty && !due)
        return ini_fault(f, rules->path, penalty->line,
                         "a penalty needs a 'due' rule for this lab");
    return true;
}

static bool names_a_lab(pool *p, text_list labs, const char *name)
{
    for (size_t i = 0; i < labs.count; i++)
        if (lab_name_matches(p, labs.items[i], name))
            return true;
    return false;
}

bool policy_parse(pool *p, const char *path, bytes saved, const char *lab, text_list known_labs,
                  policy *rules, fault *f)
{
    *rules = (policy){.path = path};
    sheet s = {0};
    const char *zone = NULL;
    bool ok = sheet_parse(p, path, saved, is_header, "the columns 'rule' and 'value'", &s, f) &&
              check_columns(p, &s, f);
    for (size_t row = s.header + 1; ok && row < s.rows.count; row++)
        ok = is_comment(&s, row) || read_setting(p, &s, row, &zone, f);
    for (size_t row = s.header + 1; ok && row < s.rows.count; row++) {
        const char *name = rule_name(p, &s, row);
        const char *its_lab = cell(&s, row, "lab");
        if (is_comment(&s, row) || text_equal(name, "format") || text_equal(name, "time-zone"))
            continue;
        policy_rule rule = {.student = cell(&s, row, "student"),
                            .names_lab = its_lab[0] != '\0',
                            .reason = cell(&s, row, "reason"),
                            .line = s.rows.items[row].line};
        ok = read_rule(p, &s, row, &rule, f);
        if (ok && rule.names_lab && !names_a_lab(p, known_labs, its_lab))
            ok = ini_fault(f, path, rule.line, "there is no lab '%s'", its_lab);
        if (ok && (!rule.names_lab || lab_name_matches(p, lab, its_lab)))
            LIST_APPEND(p, rules->rules, rule);
    }
    return ok && index_rules(p, rules, f) && check_whole(rules, f);
}

// ---- Applying it ----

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

static final_grade apply_penalty(pool *p, const rule_set *set, double score, int64_t days)
{
    const policy_rule *most = set->of[POLICY_MOST_PENALTY];
    const policy_rule *extension = set->of[POLICY_EXTENSION];
    double penalty = (double)days * set->of[POLICY_PENALTY]->points;
    final_grade outcome = {.has_score = true};
    outcome.score = fmax(0, score - fmin(penalty, most ? most->points : penalty));
    outcome.remark = text_format(p, "is %lld day%s late: %g becomes %g", (long long)days,
                                 text_plural((size_t)days), score, outcome.score);
    if (extension && !extension->is_length && extension->seconds < set->of[POLICY_DUE]->seconds)
        outcome.remark = text_format(p, "%s; the extension on line %u ends before the deadline",
                                     outcome.remark, extension->line);
    return outcome;
}

// The latest deadline counts, so an extension that stands in both places is given once.
static final_grade apply_deadline(pool *p, const rule_set *set, const policy_case *work)
{
    const policy_rule *given = set->of[POLICY_SUBMITTED];
    if (!given && !work->has_time && work->marked_late)
        return (final_grade){.remark = "is marked late, but nothing says by how much; add a "
                                       "'submitted' rule"};
    final_grade outcome = {true, .score = work->score, .time_unknown = !given && !work->has_time};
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

final_grade policy_apply(pool *p, const policy *rules, const policy_case *work)
{
    rule_set set = rules_for(p, rules, work->ids);
    const policy_rule *override = set.of[POLICY_OVERRIDE];
    if (override)
        return (final_grade){
            true, .score = override->points,
            .remark = text_format(p, "is set to %g: %s", override->points, override->reason)};
    if (work->has_score && work->held && !set.of[POLICY_SUBMITTED])
        return (final_grade){
            .remark = text_format(p, "%s; to count its score of %g, add a 'submitted' rule",
                                  work->held, work->score)};
    if (work->has_score && set.of[POLICY_DUE] && set.of[POLICY_PENALTY])
        return apply_deadline(p, &set, work);
    return (final_grade){.has_score = work->has_score, .score = work->score};
}
