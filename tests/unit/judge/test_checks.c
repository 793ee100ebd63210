// Comparing outputs, and naming their patterns. Each pattern has a near miss beside it.
#include <math.h>

#include "base/event.h"
#include "base/fixture.h"
#include "course/catalogue.h"
#include "judge/compare.h"

enum { COUNT = 64, GROUP = 16 };

static float expected[COUNT];
static float actual[COUNT];
static case_answer answer;
static ocl_array output;
static launch grid;

// A right output from four groups.
static void start(void)
{
    for (size_t i = 0; i < COUNT; i++)
        expected[i] = actual[i] = (float)(i * i + 1);
    answer = (case_answer){.name = "y", .values = {OCL_FLOAT, 1, {COUNT}, COUNT, expected}};
    output = (ocl_array){OCL_FLOAT, 1, {COUNT}, COUNT, actual};
    grid = (launch){
        .dimensions = 1, .global = {COUNT, 1, 1}, .local = {GROUP, 1, 1}, .has_local = true};
}

// The same as 4 rows of 16.
static void start_2d(void)
{
    start();
    answer.values = (ocl_array){OCL_FLOAT, 2, {4, 16}, COUNT, expected};
    grid = (launch){.dimensions = 2, .global = {16, 4, 1}, .local = {4, 2, 1}, .has_local = true};
}

static void unwrite(size_t from, size_t to)
{
    memset(actual + from, DEVICE_POISON, (to - from) * sizeof *actual);
}

static const char *pattern(void)
{
    cell_comparison c = compare(p, &answer, &output);
    diagnosis d = {0};
    const case_suspect *suspect = pattern_find_suspect(p, &c, &(case_run){0}, (run_list){0});
    if (suspect)
        return text_format(p, "%s: %s", suspect->diagnosis, suspect->message);
    pattern_name(p, &c, &grid, &d);
    ck_assert_msg(catalogue_find(d.id) && d.message, "%s", d.id);
    return text_format(p, "%s: %s", d.id, d.message);
}

START_TEST(nothing_written)
{
    start();
    memset(actual, HOST_POISON, sizeof actual);
    assert_has(pattern(), "output-never-written: None of the 64 elements");
    actual[5] = expected[5];
    assert_has(pattern(), "cells-never-written: 63 of the 64");
}
END_TEST

START_TEST(only_the_first_group)
{
    start();
    unwrite(GROUP, COUNT);
    assert_has(pattern(), "only-first-group-written: Only the first 16 of 64 cells");
    grid.global[0] = GROUP;
    assert_has(pattern(), "tail-never-written");
    grid.global[0] = COUNT;
    unwrite(GROUP - 1, GROUP);
    assert_has(pattern(), "tail-never-written: y[15..63]");

    start_2d();
    unwrite(4, 16);
    unwrite(20, COUNT);
    assert_has(pattern(), "only-first-group-written: Only the top-left 4 x 2");
}
END_TEST

START_TEST(axes_swapped)
{
    start_2d();
    for (size_t i = 0; i < COUNT; i++)
        actual[i % 16 * 4 + i / 16] = expected[i];
    assert_has(pattern(), "axes-swapped: y holds the right values");
    actual[9] = -1;
    assert_has(pattern(), "wrong-values");

    start_2d();
    for (size_t row = 0; row < 4; row++)
        unwrite(16 * row + 4, 16 * row + 16);
    assert_has(pattern(), "axes-swapped: The grid is 16 wide and 4 high");
}
END_TEST

START_TEST(tail_and_scattered_cells)
{
    start();
    unwrite(60, COUNT);
    assert_has(pattern(), "tail-never-written: y[60..63] were never written: the last 4 of 64");
    actual[63] = expected[63];
    assert_has(
        pattern(),
        "cells-never-written: 3 of the 64 elements of y were never written. The first is y[60].");
    for (size_t i = 0; i < COUNT - 1; i++)
        actual[i] = -1;
    unwrite(7, 8);
    assert_has(pattern(), "wrong-values");
}
END_TEST

START_TEST(shifted)
{
    start();
    memcpy(actual + 1, expected, (COUNT - 1) * sizeof *actual);
    assert_has(pattern(), "shifted-by-one: y[i] holds the value that belongs in y[i - 1]");
    memcpy(actual, expected + 1, (COUNT - 1) * sizeof *actual);
    assert_has(pattern(), "belongs in y[i + 1]");
    memcpy(actual, expected + 2, (COUNT - 2) * sizeof *actual);
    assert_has(pattern(), "wrong-values");
}
END_TEST

START_TEST(not_a_number)
{
    start();
    actual[3] = NAN;
    assert_has(pattern(), "not-a-number: y[3]");
    expected[3] = NAN;
    actual[8] = -1;
    assert_has(pattern(), "wrong-values: 1 of the 64");
}
END_TEST

START_TEST(last_group)
{
    start();
    actual[48] = actual[55] = -1;
    assert_has(pattern(), "last-group-wrong: y is right for the first 3 groups");
    actual[47] = -1;
    assert_has(pattern(), "wrong-values");
}
END_TEST

START_TEST(group_edges)
{
    start();
    actual[15] = actual[16] = actual[31] = actual[32] = -1;
    assert_has(pattern(), "group-edges-wrong: 4 elements of y are wrong, all within 1 of");
    actual[24] = -1;
    assert_has(pattern(), "wrong-values");
}
END_TEST

START_TEST(imprecise)
{
    start();
    actual[8] *= 1.0001F;
    assert_has(pattern(), "imprecise-result: y is off by up to 1.0e-04");
    actual[8] *= 1.01F;
    assert_has(pattern(), "wrong-values");
}
END_TEST

START_TEST(a_known_mistake_comes_first)
{
    start();
    float known[COUNT];
    unwrite(60, COUNT);
    memcpy(known, actual, sizeof known);
    case_suspect suspect = {
        "bytes-for-elements", "As feared.", {OCL_FLOAT, 1, {COUNT}, COUNT, known}};
    LIST_APPEND(p, answer.suspects, suspect);
    assert_has(pattern(), "bytes-for-elements: As feared.");
    unwrite(59, 60);
    assert_has(pattern(), "tail-never-written");
}
END_TEST

START_TEST(each_element_has_its_own_tolerance)
{
    start_2d();
    static const double tolerance[COUNT] = {0.5, INFINITY, [17] = 0.25, [18] = 1e30};
    answer.tolerance = tolerance;
    actual[0] += 0.5F;
    actual[17] += 0.5F;
    actual[1] = actual[18] = NAN;
    unwrite(63, 64);
    cell_comparison c = compare(p, &answer, &output);
    ck_assert(c.wrong == 2 && c.unwritten == 1 && c.first_bad == 17 && c.last_bad == 63);
    diagnosis d = {0};
    compare_add_samples(p, &c, &d);
    const wrong_value *s = d.samples.items;
    ck_assert_str_eq(text_format(p, "%s %s %s", s->element, s->expected, s->actual),
                     "y[1][1] 290 290.5");
    ck_assert_str_eq(s[2].actual, "never written");
}
END_TEST

START_TEST(an_input_value_is_only_said_to_be_unchanged)
{
    start();
    float before[COUNT] = {0};
    answer.before = &(ocl_array){OCL_FLOAT, 1, {COUNT}, COUNT, before};
    actual[62] = actual[63] = 0;
    assert_has(pattern(), "y[62..63] were left unchanged");
    memset(actual, 0, sizeof actual);
    assert_has(pattern(), "output-unchanged: None of the 64 elements of y was changed.");
}
END_TEST

START_TEST(a_right_cell_is_no_part_of_an_unwritten_tail)
{
    start();
    unwrite(20, COUNT);
    actual[40] = expected[40];
    assert_has(pattern(), "cells-never-written: 43 of the 64");
}
END_TEST

START_TEST(small_integers_are_numbers_and_may_equal_the_poison)
{
    int8_t right[8] = {65, 66};
    int8_t got[8] = {-3, (int8_t)DEVICE_POISON};
    answer = (case_answer){.name = "y", .values = {OCL_CHAR, 1, {8}, 8, right}};
    output = (ocl_array){OCL_CHAR, 1, {8}, 8, got};
    const cell_comparison c = compare(p, &answer, &output);
    diagnosis d = {0};
    compare_add_samples(p, &c, &d);
    const wrong_value *s = d.samples.items;
    ck_assert_str_eq(text_format(p, "%s %s %s", s[0].expected, s[0].actual, s[1].actual),
                     "65 -3 -66");
    memset(got + 3, DEVICE_POISON, 5);
    ck_assert_uint_eq(compare(p, &answer, &output).unwritten, 5);
}
END_TEST

START_TEST(one_value_that_other_cases_contradict_names_no_mistake)
{
    int right = 5;
    int feared = 0;
    int values[] = {0, 9, 9};
    answer = (case_answer){.name = "y", .values = {OCL_INT, 0, {0}, 1, &right}};
    LIST_APPEND(p, answer.suspects,
                ((case_suspect){"lost", "Lost.", {OCL_INT, 0, {0}, 1, &feared}}));
    case_data data[COUNT_OF(values)];
    run_output outputs[COUNT_OF(values)];
    case_run runs[COUNT_OF(values)];
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        data[i] = (case_data){.answers = {&answer, 1}};
        outputs[i] = (run_output){.values = {OCL_INT, 0, {0}, 1, &values[i]}};
        runs[i] = (case_run){.data = &data[i], .ending = RUN_EXITED, .outputs = &outputs[i]};
    }
    const run_list all = {runs, COUNT_OF(runs)};
    const cell_comparison c = compare(p, &answer, &outputs[0].values);
    ck_assert_ptr_null(pattern_find_suspect(p, &c, runs, all));
    values[2] = feared;
    ck_assert_ptr_nonnull(pattern_find_suspect(p, &c, runs, all));
}
END_TEST

START_TEST(long_integers_are_compared_exactly)
{
    uint64_t right = UINT64_MAX;
    uint64_t near = UINT64_MAX - 1;
    answer = (case_answer){.name = "y", .values = {OCL_ULONG, 0, {0}, 1, &right}};
    output = (ocl_array){OCL_ULONG, 0, {0}, 1, &near};
    ck_assert_uint_eq(compare(p, &answer, &output).wrong, 1);
}
END_TEST

// The launch comes from the student's process, so it can be anything.
START_TEST(any_wrong_output_and_launch_gets_a_name)
{
    const size_t sizes[] = {0, 1, 3, 8, 16, 64, (size_t)1 << 32, SIZE_MAX};
    for (int i = 0; i < 3000; i++) {
        (i % 2 ? start : start_2d)();
        size_t from = random_below(COUNT);
        unwrite(from, from + random_below(COUNT - from + 1));
        actual[random_below(COUNT)] = -1;
        for (size_t axis = 0; axis < 2; axis++) {
            grid.global[axis] = sizes[random_below(COUNT_OF(sizes))];
            grid.local[axis] = sizes[random_below(COUNT_OF(sizes))];
        }
        ck_assert(text_ends(pattern(), "."));
    }
}
END_TEST

// A misspelt id or prefix would name nothing, and so would silently never fold.
static void assert_causes_exist(const catalogue_entry *entry)
{
    text_list words = text_split(p, entry->follows, " ");
    for (size_t i = 0; i < words.count; i++) {
        size_t named = 0;
        for (size_t n = 0; n < catalogue_size; n++)
            named += catalogue[n].id && catalogue_word_names(words.items[i], catalogue[n].id);
        ck_assert_msg(named > 0, "'%s' in '%s' names no diagnosis", words.items[i], entry->follows);
    }
}

START_TEST(the_catalogue_is_complete_and_consistent)
{
    for (const catalogue_entry *entry = catalogue; entry < catalogue + catalogue_size; entry++) {
        if (entry->id) {
            ck_assert_msg(catalogue_find(entry->id) == entry, "%s is there twice", entry->id);
            ck_assert_msg(entry->what && entry->why && entry->advice, "%s", entry->id);
            assert_causes_exist(entry);
        }
    }
    assert_causes_exist(&catalogue_lab_diagnosis);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("judge/checks");
    TCase *tests = fixture_case(suite);
    tcase_add_test(tests, nothing_written);
    tcase_add_test(tests, only_the_first_group);
    tcase_add_test(tests, axes_swapped);
    tcase_add_test(tests, tail_and_scattered_cells);
    tcase_add_test(tests, shifted);
    tcase_add_test(tests, not_a_number);
    tcase_add_test(tests, last_group);
    tcase_add_test(tests, group_edges);
    tcase_add_test(tests, imprecise);
    tcase_add_test(tests, a_known_mistake_comes_first);
    tcase_add_test(tests, each_element_has_its_own_tolerance);
    tcase_add_test(tests, an_input_value_is_only_said_to_be_unchanged);
    tcase_add_test(tests, a_right_cell_is_no_part_of_an_unwritten_tail);
    tcase_add_test(tests, small_integers_are_numbers_and_may_equal_the_poison);
    tcase_add_test(tests, one_value_that_other_cases_contradict_names_no_mistake);
    tcase_add_test(tests, long_integers_are_compared_exactly);
    tcase_add_test(tests, any_wrong_output_and_launch_gets_a_name);
    tcase_add_test(tests, the_catalogue_is_complete_and_consistent);
    return suite;
}
