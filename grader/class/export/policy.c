// Reads a policy: a table with the columns rule, lab, student, value and reason.
#include "class/export/policy.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/ini_file.h"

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

static bool zone_is_set;
static char *zone_before; // NULL if TZ was not set

void policy_restore_zone(void)
{
    if (!zone_is_set)
        return;
    if (zone_before)
        setenv("TZ", zone_before, 1);
    else
        unsetenv("TZ");
    tzset();
    free(zone_before);
    zone_before = NULL;
    zone_is_set = false;
}

static void set_zone(const char *zone)
{
    const char *now = getenv("TZ");
    if (!zone_is_set && now)
        zone_before = pool_must_have(strdup(now));
    zone_is_set = true;
    setenv("TZ", zone, 1);
    tzset();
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
    set_zone(value);
    return check_one_zone(s, row, zone_so_far, f);
}

// Without quotes, "7,5%" is the value 7 and the reason "5%".
static bool spills_into_next_cell(pool *p, const sheet *s, size_t row, policy_rule rule)
{
    size_t column = sheet_find(s, s->header, "value");
    const char *next = sheet_text(s, row, column + 1);
    const char *whole = text_format(p, "%s,%s", sheet_text(s, row, column), next);
    return rule.kind != POLICY_WORK && rule.kind != POLICY_TEAM && s->separator == ',' &&
           isdigit((unsigned char)next[0]) && column + 1 != sheet_find(s, s->header, "lab") &&
           column + 1 != sheet_find(s, s->header, "student") &&
           !policy_forms[rule.kind].read(p, whole, &rule);
}

static const char *rule_names(pool *p)
{
    text_list names = {0};
    for (size_t i = 0; i < POLICY_KINDS; i++)
        text_list_add(p, &names, policy_forms[i].name);
    return text_join(p, names, ", ");
}

static const char *misused_cell(const policy_rule *rule)
{
    const policy_form *form = &policy_forms[rule->kind];
    if (form->student == (rule->student[0] ? NEVER : ALWAYS))
        return rule->student[0] ? "is for everyone, so it takes no student" : "needs a student";
    if (form->lab == (rule->names_lab ? NEVER : ALWAYS))
        return rule->names_lab ? "is for the whole term, so it takes no lab" : "needs a lab";
    return NULL;
}

static bool read_rule(pool *p, const sheet *s, size_t row, policy_rule *rule, fault *f)
{
    const char *name = rule_name(p, s, row);
    const char *value = cell(s, row, "value");
    while (rule->kind < POLICY_KINDS && !text_equal(policy_forms[rule->kind].name, name))
        rule->kind++;
    if (rule->kind == POLICY_KINDS)
        return ini_fault(f, s->path, rule->line,
                         "unknown rule '%s'; the rules are %s and time-zone", name, rule_names(p));
    for (size_t i = s->rows.items[s->header].cells.count; i < s->rows.items[row].cells.count; i++)
        if (sheet_text(s, row, i)[0])
            return ini_fault(f, s->path, rule->line,
                             "this row has more cells than the header; put "
                             "quotes round a cell that holds '%c'",
                             s->separator);
    if (misused_cell(rule))
        return ini_fault(f, s->path, rule->line, "'%s' %s", name, misused_cell(rule));
    if (isdigit((unsigned char)rule->student[0]) && strstr(rule->student, "E+"))
        return ini_fault(f, s->path, rule->line,
                         "a spreadsheet has rounded the id '%s'; format that column as text",
                         rule->student);
    if ((rule->kind == POLICY_OVERRIDE || rule->kind == POLICY_ADJUST) &&
        !strpbrk(text_lower(p, rule->reason), "abcdefghijklmnopqrstuvwxyz") &&
        !(rule->reason[0] & 0x80))
        return ini_fault(f, s->path, rule->line, "an %s needs a reason in words",
                         rule->kind == POLICY_ADJUST ? "adjustment" : "override");
    const char *problem =
        spills_into_next_cell(p, s, row, *rule)
            ? "seems to go on in the next cell; put quotes round a value that holds a comma"
            : policy_forms[rule->kind].read(p, value, rule);
    return !problem || ini_fault(f, s->path, rule->line, "'%s' %s", value, problem);
}

// Also refuses two rules that set one thing.
static bool index_rules(pool *p, policy *rules, fault *f)
{
    for (size_t i = 0; i < rules->rules.count; i++)
        index_add(p, &rules->by_student, value_id_key(p, rules->rules.items[i].student), i);
    index_sort(rules->by_student);
    for (size_t i = 0; i < rules->rules.count; i++)
        if (rules->rules.items[i].kind == POLICY_TEAM)
            index_add(p, &rules->by_team, value_id_key(p, rules->rules.items[i].name), i);
    index_sort(rules->by_team);
    unsigned lines[POLICY_KINDS][2] = {0};
    for (size_t i = 0; i < rules->by_student.count; i++) {
        const index_entry *entry = &rules->by_student.items[i];
        const policy_rule *rule = &rules->rules.items[entry->position];
        if (i > 0 && !text_equal(entry->key, entry[-1].key))
            memset(lines, 0, sizeof lines);
        unsigned *earlier = &lines[rule->kind][rule->names_lab];
        if (*earlier && rule->kind != POLICY_ADJUST)
            return ini_fault(f, rules->path, rule->line, "line %u has already set this", *earlier);
        *earlier = rule->line;
    }
    return true;
}

static const policy_rule *last_for_everyone(const policy *rules, policy_kind kind)
{
    const policy_rule *last = NULL;
    LIST_EACH(const policy_rule, rule, rules->rules)
        last = rule->kind == kind && !rule->student[0] ? rule : last;
    return last;
}

bool policy_check_deadline(const policy *rules, const char *lab, fault *f)
{
    const policy_rule *penalty = last_for_everyone(rules, POLICY_PENALTY);
    return !penalty || last_for_everyone(rules, POLICY_DUE) ||
           ini_fault(f, rules->path, penalty->line, "a penalty needs a 'due' rule for %s", lab);
}

// Refuses values that have a second reading beside another rule's.
static bool check_whole(const policy *all, fault *f)
{
    const policy_rule *budget = last_for_everyone(all, POLICY_LATE_DAYS);
    const policy_rule *weight = NULL; // the first above 0
    LIST_EACH(const policy_rule, rule, all->rules) {
        if (rule->kind == POLICY_LATE_DAYS && rule->student[0] && budget &&
            rule->count < budget->count)
            return ini_fault(f, all->path, rule->line,
                             "%u is less than everyone's %u late days; write the student's whole "
                             "budget, not the extra days",
                             rule->count, budget->count);
        if (rule->kind != POLICY_WEIGHT || rule->points == 0)
            continue;
        weight = weight ? weight : rule;
        if (rule->is_percent != weight->is_percent)
            return ini_fault(
                f, all->path, rule->line,
                "of this weight and that on line %u, only one has a %% sign; write all "
                "weights in the same way",
                weight->line);
    }
    return true;
}

static bool names_a_lab(pool *p, text_list labs, const char *name)
{
    for (size_t i = 0; i < labs.count; i++)
        if (lab_name_matches(p, labs.items[i], name))
            return true;
    return false;
}

bool policy_parse(pool *p, const char *path, bytes saved, text_list known_labs, policy *all,
                  fault *f)
{
    *all = (policy){.path = path};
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
                            .lab = its_lab,
                            .names_lab = its_lab[0] != '\0',
                            .reason = cell(&s, row, "reason"),
                            .line = s.rows.items[row].line};
        ok = read_rule(p, &s, row, &rule, f);
        if (ok && rule.names_lab && !names_a_lab(p, known_labs, its_lab))
            ok = ini_fault(f, path, rule.line, "there is no lab '%s'", its_lab);
        if (ok)
            LIST_APPEND(p, all->rules, rule);
    }
    return ok && check_whole(all, f);
}

bool policy_for_lab(pool *p, const policy *all, const char *lab, policy *rules, fault *f)
{
    *rules = (policy){.path = all->path};
    LIST_EACH(const policy_rule, rule, all->rules)
        if (!rule->names_lab || (lab && lab_name_matches(p, lab, rule->lab)))
            LIST_APPEND(p, rules->rules, *rule);
    if (!index_rules(p, rules, f))
        return false;
    const policy_rule *due = last_for_everyone(rules, POLICY_DUE);
    return !lab || !due || last_for_everyone(rules, POLICY_PENALTY) ||
           ini_fault(f, rules->path, due->line, "a deadline needs a 'penalty' rule");
}
