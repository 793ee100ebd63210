// Reads a policy from a table with the columns rule, lab, student, value and reason.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/ini_file.h"
#include "class/export/policy.h"
#include "class/export/values.h"

typedef const char *value_reader(pool *p, const char *text, policy_rule *rule);

static const char *read_moment(pool *p, const char *text, policy_rule *rule)
{
    return value_moment(p, text, &rule->seconds);
}

static const char *read_length(pool *p, const char *text, policy_rule *rule)
{
    rule->is_length = true;
    return value_duration(p, text, &rule->seconds);
}

static const char *read_moment_or_length(pool *p, const char *text, policy_rule *rule)
{
    bool looks_like_length =
        text_split(p, text, " ,./-").count < 3 || !value_duration(p, text, &rule->seconds);
    return looks_like_length ? read_length(p, text, rule) : read_moment(p, text, rule);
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
    [POLICY_DUE] = {"due", false, read_moment},
    [POLICY_GRACE] = {"grace", false, read_length},
    [POLICY_PENALTY] = {"penalty", false, read_points},
    [POLICY_MOST_PENALTY] = {"max-penalty", false, read_points},
    [POLICY_EXTENSION] = {"extension", true, read_moment_or_length},
    [POLICY_SUBMITTED] = {"submitted", true, read_moment},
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
    for (size_t i = 0; i < rules->rules.count; i++) {
        const policy_rule *rule = &rules->rules.items[i];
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
