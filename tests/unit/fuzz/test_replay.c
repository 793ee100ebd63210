// Gives every fuzz target its committed inputs, whole and cut short. This needs no clang.
#include "../../fuzz/fuzz.h"
#include "base/fixture.h"
#include "result/result.h"
#include "run/events.h"
#include "run/steps.h"

#define INPUTS "tests/fuzz/inputs"

static void replay(const fuzz_target *target, const char *folder)
{
    text_list names = {0};
    ck_assert(folder_list(p, folder, &names, &f) && names.count > 0);
    for (size_t i = 0; i < names.count; i++) {
        bytes input = {0};
        ck_assert(file_read(p, path_join(p, folder, names.items[i]), MIB, &input, &f));
        fuzz_run(target, input.data, input.size);
        for (int cut = 0; cut < 20; cut++)
            fuzz_run(target, input.data, random_below(input.size + 1));
    }
}

START_TEST(every_input_keeps_its_readers_promises)
{
    text_list names = {0};
    ck_assert(folder_list(p, INPUTS, &names, &f) && names.count > 1);
    for (size_t i = 0; i < names.count; i++) {
        const char *folder = path_join(p, INPUTS, names.items[i]);
        if (!path_is_folder(folder))
            continue;
        ck_assert_msg(fuzz_find(names.items[i]), "%s has no target", folder);
        replay(fuzz_find(names.items[i]), folder);
    }
}
END_TEST

static bytes input_of(const char *name)
{
    bytes input = {0};
    ck_assert(file_read(p, path_join(p, INPUTS, name), MIB, &input, &f));
    return input;
}

START_TEST(a_group_too_large_to_count_stays_large)
{
    case_run r = {0};
    run_read_events(p, input_of("events/group-size-wraps").data, &r);
    ck_assert_uint_eq(r.launches.count, 1);
    ck_assert_uint_eq(launch_group_size(&r.launches.items[0]), SIZE_MAX);
}
END_TEST

START_TEST(a_module_keeps_the_bytes_of_its_path)
{
    case_run r = {0};
    run_read_sanitizer_report(p, input_of("logs/module-not-text").data, &r);
    ck_assert(r.findings.count == 1 && r.findings.items[0].place.stack.count == 1);
    ck_assert_str_eq(r.findings.items[0].place.stack.items[0].module, "/\217ob/program");
}
END_TEST

START_TEST(a_record_with_too_many_points_to_add_is_refused)
{
    ck_assert_ptr_null(result_from_json(p, "r", input_of("record/points-wrap"), &f));
    assert_has(f.message, "'max_score' is missing or wrong");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("fuzz");
    TCase *tests = fixture_case(suite);
    tcase_add_test(tests, every_input_keeps_its_readers_promises);
    tcase_add_test(tests, a_group_too_large_to_count_stays_large);
    tcase_add_test(tests, a_module_keeps_the_bytes_of_its_path);
    tcase_add_test(tests, a_record_with_too_many_points_to_add_is_refused);
    return suite;
}
