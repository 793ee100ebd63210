// A cost beside others: in the record, the feedback, progress, the class's page and the leaderboard.
#include "report/feedback_page.h"
#include "report/report.h"
#include "result/progress.h"
#include "result/record.h"

static result *costing(const char *student, uint64_t cost)
{
    result *r = example_record();
    r->handin = (handin_facts){.student = student};
    r->checks.items[2].count = (check_count){"cost", cost, 2000, 3000, 1000, 400};
    return r;
}

START_TEST(a_pass_shows_its_cost_beside_both_others)
{
    const result *r = result_from_json(p, "r", bytes_of(result_to_json(p, costing("s", 1200))), &f);
    assert_has(report_feedback(p, r, false), "Your cost, 1200, is 1.20 times the solution's 1000");
    memory_file page;
    report_feedback_page(memory_file_open(&page), r);
    assert_has(memory_file_close(p, &page).data, "3.00 times the best known, 400.");
}
END_TEST

static uint64_t lowest_after(const result *r)
{
    progress saved = {0};
    ck_assert(progress_record(p, in_scratch("course"), r, "digest", &f));
    ck_assert(progress_count_hint(p, in_scratch("course"), r->lab, "topic", 1, &f) == 1);
    ck_assert(progress_load(p, in_scratch("course"), r->lab, &saved, &f));
    return saved.costs.count > 0 ? saved.costs.items[0].lowest : 0;
}

START_TEST(progress_keeps_the_lowest_cost_until_the_solution_changes)
{
    ck_assert_uint_eq(lowest_after(example_record()), 0);
    ck_assert_uint_eq(lowest_after(costing("s", 900)), 900);
    ck_assert_uint_eq(lowest_after(costing("s", 1500)), 900);
    ck_assert_uint_eq(lowest_after(example_record()), 900);
    result *r = costing("s", 10);
    r->checks.items[2].status = STATUS_SKIP;
    ck_assert_uint_eq(lowest_after(r), 900);
    ck_assert_uint_eq(lowest_after(costing("s", 700)), 700);
    r = costing("s", 5000);
    r->checks.items[2].count.solution = 6000;
    ck_assert_uint_eq(lowest_after(r), 5000);
}
END_TEST

START_TEST(the_class_is_ranked_with_ties_and_only_by_grades)
{
    result *records[] = {costing("slow", 1500), costing("<b>", 500), costing("tied", 500),
                         costing("unsure", 1)};
    records[3]->handin.review = "Two files.";
    class_page *page = class_page_new(p);
    for (size_t i = 0; i < COUNT_OF(records); i++)
        class_page_add(page, records[i], "page.html");
    const char *rest = text_after(class_page_finish(page).data, "card ranks");
    const char *const in_order[] = {"best known 400", ">1<th", "&#60;b&#62;", "0.50 times", ">1<th",
                                    "tied",           ">3<th", "slow",        "1500"};
    for (size_t i = 0; i < COUNT_OF(in_order); i++) {
        assert_has(rest, in_order[i]);
        rest = text_after(rest, in_order[i]);
    }
    assert_lacks(rest, "0.00 times");
}
END_TEST

START_TEST(the_leaderboard_has_only_grades_and_only_on_request)
{
    result *r = costing("s", 1200);
    const result *records[] = {r};
    assert_lacks(report_gradescope(p, (result_list){records, 1}, false), "leaderboard");
    assert_has(report_gradescope(p, (result_list){records, 1}, true), "\"value\": 1200");
    r->incomplete = "No time.";
    assert_has(report_gradescope(p, (result_list){records, 1}, true), "\"leaderboard\": []");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("report/costs");
    TCase *tests = fixture_case(suite);
    tcase_add_test(tests, a_pass_shows_its_cost_beside_both_others);
    tcase_add_test(tests, progress_keeps_the_lowest_cost_until_the_solution_changes);
    tcase_add_test(tests, the_class_is_ranked_with_ties_and_only_by_grades);
    tcase_add_test(tests, the_leaderboard_has_only_grades_and_only_on_request);
    return suite;
}
