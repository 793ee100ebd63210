// The record as JSON, and the folder of a class's records.
#include "base/encoding.h"
#include "base/file.h"
#include "class/folder/folder.h"
#include "result/record.h"

static const result *parse(const char *json)
{
    return result_from_json(p, "r.json", bytes_of(json), &f);
}

START_TEST(a_record_survives_json)
{
    const char *json = result_to_json(p, example_record());
    const result *r = parse(json);
    ck_assert_msg(r, "%s", f.message);
    ck_assert_str_eq(result_to_json(p, r), json);
    ck_assert(r->seed == RESULT_LARGEST_SEED && result_score(r) == 60 &&
              result_max_score(r) == 100);
    const diagnosis *race = result_find_diagnosis(r, "race-in-group");
    ck_assert(race->line == 9 && race->other_line == 4 && text_equal(race->advice, "Wait."));
    ck_assert_str_eq(result_find_diagnosis(r, "wrong-values")->samples.items[0].actual, "7");
    ck_assert_str_eq(text_join(p, result_causes(p, r), " "), "race-in-group");
}
END_TEST

START_TEST(any_text_can_be_stored)
{
    result *r = example_record();
    for (int i = 0; i < 300; i++) {
        const char *text = random_text(NULL, 20);
        r->lab = r->checks.items[0].name = r->checks.items[0].diagnoses.items[0].message = text;
        const result *back = parse(result_to_json(p, r));
        ck_assert_msg(back, "%s", f.message);
        ck_assert_str_eq(back->checks.items[0].diagnoses.items[0].message,
                         encoding_printable(p, text, KIB));
    }
}
END_TEST

START_TEST(a_record_saved_on_windows_loads)
{
    const char *lines = text_join(p, text_lines(p, result_to_json(p, example_record())), "\r\n");
    const char *path = put_file("r.json", bytes_of(text_format(p, "\xef\xbb\xbf%s", lines)));
    const result *r = result_load(p, path, &f);
    ck_assert_msg(r && result_score(r) == 60, "%s", f.message);
}
END_TEST

static const char *const damage[][3] = {
    {"\"format\": 1", "\"format\": 2", "needs a newer clkit"},
    {"\"format\": 1", "\"format\": \"1\"", "'format' is missing or wrong"},
    {"\"format\": 1", "\"format\" 1", "r.json:2: not a result record"},
    {"\"lab\"", "\"lob\"", "'lab'"},
    {"\"seed\": ", "\"seed\": -", "'seed'"},
    {"\"checks\"", "\"cheques\"", "'checks'"},
    {"\"fail\"", "\"meh\"", "'status'"},
    {"\"score\": 0", "\"score\": -1", "'score'"},
    {"\"score\": 0", "\"score\": 0.5", "'score'"},
    {"\"score\": 0", "\"score\": 26", "'score'"},
    {"\"line\": 9", "\"line\": \"9\"", "'line'"},
    {"\"id\"", "\"di\"", "'id'"},
};

START_TEST(a_bad_record_is_refused)
{
    ck_assert_ptr_null(
        parse(replaced(result_to_json(p, example_record()), damage[_i][0], damage[_i][1])));
    assert_has(f.message, damage[_i][2]);
}
END_TEST

START_TEST(a_corrupt_record_is_refused_or_usable)
{
    const char *json = result_to_json(p, example_record());
    for (int i = 0; i < 2000; i++) {
        f = (fault){0};
        const result *r = parse(corrupted(json));
        ck_assert(r ? parse(result_to_json(p, r)) != NULL : f.kind == FAULT_INPUT);
    }
}
END_TEST

static bool note_record(const result *r, const char *path, void *context, fault *unused)
{
    (void)unused;
    text_list_add(p, context,
                  text_format(p, "%s %s %u", text_after(path, "students/"), result_standing(r),
                              result_score(r)));
    return true;
}

static void store(const char *student, const result *r, bool as_handin)
{
    const char *place = graded_place(p, scratch, student, r->lab);
    ck_assert(folder_make(place, &f));
    ck_assert(result_store(r, (as_handin ? graded_facts_path : graded_record_path)(p, place), &f));
}

START_TEST(every_student_is_visited_once_whatever_their_id)
{
    result *graded = example_record();
    result *broken = example_record();
    broken->checks.items[2] = (check_result){.name = "bounds", .status = STATUS_ERROR};
    ck_assert(graded_open(scratch, &f));
    store("a", broken, true);
    store("a", graded, false);
    store("../b", graded, false);
    store("c", broken, true);
    put_file("students/.DS_Store", BYTES("litter"));
    put_file("students/a/._07-sums.json", BYTES("litter"));
    text_list seen = {0};
    ck_assert(graded_visit(scratch, NULL, note_record, &seen, &f));
    ck_assert_str_eq(text_join(p, seen, ", "),
                     "%2E.%2Fb/07-sums graded 60, a/07-sums graded 60, c/07-sums error 0");
}
END_TEST

START_TEST(a_foreign_or_newer_folder_is_refused)
{
    put_file("foreign/grades.csv", BYTES(""));
    ck_assert(!graded_open(in_scratch("foreign"), &f));
    assert_has(f.message, "did not write");
    put_file("newer/clkit.json", BYTES("{\"format\": 2}"));
    ck_assert(!graded_open(in_scratch("newer"), &f));
    assert_has(f.message, "newer clkit");
    put_file("damaged/clkit.json", BYTES("{"));
    ck_assert(!graded_open(in_scratch("damaged"), &f));
    assert_has(f.message, "is damaged");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("result/result");
    TCase *tests = fixture_case(suite);
    tcase_add_test(tests, a_record_survives_json);
    tcase_add_test(tests, any_text_can_be_stored);
    tcase_add_test(tests, a_record_saved_on_windows_loads);
    add_table_test(tests, a_bad_record_is_refused, damage);
    tcase_add_test(tests, a_corrupt_record_is_refused_or_usable);
    tcase_add_test(tests, every_student_is_visited_once_whatever_their_id);
    tcase_add_test(tests, a_foreign_or_newer_folder_is_refused);
    return suite;
}
