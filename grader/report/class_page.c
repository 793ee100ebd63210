#include "report/class_page.h"

#include <string.h>

#include "report/html.h"
#include "report/tally.h"

EMBED(class_style, FILE_TEXT("pages/base.css") FILE_TEXT("pages/class.css"));
EMBED(class_script, FILE_TEXT("pages/sort.js"));

enum { CAUSES_UNFOLDED = 6 };

// A stream points into its memory_file, so a section never moves.
typedef struct section {
    struct section *next; // in the order of the labs' names
    const char *lab;
    const char *title;
    size_t students;
    tally tally;
    memory_file rows;
    memory_file ungraded;
} section;

struct class_page {
    pool *pool;
    section *first;
};

// ---- Taking records ----

class_page *class_page_new(pool *p)
{
    class_page *page = pool_alloc(p, sizeof *page);
    page->pool = p;
    return page;
}

static section *section_for(class_page *page, const result *r)
{
    section **at = &page->first;
    while (*at && strcmp((*at)->lab, r->lab) < 0)
        at = &(*at)->next;
    if (*at && text_equal((*at)->lab, r->lab))
        return *at;
    section *s = pool_alloc(page->pool, sizeof *s);
    s->lab = text_format(page->pool, "%s", r->lab);
    s->title = text_format(page->pool, "%s", r->title ? r->title : r->lab);
    memory_file_open(&s->rows);
    memory_file_open(&s->ungraded);
    s->next = *at;
    *at = s;
    return s;
}

static void put_row(pool *p, FILE *out, const result *r, const char *link)
{
    const handin_facts *h = &r->handin;
    html_put(out, "<tr><th scope=\"row\"><a href=\"%s\">%s</a><td>%s<td class=\"number\">", link,
             h->student, h->name);
    if (text_equal(result_standing(r), "graded"))
        html_put(out, "%u/%u<td>graded", result_score(r), result_max_score(r));
    else
        html_put(out, "<td><mark>%s</mark>", result_standing(r));
    html_put(out, "<td>%s<td>%s<td>", html_time(p, h->submitted), h->late ? "late" : "");
    text_list causes = result_causes(p, r);
    for (size_t i = 0; i < causes.count; i++)
        html_put(out, "%s<code>%s</code>", i > 0 ? ", " : "", causes.items[i]);
    fputc('\n', out);
}

static const char *error_of(const result *r)
{
    for (size_t i = 0; i < r->checks.count; i++) {
        const check_result *check = &r->checks.items[i];
        if (check->status == STATUS_ERROR && check->reason)
            return check->reason;
        if (check->status == STATUS_ERROR && check->diagnoses.count > 0)
            return check->diagnoses.items[0].message;
    }
    return result_has_status(r, STATUS_ERROR) ? "The grader or the machine failed." : NULL;
}

static void put_ungraded(FILE *out, const result *r, const char *link)
{
    const char *reasons[] = {r->handin.review, error_of(r), r->incomplete};
    html_put(out, "<li><mark>%s</mark> <a href=\"%s\"><bdi>%s</bdi></a>", result_standing(r), link,
             r->handin.student);
    if (r->handin.name && !text_equal(r->handin.name, r->handin.student))
        html_put(out, " (<bdi>%s</bdi>)", r->handin.name);
    fputc(':', out);
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (reasons[i])
            html_put(out, " %s", reasons[i]);
    fputc('\n', out);
}

void class_page_add(class_page *page, const result *r, const char *feedback)
{
    pool *scratch = pool_new();
    section *s = section_for(page, r);
    const char *link = html_link(scratch, feedback);
    s->students++;
    tally_add(page->pool, &s->tally, r);
    put_row(scratch, s->rows.stream, r, link);
    if (!text_equal(result_standing(r), "graded"))
        put_ungraded(s->ungraded.stream, r, link);
    pool_free(scratch);
}

// ---- Writing the page ----

// Rounded, but 0 only for none and 100 only for all.
static size_t percent_of(size_t part, size_t whole)
{
    if (part == 0 || part == whole)
        return part == 0 ? 0 : 100;
    size_t percent = (100 * part + whole / 2) / whole;
    return percent < 1 ? 1 : percent > 99 ? 99 : percent;
}

// Bars are SVG because the page's policy allows no style attribute.
static void put_bar(FILE *out, size_t percent)
{
    html_put(
        out,
        "<svg class=\"bar\" aria-hidden=\"true\"><rect width=\"%zu%%\" height=\"100%%\"/></svg>",
        percent);
}

static void put_figures(FILE *out, const section *s)
{
    const tally *t = &s->tally;
    html_put(out, "<ul class=\"figures\"><li><b>%zu</b> handed in<li><b>%zu</b> graded",
             s->students, t->percents.count);
    if (t->percents.count > 0)
        fprintf(out, "<li><b>%.1f%%</b> median<li><b>%.1f%%</b> mean", t->median, t->mean);
    fputs("</ul>\n", out);
}

static void put_histogram(FILE *out, const tally *t)
{
    size_t tallest = 0;
    for (size_t i = 0; i < TALLY_BINS; i++)
        tallest = t->bins[i] > tallest ? t->bins[i] : tallest;
    fputs(
        "<div class=\"card\">\n<h3>Scores <small>students, by percent of the points</small></h3>\n"
        "<ol class=\"histogram\">\n",
        out);
    for (size_t i = 0; i < TALLY_BINS; i++) {
        size_t height = percent_of(t->bins[i], tallest);
        html_put(out, "<li><span>%zu", 10 * i);
        if (i + 1 < TALLY_BINS)
            html_put(out, "–%zu", 10 * i + 9);
        html_put(out,
                 "</span><b>%zu</b><svg aria-hidden=\"true\" height=\"%zu\">"
                 "<rect width=\"100%%\" height=\"100%%\"/></svg>\n",
                 t->bins[i], height + height / 2);
    }
    fputs("</ol>\n</div>\n", out);
}

static void put_checks(FILE *out, const tally *t)
{
    fputs("<div class=\"card\">\n<h3>Checks <small>students who passed</small></h3>\n"
          "<table class=\"checks\">\n",
          out);
    for (size_t i = 0; i < t->checks.count; i++) {
        const tally_entry *check = &t->checks.items[i];
        size_t percent = percent_of(check->students, check->out_of);
        html_put(out, "<tr><th scope=\"row\"><code>%s</code><td>", check->name);
        put_bar(out, percent);
        html_put(out, "<td class=\"number\">%zu of %zu<td class=\"number\">%zu%%\n",
                 check->students, check->out_of, percent);
    }
    fputs("</table>\n</div>\n", out);
}

static void put_causes(FILE *out, const tally *t)
{
    if (t->causes.count == 0)
        return;
    fputs("<div class=\"card causes\">\n"
          "<h3>What to teach again <small>root causes, commonest first</small></h3>\n",
          out);
    for (size_t i = 0; i < t->causes.count; i++) {
        const tally_entry *cause = &t->causes.items[i];
        if (i == CAUSES_UNFOLDED)
            html_put(out, "<details><summary>%zu more</summary>\n", t->causes.count - i);
        html_put(out,
                 "<div class=\"cause\"><div><h4><code>%s</code> <span>%zu student%s</span></h4>",
                 cause->name, cause->students, text_plural(cause->students));
        put_bar(out, percent_of(cause->students, t->percents.count));
        html_put(out, "</div><p>%s</p></div>\n", cause->why ? cause->why : "");
    }
    fputs(t->causes.count > CAUSES_UNFOLDED ? "</details>\n</div>\n" : "</div>\n", out);
}

static void put_table(FILE *out, const section *s, bytes rows)
{
    static const char *const columns[][2] = {
        {"Student", "text"},   {"Name", "text"}, {"Score", "number"},    {"Status", "text"},
        {"Submitted", "time"}, {"Late", "text"}, {"Root causes", "text"}};
    html_put(out,
             "<div class=\"card\">\n<h3>Students <small>pick a heading to sort</small></h3>\n"
             "<div class=\"scroll\" role=\"region\" aria-label=\"Students of %s\" tabindex=\"0\">\n"
             "<table class=\"students\">\n<thead><tr>",
             s->lab);
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        html_put(out, "<th scope=\"col\" data-kind=\"%s\"><button type=\"button\">%s</button>",
                 columns[i][1], columns[i][0]);
    fprintf(out, "\n<tbody>\n%s</table>\n</div>\n</div>\n", rows.data);
}

static void put_section(FILE *out, section *s)
{
    pool *p = pool_new();
    bytes ungraded = memory_file_close(p, &s->ungraded);
    tally_finish(&s->tally);
    html_put(out, "<section id=\"lab-%s\">\n<h2>%s <small>%s</small></h2>\n", s->lab, s->title,
             s->lab);
    put_figures(out, s);
    if (ungraded.size > 0)
        fprintf(out,
                "<div class=\"card ungraded\">\n<h3>Without a grade "
                "<small>left out of the charts</small></h3>\n<ul>\n%s</ul>\n</div>\n",
                ungraded.data);
    if (s->tally.percents.count > 0) {
        fputs("<div class=\"pair\">\n", out);
        put_histogram(out, &s->tally);
        put_checks(out, &s->tally);
        fputs("</div>\n", out);
    }
    put_causes(out, &s->tally);
    put_table(out, s, memory_file_close(p, &s->rows));
    fputs("</section>\n", out);
    pool_free(p);
}

static void put_header(FILE *out, const class_page *page)
{
    fputs("<header>\n<h1>Class results</h1>\n", out);
    if (!page->first) {
        fputs("<p>Nobody has handed in yet.</p>\n", out);
    } else if (page->first->next) {
        fputs("<nav aria-label=\"Labs\">\n", out);
        for (const section *s = page->first; s; s = s->next)
            html_put(out, "<a href=\"#lab-%s\">%s</a>\n", html_link(page->pool, s->lab), s->lab);
        fputs("</nav>\n", out);
    }
    fputs("</header>\n", out);
}

bytes class_page_finish(class_page *page)
{
    memory_file file;
    FILE *out = memory_file_open(&file);
    html_begin(out, "Class results", class_style, class_script);
    put_header(out, page);
    fputs("<main>\n", out);
    for (section *s = page->first; s; s = s->next)
        put_section(out, s);
    fputs("</main>\n", out);
    html_end(out, class_script);
    return memory_file_close(page->pool, &file);
}
