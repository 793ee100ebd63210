// Hidden cases join a lab and change nothing else in it.
#include "base/fixture.h"
#include "course/lab.h"

static const char *hidden_cases_for_all(const lab *l, size_t each)
{
    text_list lines = {0};
    text_list_add(p, &lines, "[hidden]\nformat = 1");
    for (size_t n = 0; n < l->suites.count; n++) {
        const lab_suite *suite = &l->suites.items[n];
        text_list_add(p, &lines,
                      text_format(p, "[%s %s]", suite->is_kernel ? "kernel" : "task", suite->name));
        for (size_t i = 0; i < each; i++)
            text_list_add(p, &lines, text_format(p, "case unseen-%zu = n=%zu", i, i + 1));
    }
    return put_file("hidden.ini", bytes_of(text_join(p, lines, "\n")));
}

// Returns how many of the checks count a case.
static size_t assert_hidden_cases_join(const lab *visible, size_t each)
{
    const lab *whole = lab_with_hidden_cases(p, visible, hidden_cases_for_all(visible, each), &f);
    ck_assert_msg(whole, "%s", f.message);
    for (size_t n = 0; n < visible->suites.count; n++) {
        const lab_suite *before = &visible->suites.items[n];
        const lab_suite *after = &whole->suites.items[n];
        ck_assert_uint_eq(after->cases.count, before->cases.count + each);
        for (size_t i = 0; i < after->cases.count; i++) {
            const lab_case *c = &after->cases.items[i];
            bool is_hidden = i >= before->cases.count;
            ck_assert((c->secret != NULL) == is_hidden);
            ck_assert_msg(lab_counts_case(whole, c) ==
                              (!is_hidden && lab_counts_case(visible, &before->cases.items[i])),
                          "%s, %s, case %s", whole->name, after->name, c->name);
        }
    }
    ck_assert_uint_eq(whole->checks.count, visible->checks.count);
    size_t counting = 0;
    for (size_t i = 0; i < whole->checks.count; i++) {
        if (!visible->checks.items[i].counted)
            continue;
        const lab_check *check = &whole->checks.items[i];
        const lab_suite *kernel = lab_find_suite(whole, true, check->suites.items[0]);
        ck_assert_ptr_eq(check->counted,
                         lab_find_case(kernel, visible->checks.items[i].counted->name));
        counting++;
    }
    return counting;
}

static const size_t added[] = {1, 2, 20};

START_TEST(every_lab_counts_the_same_cases_with_hidden_ones)
{
    text_list names = {0};
    ck_assert(folder_list(p, "labs", &names, &f));
    size_t counting = 0;
    for (size_t i = 0; i < names.count; i++) {
        const char *folder = path_join(p, "labs", names.items[i]);
        if (!path_exists(path_join(p, folder, "lab.ini")))
            continue;
        const lab *l = lab_load(p, folder, &f);
        ck_assert_msg(l, "%s", f.message);
        counting += assert_hidden_cases_join(l, added[_i]);
    }
    ck_assert_uint_ge(counting, 8);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("course/hidden");
    TCase *tests = fixture_case(suite);
    tcase_set_timeout(tests, 60);
    add_table_test(tests, every_lab_counts_the_same_cases_with_hidden_ones, added);
    return suite;
}
