// grades.csv and the feedback for a terminal.
#include <csv.h>

#include "base/encoding.h"
#include "report/report.h"
#include "result/record.h"

static const char *row_of(const result *r)
{
    memory_file file;
    report_csv_row(memory_file_open(&file), r);
    return memory_file_close(p, &file).data;
}

static const char *text_of(const result *r, bool colour)
{
    memory_file file;
    report_text(memory_file_open(&file), r, colour);
    return memory_file_close(p, &file).data;
}

START_TEST(a_row_has_a_score_only_for_a_grade)
{
    result *r = example_record();
    assert_has(row_of(r), "s1,A Sample,07-sums,60,100,graded,race-in-group");
    r->incomplete = "No simulator.";
    assert_has(row_of(r), ",07-sums,,100,incomplete,");
    r->checks.items[0].status = STATUS_ERROR;
    assert_has(row_of(r), ",07-sums,,100,error,");
}
END_TEST

static const char *const cells[][2] = {
    {"=1+1", "'=1+1,"},  {"+1", "'+1,"},        {"-1", "'-1,"},          {"@a", "'@a,"},
    {" =1", "' =1,"},    {"\t=1", "'\t=1,"},    {"a-b", "a-b,"},         {"007", "007,"},
    {"a,b", "\"a,b\","}, {"a;=1", "\"a;=1\","}, {"a\"b", "\"a\"\"b\","},
};

START_TEST(formulas_are_disarmed_and_separators_quoted)
{
    result *r = example_record();
    r->handin.student = cells[_i][0];
    ck_assert_msg(text_starts(row_of(r), cells[_i][1]), "%s", row_of(r));
}
END_TEST

static void take_cell(void *text, size_t length, void *list)
{
    text_list_add(p, list, text_copy(p, length ? text : "", length));
}

START_TEST(any_name_stays_in_its_cell)
{
    result *r = example_record();
    for (int i = 0; i < 500; i++) {
        r->handin.student = random_text("a ,;\"\n=+-@", 6);
        const char *row = row_of(r);
        text_list read = {0};
        struct csv_parser parser;
        ck_assert_int_eq(csv_init(&parser, CSV_STRICT), 0);
        ck_assert_uint_eq(csv_parse(&parser, row, strlen(row), take_cell, NULL, &read),
                          strlen(row));
        csv_free(&parser);
        ck_assert_uint_ge(read.count, 6);
        ck_assert_str_eq(read.items[2], "07-sums");
        ck_assert_str_eq(read.items[0] + (read.items[0][0] == '\''), r->handin.student);
        ck_assert_uint_eq(strspn(read.items[0], "=+-@"), 0);
    }
}
END_TEST

START_TEST(feedback_puts_the_cause_before_its_symptom)
{
    const char *const in_order[] = {"PASS  bounds",
                                    "FAIL  races",
                                    "kernel.cl:9: race-in-group",
                                    "4 | a[i] = 0;",
                                    "9 | b = a[1];",
                                    "kernel sum, n = 8",
                                    "Order is luck.",
                                    "Wait.",
                                    "Replay: clkit check 07 --case n8",
                                    "FAIL  outputs",
                                    "Follows from race-in-group",
                                    "expected   actual",
                                    "y[3]   10         7",
                                    "host.c:2:9: unused variable",
                                    "Score: 60/100"};
    const char *rest = text_of(example_record(), false);
    for (size_t i = 0; i < COUNT_OF(in_order); i++) {
        assert_has(rest, in_order[i]);
        rest = text_after(rest, in_order[i]);
    }
}
END_TEST

START_TEST(brief_feedback_leads_with_the_cause_and_folds_the_rest)
{
    result *r = example_record();
    const check_result speed = {
        .name = "speed",
        .score = 8,
        .max_score = 8,
        .count = {.measure = "cost", .value = 120, .solution = 100, .best = 60}};
    LIST_APPEND(p, r->checks, speed);
    const char *brief = report_brief(p, r, NULL, false);
    ck_assert(text_starts(text_after(brief, "\n\n"), "FAIL  races"));
    assert_has(brief, "Order is luck.");
    assert_has(brief, "\nFAIL  outputs ");
    assert_lacks(brief, "Follows from");
    assert_has(brief, "\nPASS  bounds, speed ");
    assert_has(brief, "1.20 times the solution's 100, and 2.00 times");
}
END_TEST

START_TEST(brief_feedback_keeps_an_errors_reason_and_fits_however_much_is_wrong)
{
    result *r = example_record();
    const check_result broken = {
        .name = "broken", .status = STATUS_ERROR, .reason = "The disk is full."};
    LIST_APPEND(p, r->checks, broken);
    for (unsigned i = 0; i < 100; i++) {
        check_result check = {
            .name = text_format(p, "check-%u", i), .status = i % 3, .max_score = 1};
        const diagnosis d = {.id = "crash", .message = "It crashed.", .file = "host.c", .line = i};
        if (check.status == STATUS_FAIL)
            LIST_APPEND(p, check.diagnoses, d);
        LIST_APPEND(p, r->checks, check);
        LIST_APPEND(p, r->warnings, ((warning){"host.c", i, 0, "unused variable"}));
    }
    const char *brief = report_brief(p, r, NULL, false);
    assert_has(brief, "The disk is full.");
    assert_has(brief, "--all");
    ck_assert_uint_le(text_lines(p, brief).count, REPORT_BRIEF_LINES);
    const text_list lines = text_lines(p, brief);
    for (size_t i = 0; i < lines.count; i++)
        ck_assert_uint_le(strlen(lines.items[i]), 80);
}
END_TEST

START_TEST(the_body_says_on_which_line_its_first_failure_is)
{
    result *r = example_record();
    size_t line = 0;
    const char *body = report_feedback_body(p, r, NULL, false, &line);
    ck_assert_str_eq(body, text_after(text_of(r, false), "\n\n"));
    assert_has(text_lines(p, body).items[line], "FAIL  races");
    r->checks.items[0].status = r->checks.items[1].status = STATUS_PASS;
    report_feedback_body(p, r, NULL, false, &line);
    ck_assert_uint_eq(line, 0);
}
END_TEST

START_TEST(colour_adds_only_escape_codes)
{
    const char *text = text_of(example_record(), true);
    assert_has(text, "\033[");
    for (const char *code = strchr(text, '\033'); code; code = strchr(text, '\033'))
        text = replaced(text, text_copy(p, code, strcspn(code, "m") + 1), "");
    ck_assert_str_eq(text, text_of(example_record(), false));
}
END_TEST

START_TEST(feedback_says_when_it_is_no_grade)
{
    result *r = example_record();
    r->checks.items[0].status = STATUS_ERROR;
    assert_has(text_of(r, false), "This is not a grade");
    r->only_case = "n8";
    assert_lacks(text_of(r, false), "Score:");
}
END_TEST

START_TEST(paragraphs_fit_and_lose_no_word)
{
    for (int i = 0; i < 200; i++) {
        const char *text = random_text("abc ", 400);
        memory_file file;
        report_paragraph(memory_file_open(&file), 6, "Why: ", text);
        const char *wrapped = memory_file_close(p, &file).data;
        text_list lines = text_lines(p, wrapped);
        for (size_t n = 0; n < lines.count; n++)
            ck_assert_uint_le(encoding_width(lines.items[n]), 80);
        ck_assert_str_eq(text_join(p, text_split(p, text_after(wrapped, "Why:"), " \n"), " "),
                         text_join(p, text_split(p, text, " "), " "));
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("report/report");
    TCase *tests = fixture_case(suite);
    tcase_add_test(tests, a_row_has_a_score_only_for_a_grade);
    add_table_test(tests, formulas_are_disarmed_and_separators_quoted, cells);
    tcase_add_test(tests, any_name_stays_in_its_cell);
    tcase_add_test(tests, feedback_puts_the_cause_before_its_symptom);
    tcase_add_test(tests, brief_feedback_leads_with_the_cause_and_folds_the_rest);
    tcase_add_test(tests, brief_feedback_keeps_an_errors_reason_and_fits_however_much_is_wrong);
    tcase_add_test(tests, the_body_says_on_which_line_its_first_failure_is);
    tcase_add_test(tests, colour_adds_only_escape_codes);
    tcase_add_test(tests, feedback_says_when_it_is_no_grade);
    tcase_add_test(tests, paragraphs_fit_and_lose_no_word);
    return suite;
}
