// Which differences between two fingerprints call for a regrade.
#include "base/fixture.h"
#include "class/folder/fingerprint.h"

#define STORED "files-lab-grader-tools-cpu"

static const struct {
    const char *stored;
    const char *wanted;
    bool holds;
    bool holds_elsewhere;
} pairs[] = {
    {STORED, STORED, true, true},
    {STORED, "file-lab-grader-tools-cpu", false, false},
    {STORED, "files-other-grader-tools-cpu", false, false},
    {STORED, "files-lab-other-tools-cpu", false, false},
    {STORED, "files-lab-grader-other-cpu", false, true},
    {STORED, "files-lab-grader-tools-other", false, true},
    {STORED, "files-lab-grader-tools-any", true, true},
    {"files-lab-grader-tools-any", STORED, true, true},
    {STORED, "files-lab-grader-other-any", false, true},
    {STORED, "files-lab-grader-none-any", true, true},
    {STORED, "files-other-grader-none-any", false, false},
    {"files-lab-grader-none-any", STORED, false, true},
    {"files", STORED, false, false},
    {"", STORED, false, false},
    {NULL, STORED, false, false},
};

START_TEST(a_record_holds_while_the_parts_that_count_agree)
{
    ck_assert_int_eq(fingerprint_holds(pairs[_i].stored, pairs[_i].wanted), pairs[_i].holds);
    ck_assert_int_eq(fingerprint_holds_elsewhere(pairs[_i].stored, pairs[_i].wanted),
                     pairs[_i].holds_elsewhere);
}
END_TEST

static const char *of_two(submission_file first, submission_file second)
{
    submission files = {(submission_file[]){first, second}, 2};
    return fingerprint_of_work(p, fingerprint_on_any_processor(p, "lab-grader-tools-cpu"), &files);
}

START_TEST(the_files_count_by_name_and_text_and_not_by_order)
{
    const submission_file host = {.name = "host.c", .text = "1"};
    const submission_file header = {.name = "a.h", .text = "2"};
    const char *both = of_two(host, header);
    ck_assert(text_ends(both, "-lab-grader-tools-any"));
    ck_assert_str_eq(both, of_two(header, host));
    ck_assert_str_ne(both, of_two(host, (submission_file){.name = "b.h", .text = "2"}));
    ck_assert_str_ne(both, of_two(host, (submission_file){.name = "a.h", .text = "3"}));
    ck_assert_str_ne(both, of_two(host, (submission_file){.name = "a.h", .problem = "2"}));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("class/fingerprint");
    TCase *tests = fixture_case(suite);
    add_table_test(tests, a_record_holds_while_the_parts_that_count_agree, pairs);
    tcase_add_test(tests, the_files_count_by_name_and_text_and_not_by_order);
    return suite;
}
