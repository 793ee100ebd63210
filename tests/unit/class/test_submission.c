// Taking the editable files from a student's folder.
#include <sys/stat.h>
#include <unistd.h>

#include "base/fixture.h"
#include "course/submission.h"

static const submission_file *read_host(const char *folder, link_policy links)
{
    submission files = {0};
    const char *names[] = {"host.c"};
    ck_assert(submission_read(p, in_scratch(folder), (text_list){names, 1}, links, &files, &f));
    return submission_find(&files, "host.c");
}

static void assert_unusable(const char *folder, const char *problem)
{
    const submission_file *file = read_host(folder, LINKS_REFUSED);
    ck_assert_ptr_null(file->text);
    assert_has(file->problem, problem);
}

START_TEST(copies_only_the_named_files_as_clean_text)
{
    put_file("in/Host.C", BYTES("\xef\xbb\xbfint x;\r\n"));
    put_file("in/main.c", BYTES("not theirs to change"));
    const char *names[] = {"host.c", "kernel.cl"};
    submission files = {0};
    text_list written = {0};
    ck_assert(
        submission_read(p, in_scratch("in"), (text_list){names, 2}, LINKS_REFUSED, &files, &f));
    ck_assert(submission_write(&files, in_scratch("out"), &f));
    ck_assert(folder_list(p, in_scratch("out"), &written, &f));
    ck_assert_str_eq(text_join(p, written, " "), "host.c");
    ck_assert_str_eq(submission_find(&files, "host.c")->text, "int x;\n");
    assert_has(submission_find(&files, "kernel.cl")->problem, "has no kernel.cl");
}
END_TEST

START_TEST(does_not_guess_between_spellings)
{
    put_file("in/Host.c", BYTES("one"));
    put_file("in/HOST.C", BYTES("two"));
    assert_unusable("in", "HOST.C and Host.c could each be host.c");
    put_file("in/host.c", BYTES("exact"));
    ck_assert_str_eq(read_host("in", LINKS_REFUSED)->text, "exact");
}
END_TEST

START_TEST(follows_a_link_only_when_asked)
{
    ck_assert_int_eq(symlink(put_file("elsewhere/a.c", BYTES("text")), in_scratch("host.c")), 0);
    assert_unusable(".", "symbolic link");
    ck_assert_str_eq(read_host(".", LINKS_FOLLOWED)->text, "text");
}
END_TEST

START_TEST(says_why_a_file_is_unusable)
{
    put_file("binary/host.c", BYTES("PK\3\4\0\0"));
    assert_unusable("binary", "not a text file");
    put_file("folder/host.c/host.c", BYTES(""));
    assert_unusable("folder", "not a regular file");
    ck_assert_int_eq(mkfifo(in_scratch("host.c"), 0600), 0);
    assert_unusable(".", "not a regular file");
    put_file("large/host.c", bytes_of(text_format(p, "%*s", (int)SUBMISSION_FILE_LIMIT + 1, "")));
    assert_unusable("large", "the limit is");
}
END_TEST

START_TEST(a_missing_folder_is_a_fault)
{
    submission files = {0};
    ck_assert(!submission_read(p, in_scratch("none"), (text_list){0}, LINKS_REFUSED, &files, &f));
    ck_assert_int_eq(f.kind, FAULT_INPUT);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("class/submission");
    TCase *tests = fixture_case(suite);
    tcase_add_test(tests, copies_only_the_named_files_as_clean_text);
    tcase_add_test(tests, does_not_guess_between_spellings);
    tcase_add_test(tests, follows_a_link_only_when_asked);
    tcase_add_test(tests, says_why_a_file_is_unusable);
    tcase_add_test(tests, a_missing_folder_is_a_fault);
    return suite;
}
