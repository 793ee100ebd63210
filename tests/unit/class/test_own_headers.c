// Which of a student's other files are their own headers.
#include "base/fixture.h"
#include "course/submission.h"

static submission read_work(const char *host)
{
    submission files = {0};
    const char *names[] = {"host.c"};
    put_file("in/host.c", bytes_of(host));
    ck_assert(
        submission_read(p, in_scratch("in"), (text_list){names, 1}, LINKS_REFUSED, &files, &f));
    return files;
}

static const struct {
    const char *host;
    const char *taken;
} examples[] = {
    {"#include \"a.h\"\n#include \"a.h\"", "a.h"},
    {" /* x */ # include /* y */ <./a.h> // z\r\n", "a.h"},
    {"#include \\\n \"A.H\"\n", "A.H"},
    {"#include \"sub/b.clh\"\n", "sub/b.clh sub/c.inc a.h"},
    {"// #include \"a.h\"\n/*\n#include \"a.h\"\n*/\n", ""},
    {"#include \"../out.h\"\n#include \"sub/../../out.h\"\n#include \"/a.h\"\n", ""},
    {"#include \"host.h\"\n#include \"ocl.h\"\n#include \"notes.txt\"\n#include <stdio.h>\n", ""},
};

START_TEST(takes_what_is_included_and_is_the_students)
{
    const char *plain[] = {"out.h", "in/a.h", "in/host.h", "in/ocl.h", "in/notes.txt"};
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        put_file(plain[i], BYTES("int x;"));
    put_file("in/sub/b.clh", BYTES("#include \"c.inc\"\n#include \"a.h\"\n"));
    put_file("in/sub/c.inc", BYTES("#include \"../sub/b.clh\"\n"));
    submission files = read_work(examples[_i].host);
    text_list taken = {0};
    for (size_t i = 1; i < files.count; i++)
        text_list_add(p, &taken, files.items[i].name);
    ck_assert_str_eq(text_join(p, taken, " "), examples[_i].taken);
}
END_TEST

START_TEST(names_the_header_past_the_limit)
{
    for (int i = 0; i < 2 * SUBMISSION_MOST_HEADERS; i++)
        put_file(text_format(p, "in/%d.h", i),
                 bytes_of(text_format(p, "#include \"%d.h\"\n", i + 1)));
    submission files = read_work("#include \"0.h\"\n");
    ck_assert_uint_eq(files.count, SUBMISSION_MOST_HEADERS + 2);
    ck_assert_ptr_nonnull(files.items[SUBMISSION_MOST_HEADERS].text);
    assert_has(files.items[files.count - 1].problem, "32.h is one too many");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("class/own_headers");
    TCase *tests = fixture_case(suite);
    tcase_add_loop_test(tests, takes_what_is_included_and_is_the_students, 0, COUNT_OF(examples));
    tcase_add_test(tests, names_the_header_past_the_limit);
    return suite;
}
