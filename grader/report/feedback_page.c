// The failures come first, then the other checks, the student's code and the grade.
#include "report/feedback_page.h"

#include <inttypes.h>
#include <math.h>

#include "report/html.h"

EMBED(feedback_style, FILE_TEXT("pages/base.css") FILE_TEXT("pages/feedback.css"));

typedef struct {
    pool *pool;
    FILE *out;
    text_list explained; // ids whose why and try have been shown
    bool values_shown;   // a consequence starts unfolded only if it has the first values
} html_writer;

static void put_sources(const html_writer *g, const diagnosis *d)
{
    const char *sources[] = {d->source, d->other_source};
    const unsigned lines[] = {d->line, d->other_line};
    size_t first = d->other_line < d->line;
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        if (sources[i ^ first])
            html_put(g->out, "<pre class=\"source\"><span>%u</span><code>%s</code></pre>\n",
                     lines[i ^ first], sources[i ^ first]);
    if (d->log)
        html_put(g->out, "<pre class=\"log\">\n%s</pre>\n", d->log);
}

static void put_pictures(const html_writer *g, const picture_set *set)
{
    const char *const names[] = {"Expected", "Actual", "Difference"};
    const char *const files[] = {set->expected, set->actual, set->difference};
    fputs("<div class=\"pictures\">\n", g->out);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        html_put(g->out,
                 "<figure><figcaption>%s</figcaption><img alt=\"%s: %s\" "
                 "src=\"data:image/png;base64,%s\"></figure>\n",
                 names[i], names[i], set->caption, files[i]);
    html_put(g->out, "</div>\n<p class=\"how\">%s. %s</p>\n", set->caption, REPORT_DIFFERENCE_KEY);
}

static void put_samples(html_writer *g, const diagnosis *d)
{
    if (d->samples.count == 0)
        return;
    g->values_shown = true;
    fputs("<table><thead><tr><th>Element<th>Expected<th>Actual<tbody>\n", g->out);
    LIST_EACH(const wrong_value, s, d->samples)
        html_put(g->out, "<tr><td>%s<td>%s<td>%s\n", s->element, s->expected, s->actual);
    fputs("</table>\n", g->out);
    if (d->pictures.caption)
        put_pictures(g, &d->pictures);
}

static void put_fact(const html_writer *g, const char *label, const char *text)
{
    if (text)
        html_put(g->out, "<dt>%s<dd>%s\n", label, text);
}

static void put_command(const html_writer *g, const char *label, const char *command)
{
    if (command)
        html_put(g->out, "<dt>%s<dd><code>%s</code>\n", label, command);
}

static const char *case_of(const html_writer *g, const diagnosis *d)
{
    if (!d->case_text || !d->case_text[0])
        return d->subject;
    return d->subject ? text_format(g->pool, "%s, %s", d->subject, d->case_text) : d->case_text;
}

static void put_cause(html_writer *g, const diagnosis *d)
{
    html_put(g->out, "<div class=\"cause\">\n<h3>%s", d->id);
    if (d->file && d->line > 0)
        html_put(g->out, " <small>%s, line %u</small>", d->file, d->line);
    else if (d->file)
        html_put(g->out, " <small>%s</small>", d->file);
    html_put(g->out, "</h3>\n<p>%s</p>\n", d->message);
    put_sources(g, d);
    put_samples(g, d);
    fputs("<dl>\n", g->out);
    put_fact(g, "Case", case_of(g, d));
    if (!text_list_has(g->explained, d->id)) {
        put_fact(g, "Why", d->why);
        put_fact(g, "Try", d->advice);
        text_list_add(g->pool, &g->explained, d->id);
    }
    put_command(g, "Replay", d->replay);
    put_command(g, "See it", d->trace);
    fputs("</dl>\n</div>\n", g->out);
}

static void put_consequence(html_writer *g, const diagnosis *d)
{
    html_put(g->out,
             "<details%s><summary><code>%s</code> follows from <code>%s</code></summary>\n"
             "<p>%s</p>\n",
             d->samples.count > 0 && !g->values_shown ? " open" : "", d->id, d->follows_from,
             d->message);
    put_sources(g, d);
    put_samples(g, d);
    fputs("<dl>\n", g->out);
    put_fact(g, "Case", case_of(g, d));
    fputs("</dl>\n</details>\n", g->out);
}

static const char *points_text(pool *p, double points)
{
    return text_format(p, "%g", round(100 * points) / 100 + 0.0);
}

static void put_marking(const html_writer *g, const check_result *check)
{
    if (check->rubric)
        html_put(g->out, "<p class=\"how rubric\">Marked by hand: %s</p>\n", check->rubric);
    LIST_EACH(const mark_comment, comment, check->comments) {
        fputs("<p class=\"comment\">", g->out);
        if (comment->file)
            html_put(g->out, "<code>%s</code> ",
                     report_place(g->pool, comment->file, comment->line, 0));
        html_put(g->out, "%s</p>\n", comment->text);
    }
}

static void put_check(html_writer *g, const check_result *check)
{
    static const char *const marks[] = {"✓ Pass", "✗ Fail", "– Skip", "! Error", "… Waits"};
    bool is_partial =
        check->rubric && check->status == STATUS_FAIL && result_check_points(check) > 0;
    html_put(g->out,
             "<section class=\"check %s\">\n<h2><span class=\"mark\">%s</span> "
             "<span class=\"name\">%s</span> <span>%s/%u</span></h2>\n",
             result_status_name(check->status), is_partial ? "◐ Part" : marks[check->status],
             check->name,
             check->status == STATUS_WAITING ? "?"
                                             : points_text(g->pool, result_check_points(check)),
             check->max_score);
    if (check->reason)
        html_put(g->out, "<p>%s</p>\n", check->reason);
    put_marking(g, check);
    if (check->count.measure) {
        html_put(g->out, "<p class=\"how\">%s", check->count.measure);
        fprintf(g->out, " is %" PRIu64 "; up to %" PRIu64 " earns all the points.</p>\n",
                check->count.value, check->count.full);
    }
    if (check->count.solution > 0)
        html_put(g->out, "<p>%s</p>\n", report_comparison(g->pool, &check->count));
    for (size_t i = 0; i < check->diagnoses.count; i++)
        if (!check->diagnoses.items[i].follows_from)
            put_cause(g, &check->diagnoses.items[i]);
    for (size_t i = 0; i < check->diagnoses.count; i++)
        if (check->diagnoses.items[i].follows_from)
            put_consequence(g, &check->diagnoses.items[i]);
    fputs("</section>\n", g->out);
}

static void put_header(const html_writer *g, const result *r, const shown_grade *grade)
{
    const handin_facts *h = &r->handin;
    html_put(g->out, "<header>\n<div>\n<p class=\"eyebrow\">%s</p>\n<h1>%s</h1>\n", r->lab,
             r->title ? r->title : r->lab);
    if (h->name && h->student && !text_equal(h->name, h->student))
        html_put(g->out, "<p id=\"student\">For <bdi>%s</bdi> (<bdi>%s</bdi>)</p>\n", h->name,
                 h->student);
    else if (h->student)
        html_put(g->out, "<p id=\"student\">For <bdi>%s</bdi></p>\n", h->student);
    if (h->submitted || h->late)
        html_put(g->out, "<p class=\"how\">Handed in %s%s%s</p>\n",
                 html_time(g->pool, h->submitted), h->submitted && h->late ? ", " : "",
                 h->late ? "late" : "");
    if (grade)
        html_put(g->out, "</div>\n<p id=\"score\"><b>%s</b>/%s</p>\n</header>\n", grade->cell,
                 points_text(g->pool, grade->cell_points));
    else if (result_is_grade(r))
        html_put(g->out, "</div>\n<p id=\"score\"><b>%s</b>/%u%s</p>\n</header>\n",
                 points_text(g->pool, result_points(r)), result_max_score(r),
                 result_is_final(r) ? "" : " so far");
    else
        fputs("</div>\n<p id=\"score\">No grade yet</p>\n</header>\n", g->out);
}

static void put_notices(const html_writer *g, const result *r)
{
    if (r->handin.review)
        html_put(g->out,
                 "<p class=\"notice\"><b>This is not a grade until it is reviewed.</b> %s</p>\n",
                 r->handin.review);
    if (r->incomplete)
        html_put(g->out, "<p class=\"notice\"><b>This result is incomplete.</b> %s</p>\n",
                 r->incomplete);
    if (result_has_status(r, STATUS_ERROR))
        fputs("<p class=\"notice\"><b>This is not a grade.</b> The grader or the machine could "
              "not finish the checks marked Error.</p>\n",
              g->out);
    if (r->stand_ins)
        html_put(g->out, "<p class=\"note\"><b>Note:</b> %s</p>\n", r->stand_ins);
    if (r->device_fault)
        html_put(g->out, "<p class=\"note\"><b>Note:</b> %s</p>\n", r->device_fault);
    for (size_t i = 0; i < r->handin.notes.count; i++)
        html_put(g->out, "<p class=\"note\"><b>Note:</b> %s</p>\n", r->handin.notes.items[i]);
}

static void put_warnings(const html_writer *g, const result *r)
{
    if (r->warnings.count == 0)
        return;
    fputs("<section id=\"warnings\">\n<h2>Advice (costs no points)</h2>\n", g->out);
    LIST_EACH(const warning, w, r->warnings)
        html_put(g->out, "<p><code>%s:%u</code> %s</p>\n", w->file, w->line, w->message);
    fputs("</section>\n", g->out);
}

static void put_grade(const html_writer *g, const result *r, const shown_grade *grade)
{
    pool *p = g->pool;
    fputs("<section id=\"grade\">\n<h2>Your grade</h2>\n<table>\n", g->out);
    html_put(g->out, "<tr><th scope=\"row\">%s<td>%s\n",
             r->checks.count > 0 ? "The checks, out of 100" : "No checks count",
             points_text(p, grade->work_score));
    LIST_EACH(const grade_step, step, grade->steps)
        html_put(g->out, "<tr><th scope=\"row\">%s <span>%s</span><td>%s%s\n", step->label,
                 step->reason, step->points > 0 ? "+" : "", points_text(p, step->points));
    if (grade->steps.count > 0)
        html_put(g->out, "<tr><th scope=\"row\">Together, out of 100<td>%s\n",
                 points_text(p, grade->score));
    html_put(g->out,
             "<tr><th scope=\"row\">In the gradebook, out of %s<td><b id=\"exported\">%s</b>\n"
             "</table>\n</section>\n",
             points_text(p, grade->cell_points), grade->cell);
}

static void put_checks(html_writer *g, const result *r)
{
    // Rank 0 is a pass, and comes last.
    for (int turn = 1; turn <= REPORT_RANKS; turn++)
        LIST_EACH(const check_result, check, r->checks)
            if (report_rank(check) == turn % REPORT_RANKS)
                put_check(g, check);
}

static bool has_cause(const result *r, const char *file)
{
    LIST_EACH(const check_result, check, r->checks)
        LIST_EACH(const diagnosis, d, check->diagnoses)
            if (!d->follows_from && text_equal(d->file, file))
                return true;
    return false;
}

static void put_files(FILE *out, const result *r, source_list files)
{
    LIST_EACH(const source_file, file, files)
        if (has_cause(r, file->name))
            report_listing(out, r, file);
    LIST_EACH(const source_file, file, files)
        if (!has_cause(r, file->name))
            report_listing(out, r, file);
}

void report_feedback_page_with(FILE *out, const result *r, const feedback_extras *extras)
{
    LOCAL_POOL(p);
    html_writer g = {.pool = p, .out = out};
    const char *who = r->handin.name && r->handin.name[0] ? r->handin.name : r->handin.student;
    if (extras->preface)
        fprintf(out, "<!-- %s -->\n", extras->preface);
    html_begin(out,
               who ? text_format(p, "%s: feedback on %s", who, r->lab)
                   : text_format(p, "Feedback on %s", r->lab),
               feedback_style, NULL);
    put_header(&g, r, extras->grade);
    fputs("<main>\n", out);
    put_notices(&g, r);
    put_checks(&g, r);
    put_warnings(&g, r);
    if (r->checks.count > 0)
        fprintf(out, "<p class=\"how\" id=\"seed\">The inputs came from seed %" PRIu64 ".</p>\n",
                r->seed);
    put_files(out, r, extras->files);
    if (extras->grade)
        put_grade(&g, r, extras->grade);
    else if (extras->grade_note)
        html_put(out, "<section id=\"grade\">\n<h2>Your grade</h2>\n<p>%s</p>\n</section>\n",
                 extras->grade_note);
    fputs("</main>\n", out);
    html_end(out, NULL);
}

void report_feedback_page(FILE *out, const result *r)
{
    report_feedback_page_with(out, r, &(feedback_extras){0});
}
