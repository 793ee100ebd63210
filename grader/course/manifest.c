// Reads lab.ini into a lab. Every complaint names its line.
#include <string.h>

#include "base/digest.h"
#include "base/event.h"
#include "course/catalogue.h"
#include "course/fields.h"
#include "course/lab.h"
#include "course/project.h"

enum { MOST_FILES = 16, LARGEST_BUDGET = 20 };

// Why a lab cannot let students edit a file of this name, or NULL.
static const char *file_problem(pool *p, const lab *l, const char *name)
{
    if (text_equal(name, LAB_HOST_FILE) || text_equal(name, LAB_KERNEL_FILE) ||
        text_equal(name, LAB_ANSWERS_FILE))
        return NULL;
    if (text_equal(name, PROJECT_MAKEFILE))
        return NULL;
    if (name[strspn(name, "abcdefghijklmnopqrstuvwxyz" DIGITS "-_.")] || name[0] == '-')
        return "must be a plain name, with no folder";
    if (lab_is_project(l))
        return project_ignores(p, name) || text_equal(name, "readme.md")
                   ? "is a name that a project's starter cannot have"
                   : NULL;
    if (!text_ends(name, ".c") && !text_ends(name, ".h") && !text_ends(name, ".cl"))
        return "must end in .c, .h or .cl";
    if (!submission_is_header_name(p, name))
        return "is a name that the course keeps for itself";
    if (text_ends(name, ".c") && !lab_has_host(l))
        return "needs host.c beside it";
    if (text_ends(name, ".cl") && !lab_has_kernels(l))
        return "needs kernel.cl beside it, which includes the other kernel files";
    return NULL;
}

static void read_files(fields *s, lab *l)
{
    const unsigned line = fields_line(s, "files");
    l->files = text_split(s->pool, text_lower(s->pool, fields_text(s, "files", NULL)), " \t,");
    for (size_t i = 0; i < l->files.count; i++)
        if (text_equal(l->files.items[i], "makefile"))
            l->files.items[i] = PROJECT_MAKEFILE;
    if (l->files.count > MOST_FILES)
        fields_fail(s, line, "'files' may name at most %d files", MOST_FILES);
    for (size_t i = 0; i < l->files.count; i++) {
        const char *name = l->files.items[i];
        const char *problem = text_list_has((text_list){l->files.items, i}, name)
                                  ? "stands twice"
                                  : file_problem(s->pool, l, name);
        if (problem)
            fields_fail(s, line, "in 'files', %s %s", name, problem);
    }
    if (!lab_has_host(l) && !lab_has_kernels(l))
        fields_fail(s, line, "'files' must have host.c, kernel.cl or both, or a Makefile");
}

static const char *read_target(fields *s, const lab *l, const char *key, const char *fallback)
{
    const char *target = fields_text(s, key, fallback);
    fields_check_name(s, fields_line(s, key), "target", target);
    if (target[0] == '-')
        fields_fail(s, fields_line(s, key), "a target cannot start with '-'");
    if (!lab_is_project(l) && fields_all(s, key).count > 0)
        fields_fail(s, fields_line(s, key), "'%s' is for a lab whose 'files' has a Makefile", key);
    return lab_is_project(l) ? target : NULL;
}

static void read_lab_section(fields *s, lab *l)
{
    if (l->title)
        fields_fail(s, s->section->line, "there is already a [lab] section");
    // The format comes first: a newer one would explain any other surprise.
    uint64_t format = fields_number(s, "format", NULL, 1, 1000);
    if (format > LAB_FORMAT)
        fields_fail(s, fields_line(s, "format"), "format %u needs a newer clkit; this one reads %d",
                    (unsigned)format, LAB_FORMAT);
    // simulate-up-to has no effect, but stored manifests hold it.
    fields_allow(s, "format title files build-options doubles budget cpu-seconds memory-mb "
                    "make-build make-run simulate-up-to");
    l->title = fields_text(s, "title", NULL);
    read_files(s, l);
    l->make_build = read_target(s, l, "make-build", "all");
    l->make_run = read_target(s, l, "make-run", "run");
    l->build_options = fields_all(s, "build-options");
    if (l->build_options.count == 0)
        text_list_add(s->pool, &l->build_options, "");
    l->needs_doubles = fields_yes(s, "doubles", "no");
    l->budget = (unsigned)fields_number(s, "budget", "1", 1, LARGEST_BUDGET);
    l->cpu_seconds = (unsigned)fields_number(s, "cpu-seconds", "10", 1, 600);
    l->memory_mb = (unsigned)fields_number(s, "memory-mb", "1536", 256, 65536);
}

// "KERNEL:GROUP"
static void read_kernel_limit(fields *s, lab_case *c, const char *value)
{
    const text_list parts = text_split(s->pool, value, ":");
    uint64_t group = 0;
    if (parts.count != 2 || !text_to_number(parts.items[1], &group) || group == 0)
        fields_fail(s, c->line, "expected kernel-limit=KERNEL:GROUP, not 'kernel-limit=%s'", value);
    else
        LIST_APPEND(s->pool, c->limits, ((kernel_limit){parts.items[0], (size_t)group}));
}

static void read_parameter(fields *s, lab_case *c, const char *word)
{
    const char *value = text_after(word, "=");
    const char *name = text_copy(s->pool, word, strcspn(word, "="));
    uint64_t number = 0;
    if (value && text_equal(name, "device")) {
        const char *choices = NULL;
        c->device = lab_find_device(s->pool, value, &choices);
        if (!c->device)
            fields_fail(s, c->line, "unknown device '%s'; the devices are %s", value, choices);
    } else if (value && text_equal(name, "kernel-limit") && !text_to_number(value, &number)) {
        read_kernel_limit(s, c, value);
    } else if (value && text_to_number(value, &number)) {
        fields_check_name(s, c->line, "parameter", name);
        for (size_t i = 0; i < c->parameters.count; i++)
            if (text_starts(c->parameters.items[i], text_format(s->pool, "%s=", name)))
                fields_fail(s, c->line, "this case sets '%s' twice", name);
        text_list_add(s->pool, &c->parameters, word);
    } else {
        fields_fail(s, c->line, "expected NAME=NUMBER, without spaces, not '%s'", word);
    }
}

static void read_case(fields *s, lab_suite *suite, const ini_entry *entry)
{
    lab_case c = {.name = text_trim(s->pool, entry->key + strlen("case")),
                  .device = lab_default_device(),
                  .line = entry->line};
    fields_check_name(s, c.line, "case", c.name);
    for (size_t i = 0; i < suite->cases.count; i++)
        if (text_equal(suite->cases.items[i].name, c.name))
            fields_fail(s, c.line, "there is already a case '%s', on line %u", c.name,
                        suite->cases.items[i].line);
    text_list words = text_split(s->pool, entry->value, " \t,");
    for (size_t i = 0; i < words.count; i++)
        read_parameter(s, &c, words.items[i]);
    LIST_APPEND(s->pool, suite->cases, c);
}

static const lab_case *read_timed_case(fields *s)
{
    text_list words = text_split(s->pool, fields_text(s, "timed", ""), " \t,");
    if (words.count == 0)
        return NULL;
    lab_case *c = pool_alloc(s->pool, sizeof *c);
    *c = (lab_case){
        .name = "timed", .device = lab_default_device(), .line = fields_line(s, "timed")};
    for (size_t i = 0; i < words.count; i++)
        read_parameter(s, c, words.items[i]);
    return c;
}

// A misspelt kernel would leave a rule unchecked without a word.
static void check_kernel_names(fields *s, const lab *l, const lab_suite *suite)
{
    for (size_t i = 0; i < suite->same_groups.count; i++)
        if (!lab_find_suite(l, true, suite->same_groups.items[i]))
            fields_fail(s, fields_line(s, "same-groups"), "there is no [kernel %s]",
                        suite->same_groups.items[i]);
    LIST_EACH(const lab_case, c, suite->cases) {
        LIST_EACH(const kernel_limit, limit, c->limits) {
            if (suite->is_kernel)
                fields_fail(s, c->line, "only a task's case can have a kernel-limit");
            else if (!lab_find_suite(l, true, limit->kernel))
                fields_fail(s, c->line, "there is no [kernel %s]", limit->kernel);
        }
    }
}

static void read_origin(fields *s, const lab *l, lab_suite *task)
{
    task->required_kernels = fields_words(s, "requires", "");
    for (size_t i = 0; i < task->required_kernels.count; i++)
        if (!lab_find_suite(l, true, task->required_kernels.items[i]))
            fields_fail(s, fields_line(s, "requires"), "there is no [kernel %s]",
                        task->required_kernels.items[i]);
    const text_list inputs = fields_words(s, "reads", "");
    task->names_inputs = inputs.count > 0;
    if (inputs.count != 1 || !text_equal(text_lower(s->pool, inputs.items[0]), "none"))
        task->read_inputs = inputs;
    task->host_tail = fields_number(s, "host-tail", "0", 0, UINT32_MAX);
    if (!task->launches && task->required_kernels.count + task->read_inputs.count > 0)
        fields_fail(s, fields_line(s, "launches"),
                    "a task that launches nothing cannot have 'requires' or 'reads'");
}

static void read_puzzle(fields *s, const lab *l, lab_suite *kernel)
{
    const char *statement = fields_text(s, "puzzle", "");
    kernel->puzzle = *statement ? statement : NULL;
    if (kernel->puzzle && lab_has_host(l))
        fields_fail(s, fields_line(s, "puzzle"), "a lab of puzzles must have 'files = kernel.cl'");
    if (l->suites.count > 0 && lab_has_puzzles(l) != (kernel->puzzle != NULL))
        fields_fail(s, kernel->line, "either every kernel has a 'puzzle', or none has");
}

static void read_suite(fields *s, lab *l)
{
    const ini_section *section = s->section;
    lab_suite suite = {.is_kernel = text_equal(section->kind, "kernel"),
                       .name = section->name,
                       .line = section->line};
    fields_check_name(s, section->line, section->kind, suite.name);
    if (lab_is_project(l))
        fields_fail(s, section->line, "an open project has no [%s] sections", section->kind);
    if (lab_find_suite(l, suite.is_kernel, suite.name))
        fields_fail(s, section->line, "there is already a %s '%s'", section->kind, suite.name);
    fields_allow(s, suite.is_kernel ? "case recipe timed puzzle"
                                    : "case recipe fail-calls tidies-up same-groups launches "
                                      "requires reads host-tail");
    if (suite.is_kernel)
        read_puzzle(s, l, &suite);
    else if (l->title && !lab_has_host(l))
        fields_fail(s, section->line, "a task runs host code, but 'files' has no host.c");
    suite.recipe = fields_text(s, "recipe", suite.name);
    suite.launches = fields_yes(s, "launches", "yes");
    suite.fails_calls = fields_yes(s, "fail-calls", "no");
    suite.tidies_up = fields_yes(s, "tidies-up", "no");
    if (suite.tidies_up && !suite.fails_calls)
        fields_fail(s, fields_line(s, "tidies-up"), "'tidies-up' needs 'fail-calls = yes'");
    suite.same_groups = fields_words(s, "same-groups", "");
    for (size_t i = 0; i < section->entries.count; i++)
        if (text_starts(section->entries.items[i].key, "case"))
            read_case(s, &suite, &section->entries.items[i]);
    suite.timed = read_timed_case(s);
    check_kernel_names(s, l, &suite);
    read_origin(s, l, &suite);
    if (suite.cases.count == 0)
        fields_fail(s, section->line, "this %s has no case", section->kind);
    LIST_APPEND(s->pool, l->suites, suite);
}

static unsigned read_rules(fields *s, const kind_form *form)
{
    text_list names = fields_words(s, "rules", "");
    unsigned rules = RULE_NONE;
    for (size_t i = 0; i < names.count; i++) {
        unsigned rule = lab_find_rule(names.items[i]) & form->rules;
        if (rule == RULE_NONE)
            fields_fail(s, fields_line(s, "rules"), "unknown rule '%s'; %s has %s", names.items[i],
                        form->name, lab_rule_names(s->pool, form->rules));
        rules |= rule;
    }
    return rules;
}

static void read_range(fields *s, lab_check *check)
{
#define NAME_OF(name, text, ...) text,
    static const char *names[] = {HOST_MEASURES(NAME_OF)};
    const text_list measures = {names, COUNT_OF(names)};
    check->measure = fields_text(s, "measure", NULL);
    if (!text_starts(check->measure, "cl") && !text_list_has(measures, check->measure))
        fields_fail(s, fields_line(s, "measure"),
                    "unknown measure '%s'; use %s or an OpenCL function's name", check->measure,
                    text_join(s->pool, measures, ", "));
    check->diagnosis = fields_text(s, "diagnosis", NULL);
    check->at_least = fields_number(s, "at-least", "0", 0, UINT32_MAX);
    check->at_most = fields_number(s, "at-most", "4294967295", check->at_least, UINT32_MAX);
    if (check->at_least == 0 && check->at_most == UINT32_MAX)
        fields_fail(s, check->line, "this check cannot fail: give 'at-least' or 'at-most'");
}

static void read_links(fields *s, const lab *l, lab_check *check)
{
    bool on_kernels = kind_forms[check->kind].on_kernels;
    const char *key = on_kernels ? "kernel" : "task";
    if (check_is_of_project(check) && !lab_is_project(l))
        fields_fail(s, fields_line(s, "kind"),
                    "this kind is for a lab whose 'files' has a Makefile");
    check->suites = fields_words(s, key, check_is_of_project(check) ? "" : NULL);
    for (size_t i = 0; i < check->suites.count; i++)
        if (!lab_find_suite(l, on_kernels, check->suites.items[i]))
            fields_fail(s, fields_line(s, key), "there is no [%s %s]", key, check->suites.items[i]);
    if (lab_has_puzzles(l) && check->suites.count > 1)
        fields_fail(s, fields_line(s, key), "in a lab of puzzles, a check judges one kernel");
    check->needs = fields_words(s, "needs", "");
    for (size_t i = 0; i < check->needs.count; i++)
        if (!lab_find_check(l, check->needs.items[i]))
            fields_fail(s, fields_line(s, "needs"), "no check '%s' comes before this one",
                        check->needs.items[i]);
        else if (lab_find_check(l, check->needs.items[i])->kind == CHECK_MANUAL)
            fields_fail(s, fields_line(s, "needs"), "no check can need '%s', which a person marks",
                        check->needs.items[i]);
}

static bool needs_right_outputs(const lab *l, const lab_check *check, const lab_suite *kernel)
{
    for (size_t i = 0; i < check->needs.count; i++) {
        const lab_check *needed = lab_find_check(l, check->needs.items[i]);
        if (needed->kind == CHECK_KERNEL_OUTPUT && lab_check_covers(needed, kernel))
            return true;
    }
    return false;
}

static void read_counted_case(fields *s, const lab *l, lab_check *check)
{
    if (check->suites.count > 1)
        fields_fail(s, fields_line(s, "kernel"), "a kernel-count check counts one kernel");
    const char *name = text_lower(s->pool, fields_text(s, "case", NULL));
    if (s->failed)
        return;
    const lab_suite *kernel = lab_find_suite(l, true, check->suites.items[0]);
    check->counted = lab_find_case(kernel, name);
    if (!check->counted)
        fields_fail(s, fields_line(s, "case"), "[kernel %s] has no case '%s'", kernel->name, name);
    if (!needs_right_outputs(l, check, kernel))
        fields_fail(s, fields_line(s, "needs"),
                    "a kernel that does nothing has the lowest counts, so 'needs' must name a "
                    "kernel-output check of '%s'",
                    kernel->name);
}

// 0 if the key is left out.
static uint64_t read_known_count(fields *s, const char *key)
{
    return fields_all(s, key).count > 0 ? fields_number(s, key, NULL, 1, UINT32_MAX) : 0;
}

static uint64_t read_threshold(fields *s, const char *key, uint64_t solution)
{
    const uint64_t hundredths = fields_multiple(s, key);
    const char *text = fields_text(s, key, NULL);
    if (hundredths == 0 && solution > 0 && strchr(text, '.'))
        fields_fail(s, fields_line(s, key),
                    "'%s' must be a whole number, or a multiple with an x such as 2.1x, not '%s'",
                    key, text);
    if (hundredths == 0)
        return fields_number(s, key, NULL, 0, UINT32_MAX);
    if (solution == 0)
        fields_fail(s, fields_line(s, key),
                    "'%s' is a multiple of the solution's count, so this check needs 'solution'; "
                    "write solution = 1, and run clkit audit --write-counts",
                    key);
    return (solution * hundredths + 99) / 100;
}

static void read_thresholds(fields *s, lab_check *check)
{
    check->measure = kernel_measures[fields_choice(s, "measure", kernel_measures)];
    check->solution = read_known_count(s, "solution");
    check->best = read_known_count(s, "best");
    if (check->best > 0 && check->solution == 0)
        fields_fail(s, fields_line(s, "best"), "a check that has 'best' needs 'solution' too");
    check->full = read_threshold(s, "full", check->solution);
    check->zero = read_threshold(s, "zero", check->solution);
    // Two multiples of a small count can round to the same number.
    if (check->zero == check->full && fields_multiple(s, "full") > 0 &&
        fields_multiple(s, "zero") > fields_multiple(s, "full"))
        check->zero++;
    if (check->zero <= check->full)
        fields_fail(s, fields_line(s, "zero"),
                    "'zero' must be more than 'full', since a lower count is better");
}

static void read_manual_check(fields *s, lab *l, lab_check check)
{
    fields_allow(s, "kind points rubric");
    check.points = (unsigned)fields_number(s, "points", NULL, 1, LAB_POINTS);
    check.rubric = text_join(s->pool, fields_all(s, "rubric"), "\n");
    if (!*check.rubric)
        fields_fail(s, check.line, "a manual check needs a 'rubric' that says what earns points");
    LIST_APPEND(s->pool, l->checks, check);
}

static void read_check(fields *s, lab *l)
{
    lab_check check = {.name = s->section->name, .line = s->section->line};
    fields_check_name(s, check.line, "check", check.name);
    if (lab_find_check(l, check.name))
        fields_fail(s, check.line, "there is already a check '%s'", check.name);
    const char *kinds[CHECK_KIND_COUNT + 1] = {0};
    for (size_t i = 0; i < CHECK_KIND_COUNT; i++)
        kinds[i] = kind_forms[i].name;
    check.kind = (lab_check_kind)fields_choice(s, "kind", kinds);
    if (check.kind == CHECK_MANUAL) {
        read_manual_check(s, l, check);
        return;
    }
    const kind_form *form = &kind_forms[check.kind];
    fields_allow(s, text_format(s->pool, "kind points %s needs hint %s",
                                form->on_kernels ? "kernel" : "task", form->keys));
    check.points = (unsigned)fields_number(s, "points", NULL, 1, LAB_POINTS);
    check.hints = fields_all(s, "hint");
    check.rules = read_rules(s, form);
    read_links(s, l, &check);
    if (check.kind == CHECK_PROJECT_LAUNCHES)
        check.at_least = fields_number(s, "at-least", "1", 1, 100);
    if (check.kind == CHECK_HOST_COUNT)
        read_range(s, &check);
    if (check.kind == CHECK_KERNEL_COUNT) {
        read_counted_case(s, l, &check);
        read_thresholds(s, &check);
        const char *diagnosis = fields_text(s, "diagnosis", "");
        check.diagnosis = *diagnosis ? diagnosis : NULL;
    }
    LIST_APPEND(s->pool, l->checks, check);
}

static void read_diagnosis(fields *s, lab *l)
{
    lab_diagnosis diagnosis = {.id = s->section->name};
    fields_check_name(s, s->section->line, "diagnosis", diagnosis.id);
    if (lab_find_diagnosis(l, diagnosis.id))
        fields_fail(s, s->section->line, "there is already a diagnosis '%s'", diagnosis.id);
    fields_allow(s, "why try hint");
    diagnosis.hints = fields_all(s, "hint");
    const bool only_hints = catalogue_find(diagnosis.id) && diagnosis.hints.count > 0 &&
                            fields_all(s, "why").count + fields_all(s, "try").count == 0;
    if (!only_hints) {
        diagnosis.why = fields_text(s, "why", NULL);
        diagnosis.advice = fields_text(s, "try", NULL);
    }
    LIST_APPEND(s->pool, l->diagnoses, diagnosis);
}

static void read_each(fields *s, const ini_file *ini, const char *kind,
                      void (*read)(fields *s, lab *l), lab *l)
{
    const text_list known = text_split(s->pool, "lab kernel task check diagnosis", " ");
    for (size_t i = 0; i < ini->sections.count && !s->failed; i++) {
        s->section = &ini->sections.items[i];
        if (text_equal(s->section->kind, kind))
            read(s, l);
        else if (!text_equal(kind, "lab") && !text_list_has(known, s->section->kind))
            fields_fail(s, s->section->line,
                        "unknown section '%s'; use lab, kernel, task, check or diagnosis",
                        s->section->kind);
    }
}

// Checks come after all of these, wherever they stand in the file.
static void read_all_but_checks(fields *s, const ini_file *ini, lab *l)
{
    read_each(s, ini, "lab", read_lab_section, l);
    read_each(s, ini, "kernel", read_suite, l);
    read_each(s, ini, "task", read_suite, l);
    read_each(s, ini, "diagnosis", read_diagnosis, l);
}

// Checks point into the lists of cases, so no case may be added after this.
static void read_checks(fields *s, const ini_file *ini, lab *l)
{
    read_each(s, ini, "check", read_check, l);
    if (!l->title)
        fields_fail(s, 1, "there is no [lab] section");
}

static bool suite_is_covered(pool *p, const lab *l, const lab_suite *suite, fault *f)
{
    lab_check_kind output = suite->is_kernel ? CHECK_KERNEL_OUTPUT : CHECK_PROGRAM_OUTPUT;
    lab_check_kind safety = suite->is_kernel ? CHECK_KERNEL_SAFETY : CHECK_PROGRAM_SAFETY;
    bool has_output_check = false;
    unsigned open_rules = kind_forms[safety].rules;
    LIST_EACH(const lab_check, check, l->checks) {
        if (!lab_check_covers(check, suite))
            continue;
        has_output_check = has_output_check || check->kind == output;
        unsigned rules = lab_check_rules(l, check, suite);
        if (check->kind == safety && rules == RULE_NONE)
            return ini_fault(f, l->manifest, check->line,
                             "this check cannot fail: others name every rule for '%s'",
                             suite->name);
        open_rules &= ~rules;
    }
    if (!has_output_check)
        return ini_fault(f, l->manifest, suite->line, "'%s' needs a check of kind %s", suite->name,
                         kind_forms[output].name);
    if (open_rules != RULE_NONE)
        return ini_fault(f, l->manifest, suite->line, "'%s' needs a check of kind %s for: %s",
                         suite->name, kind_forms[safety].name, lab_rule_names(p, open_rules));
    if (suite->launches && !lab_has_kernels(l))
        return ini_fault(f, l->manifest, suite->line,
                         "'%s' launches kernels, but 'files' has no kernel.cl", suite->name);
    return true;
}

static bool project_is_covered(pool *p, const lab *l, fault *f)
{
    bool has_kind[CHECK_KIND_COUNT] = {0};
    unsigned open_rules = kind_forms[CHECK_PROJECT_SAFETY].rules;
    LIST_EACH(const lab_check, check, l->checks) {
        has_kind[check->kind] = true;
        const unsigned rules = lab_check_rules(l, check, NULL);
        if (check->kind == CHECK_PROJECT_SAFETY && rules == RULE_NONE)
            return ini_fault(f, l->manifest, check->line,
                             "this check cannot fail: others name every rule");
        open_rules &= ~rules;
    }
    for (size_t kind = CHECK_PROJECT_BUILDS; kind <= CHECK_PROJECT_SAFETY; kind++)
        if (!has_kind[kind])
            return ini_fault(f, l->manifest, 1, "an open project needs a check of kind %s",
                             kind_forms[kind].name);
    return open_rules == RULE_NONE ||
           ini_fault(f, l->manifest, 1, "the project needs a check of kind project-safety for: %s",
                     lab_rule_names(p, open_rules));
}

// Whether the checks leave no gap through which wrong code could get full marks.
static bool coverage_is_complete(pool *p, const lab *l, fault *f)
{
    if (lab_is_project(l) && !project_is_covered(p, l, f))
        return false;
    for (size_t i = 0; i < l->suites.count; i++)
        if (!suite_is_covered(p, l, &l->suites.items[i], f))
            return false;
    unsigned points = 0;
    unsigned last_line = 1;
    for (size_t i = 0; i < l->checks.count; i++) {
        points += l->checks.items[i].points;
        last_line = l->checks.items[i].line;
    }
    if (points != LAB_POINTS)
        return ini_fault(f, l->manifest, last_line, "the checks' points add up to %u, not %d",
                         points, LAB_POINTS);
    return true;
}

const lab *lab_from_ini(pool *p, const char *folder, const ini_file *ini, fault *f)
{
    lab *l = pool_alloc(p, sizeof *l);
    *l = (lab){.name = path_base(folder), .folder = folder, .manifest = ini->path};
    fields s = {.pool = p, .path = ini->path, .fault = f};
    read_all_but_checks(&s, ini, l);
    read_checks(&s, ini, l);
    return !s.failed && coverage_is_complete(p, l, f) ? l : NULL;
}

const lab *lab_load(pool *p, const char *folder, fault *f)
{
    ini_file ini = {0};
    if (!ini_file_read(p, path_join(p, folder, "lab.ini"), &ini, f))
        return NULL;
    return lab_from_ini(p, folder, &ini, f);
}

static void read_hidden_section(fields *s, lab *l, const char *secret)
{
    const ini_section *section = s->section;
    if (text_equal(section->kind, "hidden")) {
        fields_allow(s, "format");
        fields_number(s, "format", NULL, 1, LAB_FORMAT);
        return;
    }
    bool is_kernel = text_equal(section->kind, "kernel");
    const lab_suite *found = lab_find_suite(l, is_kernel, section->name);
    if (!found || (!is_kernel && !text_equal(section->kind, "task"))) {
        fields_fail(s, section->line, "lab.ini has no [%s %s]", section->kind, section->name);
        return;
    }
    lab_suite *suite = &l->suites.items[found - l->suites.items];
    fields_allow(s, "case");
    for (size_t i = 0; i < section->entries.count && !s->failed; i++) {
        read_case(s, suite, &section->entries.items[i]);
        suite->cases.items[suite->cases.count - 1].secret = secret;
    }
    check_kernel_names(s, l, suite);
}

const lab *lab_with_hidden_cases(pool *p, const lab *l, const char *path, fault *f)
{
    if (!path_exists(path))
        return l;
    ini_file visible = {0};
    ini_file hidden = {0};
    const char *text = file_read_text(p, path, 256 * KIB, f);
    if (!text || !ini_file_parse(p, path, text, &hidden, f) ||
        !ini_file_read(p, l->manifest, &visible, f))
        return NULL;
    lab *whole = pool_alloc(p, sizeof *whole);
    *whole = (lab){.name = l->name, .folder = l->folder, .manifest = l->manifest};
    fields s = {.pool = p, .path = l->manifest, .fault = f};
    read_all_but_checks(&s, &visible, whole);
    s.path = path;
    for (size_t i = 0; i < hidden.sections.count && !s.failed; i++) {
        s.section = &hidden.sections.items[i];
        read_hidden_section(&s, whole, digest_hex(p, bytes_of(text)));
    }
    s.path = l->manifest;
    read_checks(&s, &visible, whole);
    return s.failed ? NULL : whole;
}
