// Feedback for a terminal: the passes, then the failures that hold a root cause, then the rest.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/encoding.h"
#include "report/report.h"

enum { WIDTH = 80, INDENT = 6 };

typedef enum { PLAIN, BOLD, DIM, RED, GREEN, YELLOW } text_style;

typedef struct {
    pool *pool;
    FILE *out;
    bool colour;
    text_list explained; // ids whose why and try have been printed
    bool values_shown;   // a consequence shows its values only if nothing has yet
} text_writer;

bool report_wants_colour(FILE *out)
{
    const char *no_colour = getenv("NO_COLOR");
    return isatty(fileno(out)) && !(no_colour && no_colour[0]) &&
           !text_equal(getenv("TERM"), "dumb");
}

static const char *styled(const text_writer *g, text_style s, const char *text)
{
    static const char *const codes[] = {"0", "1", "2", "1;31", "32", "33"};
    return g->colour ? text_format(g->pool, "\033[%sm%s\033[0m", codes[s], text) : text;
}

void report_paragraph(FILE *out, int indent, const char *label, const char *text)
{
    LOCAL_POOL(p);
    text_list words = text_split(p, text, " \n\t");
    int margin = indent + (int)strlen(label);
    size_t column = (size_t)margin;
    fprintf(out, "%*s%s", indent, "", label);
    for (size_t i = 0; i < words.count; i++) {
        size_t width = encoding_width(words.items[i]);
        if (i > 0 && column + 1 + width > WIDTH) {
            fprintf(out, "\n%*s", margin, "");
            column = (size_t)margin;
        } else if (i > 0) {
            fputc(' ', out);
            column++;
        }
        fputs(words.items[i], out);
        column += width;
    }
    fputc('\n', out);
}

static void put_line(const text_writer *g, const char *text)
{
    fprintf(g->out, "%*s%s\n", INDENT, "", text);
}

static void put_sources(const text_writer *g, const diagnosis *d)
{
    const char *lines[] = {
        d->source ? text_format(g->pool, "%5u | %s", d->line, d->source) : NULL,
        d->other_source ? text_format(g->pool, "%5u | %s", d->other_line, d->other_source) : NULL};
    size_t first = d->other_line < d->line;
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        if (lines[i ^ first])
            put_line(g, lines[i ^ first]);
    text_list log = text_lines(g->pool, d->log ? d->log : "");
    for (size_t i = 0; i < log.count; i++)
        put_line(g, text_format(g->pool, "  | %s", log.items[i]));
}

static void put_samples(const text_writer *g, const diagnosis *d)
{
    int element_width = 0;
    int expected_width = (int)strlen("expected");
    LIST_EACH(const wrong_value, s, d->samples) {
        if ((int)strlen(s->element) > element_width)
            element_width = (int)strlen(s->element);
        if ((int)strlen(s->expected) > expected_width)
            expected_width = (int)strlen(s->expected);
    }
    for (size_t i = 0; d->samples.count > 0 && i <= d->samples.count; i++) {
        wrong_value s = i > 0 ? d->samples.items[i - 1] : (wrong_value){"", "expected", "actual"};
        const char *row = text_format(g->pool, "  %-*s   %-*s   %s", element_width, s.element,
                                      expected_width, s.expected, s.actual);
        put_line(g, i > 0 ? row : styled(g, DIM, row));
    }
}

static const char *heading(const text_writer *g, const diagnosis *d)
{
    const char *id = styled(g, BOLD, d->id);
    if (d->file && d->line > 0)
        return text_format(g->pool, "%s:%u: %s", d->file, d->line, id);
    return d->file ? text_format(g->pool, "%s: %s", d->file, id) : id;
}

static void put_case(const text_writer *g, const diagnosis *d)
{
    if (!d->subject)
        return;
    bool has_text = d->case_text && d->case_text[0];
    report_paragraph(g->out, INDENT, "Case: ",
                     text_format(g->pool, "%s%s%s", d->subject, has_text ? ", " : "",
                                 has_text ? d->case_text : ""));
}

static void put_cause(text_writer *g, const diagnosis *d)
{
    put_line(g, heading(g, d));
    report_paragraph(g->out, INDENT, "", d->message);
    put_sources(g, d);
    put_samples(g, d);
    g->values_shown = g->values_shown || d->samples.count > 0;
    put_case(g, d);
    if (!text_list_has(g->explained, d->id)) {
        if (d->why)
            report_paragraph(g->out, INDENT, "Why:  ", d->why);
        if (d->advice)
            report_paragraph(g->out, INDENT, "Try:  ", d->advice);
        text_list_add(g->pool, &g->explained, d->id);
    }
    if (d->replay)
        put_line(g, text_format(g->pool, "Replay: %s", d->replay));
    if (d->trace)
        put_line(g, text_format(g->pool, "See it: %s", d->trace));
}

static void put_consequence(const text_writer *g, const diagnosis *d, bool with_values)
{
    const char *label = text_format(g->pool, "Follows from %s:", d->follows_from);
    bool has_text = d->case_text && d->case_text[0];
    report_paragraph(g->out, INDENT, "",
                     text_format(g->pool, "%s %s%s", label, d->message,
                                 has_text ? text_format(g->pool, " (%s)", d->case_text) : ""));
    if (with_values)
        put_samples(g, d);
}

static void put_diagnoses(text_writer *g, const check_result *check)
{
    size_t shown = 0;
    for (size_t i = 0; i < check->diagnoses.count; i++) {
        if (check->diagnoses.items[i].follows_from)
            continue;
        if (shown++ > 0)
            fputc('\n', g->out);
        put_cause(g, &check->diagnoses.items[i]);
    }
    for (size_t i = 0, folded = 0; i < check->diagnoses.count; i++) {
        const diagnosis *d = &check->diagnoses.items[i];
        if (!d->follows_from || folded++ >= 2)
            continue;
        bool with_values = d->samples.count > 0 && !g->values_shown;
        put_consequence(g, d, with_values);
        g->values_shown = g->values_shown || with_values;
    }
}

static void put_details(text_writer *g, const check_result *check)
{
    if (check->reason)
        report_paragraph(g->out, INDENT, "", check->reason);
    const check_count *count = &check->count;
    if (count->measure && check->diagnoses.count == 0)
        put_line(g, styled(g, DIM,
                           text_format(g->pool,
                                       "%s is %" PRIu64 "; up to %" PRIu64 " earns all the points.",
                                       count->measure, count->value, count->full)));
    if (count->solution > 0)
        report_paragraph(g->out, INDENT, "", report_comparison(g->pool, count));
    put_diagnoses(g, check);
}

static void put_check(text_writer *g, const check_result *check)
{
    static const struct {
        const char *word;
        text_style style;
    } marks[] = {{"PASS ", GREEN}, {"FAIL ", RED}, {"SKIP ", YELLOW}, {"ERROR", RED}};
    const char *points = check->status == STATUS_ERROR
                             ? text_format(g->pool, "?/%u", check->max_score)
                             : text_format(g->pool, "%u/%u", check->score, check->max_score);
    fprintf(g->out, "%s %-*s%8s\n",
            styled(g, marks[check->status].style, marks[check->status].word), WIDTH - INDENT - 8,
            check->name, points);
    put_details(g, check);
}

static const char *check_text(pool *p, void (*put)(text_writer *, const check_result *),
                              const check_result *check)
{
    memory_file file;
    put(&(text_writer){.pool = p, .out = memory_file_open(&file)}, check);
    return memory_file_close(p, &file).data;
}

const char *report_check(pool *p, const check_result *check)
{
    return check_text(p, put_check, check);
}

const char *report_check_details(pool *p, const check_result *check)
{
    return check_text(p, put_details, check);
}

int report_rank(const check_result *check)
{
    if (check->status == STATUS_PASS)
        return 0;
    return result_check_cause(check) ? 1 : check->status == STATUS_SKIP ? 3 : 2;
}

// A preview has errors for the cases that have yet to run, and those must not hide a failure.
static bool comes_first(const check_result *check, const check_result *other)
{
    if (report_rank(check) != report_rank(other))
        return report_rank(check) < report_rank(other);
    return check->status == STATUS_FAIL && other->status == STATUS_ERROR;
}

const check_result *report_first_problem(const result *r)
{
    const check_result *first = NULL;
    LIST_EACH(const check_result, check, r->checks)
        if (check->status != STATUS_PASS && (!first || comes_first(check, first)))
            first = check;
    return first;
}

static void put_warnings(const text_writer *g, const result *r)
{
    if (r->warnings.count > 0)
        fprintf(g->out, "\n%s\n", styled(g, YELLOW, "Advice (costs no points)"));
    LIST_EACH(const warning, w, r->warnings)
        report_paragraph(g->out, INDENT, "",
                         w->line ? text_format(g->pool, "%s:%u: %s", w->file, w->line, w->message)
                                 : w->message);
}

static void put_timings(const text_writer *g, const result *r)
{
    bool on_cpu = false;
    if (r->timings.count > 0)
        fprintf(g->out, "\n%s\n", styled(g, BOLD, "Time on the device (earns no points)"));
    LIST_EACH(const timing, t, r->timings) {
        const char *figures = t->problem
                                  ? text_format(g->pool, "not timed: %s", t->problem)
                                  : text_format(g->pool, "%.3f ms, %.1f GB/s", t->ms, t->gb_per_s);
        report_paragraph(g->out, INDENT, "",
                         text_format(g->pool, "%s (%s): %s", t->kernel, t->case_text, figures));
        on_cpu = on_cpu || t->on_cpu;
    }
    if (on_cpu)
        put_line(g, "This device is a CPU, so its times say little about a GPU's.");
}

static void put_total(const text_writer *g, const result *r)
{
    fputc('\n', g->out);
    if (r->only_case) {
        bool failed = result_has_status(r, STATUS_FAIL);
        fprintf(g->out, "Case %s %s. One case gives no score.\n", r->only_case,
                failed                              ? "fails"
                : result_has_status(r, STATUS_PASS) ? "passes"
                                                    : "did not run");
    } else if (result_has_status(r, STATUS_ERROR)) {
        fprintf(g->out, "Score: %s\n", styled(g, BOLD, "not graded"));
    } else {
        bool full = result_score(r) == result_max_score(r);
        const char *total = text_format(g->pool, "%u/%u", result_score(r), result_max_score(r));
        fprintf(g->out, "Score: %s\n", styled(g, full ? GREEN : BOLD, total));
    }
    if (r->handin.review)
        report_paragraph(
            g->out, 0, "",
            text_format(g->pool, "This is not a grade until it is reviewed. %s", r->handin.review));
    if (r->stand_ins)
        report_paragraph(g->out, 0, "Note: ", r->stand_ins);
    if (r->device_fault)
        report_paragraph(g->out, 0, "Note: ", r->device_fault);
    if (r->incomplete)
        report_paragraph(g->out, 0, "",
                         text_format(g->pool, "This result is incomplete. %s", r->incomplete));
    if (result_has_status(r, STATUS_ERROR))
        report_paragraph(g->out, 0, "",
                         "This is not a grade: the grader or the machine could not "
                         "finish the checks marked ERROR.");
}

const char *report_student(pool *p, const result *r)
{
    const char *id = r->handin.student ? r->handin.student : "";
    const char *name = r->handin.name;
    return name && !text_equal(name, id) ? text_format(p, "%s (%s)", name, id) : id;
}

// Returns true if it stopped, just before a check that failed or has an error.
static bool put_checks(text_writer *g, const result *r, bool stop_at_failure)
{
    bool needs_gap = true;
    for (int order = 0; order < REPORT_RANKS; order++) {
        LIST_EACH(const check_result, check, r->checks) {
            bool left_out = r->only_case && check->status == STATUS_SKIP;
            if (report_rank(check) != order || left_out)
                continue;
            if (check->diagnoses.count > 0 || needs_gap)
                fputc('\n', g->out);
            if (stop_at_failure && (check->status == STATUS_FAIL || check->status == STATUS_ERROR))
                return true;
            needs_gap = check->diagnoses.count > 0;
            put_check(g, check);
        }
    }
    return false;
}

// It starts with the empty line that parts it from the title.
static void put_body(text_writer *g, const result *r)
{
    put_checks(g, r, false);
    put_warnings(g, r);
    put_timings(g, r);
    put_total(g, r);
}

void report_text(FILE *out, const result *r, bool colour)
{
    text_writer g = {.pool = pool_new(), .out = out, .colour = colour};
    const char *title = r->title ? text_format(g.pool, "%s: %s", r->lab, r->title) : r->lab;
    fprintf(out, "%s%s%s (seed %" PRIu64 ")\n", styled(&g, BOLD, title),
            r->handin.student ? ", for " : "", report_student(g.pool, r), r->seed);
    for (size_t i = 0; i < r->handin.notes.count; i++)
        report_paragraph(out, 0, "Note: ", r->handin.notes.items[i]);
    put_body(&g, r);
    pool_free(g.pool);
}

const char *report_feedback(pool *p, const result *r, bool colour)
{
    memory_file file;
    report_text(memory_file_open(&file), r, colour);
    return memory_file_close(p, &file).data;
}

const char *report_feedback_body(pool *p, const result *r, bool colour, size_t *first_failure)
{
    memory_file file;
    bool has_failure =
        put_checks(&(text_writer){.pool = p, .out = memory_file_open(&file)}, r, true);
    const char *before = memory_file_close(p, &file).data;
    *first_failure = 0;
    for (size_t i = 1; has_failure && before[i]; i++)
        *first_failure += before[i] == '\n';
    put_body(&(text_writer){.pool = p, .out = memory_file_open(&file), .colour = colour}, r);
    return memory_file_close(p, &file).data + 1;
}

void report_inspection(FILE *out, const result *r, bool colour)
{
    text_writer g = {.pool = pool_new(), .out = out, .colour = colour};
    LIST_EACH(const check_result, check, r->checks) {
        fprintf(out, "\n%s\n", styled(&g, check->status == STATUS_PASS ? GREEN : BOLD, r->title));
        if (check->reason)
            report_paragraph(out, 0, "", check->reason);
        if (check->diagnoses.count > 0)
            fputc('\n', out);
        put_diagnoses(&g, check);
    }
    put_warnings(&g, r);
    pool_free(g.pool);
}

// ---- Several labs at a glance ----

// A record that is no grade shows no points, and spoils the total.
const char *report_points(pool *p, const result *r)
{
    if (result_has_status(r, STATUS_ERROR))
        return "not graded";
    if (r->only_case)
        return "no score";
    if (r->incomplete)
        return "incomplete";
    return text_format(p, "%u/%u", result_score(r), result_max_score(r));
}

const char *report_outcome(pool *p, const result *r)
{
    if (result_has_status(r, STATUS_ERROR))
        return "the grader or the machine is at fault";
    text_list causes = result_causes(p, r);
    if (causes.count > 1)
        return text_format(p, "%s and %zu more", causes.items[0], causes.count - 1);
    if (causes.count == 1)
        return causes.items[0];
    if (r->only_case)
        return "only one case was run";
    if (r->incomplete)
        return "some checks cannot run on this machine";
    const check_result *problem = report_first_problem(r);
    return problem ? problem->name : "full marks";
}

const char *report_total(pool *p, result_list records)
{
    size_t graded = 0;
    unsigned score = 0;
    unsigned max_score = 0;
    if (records.count == 0)
        return "No lab has been started, so there is nothing to check.";
    for (size_t i = 0; i < records.count; i++) {
        if (!result_is_complete(records.items[i]))
            continue;
        graded++;
        score += result_score(records.items[i]);
        max_score += result_max_score(records.items[i]);
    }
    if (graded == 0)
        return "There is no total, since no lab has a grade.";
    size_t others = records.count - graded;
    return text_format(
        p, "Total: %u/%u in %zu lab%s%s.", score, max_score, graded, text_plural(graded),
        others > 0 ? text_format(p, ", without the %zu that got no grade", others) : "");
}

void report_summary(FILE *out, result_list records)
{
    LOCAL_POOL(p);
    size_t width = 0;
    for (size_t i = 0; i < records.count; i++)
        if (encoding_width(records.items[i]->lab) > width)
            width = encoding_width(records.items[i]->lab);
    for (size_t i = 0; i < records.count; i++) {
        const result *r = records.items[i];
        const char *row =
            text_format(p, "%s%*s  %10s  %s", r->lab, (int)(width - encoding_width(r->lab)), "",
                        report_points(p, r), report_outcome(p, r));
        fprintf(out, "%s%s\n", i == 0 ? "\n" : "", ci_inert(p, row, KIB));
    }
    fprintf(out, "%s\n", report_total(p, records));
}
