// The feedback page, the class's totals and page, and the tree for similarity tools.
#include "report/feedback_page.h"
#include "report/html.h"
#include "report/report.h"
#include "result/record.h"

static const char *written(void (*report)(FILE *, const result *), const result *r)
{
    memory_file file;
    report(memory_file_open(&file), r);
    return memory_file_close(p, &file).data;
}

static void plain_text(FILE *out, const result *r)
{
    report_text(out, r, false);
}

static const char *index_of(const result *r)
{
    class_page *page = class_page_new(p);
    class_page_add(page, r, "students/s1/07-sums.html");
    return class_page_finish(page).data;
}

static result *record_with_score(unsigned score)
{
    result *r = example_record();
    r->checks.items[2].score = score;
    return r;
}

START_TEST(text_is_escaped_and_links_are_encoded)
{
    memory_file file;
    html_put(memory_file_open(&file), "<b>%s</b> %u %zu%%", "<&>\"'%s", 7U, (size_t)8);
    ck_assert_str_eq(memory_file_close(p, &file).data, "<b>&#60;&#38;&#62;&#34;&#39;%s</b> 7 8%");
    ck_assert_str_eq(html_link(p, "a b/#?%:\\\xc3\xa9.html"), "a%20b/%23%3F%25%3A%5C%C3%A9.html");
}
END_TEST

START_TEST(the_page_leads_with_the_cause)
{
    const char *const in_order[] = {
        "A Sample",       "<b>60</b>/100",   "races",     "line 9",
        "a[i] = 0;",      "b = a[1];",       "one\ntwo",  "sum, n = 8",
        "Order is luck.", "Wait.",           "--case n8", "outputs",
        "<details open>", "y[3]<td>10<td>7", "bounds",    "unused variable"};
    const char *rest = text_after(written(report_feedback_page, example_record()), "</style>");
    for (size_t i = 0; i < COUNT_OF(in_order); i++) {
        assert_has(rest, in_order[i]);
        rest = text_after(rest, in_order[i]);
    }
}
END_TEST

static void whole_page(FILE *out, const result *r)
{
    source_file file = {"kernel.cl", "\n\n\na[i] = 0;\nif (a<b)\n\n\n\nb = a[1];\n"};
    shown_grade grade = {.cell = "10,00", .cell_points = 20, .work_score = 60, .score = 50};
    LIST_APPEND(p, grade.steps, ((grade_step){"Late", -10, r->title}));
    report_feedback_page_with(out, r, &(feedback_extras){.files = {&file, 1}, .grade = &grade});
}

START_TEST(the_code_is_marked_and_the_grade_comes_last)
{
    result *r = example_record();
    check_result style = {
        .name = "style", .score = 7, .hundredths = 50, .max_score = 10, .rubric = "Be clear."};
    LIST_APPEND(p, style.comments, ((mark_comment){"kernel.cl", 5, "<why>"}));
    LIST_APPEND(p, style.comments, ((mark_comment){"kernel.cl", 10, "Past the end."}));
    LIST_APPEND(p, r->checks, style);
    const char *const in_order[] = {"<title>A Sample: feedback on 07-sums",
                                    "<b>10,00</b>/20",
                                    "7.5/10",
                                    "Be clear.",
                                    "Past the end.",
                                    "<li></li>\n<li class=\"faulty\">a[i] = 0;<p",
                                    "See line 9.",
                                    "<li class=\"remarked\">if (a&#60;b)<p",
                                    "&#60;why&#62;",
                                    "<li class=\"faulty\">b = a[1];<p",
                                    "meet.</p></li>\n</ol>",
                                    "<td>60",
                                    "<td>-10",
                                    "<td>50",
                                    "\"exported\">10,00"};
    const char *rest = written(whole_page, r);
    for (size_t i = 0; i < COUNT_OF(in_order); i++) {
        assert_has(rest, in_order[i]);
        rest = text_after(rest, in_order[i]);
    }
}
END_TEST

START_TEST(every_report_gives_the_reason_for_a_review)
{
    result *r = example_record();
    r->handin.review = "=Two files.";
    r->handin.submitted = "2026-03-02T21:14:00";
    text_list_add(p, &r->handin.notes, "Took kernel-1.cl.");
    const char *feedback[] = {written(plain_text, r), written(report_feedback_page, r)};
    for (size_t i = 0; i < COUNT_OF(feedback); i++) {
        assert_has(feedback[i], "A Sample");
        assert_has(feedback[i], "not a grade");
        assert_has(feedback[i], "=Two files.");
        assert_has(feedback[i], "Took kernel-1.cl.");
    }
    assert_has(index_of(r), "=Two files.");
    assert_lacks(index_of(r), "60/100");
    ck_assert_str_eq(written(report_csv_row, r), "s1,A Sample,07-sums,,100,review,race-in-group,"
                                                 "2026-03-02T21:14:00,yes,'=Two files.\n");
}
END_TEST

static result *record_saying(const char *t)
{
    result *r = example_record();
    r->title = r->handin.student = r->handin.submitted = r->checks.items[0].name = t;
    r->lab = r->checks.items[0].reason = r->checks.items[0].count.measure = t;
    text_list_add(p, &r->handin.notes, t);
    r->warnings.items[0] = (warning){t, 1, 0, t};
    r->checks.items[0].diagnoses.items[0].samples.items[0] = (wrong_value){t, t, t};
    diagnosis *d = &r->checks.items[1].diagnoses.items[0];
    d->id = d->message = d->why = d->advice = d->file = d->source = d->other_source = t;
    d->subject = d->case_text = d->log = d->replay = d->trace = t;
    return r;
}

static const char *markup_of(const char *page)
{
    char *markup = pool_alloc(p, strlen(page) + 1);
    for (char *end = markup; *page; page++)
        if (strchr("<>\"", *page))
            *end++ = *page;
    return markup;
}

START_TEST(no_text_changes_the_markup)
{
    for (int i = 0; i < 100; i++) {
        result *plain = record_saying("x");
        result *odd = record_saying(text_format(p, "x%s", random_text("<>\"'&%s/a ", 12)));
        if (i % 2) {
            plain->handin.review = plain->incomplete = plain->title;
            odd->handin.review = odd->incomplete = odd->title;
        }
        ck_assert(text_equal(markup_of(index_of(odd)), markup_of(index_of(plain))));
        ck_assert(
            text_equal(markup_of(written(whole_page, odd)), markup_of(written(whole_page, plain))));
    }
}
END_TEST

START_TEST(totals_count_grades_and_root_causes_only)
{
    class_page *totals = class_page_new(p);
    const unsigned scores[] = {100, 9, 99, 10};
    for (size_t i = 0; i < COUNT_OF(scores); i++)
        class_page_add(totals, record_with_score(scores[i]), "a.html");
    result *flagged = example_record();
    flagged->handin.review = "Look.";
    class_page_add(totals, flagged, "b.html");
    const char *page = class_page_finish(totals).data;
    const unsigned bins[] = {[0] = 1, [1] = 1, [9] = 1, [10] = 1};
    for (size_t i = 0; i < COUNT_OF(bins); i++)
        assert_has(page, text_format(p, "%zu</span><b>%u</b>", i < 10 ? 10 * i + 9 : 100, bins[i]));
    assert_has(page, "<b>54.5%</b> median<li><b>54.5%</b> mean");
    const char *cause = text_after(page, "<div class=\"cause\">");
    assert_has(cause, "<code>race-in-group</code> <span>4 students</span>");
    assert_has(cause, "<p>Order is luck.</p>");
    assert_lacks(cause, "<div class=\"cause\">");
    const char *const passed[][2] = {{"<code>outputs", "0 of 4"}, {"<code>bounds", "4 of 4"}};
    for (size_t i = 0; i < COUNT_OF(passed); i++)
        assert_has(text_lines(p, text_after(page, passed[i][0])).items[0], passed[i][1]);
}
END_TEST

START_TEST(an_empty_class_has_a_page)
{
    assert_has(class_page_finish(class_page_new(p)).data, "Nobody has handed in");
}
END_TEST

START_TEST(every_file_that_dolos_is_told_of_exists)
{
    const char *names[] = {"plain", "not-utf8-\xff", text_format(p, "%0255d", 1)};
    source_file kernel = {"kernel.cl", "int k;"};
    similarity_tree *tree = similarity_new(p, scratch);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        ck_assert(similarity_add(tree, names[i], example_record(), (source_list){&kernel, 1}, &f));
    ck_assert(similarity_finish(tree, (source_list){0}, &f));
    text_list rows = text_split(p, file_read_text(p, in_scratch("info.csv"), MIB, &f), "\n");
    ck_assert_uint_eq(rows.count, 1 + COUNT_OF(names));
    for (size_t i = 1; i < rows.count; i++)
        ck_assert(path_exists(in_scratch(text_split(p, rows.items[i], ",").items[0])));
    ck_assert(path_exists(in_scratch("students/plain/kernel.cl.c")));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("report/pages");
    TCase *tests = fixture_case(suite);
    tcase_add_test(tests, text_is_escaped_and_links_are_encoded);
    tcase_add_test(tests, the_page_leads_with_the_cause);
    tcase_add_test(tests, the_code_is_marked_and_the_grade_comes_last);
    tcase_add_test(tests, every_report_gives_the_reason_for_a_review);
    tcase_add_test(tests, no_text_changes_the_markup);
    tcase_add_test(tests, totals_count_grades_and_root_causes_only);
    tcase_add_test(tests, an_empty_class_has_a_page);
    tcase_add_test(tests, every_file_that_dolos_is_told_of_exists);
    return suite;
}
