// lab.ini, finding labs, and starters.
#include "base/fixture.h"
#include "course/course.h"

static const char manifest[] = "[lab]\n" // line 1
                               "format = 1\n"
                               "title = Sums\n"
                               "files = host.c kernel.cl\n"
                               "[kernel add]\n" // 5
                               "case one = n=1 local=1\n"
                               "[task sum]\n"
                               "case two = n=2 device=small\n"
                               "[check k-out]\n"
                               "kind = kernel-output\n" // 10
                               "kernel = add\n"
                               "points = 10\n"
                               "[check k-safe]\n"
                               "kind = kernel-safety\n"
                               "kernel = add\n" // 15
                               "needs = k-out\n"
                               "points = 20\n"
                               "[check out]\n"
                               "kind = program-output\n"
                               "task = sum\n" // 20
                               "points = 30\n"
                               "[check safe]\n"
                               "kind = program-safety\n"
                               "task = sum\n"
                               "points = 25\n" // 25
                               "[check count]\n"
                               "kind = host-count\n"
                               "task = sum\n"
                               "measure = launches\n"
                               "at-most = 2\n" // 30
                               "diagnosis = busy\n"
                               "points = 15\n"
                               "[diagnosis busy]\n"
                               "why = Slow.\n"
                               "try = Less.\n"; // 35

static const lab *parse(const char *text)
{
    ini_file ini = {0};
    return ini_file_parse(p, "lab.ini", text, &ini, &f) ? lab_from_ini(p, "labs/07-sums", &ini, &f)
                                                        : NULL;
}

static void assert_is_the_lab(const lab *l)
{
    ck_assert_msg(l, "%s", f.message);
    ck_assert_str_eq(l->title, "Sums");
    ck_assert(l->cpu_seconds == 10 && l->checks.count == 5 && lab_has_kernels(l));
    const lab_case *c = &lab_find_suite(l, false, "sum")->cases.items[0];
    ck_assert_str_eq(text_join(p, c->parameters, " "), "n=2");
    ck_assert(c->device->group == 64 && c->line == 8);
    ck_assert_uint_eq(lab_find_check(l, "count")->at_most, 2);
    ck_assert_str_eq(lab_find_diagnosis(l, "busy")->advice, "Less.");
}

START_TEST(reads_a_manifest_however_it_is_typed)
{
    assert_is_the_lab(parse(manifest));
    text_list lines = text_lines(p, manifest);
    const char *const endings[] = {"\r\n", "\r", " \t\n", " ; a note\n", "\n  ", "\n\t"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        put_file("lab.ini",
                 bytes_of(text_format(p, "\xef\xbb\xbf%s", text_join(p, lines, endings[i]))));
        assert_is_the_lab(lab_load(p, scratch, &f));
    }
    assert_is_the_lab(parse(replaced(manifest, " n=2 ", "\xc2\xa0n=2\xc2\xa0")));
    assert_is_the_lab(parse(replaced(manifest, "kind = host-count", "KIND=Host-Count")));
    assert_is_the_lab(parse(replaced(manifest, "host.c kernel.cl", "kernel.cl, host.c")));
}
END_TEST

static const struct {
    const char *old, *new_text, *complaint;
} mistakes[] = {
    {"[lab]", "[labs]", "1: unknown section 'labs'"},
    {"[lab]\nformat = 1\ntitle = Sums\nfiles = host.c kernel.cl\n", "", "1: there is no [lab]"},
    {"[task sum]", "[lab]", "7: there is already a [lab]"},
    {"format = 1", "format = 2\nnovelty = 1", "2: format 2 needs a newer clkit"},
    {"title = Sums", "title =", "3: this section needs a value for 'title'"},
    {"title = Sums", "titel = Sums", "3: unknown key 'titel'"},
    {"title = Sums", "title = A\ntitle = B", "4: 'title' is already set on line 3"},
    {"title = Sums", "title = A\ncpu-seconds = 0", "4: 'cpu-seconds' must be a whole number"},
    {"kernel.cl", "../main.c", "4: in 'files', ../main.c must be a plain name"},
    {" kernel.cl", "", "5: 'add' launches kernels, but 'files' has no kernel.cl"},
    {"[kernel add]", "[kernel ../add]", "5: a kernel needs a name"},
    {"[task sum]", "[kernel add]", "7: there is already a kernel 'add'"},
    {"case one = n=1 local=1", "", "5: this kernel has no case"},
    {"case one", "case", "6: a case needs a name"},
    {"local=1", "\ncase one = n=2", "7: there is already a case 'one', on line 6"},
    {"n=1", "n = 1", "6: expected NAME=NUMBER, without spaces, not 'n'"},
    {"n=1", "n=1,000", "6: expected NAME=NUMBER"},
    {"n=1", "=1", "6: a parameter needs a name"},
    {"local=1", "n=2", "6: this case sets 'n' twice"},
    {"local=1", "device=huge", "6: unknown device 'huge'"},
    {"=small", "=huge", "8: unknown device 'huge'; the devices are medium"},
    {"=small", "=small\nlaunches = maybe", "9: 'launches' must be yes or no"},
    {"=small", "=small kernel-limit=add", "8: expected kernel-limit=KERNEL:GROUP"},
    {"=small", "=small kernel-limit=add:0", "8: expected kernel-limit=KERNEL:GROUP"},
    {"=small", "=small kernel-limit=sub:8", "8: there is no [kernel sub]"},
    {"local=1", "kernel-limit=add:8", "6: only a task's case can have a kernel-limit"},
    {"=small", "=small\nsame-groups = add sub", "9: there is no [kernel sub]"},
    {"= kernel-output", "= speed", "10: unknown kind 'speed'"},
    {"kernel = add", "kernel = sum", "11: there is no [kernel sum]"},
    {"kernel = add", "kernel = ,", "11: this section needs a value for 'kernel'"},
    {"points = 10", "points = 9.5", "12: 'points' must be a whole number from 1 to 100"},
    {"points = 10", "points = 11", "26: the checks' points add up to 101, not 100"},
    {"[check k-safe]", "[check k-out]", "13: there is already a check 'k-out'"},
    {"needs = k-out", "needs = out", "16: no check 'out' comes before this one"},
    {"needs = k-out", "rules = leaks", "16: unknown rule 'leaks'; kernel-safety has bounds"},
    {"needs = k-out", "rules = bounds races",
     "5: 'add' needs a check of kind kernel-safety for: barriers, unset"},
    {"= program-output", "= launch-shape", "7: 'sum' needs a check of kind program-output"},
    {"kernel-output", "kernel-safety\nrules = bounds races barriers unset",
     "14: this check cannot fail"},
    {"= launches", "= speed", "29: unknown measure 'speed'"},
    {"at-most = 2", "", "26: this check cannot fail"},
    {"at-most = 2", "at-most = 2\nat-least = 3", "30: 'at-most' must be a whole number from 3"},
    {"try = Less.", "", "33: this section needs a value for 'try'"},
    {"Less.", "Less.\n[diagnosis busy]", "36: there is already a diagnosis 'busy'"},
};

START_TEST(each_mistake_is_named_with_its_line)
{
    ck_assert_ptr_null(parse(replaced(manifest, mistakes[_i].old, mistakes[_i].new_text)));
    ck_assert_int_eq(f.kind, FAULT_INPUT);
    assert_has(f.message, text_format(p, "lab.ini:%s", mistakes[_i].complaint));
}
END_TEST

START_TEST(a_corrupt_manifest_is_refused_or_whole)
{
    for (int i = 0; i < 2000; i++) {
        f = (fault){0};
        const lab *l = parse(corrupted(manifest));
        unsigned points = 0;
        for (size_t n = 0; l && n < l->checks.count; n++)
            points += l->checks.items[n].points;
        ck_assert(l ? points == LAB_POINTS : text_starts(f.message, "lab.ini:"));
    }
}
END_TEST

START_TEST(a_safety_check_takes_the_rules_left_over)
{
    const lab *l = parse(replaced(manifest, "points = 20",
                                  "points = 15\n[check races]\nkind = kernel-safety\n"
                                  "kernel = add\nrules = races\npoints = 5"));
    ck_assert_msg(l, "%s", f.message);
    ck_assert_uint_eq(lab_check_rules(l, lab_find_check(l, "k-safe"), &l->suites.items[0]),
                      RULE_BOUNDS | RULE_BARRIERS | RULE_UNSET);
}
END_TEST

START_TEST(finds_a_lab_by_any_of_its_names)
{
    put_file("labs/07-sums/lab.ini", BYTES(manifest));
    put_file("labs/08-twin/lab.ini", BYTES(manifest));
    put_file("labs/09-twin/lab.ini", BYTES(manifest));
    put_file("labs/10-notes/README.md", BYTES(""));
    setenv("CLKIT_COURSE", scratch, 1);
    const course *c = course_open(p, &f);
    ck_assert_msg(c, "%s", f.message);
    const char *const names[] = {"7", "07", "sums", "SUMS", "07-sums", "labs/07-sums/"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        ck_assert_str_eq(course_load_lab(p, c, names[i], &f)->name, "07-sums");
    ck_assert_ptr_null(course_load_lab(p, c, "twin", &f));
    assert_has(f.message, "could be 08-twin or 09-twin");
    ck_assert_ptr_null(course_load_lab(p, c, "10", &f));
    assert_has(f.message, "there is no lab '10'");
}
END_TEST

#define BEGIN STARTER_FENCE_BEGIN "\n"
#define END STARTER_FENCE_END "\n"

START_TEST(a_starter_keeps_only_marked_lines_of_a_fence)
{
    const char *solution = "a\n\n  " BEGIN "  //> // TODO\n  //>\n  answer\n  " END "b\n";
    ck_assert_str_eq(starter_from_solution(p, "s.c", solution, &f), "a\n\n  // TODO\n\nb\n");
}
END_TEST

static const char *const bad_fences[][2] = {
    {"a\n" BEGIN "answer\n", "s.c:2: this fence has no"},
    {BEGIN BEGIN END, "s.c:2: '// SOLUTION BEGIN' stands inside"},
    {"answer\n" END, "s.c:2: '// SOLUTION END' stands outside"},
    {"//> a\n", "s.c:1: '//> a' stands outside"},
};

START_TEST(a_broken_fence_is_refused)
{
    ck_assert_ptr_null(starter_from_solution(p, "s.c", bad_fences[_i][0], &f));
    assert_has(f.message, bad_fences[_i][1]);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("course/lab");
    TCase *tests = fixture_case(suite);
    tcase_add_test(tests, reads_a_manifest_however_it_is_typed);
    add_table_test(tests, each_mistake_is_named_with_its_line, mistakes);
    tcase_add_test(tests, a_corrupt_manifest_is_refused_or_whole);
    tcase_add_test(tests, a_safety_check_takes_the_rules_left_over);
    tcase_add_test(tests, finds_a_lab_by_any_of_its_names);
    tcase_add_test(tests, a_starter_keeps_only_marked_lines_of_a_fence);
    add_table_test(tests, a_broken_fence_is_refused, bad_fences);
    return suite;
}
