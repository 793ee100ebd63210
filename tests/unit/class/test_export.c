// Numbers, moments and tables as spreadsheets write them.
#include <time.h>

#include "base/fixture.h"
#include "class/export/policy.h"
#include "class/export/roster.h"
#include "class/export/values.h"

// 2026-03-14 21:05:00 UTC
enum { MOMENT = 1773522300 };

static const char *const spellings[] = {
    "2026-03-14 21:05",
    "2026-03-14T21:05:00",
    "2026-03-14T21:05:00.123Z",
    "2026-03-14 13:05:00 -08:00",
    "2026-03-15T02:35+0530",
    "2026-03-14 21:05 UTC",
    "2026/3/14 9:05 pm",
    "14/03/2026 21:05",
    "3/14/2026 9:05:00 PM",
    "3/14/26 21:05",
    "14.3.2026 21:05",
    "14.03.26 21:05",
    "14-Mar-26 21:05",
    "Saturday, 14 March 2026, 9:05 PM",
    "Mar 14th, 2026 at 9:05 p.m.",
    "21:05 2026-03-14",
    "Sat. 14. March 2026, 9:05:00.5 PM",
    "2026.03.14 22:05 GMT+01",
};

START_TEST(every_spelling_of_a_moment_is_the_same_moment)
{
    setenv("TZ", "UTC", 1);
    int64_t moment = 0;
    ck_assert_pstr_eq(value_date(p, spellings[_i], &moment), NULL);
    ck_assert_int_eq(moment, MOMENT);
}
END_TEST

START_TEST(midnight_noon_and_a_bare_date)
{
    setenv("TZ", "UTC", 1);
    int64_t day = MOMENT - (21 * 60 + 5) * 60;
    int64_t moment = 0;
    ck_assert(!value_date(p, "2026-03-14 12:00 AM", &moment) && moment == day);
    ck_assert(!value_date(p, "2026-03-14 12:00 PM", &moment) && moment == day + 43200);
    ck_assert(!value_date(p, "2026-03-14", &moment) && moment == day + 86399);
}
END_TEST

static const char *const not_moments[] = {"",
                                          "3/2/2026",
                                          "26-03-14",
                                          "2026-02-30",
                                          "2026-13-01",
                                          "14 March",
                                          "2026-03-14 25:00",
                                          "2026-03-14 13:00 PM",
                                          "2026-03-14 21:05 EST",
                                          "46095",
                                          "3/2/2026.",
                                          "March 2 23:59 UTC-5",
                                          "2026-03-14 21:05 +99:00",
                                          "14 Mrz 2026"};

static const char *const reasons[][2] = {
    {"3/2/26", "the day or the month first"},  {"14/03/26", "the day or the year first"},
    {"35/03/26", "the day or the year first"}, {"3.14.2026", "does not exist"},
    {"Tues 2 Sept 2026", "a day of the week"}, {"2026-03-14 21:5", "is not a date"},
    {"2026-03-14 23:59:60", "is not a date"},  {"March 2 23:59 UTC-5", "is not a date"},
};

START_TEST(a_refused_date_is_told_why)
{
    int64_t seconds = 0;
    const char *problem = value_date(p, reasons[_i][0], &seconds);
    ck_assert_ptr_nonnull(problem);
    assert_has(problem, reasons[_i][1]);
}
END_TEST

START_TEST(a_doubtful_moment_is_refused)
{
    int64_t moment = 0;
    ck_assert_ptr_nonnull(value_date(p, not_moments[_i], &moment));
}
END_TEST

static const struct {
    const char *text;
    double number; // negative if it is refused
} numbers[] = {{"20", 20},       {"17.5", 17.5},      {"17,50", 17.5},     {"0,125", 0.125},
               {"20.00000", 20}, {"1,234.5", 1234.5}, {"1.234,5", 1234.5}, {"1,000", -1},
               {"1.000", -1},    {"1,2,3", -1},       {"-3", -1},          {"", -1},
               {"1e3", -1}};

START_TEST(a_number_is_read_or_refused)
{
    double number = -1;
    const char *problem = value_number(numbers[_i].text, &number, NULL);
    ck_assert_double_eq(problem ? -1 : number, numbers[_i].number);
}
END_TEST

static bool same_id(const char *a, const char *b)
{
    return text_equal(value_id_key(p, a), value_id_key(p, b));
}

START_TEST(ids_are_equal_only_as_whole_numbers)
{
    ck_assert(same_id("0051020", "51 020") && same_id("1.234.567", "1234567,00"));
    ck_assert(!same_id("5102", "5102.5") && !same_id("5102", "51.02"));
    ck_assert(!same_id("5102", "5102a0") && !same_id("", "0"));
}
END_TEST

static bool any_row(const sheet *s, size_t row)
{
    return s->separator == ',' && s->rows.items[row].cells.count > 0;
}

START_TEST(a_changed_cell_leaves_all_others_as_they_were)
{
    size_t changed = 0;
    for (int round = 0; round < 4000; round++) {
        bytes saved = bytes_of(random_text("ab,,\"\n\r ", 24));
        sheet before = {0};
        sheet after = {0};
        if (!sheet_parse(p, "t", saved, any_row, "", &before, &f))
            continue;
        ck_assert_str_eq(sheet_render(p, &before).data, saved.data);
        size_t row = random_below(before.rows.count);
        size_t column = random_below(3);
        sheet_set(p, &before, row, column, "1,5");
        ck_assert(sheet_parse(p, "t", sheet_render(p, &before), any_row, "", &after, &f));
        ck_assert_uint_eq(after.rows.count, before.rows.count);
        for (size_t r = 0; r < before.rows.count; r++)
            for (size_t c = 0; c < 8; c++)
                ck_assert_str_eq(sheet_text(&after, r, c),
                                 r == row && c == column ? "1,5" : sheet_text(&before, r, c));
        changed++;
    }
    ck_assert_uint_gt(changed, 1000);
}
END_TEST

START_TEST(a_corrupt_file_is_read_or_refused_as_bad_input)
{
    static const char book[] = "Student,ID,Section,Lab 4 (1)\n,,,20.00\n\"R, A\",5101,A,\n";
    static const char rules[] = "rule,lab,student,value,reason\ndue,4,,2026-03-02 9:00 PM,\n"
                                "penalty,,,10%,\nextension,,a,2 days,\n";
    const char *lab = "04-grid-rounding";
    for (int round = 0; round < 500; round++) {
        roster r = {0};
        policy read = {0};
        roster_options options = {.system = "canvas", .lab = lab};
        ck_assert(roster_parse(p, "b", bytes_of(corrupted(book)), &options, &r, &f)
                      ? r.points > 0
                      : f.kind == FAULT_INPUT);
        ck_assert(
            policy_parse(p, "p", bytes_of(corrupted(rules)), (text_list){&lab, 1}, &read, &f) ||
            f.kind == FAULT_INPUT);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("class/export");
    TCase *tests = fixture_case(suite);
    add_table_test(tests, every_spelling_of_a_moment_is_the_same_moment, spellings);
    tcase_add_test(tests, midnight_noon_and_a_bare_date);
    add_table_test(tests, a_doubtful_moment_is_refused, not_moments);
    add_table_test(tests, a_refused_date_is_told_why, reasons);
    add_table_test(tests, a_number_is_read_or_refused, numbers);
    tcase_add_test(tests, ids_are_equal_only_as_whole_numbers);
    tcase_add_test(tests, a_changed_cell_leaves_all_others_as_they_were);
    tcase_add_test(tests, a_corrupt_file_is_read_or_refused_as_bad_input);
    return suite;
}
