// Feedback in full: the passes, then the failures that hold a root cause, then the rest.
#include "report/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/encoding.h"

bool report_wants_colour(FILE *out)
{
    const char *no_colour = getenv("NO_COLOR");
    return isatty(fileno(out)) && !(no_colour && no_colour[0]) &&
           !text_equal(getenv("TERM"), "dumb");
}

const char *feedback_styled(const text_writer *g, text_style s, const char *text)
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
        if (i > 0 && column + 1 + width > TEXT_WIDTH) {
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
    fprintf(g->out, "%*s%s\n", TEXT_INDENT, "", text);
}

// The file's path from the working folder, so that a terminal can link it. A student's files are
// found in any letter case.
static const char *linked(const text_writer *g, const char *file)
{
    if (!g->folder)
        return file;
    pool *p = g->pool;
    const char *name = path_exists(path_join(p, g->folder, file)) ? file : NULL;
    text_list names = {0};
    if (!name)
        folder_list(p, g->folder, &names, NULL);
    for (size_t i = 0; i < names.count; i++)
        if (strcasecmp(names.items[i], file) == 0)
            name = names.items[i];
    const char *here = path_real(p, ".");
    const char *folder = path_real(p, g->folder);
    if (!name || !here || !folder)
        return file;
    const char *path = path_join(p, folder, name);
    const char *prefix = text_format(p, "%s/", here);
    return encoding_one_line(p, text_starts(path, prefix) ? path + strlen(prefix) : path, 4 * KIB);
}

const char *report_place(pool *p, const char *file, unsigned line, unsigned column)
{
    if (line == 0)
        return file;
    return column > 0 ? text_format(p, "%s:%u:%u", file, line, column)
                      : text_format(p, "%s:%u", file, line);
}

static size_t rows_shown(const text_writer *g, size_t count)
{
    return g->most_rows > 0 && count > g->most_rows ? g->most_rows : count;
}

static void put_log(const text_writer *g, const diagnosis *d)
{
    const text_list log = text_lines(g->pool, d->log ? d->log : "");
    const size_t shown = rows_shown(g, log.count);
    for (size_t i = 0; i < shown; i++) {
        const char *line = log.items[i];
        if (d->file && text_starts(line, text_format(g->pool, "%s:", d->file)))
            line = text_format(g->pool, "%s%s", linked(g, d->file), line + strlen(d->file));
        put_line(g, text_format(g->pool, "  | %s", line));
    }
    if (shown < log.count)
        put_line(g, text_format(g->pool, "  | and %zu more line%s", log.count - shown,
                                text_plural(log.count - shown)));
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
    put_log(g, d);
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
    for (size_t i = 0; d->samples.count > 0 && i <= rows_shown(g, d->samples.count); i++) {
        wrong_value s = i > 0 ? d->samples.items[i - 1] : (wrong_value){"", "expected", "actual"};
        const char *row = text_format(g->pool, "  %-*s   %-*s   %s", element_width, s.element,
                                      expected_width, s.expected, s.actual);
        put_line(g, i > 0 ? row : feedback_styled(g, DIM, row));
    }
}

const char *feedback_heading(const text_writer *g, const diagnosis *d)
{
    const char *id = feedback_styled(g, BOLD, d->id);
    if (!d->file)
        return id;
    return text_format(g->pool, "%s: %s",
                       report_place(g->pool, linked(g, d->file), d->line, d->column), id);
}

static void put_case(const text_writer *g, const diagnosis *d)
{
    if (!d->subject)
        return;
    bool has_text = d->case_text && d->case_text[0];
    report_paragraph(g->out, TEXT_INDENT, "Case: ",
                     text_format(g->pool, "%s%s%s", d->subject, has_text ? ", " : "",
                                 has_text ? d->case_text : ""));
}

void feedback_put_cause(text_writer *g, const diagnosis *d)
{
    put_line(g, feedback_heading(g, d));
    report_paragraph(g->out, TEXT_INDENT, "", d->message);
    put_sources(g, d);
    put_samples(g, d);
    g->values_shown = g->values_shown || d->samples.count > 0;
    put_case(g, d);
    if (!text_list_has(g->explained, d->id)) {
        if (d->why)
            report_paragraph(g->out, TEXT_INDENT, "Why:  ", d->why);
        if (d->advice)
            report_paragraph(g->out, TEXT_INDENT, "Try:  ", d->advice);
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
    report_paragraph(g->out, TEXT_INDENT, "",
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
        feedback_put_cause(g, &check->diagnoses.items[i]);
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

static void put_marking(const text_writer *g, const check_result *check)
{
    const text_list rubric = text_split(g->pool, check->rubric ? check->rubric : "", "\n");
    for (size_t i = 0; i < rubric.count; i++)
        report_paragraph(g->out, TEXT_INDENT, i == 0 ? "Rubric:  " : "         ", rubric.items[i]);
    LIST_EACH(const mark_comment, c, check->comments)
        report_paragraph(g->out, TEXT_INDENT, "Comment: ",
                         c->file ? text_format(g->pool, "%s:%u: %s", c->file, c->line, c->text)
                                 : c->text);
}

void feedback_put_facts(const text_writer *g, const check_result *check)
{
    if (check->reason)
        report_paragraph(g->out, TEXT_INDENT, "", check->reason);
    put_marking(g, check);
    const check_count *count = &check->count;
    if (count->measure && check->diagnoses.count == 0)
        put_line(g, feedback_styled(g, DIM,
                                    text_format(g->pool,
                                                "%s is %" PRIu64 "; up to %" PRIu64
                                                " earns all the points.",
                                                count->measure, count->value, count->full)));
    if (count->solution > 0)
        report_paragraph(g->out, TEXT_INDENT, "", report_comparison(g->pool, count));
}

static void put_details(text_writer *g, const check_result *check)
{
    feedback_put_facts(g, check);
    put_diagnoses(g, check);
}

void feedback_put_row(const text_writer *g, const check_result *check)
{
    static const struct {
        const char *word;
        text_style style;
    } marks[] = {
        {"PASS ", GREEN}, {"FAIL ", RED}, {"SKIP ", YELLOW}, {"ERROR", RED}, {"WAIT ", YELLOW}};
    const char *points =
        check->status == STATUS_ERROR || check->status == STATUS_WAITING
            ? text_format(g->pool, "?/%u", check->max_score)
            : text_format(g->pool, "%g/%u", result_check_points(check), check->max_score);
    fprintf(g->out, "%s %-*s%*s\n",
            feedback_styled(g, marks[check->status].style, marks[check->status].word),
            TEXT_WIDTH - TEXT_INDENT - POINTS_WIDTH, check->name, POINTS_WIDTH, points);
}

static void put_check(text_writer *g, const check_result *check)
{
    feedback_put_row(g, check);
    put_details(g, check);
}

static const char *check_text(pool *p, void (*put)(text_writer *, const check_result *),
                              const check_result *check, const char *folder)
{
    memory_file file;
    put(&(text_writer){.pool = p, .out = memory_file_open(&file), .folder = folder}, check);
    return memory_file_close(p, &file).data;
}

const char *report_check(pool *p, const check_result *check)
{
    return check_text(p, put_check, check, NULL);
}

const char *report_check_details(pool *p, const check_result *check, const char *folder)
{
    return check_text(p, put_details, check, folder);
}

int report_rank(const check_result *check)
{
    if (check->status == STATUS_PASS)
        return 0;
    return result_check_cause(check)                                         ? 1
           : check->status == STATUS_SKIP || check->status == STATUS_WAITING ? 3
                                                                             : 2;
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
        if (check->status != STATUS_PASS && check->status != STATUS_WAITING &&
            (!first || comes_first(check, first)))
            first = check;
    return first;
}

void feedback_put_warnings(const text_writer *g, const result *r, size_t most)
{
    if (r->warnings.count > 0)
        fprintf(g->out, "\n%s\n", feedback_styled(g, YELLOW, "Advice (costs no points)"));
    for (size_t i = 0; i < r->warnings.count && i < most; i++) {
        const warning *w = &r->warnings.items[i];
        const char *place = w->file && w->line
                                ? report_place(g->pool, linked(g, w->file), w->line, w->column)
                                : NULL;
        report_paragraph(g->out, TEXT_INDENT, "",
                         place ? text_format(g->pool, "%s: %s", place, w->message) : w->message);
    }
    if (r->warnings.count > most)
        put_line(g, text_format(g->pool, "and %zu more", r->warnings.count - most));
}

void feedback_put_timings(const text_writer *g, const result *r)
{
    bool on_cpu = false;
    if (r->timings.count > 0)
        fprintf(g->out, "\n%s\n", feedback_styled(g, BOLD, "Time on the device (earns no points)"));
    LIST_EACH(const timing, t, r->timings) {
        const char *figures = t->problem
                                  ? text_format(g->pool, "not timed: %s", t->problem)
                                  : text_format(g->pool, "%.3f ms, %.1f GB/s", t->ms, t->gb_per_s);
        report_paragraph(g->out, TEXT_INDENT, "",
                         text_format(g->pool, "%s (%s): %s", t->kernel, t->case_text, figures));
        on_cpu = on_cpu || t->on_cpu;
    }
    if (on_cpu)
        put_line(g, "This device is a CPU, so its times say little about a GPU's.");
}

void feedback_put_total(const text_writer *g, const result *r)
{
    fputc('\n', g->out);
    if (r->only_case) {
        bool failed = result_has_status(r, STATUS_FAIL);
        fprintf(g->out, "Case %s %s. One case gives no score.\n", r->only_case,
                failed                              ? "fails"
                : result_has_status(r, STATUS_PASS) ? "passes"
                                                    : "did not run");
    } else if (result_has_status(r, STATUS_ERROR)) {
        fprintf(g->out, "Score: %s\n", feedback_styled(g, BOLD, "not graded"));
    } else {
        const char *total = text_format(g->pool, "%g/%u", result_points(r), result_max_score(r));
        fprintf(g->out, "Score: %s%s\n",
                feedback_styled(g, result_lost_points(r) ? BOLD : GREEN, total),
                report_waiting(g->pool, result_waiting_points(r)));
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
    feedback_put_warnings(g, r, SIZE_MAX);
    feedback_put_timings(g, r);
    feedback_put_total(g, r);
}

void feedback_put_title(const text_writer *g, const result *r)
{
    const char *title = r->title ? text_format(g->pool, "%s: %s", r->lab, r->title) : r->lab;
    fprintf(g->out, "%s%s%s (seed %" PRIu64 ")\n", feedback_styled(g, BOLD, title),
            r->handin.student ? ", for " : "", report_student(g->pool, r), r->seed);
    for (size_t i = 0; i < r->handin.notes.count; i++)
        report_paragraph(g->out, 0, "Note: ", r->handin.notes.items[i]);
}

const char *report_full(pool *p, const result *r, const char *folder, bool colour)
{
    memory_file file;
    text_writer g = {.pool = p, .out = memory_file_open(&file), .colour = colour, .folder = folder};
    feedback_put_title(&g, r);
    put_body(&g, r);
    return memory_file_close(p, &file).data;
}

const char *report_feedback(pool *p, const result *r, bool colour)
{
    return report_full(p, r, NULL, colour);
}

void report_text(FILE *out, const result *r, bool colour)
{
    LOCAL_POOL(p);
    fputs(report_feedback(p, r, colour), out);
}

const char *report_feedback_body(pool *p, const result *r, const char *folder, bool colour,
                                 size_t *first_failure)
{
    memory_file file;
    bool has_failure = put_checks(
        &(text_writer){.pool = p, .out = memory_file_open(&file), .folder = folder}, r, true);
    const char *before = memory_file_close(p, &file).data;
    *first_failure = 0;
    for (size_t i = 1; has_failure && before[i]; i++)
        *first_failure += before[i] == '\n';
    put_body(
        &(text_writer){
            .pool = p, .out = memory_file_open(&file), .colour = colour, .folder = folder},
        r);
    return memory_file_close(p, &file).data + 1;
}

void report_inspection(FILE *out, const result *r, bool colour)
{
    text_writer g = {.pool = pool_new(), .out = out, .colour = colour};
    LIST_EACH(const check_result, check, r->checks) {
        fprintf(out, "\n%s\n",
                feedback_styled(&g, check->status == STATUS_PASS ? GREEN : BOLD, r->title));
        if (check->reason)
            report_paragraph(out, 0, "", check->reason);
        if (check->diagnoses.count > 0)
            fputc('\n', out);
        put_diagnoses(&g, check);
    }
    feedback_put_warnings(&g, r, SIZE_MAX);
    pool_free(g.pool);
}
