// index.html: how the class did on each lab.
#include <string.h>

#include "report/html.h"
#include "report/report.h"

EMBED(class_style, FILE_TEXT("pages/base.css") FILE_TEXT("pages/class.css"));
EMBED(class_script, FILE_TEXT("pages/sort.js"));

enum { CAUSES_UNFOLDED = 6 };

// Tenths of the points, and then full marks alone.
enum { SCORE_BINS = 11 };

// A check and how many passed it, or a root cause and how many had it.
typedef struct {
    const char *name;
    const char *why; // of a cause, or NULL
    size_t students;
    size_t out_of; // of a check: how many grades have it
} head_count;

typedef LIST_OF(head_count) head_counts;

// How a class did on one lab. Only grades count.
typedef struct {
    LIST_OF(double) percents; // one for each grade
    size_t bins[SCORE_BINS];
    head_counts checks; // in the lab's order
    head_counts causes;
    size_t judged; // with those who wait for a mark
} lab_totals;

// A stream points into its memory_file, so a section never moves.
typedef struct lab_section {
    struct lab_section *next; // in the order of the labs' names
    const char *lab;
    const char *title;
    size_t students;
    lab_totals totals;
    ranked_costs costs;
    alike_groups alike;
    memory_file rows;
    memory_file ungraded;
} lab_section;

struct class_page {
    pool *pool;
    lab_section *first;
    const char *term; // HTML, or NULL
};

// ---- Adding up ----

static head_count *entry_named(pool *p, head_counts *list, const char *name)
{
    for (size_t i = 0; i < list->count; i++)
        if (text_equal(list->items[i].name, name))
            return &list->items[i];
    LIST_APPEND(p, *list, ((head_count){.name = text_keep(p, name)}));
    return &list->items[list->count - 1];
}

static void add_score(pool *p, lab_totals *t, const result *r)
{
    double most = result_max_score(r);
    double percent = result_points(r) < most ? 100.0 * result_points(r) / most : 100;
    LIST_APPEND(p, t->percents, percent);
    t->bins[(size_t)percent / 10]++;
}

static const char *why_of(const result *r, const char *id)
{
    LIST_EACH(const check_result, check, r->checks)
        LIST_EACH(const diagnosis, d, check->diagnoses)
            if (d->why && text_equal(d->id, id))
                return d->why;
    return NULL;
}

static void add_causes(pool *p, lab_totals *t, const result *r)
{
    pool *scratch = pool_new();
    text_list ids = result_causes(scratch, r);
    for (size_t i = 0; i < ids.count; i++) {
        head_count *cause = entry_named(p, &t->causes, ids.items[i]);
        cause->students++;
        if (!cause->why)
            cause->why = text_keep(p, why_of(r, cause->name));
    }
    pool_free(scratch);
}

// Keeps nothing that belongs to the record.
static void add_to_totals(pool *p, lab_totals *t, const result *r)
{
    if (!result_is_grade(r))
        return;
    if (result_is_final(r))
        add_score(p, t, r);
    t->judged++;
    add_causes(p, t, r);
    for (size_t i = 0; i < r->checks.count; i++) {
        if (r->checks.items[i].status == STATUS_WAITING)
            continue;
        head_count *check = entry_named(p, &t->checks, r->checks.items[i].name);
        check->students += r->checks.items[i].status == STATUS_PASS;
        check->out_of++;
    }
}

static int by_value(const void *left, const void *right)
{
    const double *a = left;
    const double *b = right;
    return (*a > *b) - (*a < *b);
}

static int commonest_first(const void *left, const void *right)
{
    const head_count *a = left;
    const head_count *b = right;
    if (a->students != b->students)
        return a->students > b->students ? -1 : 1;
    return strcmp(a->name, b->name);
}

// ---- Taking records ----

class_page *class_page_new(pool *p)
{
    class_page *page = pool_alloc(p, sizeof *page);
    page->pool = p;
    return page;
}

static lab_section *section_for(class_page *page, const result *r)
{
    lab_section **at = &page->first;
    while (*at && strcmp((*at)->lab, r->lab) < 0)
        at = &(*at)->next;
    if (*at && text_equal((*at)->lab, r->lab))
        return *at;
    lab_section *s = pool_alloc(page->pool, sizeof *s);
    s->lab = text_keep(page->pool, r->lab);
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
    if (result_is_grade(r))
        html_put(out, "%s/%u<td>%s", text_format(p, "%g", result_points(r)), result_max_score(r),
                 result_final_standing(r));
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
    LIST_EACH(const check_result, check, r->checks) {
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
    LOCAL_POOL(scratch);
    lab_section *s = section_for(page, r);
    const char *link = html_link(scratch, feedback);
    s->students++;
    add_to_totals(page->pool, &s->totals, r);
    put_row(scratch, s->rows.stream, r, link);
    if (result_is_grade(r))
        report_keep_costs(page->pool, &s->costs, r, link);
    else
        put_ungraded(s->ungraded.stream, r, link);
}

void class_page_set_alike(class_page *page, const char *lab_name, alike_groups groups)
{
    for (lab_section *s = page->first; s; s = s->next)
        if (text_equal(s->lab, lab_name))
            s->alike = groups;
}

void class_page_set_term(class_page *page, const char *html)
{
    page->term = html;
}

// ---- Writing the page ----

// Rounded, but 0 only for none and 100 only for all.
static size_t percent_of(size_t part, size_t whole)
{
    if (part == 0 || part >= whole)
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

static void put_figures(FILE *out, const lab_section *s)
{
    const double *sorted = s->totals.percents.items;
    size_t n = s->totals.percents.count;
    double sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += sorted[i];
    html_put(out, "<ul class=\"figures\"><li><b>%zu</b> handed in<li><b>%zu</b> graded",
             s->students, n);
    if (s->totals.judged > n)
        fprintf(out, "<li><b>%zu</b> unmarked", s->totals.judged - n);
    if (n > 0)
        fprintf(out, "<li><b>%.1f%%</b> median<li><b>%.1f%%</b> mean",
                (sorted[(n - 1) / 2] + sorted[n / 2]) / 2, sum / (double)n);
    fputs("</ul>\n", out);
}

static void put_histogram(FILE *out, const lab_totals *t)
{
    size_t tallest = 0;
    for (size_t i = 0; i < SCORE_BINS; i++)
        tallest = t->bins[i] > tallest ? t->bins[i] : tallest;
    fputs(
        "<div class=\"card\">\n<h3>Scores <small>students, by percent of the points</small></h3>\n"
        "<ol class=\"histogram\">\n",
        out);
    for (size_t i = 0; i < SCORE_BINS; i++) {
        size_t height = percent_of(t->bins[i], tallest);
        html_put(out, "<li><span>%zu", 10 * i);
        if (i + 1 < SCORE_BINS)
            html_put(out, "–%zu", 10 * i + 9);
        html_put(out,
                 "</span><b>%zu</b><svg aria-hidden=\"true\" height=\"%zu\">"
                 "<rect width=\"100%%\" height=\"100%%\"/></svg>\n",
                 t->bins[i], height + height / 2);
    }
    fputs("</ol>\n</div>\n", out);
}

static void put_checks(FILE *out, const lab_totals *t)
{
    fputs("<div class=\"card\">\n<h3>Checks <small>students who passed</small></h3>\n"
          "<table class=\"checks\">\n",
          out);
    LIST_EACH(const head_count, check, t->checks) {
        size_t percent = percent_of(check->students, check->out_of);
        html_put(out, "<tr><th scope=\"row\"><code>%s</code><td>", check->name);
        put_bar(out, percent);
        html_put(out, "<td class=\"number\">%zu of %zu<td class=\"number\">%zu%%\n",
                 check->students, check->out_of, percent);
    }
    fputs("</table>\n</div>\n", out);
}

static void put_causes(FILE *out, const lab_totals *t)
{
    if (t->causes.count == 0)
        return;
    fputs("<div class=\"card causes\">\n"
          "<h3>What to teach again <small>root causes, commonest first</small></h3>\n",
          out);
    for (size_t i = 0; i < t->causes.count; i++) {
        const head_count *cause = &t->causes.items[i];
        if (i == CAUSES_UNFOLDED)
            html_put(out, "<details><summary>%zu more</summary>\n", t->causes.count - i);
        html_put(out,
                 "<div class=\"cause\"><div><h4><code>%s</code> <span>%zu student%s</span></h4>",
                 cause->name, cause->students, text_plural(cause->students));
        put_bar(out, percent_of(cause->students, t->judged));
        html_put(out, "</div><p>%s</p></div>\n", cause->why ? cause->why : "");
    }
    fputs(t->causes.count > CAUSES_UNFOLDED ? "</details>\n</div>\n" : "</div>\n", out);
}

static void put_table(FILE *out, const lab_section *s, bytes rows)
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

static void put_section(FILE *out, lab_section *s)
{
    pool *p = pool_new();
    bytes ungraded = memory_file_close(p, &s->ungraded);
    LIST_SORT(s->totals.causes, commonest_first);
    LIST_SORT(s->totals.percents, by_value);
    html_put(out, "<section id=\"lab-%s\">\n<h2>%s <small>%s</small></h2>\n", s->lab, s->title,
             s->lab);
    put_figures(out, s);
    if (ungraded.size > 0)
        fprintf(out,
                "<div class=\"card ungraded\">\n<h3>Without a grade "
                "<small>left out of the charts</small></h3>\n<ul>\n%s</ul>\n</div>\n",
                ungraded.data);
    if (s->totals.judged > 0) {
        fputs("<div class=\"pair\">\n", out);
        if (s->totals.percents.count > 0)
            put_histogram(out, &s->totals);
        put_checks(out, &s->totals);
        fputs("</div>\n", out);
    }
    put_causes(out, &s->totals);
    report_alike(out, s->alike);
    report_cost_ranks(out, s->costs);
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
        for (const lab_section *s = page->first; s; s = s->next)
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
    fprintf(out, "<main>\n%s", page->term ? page->term : "");
    for (lab_section *s = page->first; s; s = s->next)
        put_section(out, s);
    fputs("</main>\n", out);
    html_end(out, class_script);
    return memory_file_close(page->pool, &file);
}
