// What the instructor gets from a graded folder: grades.csv, the pages, and a word on who needs a
// look.
//
// One pass over the records feeds every report, so only one record is in memory at a time.
#include "base/encoding.h"
#include "class/class.h"
#include "class/export/term.h"
#include "class/feedback/files.h"
#include "class/likeness.h"
#include "class/marks/marks.h"
#include "report/feedback_page.h"
#include "report/report.h"

enum { MOST_REVIEWS_LISTED = 30 };

typedef struct {
    const char *name;
    const lab *lab; // NULL if the course no longer has it, and then there is no tree
    similarity_tree *tree;
    submission starter;
    likeness *likeness;
    text_list outdated; // the students whose scores no longer hold, sorted
} lab_code;

typedef struct {
    pool *pool;
    const char *folder;
    const course *course;
    bool with_code;
    FILE *csv;
    class_page *page;
    term term;
    LIST_OF(lab_code) labs;
    size_t ungraded;
    size_t unmarked;
    size_t flagged;
    text_list reviews; // a line for each of the first who are flagged
} class_reports;

static bool write_feedback(pool *p, const result *r, const char *place, const lab *l, fault *f)
{
    memory_file file;
    bytes text = bytes_of(report_feedback(p, r, false));
    feedback_extras extras = {.files = feedback_files(p, place, l)};
    report_feedback_page_with(memory_file_open(&file), r, &extras);
    bytes page = memory_file_close(p, &file);
    return file_update(text_format(p, "%s.txt", place), text, false, f) &&
           file_update(text_format(p, "%s.html", place), page, false, f);
}

// A lab that can no longer be compared with keeps its scores.
static text_list find_outdated(const class_reports *c, const char *name)
{
    outdated_report report = {0};
    text_list students = {0};
    outdated_find(c->pool, c->folder, name, &report, NULL);
    for (size_t i = 0; i < report.scores.count; i++)
        text_list_add(c->pool, &students, report.scores.items[i].ids.items[0]);
    text_list_sort(students);
    return students;
}

// A course need not have the solution, and then students are compared only with each other.
static void prepare_comparing(const class_reports *c, lab_code *code)
{
    pool *p = c->pool;
    const lab *l = code->lab;
    submission solution = {0};
    submission_read(p, path_join(p, l->folder, STARTER_FOLDER), l->files, LINKS_FOLLOWED,
                    &code->starter, NULL);
    submission_read(p, course_solution_folder(p, c->course, l), l->files, LINKS_FOLLOWED, &solution,
                    NULL);
    code->tree = similarity_new(p, text_format(p, "%s/similarity/%s", c->folder, code->name));
    code->likeness = likeness_new(p, code->starter, solution, lab_has_puzzles(l));
}

static lab_code code_of(class_reports *c, const char *name)
{
    for (size_t i = 0; i < c->labs.count; i++)
        if (text_equal(c->labs.items[i].name, name))
            return c->labs.items[i];
    lab_code code = {.name = text_keep(c->pool, name)};
    code.outdated = find_outdated(c, name);
    if (text_list_has(c->course->labs, name))
        code.lab = course_load_lab(c->pool, c->course, code.name, NULL);
    if (code.lab && c->with_code)
        prepare_comparing(c, &code);
    LIST_APPEND(c->pool, c->labs, code);
    return code;
}

static source_list sources_of(pool *p, const submission *files)
{
    source_list sources = {0};
    for (size_t i = 0; i < files->count; i++) {
        // A header may lie in a subfolder, and the tree has none.
        const char *name = text_join(p, text_split(p, files->items[i].name, "/"), "%2F");
        source_file source = {name, files->items[i].text};
        if (source.text && !text_equal(name, LAB_ANSWERS_FILE))
            LIST_APPEND(p, sources, source);
    }
    return sources;
}

// The student's page, from the folder of the class's.
static const char *page_of(pool *p, const char *place)
{
    return text_format(p, "students/%s/%s.html", path_base(path_parent(p, place)),
                       path_base(place));
}

static bool add_code(pool *p, class_reports *c, const result *r, const char *place, fault *f)
{
    lab_code code = code_of(c, r->lab);
    if (!code.tree || !path_exists(graded_facts_path(p, place)))
        return true;
    stored_work h = {0};
    if (!graded_load_work(p, place, code.lab, &h, f))
        return false;
    likeness_add(code.likeness, h.files, (alike_student){report_student(p, r), page_of(p, place)},
                 &r->handin);
    return similarity_add(code.tree, path_base(path_parent(p, place)), r, sources_of(p, &h.files),
                          f);
}

static bool finish_code(const class_reports *c, fault *f)
{
    LIST_EACH(const lab_code, code, c->labs)
        if (code->tree && !similarity_finish(code->tree, sources_of(c->pool, &code->starter), f))
            return false;
    return true;
}

static void note_standing(class_reports *c, const result *r)
{
    c->ungraded += !result_is_complete(r);
    c->unmarked += result_is_grade(r) && !result_is_final(r);
    if (!r->handin.review || c->flagged++ >= MOST_REVIEWS_LISTED)
        return;
    const char *line =
        text_format(c->pool, "%s, %s: %s", report_student(c->pool, r), r->lab, r->handin.review);
    text_list_add(c->pool, &c->reviews, encoding_one_line(c->pool, line, 2 * KIB));
}

static const result *as_it_stands(pool *p, class_reports *c, const result *r)
{
    text_list outdated = code_of(c, r->lab).outdated;
    if (!r->handin.student || !text_list_has_sorted(outdated, r->handin.student))
        return r;
    result *blank = pool_alloc(p, sizeof *blank);
    *blank = (result){.lab = r->lab,
                      .title = r->title,
                      .handin = r->handin,
                      .incomplete = "The files, the lab or the seed have changed since it was "
                                    "graded, so it must be graded again."};
    for (size_t i = 0; i < r->checks.count; i++) {
        check_result check = {.name = r->checks.items[i].name,
                              .status = STATUS_SKIP,
                              .max_score = r->checks.items[i].max_score};
        LIST_APPEND(p, blank->checks, check);
    }
    return blank;
}

static bool report_record(const result *stored, const char *place, void *context, fault *f)
{
    class_reports *c = context;
    LOCAL_POOL(p);
    const result *r = as_it_stands(p, c, stored);
    note_standing(c, r);
    report_csv_row(c->csv, r);
    term_add(c->pool, &c->term, r, place, NULL);
    class_page_add(c->page, r, page_of(p, place));
    return write_feedback(p, r, place, code_of(c, r->lab).lab, f) && add_code(p, c, r, place, f);
}

// Call it once the term has its policy. The term's part of the page tells of a bad one.
static void show_alike(const class_reports *c)
{
    LIST_EACH(const lab_code, code, c->labs) {
        if (!code->likeness)
            continue;
        policy rules = {0};
        if (!policy_for_lab(c->pool, &c->term.all_rules, code->name, &rules, NULL))
            rules = (policy){0};
        class_page_set_alike(c->page, code->name, likeness_groups(code->likeness, &rules));
    }
}

static void print_summary(const class_reports *c)
{
    printf("The grades are in %s, and the feedback is in %s.\n",
           path_join(c->pool, c->folder, "grades.csv"), path_join(c->pool, c->folder, "students/"));
    printf("Open %s to see how the class did.\n", path_join(c->pool, c->folder, "index.html"));
    if (c->ungraded > 0)
        printf("%zu submission%s could not be graded in full and got no score; the feedback says "
               "why.\n",
               c->ungraded, text_plural(c->ungraded));
    for (size_t i = 0; i < c->labs.count; i++)
        if (c->labs.items[i].outdated.count > 0)
            printf(
                "For %zu of them, in %s, the files, the lab or the seed have changed; grade that "
                "lab again.\n",
                c->labs.items[i].outdated.count, c->labs.items[i].name);
    if (c->unmarked > 0)
        printf("%zu submission%s for a mark by hand; 'clkit marks' writes the sheet.\n",
               c->unmarked, c->unmarked == 1 ? " waits" : "s wait");
    if (c->flagged > 0)
        printf("%zu submission%s flagged for review and got no score:\n", c->flagged,
               c->flagged == 1 ? " is" : "s are");
    for (size_t i = 0; i < c->reviews.count; i++)
        printf("  %s\n", c->reviews.items[i]);
    if (c->flagged > c->reviews.count)
        printf("  and %zu more, whom index.html lists.\n", c->flagged - c->reviews.count);
}

static bool write_reports(pool *p, const char *folder, bool in_full, fault *f)
{
    class_reports c = {.pool = p,
                       .folder = folder,
                       .with_code = in_full,
                       .course = course_open_trusted(p, NULL, f)};
    if (!c.course)
        return false;
    memory_file csv;
    c.csv = memory_file_open(&csv);
    c.page = class_page_new(p);
    report_csv_header(c.csv);
    bool ok = marks_visit(folder, NULL, report_record, &c, f);
    bytes table = memory_file_close(p, &csv);
    const char *no_totals = NULL;
    class_page_set_term(c.page, term_page_part(p, &c.term, folder, &no_totals));
    if (no_totals && in_full)
        class_warn(no_totals);
    show_alike(&c);
    bytes page = class_page_finish(c.page);
    ok = ok && file_update(path_join(p, folder, "grades.csv"), table, true, f) &&
         file_update(path_join(p, folder, "index.html"), page, false, f) && finish_code(&c, f);
    if (ok && in_full)
        print_summary(&c);
    return ok;
}

bool class_reports_write(pool *p, const char *folder, fault *f)
{
    return write_reports(p, folder, true, f);
}

bool class_reports_withdraw(pool *p, const char *folder, fault *f)
{
    return !path_exists(path_join(p, folder, "grades.csv")) || write_reports(p, folder, false, f);
}

// ---- Single students ----

void class_say(const char *sentence)
{
    LOCAL_POOL(p);
    printf("%s.\n", encoding_one_line(p, sentence, 4 * KIB));
}

void class_warn(const char *text)
{
    LOCAL_POOL(p);
    fprintf(stderr, "clkit: %s\n", encoding_one_line(p, text, 2000));
}

static bool name_if_lower(const result *r, const char *place, void *context, fault *f)
{
    (void)f;
    size_t *named = context;
    LOCAL_POOL(p);
    const char *fall = graded_describe_lower_score(p, place, r);
    if (fall && (*named)++ == 0)
        puts("These scores fell. 'clkit attempts' lists a student's attempts, and chooses one.");
    if (fall)
        class_say(text_format(p, "  %s %s", report_student(p, r), fall));
    if (fflush(stdout) == 0 && result_is_grade(r))
        graded_forget_score(place);
    return true;
}

bool class_name_lower_scores(const char *folder, const char *lab_name, fault *f)
{
    size_t named = 0;
    return graded_visit(folder, lab_name, name_if_lower, &named, f);
}
