// The term's part of the class's page. It stands between two marks, so that an export can renew it
// and leave the rest.
#include <string.h>
#include <time.h>

#include "class/export/term.h"
#include "class/marks/marks.h"
#include "report/html.h"

#define OPENING "<div id=\"term\" data-stamp=\""
#define CLOSING "</div><!-- term -->\n"
#define PAGE_LIMIT (256 * MIB)

enum { BEHIND_UNFOLDED = 12 };

static const char *figure(pool *p, double number)
{
    char *text = text_format(p, "%.2f", number);
    size_t length = strlen(text);
    while (text[length - 1] == '0')
        length--;
    text[length - (text[length - 1] == '.')] = '\0';
    return text;
}

static const char *label_of(pool *p, const student_total *s)
{
    return matching_label(p, s->student->ids.items[0], s->student->name);
}

static int lowest_first(const void *left, const void *right)
{
    const student_total *a = left;
    const student_total *b = right;
    if (a->has_total != b->has_total)
        return a->has_total ? -1 : 1;
    if (a->total != b->total)
        return a->total < b->total ? -1 : 1;
    return strcmp(a->student->ids.items[0], b->student->ids.items[0]);
}

static void put_figures(pool *p, FILE *out, const term_totals *totals, size_t behind)
{
    const student_total *sorted = totals->students.items;
    size_t n = 0;
    while (n < totals->students.count && sorted[n].has_total)
        n++;
    html_put(out, "<ul class=\"figures\"><li><b>%zu</b> student%s", totals->students.count,
             text_plural(totals->students.count));
    if (n > 0)
        html_put(out, "<li><b>%s</b> median total",
                 figure(p, (sorted[(n - 1) / 2].total + sorted[n / 2].total) / 2));
    html_put(out, "<li><b>%zu</b> falling behind</ul>\n", behind);
}

static void put_behind(pool *p, FILE *out, const term_totals *totals, size_t count)
{
    size_t listed = 0;
    fputs(
        "<div class=\"card behind\">\n<h3>Falling behind <small>lowest total first</small></h3>\n",
        out);
    LIST_EACH(const student_total, s, totals->students) {
        if (!s->behind)
            continue;
        if (listed++ == BEHIND_UNFOLDED)
            html_put(out, "<details><summary>%zu more</summary>\n", count - BEHIND_UNFOLDED);
        html_put(out, "<p><b>%s</b> <bdi>%s</bdi>: %s\n", s->has_total ? figure(p, s->total) : "",
                 label_of(p, s), s->behind);
    }
    fputs(count > BEHIND_UNFOLDED ? "</details>\n</div>\n" : "</div>\n", out);
}

static const char *cell_text(pool *p, const total_cell *cell)
{
    static const char *const words[] = {[CELL_MISSING] = "missing",
                                        [CELL_PENDING] = "pending",
                                        [CELL_NOT_DUE] = "not due",
                                        [CELL_EXCUSED] = "excused"};
    return cell->kind == CELL_GRADE ? figure(p, cell->score) : words[cell->kind];
}

static void put_cell(FILE *out, const total_cell *cell)
{
    LOCAL_POOL(p);
    const char *remark = cell->grade ? cell->grade->remark : NULL;
    bool changed = cell->kind == CELL_GRADE && cell->grade && cell->grade->changes.count > 0;
    fputs("<td class=\"number\"", out);
    if (remark || cell->why_pending)
        html_put(out, " title=\"%s\"", remark ? remark : cell->why_pending);
    fputs(cell->dropped ? "><del>" : ">", out);
    if (cell->work)
        html_put(out, "<a href=\"%s\">",
                 html_link(p, text_format(p, "students/%s/%s.html",
                                          path_base(path_parent(p, cell->work->place)),
                                          path_base(cell->work->place))));
    html_put(out, cell->kind == CELL_MISSING ? "<mark>%s</mark>" : "%s", cell_text(p, cell));
    fprintf(out, "%s%s%s", cell->work ? "</a>" : "", cell->dropped ? "</del>" : "",
            changed ? "*" : "");
}

static void put_heading(FILE *out, const char *kind, const char *text)
{
    html_put(out, "<th scope=\"col\" data-kind=\"%s\"><button type=\"button\">%s</button>", kind,
             text);
}

static void put_headings(pool *p, FILE *out, const term_totals *totals)
{
    const term *t = totals->term;
    bool weighted = false;
    for (size_t i = 0; i < t->labs.count; i++)
        weighted = weighted || totals->weights[i] != 1;
    put_heading(out, "text", "Student");
    put_heading(out, "text", "Name");
    put_heading(out, "number", "Total");
    if (term_has_late_days(t))
        put_heading(out, "number", "Late days");
    for (size_t i = 0; i < t->labs.count; i++) {
        const char *name = t->labs.items[i].name;
        const char *number = text_copy(p, name, strcspn(name, "-"));
        put_heading(out, "number",
                    weighted ? text_format(p, "%s ×%g", number, totals->weights[i]) : number);
    }
}

static void put_table(pool *p, FILE *out, const term_totals *totals)
{
    const term *t = totals->term;
    bool has_late_days = term_has_late_days(t);
    fputs(
        "<div class=\"card\">\n<h3>Totals <small>out of 100; pick a heading to sort</small></h3>\n"
        "<div class=\"scroll\" role=\"region\" aria-label=\"Totals of the term\" tabindex=\"0\">\n"
        "<table class=\"totals\">\n<thead><tr>",
        out);
    put_headings(p, out, totals);
    fputs("\n<tbody>\n", out);
    LIST_EACH(const student_total, s, totals->students) {
        html_put(out, "<tr><th scope=\"row\">%s<td>%s<td class=\"number\"><b>%s</b>%s",
                 s->student->ids.items[0], s->student->name,
                 s->has_total ? figure(p, s->total) : "",
                 s->has_total && s->is_pending ? " so far" : "");
        if (has_late_days)
            html_put(out, "<td class=\"number\">%u%s of %u", s->student->late_days_spent,
                     s->student->unsettled_lab ? "+" : "", s->student->late_days);
        for (size_t i = 0; i < t->labs.count; i++)
            put_cell(out, &s->cells[i]);
        fputc('\n', out);
    }
    fputs(
        "</table>\n</div>\n<p class=\"note\">* Changed by the policy; point at the grade to see "
        "how. "
        "A missing lab counts as 0. One that is pending, not due, excused or <del>dropped</del> is "
        "left out.\n",
        out);
    text_list unseen = {0};
    LIST_EACH(const term_lab, l, t->labs)
        if (l->roster_is_guess)
            text_list_add(p, &unseen, l->name);
    if (unseen.count > 0)
        html_put(
            out,
            "<p class=\"note\">Not yet exported: %s. Until then, what only the gradebook says is "
            "unknown: who has never handed in or is excused, and Moodle's groups and times.\n",
            text_join(p, unseen, ", "));
    fputs("</div>\n", out);
}

static void put_totals(pool *p, FILE *out, term_totals *totals)
{
    size_t behind = 0;
    LIST_SORT(totals->students, lowest_first);
    LIST_EACH(const student_total, s, totals->students)
        behind += s->behind != NULL;
    put_figures(p, out, totals, behind);
    if (behind > 0)
        put_behind(p, out, totals, behind);
    put_table(p, out, totals);
}

const char *term_page_part(pool *p, term *t, const char *folder, const char **problem)
{
    LOCAL_POOL(scratch);
    memory_file file;
    FILE *out = memory_file_open(&file);
    fprintf(out, OPENING "%s\">\n", term_stamp(scratch, folder));
    fault f = {0};
    term_totals totals = {0};
    policy_restore_zone();
    bool ok = term_read_policy(p, t, folder, NULL, &f);
    // One lab with no policy has its totals in its own table.
    if (t->labs.count > 1 || (t->labs.count == 1 && (!ok || t->all_rules.path))) {
        ok = ok && term_find_rosters(p, t, folder, NULL, &f) && term_grade(p, t, &f) &&
             term_add_up(p, t, time(NULL), &totals, &f);
        fputs("<h2>The term so far</h2>\n", out);
        *problem = ok ? NULL : text_format(p, "the term's totals are not shown: %s", f.message);
        if (ok)
            put_totals(scratch, out, &totals);
        else
            html_put(out, "<p class=\"card behind\">There are no totals until this is mended: %s\n",
                     f.message);
    }
    policy_restore_zone();
    fputs(CLOSING, out);
    return memory_file_close(p, &file).data;
}

typedef struct {
    pool *pool;
    term term;
} term_reader;

static bool add_record(const result *r, const char *place, void *context, fault *f)
{
    term_reader *in = context;
    return term_add(in->pool, &in->term, r, place, f);
}

const char *term_page_renew(pool *p, const char *folder)
{
    const char *path = path_join(p, folder, "index.html");
    bytes page = file_bytes(p, path, PAGE_LIMIT);
    const char *start = page.data ? strstr(page.data, OPENING) : NULL;
    const char *rest = start ? text_after(start, CLOSING) : NULL;
    if (!rest || text_starts(start + strlen(OPENING), term_stamp(p, folder)))
        return NULL;
    fault f = {0};
    term_reader in = {.pool = p};
    const char *problem = NULL;
    bool ok = marks_visit(folder, NULL, add_record, &in, &f);
    LIST_EACH(term_lab, l, in.term.labs) {
        // A lab that can no longer be compared with keeps its scores.
        outdated_report report = {0};
        outdated_find(p, folder, l->name, &report, NULL);
        term_withhold_outdated(p, l, &report);
    }
    const char *part = ok ? term_page_part(p, &in.term, folder, &problem) : NULL;
    // A page that a running `grade` has written meanwhile is newer.
    if (ok && bytes_equal(page, file_bytes(p, path, PAGE_LIMIT)))
        ok = file_write(
            path,
            bytes_of(text_format(p, "%.*s%s%s", (int)(start - page.data), page.data, part, rest)),
            &f);
    return ok ? problem : text_format(p, "the class's page is not renewed: %s", f.message);
}
