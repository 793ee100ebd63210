// The kernel-count check: its keys, its points and its messages.
#include "base/fixture.h"
#include "course/catalogue.h"
#include "course/lab.h"
#include "judge/verdict.h"
#include "run/events.h"

static const char manifest[] = "[lab]\n" // line 1
                               "format = 1\n"
                               "title = Copy\n"
                               "files = host.c kernel.cl\n"
                               "[kernel copy]\n" // 5
                               "case big = n=64\n"
                               "case wide = n=64 device=wide\n"
                               "[check out]\n"
                               "kind = kernel-output\n"
                               "kernel = copy\n" // 10
                               "points = 80\n"
                               "[check safe]\n"
                               "kind = kernel-safety\n"
                               "kernel = copy\n"
                               "points = 5\n" // 15
                               "[check stores]\n"
                               "kind = kernel-count\n"
                               "kernel=copy\n"
                               "case = big\n"
                               "measure = store-sectors\n" // 20
                               "full = 900\n"
                               "zero = 3000\n"
                               "needs = out\n"
                               "points = 15\n";

static const lab *parse(const char *text)
{
    ini_file ini = {0};
    return ini_file_parse(p, "lab.ini", text, &ini, &f) ? lab_from_ini(p, "07-copy", &ini, &f)
                                                        : NULL;
}

// A right run of 64 work-items. `counts` are those of line 7 and the totals, as "a=1 b=2".
static case_run counted_run(const lab *l, const char *counts)
{
    case_data *data = pool_alloc(p, sizeof *data);
    *data = (case_data){.suite = &l->suites.items[0], .spec = l->checks.items[2].counted};
    case_run r = {.data = data, .simulated = true, .counted = true, .ending = RUN_EXITED};
    text_list members = text_split(p, counts, " ");
    for (size_t i = 0; i < members.count; i++)
        members.items[i] = text_format(p, "\"%s", replaced(members.items[i], "=", "\":"));
    const char *object = text_join(p, members, ",");
    LIST_APPEND(p, r.launches, ((launch){.dimensions = 1, .global = {64, 1, 1}}));
    run_read_events(p,
                    text_format(p,
                                "{\"event\":\"costs\",\"totals\":{%s},\"lines\":[{\"line\":3,"
                                "\"counts\":{}},{\"line\":7,\"counts\":{%s}}]}",
                                object, object),
                    &r);
    return r;
}

static check_result judged_with(const lab *l, case_run r, const char *only_case)
{
    evidence e = {.lab = l, .only_case = only_case, .runs = {&r, 1}};
    verdict v = {p, &e, l, &l->checks.items[2], .result = {.name = "stores", .max_score = 15}};
    judge_kernel_count(&v, &l->suites.items[0], e.runs);
    return verdict_finish(&v);
}

static check_result judged(const lab *l, case_run r)
{
    return judged_with(l, r, NULL);
}

static check_result judged_at(unsigned sectors)
{
    const lab *l = parse(manifest);
    return judged(l, counted_run(l, text_format(p, "store-sectors=%u", sectors)));
}

START_TEST(a_check_may_name_its_own_diagnosis)
{
    const lab *l = parse(replaced(manifest, "full = 900", "full = 900\ndiagnosis = high-cost"));
    check_result outcome = judged(l, counted_run(l, "store-sectors=901"));
    ck_assert_str_eq(outcome.diagnoses.items[0].id, "high-cost");
    ck_assert_uint_eq(outcome.diagnoses.items[0].line, 7);
}
END_TEST

START_TEST(only_the_named_case_is_counted)
{
    const lab *l = parse(replaced(manifest, "case = big", "case = Wide"));
    const lab_case *cases = l->suites.items[0].cases.items;
    ck_assert(!lab_counts_case(l, &cases[0]) && lab_counts_case(l, &cases[1]));
    ck_assert_uint_eq(cases[0].device->warp_width, 32);
    ck_assert_uint_eq(cases[1].device->warp_width, 64);
}
END_TEST

static const struct {
    const char *old;
    const char *new_text;
    const char *complaint;
} mistakes[] = {
    {"kernel=copy", "kernel = paste", "18: there is no [kernel paste]"},
    {"kernel=copy", "kernel = copy copy", "18: a kernel-count check counts one kernel"},
    {"case = big", "case = huge", "19: [kernel copy] has no case 'huge'"},
    {"case = big", "", "16: this section needs a value for 'case'"},
    {"= store-sectors", "= launches", "20: unknown measure 'launches'; the measures are load-"},
    {"full = 900", "full = -1", "21: 'full' must be a whole number"},
    {"zero = 3000", "zero = 900", "22: 'zero' must be more than 'full'"},
    {"full = 900", "full = 2x", "21: 'full' is a multiple of the solution's count, so this check"},
    {"full = 900", "full = 2,1x\nsolution = 9", "21: 'full' must be a multiple from 0.01x"},
    {"full = 900", "full = 2.125x\nsolution = 9", "21: 'full' must be a multiple from 0.01x"},
    {"full = 900", "full = 0x\nsolution = 9", "21: 'full' must be a multiple from 0.01x"},
    {"full = 900", "full = x\nsolution = 9", "21: 'full' must be a multiple from 0.01x"},
    {"full = 900", "full = 2.1\nsolution = 9", "21: 'full' must be a whole number, or a multiple"},
    {"full = 900", "full = 4x\nsolution = 900", "23: 'zero' must be more than 'full'"},
    {"full = 900", "solution = 0\nfull = 900", "21: 'solution' must be a whole number from 1"},
    {"full = 900", "best = 5\nfull = 900", "21: a check that has 'best' needs 'solution' too"},
    {"needs = out", "needs = safe", "23: a kernel that does nothing has the lowest counts"},
    {"needs = out", "needs = nothing", "23: no check 'nothing'"},
};

START_TEST(a_faulty_key_is_named_with_its_line)
{
    ck_assert_ptr_null(parse(replaced(manifest, mistakes[_i].old, mistakes[_i].new_text)));
    assert_has(f.message, text_format(p, "lab.ini:%s", mistakes[_i].complaint));
}
END_TEST

// 15 points over 2100 sectors: one point for each 140.
static const unsigned scores[][2] = {{901, 14}, {1040, 14}, {1041, 13}, {1950, 7},
                                     {2860, 1}, {2861, 0},  {3000, 0},  {4000000000, 0}};

START_TEST(points_fall_in_proportion_and_round_down)
{
    check_result outcome = judged_at(scores[_i][0]);
    ck_assert_int_eq(outcome.status, STATUS_FAIL);
    ck_assert_uint_eq(outcome.score, scores[_i][1]);
    assert_has(outcome.diagnoses.items[0].message,
               "Up to 900 earns all the points, and 3000 or more earns none.");
}
END_TEST

static const lab *with_multiples(const char *solution, const char *full)
{
    return parse(replaced(
        manifest, "full = 900\nzero = 3000",
        text_format(p, "solution = %s\nbest = 800\nfull = %s\nzero = 5x", solution, full)));
}

static const struct {
    const char *solution;
    const char *text;
    uint64_t full;
} multiples[] = {{"1000", "2.1x", 2100},   {"1000", "2X", 2000},
                 {"1000", "1.05 x", 1050}, {"1000", "2.1×", 2100},
                 {"1000", "1234", 1234},   {"7", "1.5x", 11},
                 {"1", "4.5x", 5},         {"4294967295", "2x", 8589934590}};

START_TEST(a_multiple_of_the_solution_is_rounded_up)
{
    const lab *l = with_multiples(multiples[_i].solution, multiples[_i].text);
    ck_assert_msg(l, "%s", f.message);
    ck_assert_uint_eq(l->checks.items[2].full, multiples[_i].full);
}
END_TEST

START_TEST(a_count_is_compared_with_the_solutions)
{
    const lab *l = with_multiples("1000", "2.1x");
    ck_assert_int_eq(judged(l, counted_run(l, "store-sectors=2100")).status, STATUS_PASS);
    const check_result outcome = judged(l, counted_run(l, "store-sectors=3000"));
    ck_assert_uint_eq(outcome.score, 10);
    ck_assert(outcome.count.solution == 1000 && outcome.count.best == 800);
    assert_has(outcome.diagnoses.items[0].message,
               "is 3000, or 3.00 times the solution's. Up to 2100 (2.1 times) earns all the "
               "points, and 5000 (5 times) or more earns none.");
}
END_TEST

START_TEST(a_pass_keeps_its_count_through_json)
{
    check_result outcome = judged_at(900);
    ck_assert(outcome.status == STATUS_PASS && outcome.diagnoses.count == 0);
    result r = {.lab = "07-copy", .checks = {&outcome, 1}};
    const char *json = result_to_json(p, &r);
    check_count count = result_from_json(p, "r", bytes_of(json), &f)->checks.items[0].count;
    ck_assert_str_eq(count.measure, "store-sectors");
    ck_assert(count.value == 900 && count.full == 900 && count.zero == 3000);
    ck_assert_ptr_null(result_from_json(p, "r", bytes_of(replaced(json, "3000", "-1")), &f));
}
END_TEST

START_TEST(an_unsafe_kernel_is_skipped_and_no_counts_are_an_error)
{
    const lab *l = parse(manifest);
    case_run racy = counted_run(l, "store-sectors=1000");
    finding race = {.id = "race-in-group"};
    LIST_APPEND(p, racy.findings, race);
    check_result outcome = judged(l, racy);
    ck_assert(outcome.status == STATUS_SKIP && outcome.score == 0 && outcome.diagnoses.count == 0);
    ck_assert_int_eq(judged(l, counted_run(l, "")).status, STATUS_ERROR);
    ck_assert_int_eq(judged(l, counted_run(l, "load-sectors=5")).status, STATUS_ERROR);
}
END_TEST

START_TEST(a_counted_case_that_did_not_run_is_an_error)
{
    const lab *l = parse(manifest);
    case_run other = counted_run(l, "store-sectors=1");
    case_data wide = *other.data;
    wide.spec = lab_find_case(wide.suite, "wide");
    other.data = &wide;
    ck_assert_int_eq(judged(l, other).status, STATUS_ERROR);
    ck_assert_int_eq(judged_with(l, other, "wide").status, STATUS_SKIP);
}
END_TEST

// The goal is 10 in each.
static const struct {
    const char *measure;
    const char *counts;
    const char *said;
} causes[] = {
    {"store-sectors", "store-requests=4 store-sectors=64 store-sectors-least=16",
     "scattered-stores: Each warp's store touches 16 sectors where 4 would do."},
    {"load-sectors", "load-requests=2 load-sectors=11 load-sectors-least=8",
     "scattered-loads: Each warp's load touches 5.5 sectors where 4 would do."},
    {"load-sectors", "load-requests=8 load-sectors=40 load-sectors-least=32 load-bytes=1024",
     "repeated-loads: This line loads 1024 bytes of global memory, 16 for each work-item, in 8"},
    {"store-bytes", "store-requests=1 store-bytes=128", "repeated-stores: This line stores 128"},
    {"local-passes", "local-requests=2 local-passes=64 bank-conflicts=62",
     "bank-conflicts: Each warp's access to local memory takes 32 passes where 1 would do."},
    {"local-passes", "local-requests=40 local-passes=41 bank-conflicts=1",
     "too-many-local-accesses: This line makes 40 requests"},
    {"global-atomics", "global-atomics=64",
     "too-many-atomics: This line makes 64 atomic operations on global"},
    {"local-collisions", "local-atomics=64 local-collisions=62",
     "atomic-collisions: Of this line's 64 atomic operations, 62 must wait"},
    {"hottest-atomic", "hottest-atomic=64", "atomic-collisions: This line makes 64"},
    {"barriers", "barriers=20", "too-many-barriers: Warps wait at this barrier 20 times."},
    {"instructions", "instructions=20 idle-lanes=620",
     "idle-lanes: While a warp runs this line, 31 of its 32 lanes"},
    {"instructions", "instructions=20 idle-lanes=20", "high-cost: Warps run 20 instructions"},
    {"longest-chain", "longest-chain=64",
     "serial-work: A group waits while this line makes 64 accesses one after another."},
    {"longest-chain", "longest-chain=64 local-collisions=62", "on one cell take turns"},
    {"warp-waits", "longest-chain=64 warp-waits=512", "serial-work: A group waits while"},
    {"cost", "cost=500 time-local=500 local-requests=2 local-passes=64 bank-conflicts=62",
     "bank-conflicts: The kernel is limited by local memory. Each warp's access to local memory"},
    {"time-private", "time-local=500 time-private=20", "private-array-in-memory: This line uses"},
};

START_TEST(the_counts_choose_the_cause)
{
    case_run r = counted_run(parse(manifest), causes[_i].counts);
    diagnosis d = cost_explain(p, &r, causes[_i].measure, 10);
    assert_has(text_format(p, "%s: %s", d.id, d.message), causes[_i].said);
    ck_assert_uint_eq(d.line, 7);
}
END_TEST

START_TEST(too_many_groups_are_the_fault_of_no_line)
{
    case_run r = counted_run(parse(manifest), "groups=64");
    diagnosis d = cost_explain(p, &r, "groups", 10);
    assert_has(d.message, "The launch has 64 groups");
    ck_assert_uint_eq(d.line, 0);
}
END_TEST

START_TEST(every_measure_has_a_diagnosis_whatever_the_other_counts)
{
    const lab *l = parse(manifest);
    for (const char *const *measure = kernel_measures; *measure; measure++) {
        for (const char *const *other = kernel_measures; *other; other++) {
            case_run r = counted_run(l, text_format(p, "%s=99 %s=50", *other, *measure));
            diagnosis d = cost_explain(p, &r, *measure, 10);
            ck_assert_msg(catalogue_find(d.id) && d.message, "%s with %s", *measure, *other);
        }
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("judge/count");
    TCase *tests = fixture_case(suite);
    tcase_add_test(tests, only_the_named_case_is_counted);
    tcase_add_test(tests, a_check_may_name_its_own_diagnosis);
    add_table_test(tests, a_faulty_key_is_named_with_its_line, mistakes);
    add_table_test(tests, points_fall_in_proportion_and_round_down, scores);
    add_table_test(tests, a_multiple_of_the_solution_is_rounded_up, multiples);
    tcase_add_test(tests, a_count_is_compared_with_the_solutions);
    tcase_add_test(tests, a_pass_keeps_its_count_through_json);
    tcase_add_test(tests, an_unsafe_kernel_is_skipped_and_no_counts_are_an_error);
    tcase_add_test(tests, a_counted_case_that_did_not_run_is_an_error);
    add_table_test(tests, the_counts_choose_the_cause, causes);
    tcase_add_test(tests, too_many_groups_are_the_fault_of_no_line);
    tcase_add_test(tests, every_measure_has_a_diagnosis_whatever_the_other_counts);
    return suite;
}
