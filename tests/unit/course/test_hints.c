// Which hints a diagnosis gets, from a lab.ini with one check of each sort.
#include "base/fixture.h"
#include "course/hints.h"

static const char manifest[] = "[lab]\nformat = 1\ntitle = T\nfiles = host.c kernel.cl\n"
                               "[task run]\ncase small = n=4\n"
                               "[check outputs]\nkind = program-output\ntask = run\npoints = 60\n"
                               "hint = Values.\n"
                               "[check safety]\nkind = program-safety\ntask = run\npoints = 40\n"
                               "hint = Releases.\n"
                               "[diagnosis plain]\nwhy = Why.\ntry = Advice.\n"
                               "[diagnosis hinted]\nwhy = Why.\ntry = Advice.\nhint = Own.\n"
                               "[diagnosis double-release]\nhint = Replaced.\n";

static const struct {
    const char *check, *id, *topic, *start;
    bool ends_with_the_checks;
} examples[] = {
    {"outputs", NULL, "outputs", "Values.", true},
    {"outputs", "wrong-values", "outputs", "Values.", true},
    {"outputs", "plain", "outputs/plain", "Advice.", true},
    {"outputs", "hinted", "outputs/hinted", "Own.", true},
    {"outputs", "host-compile-error", "outputs/host-compile-error", "Read only the first", false},
    {"outputs", "empty-launch", "outputs/empty-launch", "Work out your global size", false},
    {"safety", "unset-value", "safety/unset-value", "The kernel reads a buffer before", false},
    {"safety", "leaked-object", "safety/leaked-object", "The line shows", true},
    {"safety", "double-release", "safety/double-release", "Replaced.", true},
};

START_TEST(hints_follow_the_diagnosis)
{
    ini_file ini = {0};
    ck_assert(ini_file_read(p, put_file("lab.ini", BYTES(manifest)), &ini, &f));
    const lab *l = lab_from_ini(p, "07-hints", &ini, &f);
    ck_assert_msg(l, "%s", f.message);
    const lab_check *check = lab_find_check(l, examples[_i].check);
    const hint_series hints = hints_for(p, l, check, examples[_i].id);
    ck_assert_str_eq(hints.topic, examples[_i].topic);
    assert_has(hints.texts.items[0], examples[_i].start);
    ck_assert(text_list_has(hints.texts, check->hints.items[0]) ==
              examples[_i].ends_with_the_checks);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("course/hints");
    add_table_test(fixture_case(suite), hints_follow_the_diagnosis, examples);
    return suite;
}
