// The readers and writers of launch.txt and settings.txt.
#include "base/fixture.h"
#include "case_format.h"

static const char every_launch_line[] = "count 64 32\n"
                                        "trace\n"
                                        "options -DTILE=8 -DNAME=\"a b\"\n"
                                        "global 16 8\n"
                                        "local 4 2\n"
                                        "backwards\n"
                                        "scalar n\n"
                                        "input a\n"
                                        "inout x\n"
                                        "output b float 2 3\n"
                                        "scratch tile 64\n"
                                        "image-input from normalised\n"
                                        "image-output to plain uchar 2 3 4\n"
                                        "sampler s normalised mirrored-repeat linear\n";

static const char every_setting[] = "duration add 5 7\n"
                                    "platform Empty\n"
                                    "platform Two \"devices\"\n"
                                    "device 2 8 64 61 62 63 8589934592 32768 1 First one\n"
                                    "broken-query 4131 -6\n"
                                    "device 4 1 2 3 4 5 6 7 2 Second\n"
                                    "dimensions 5\n"
                                    "broken-query CL_DEVICE_NAME -5\n"
                                    "profile cpu 256 24 4096 64\n"
                                    "kernel-limit add 16\n"
                                    "list-calls\n"
                                    "fail-call 3\n"
                                    "knock-out\n"
                                    "intake\n"
                                    "wipe-beyond 64\n"
                                    "study 3 trace add\n"
                                    "inspect /a folder\n";

static case_launch launch;
static case_settings settings;
static char problem[CASE_PROBLEM_BYTES];

// Each reads the text into the struct above and writes that again, or returns NULL.
static const char *launch_again(const char *text)
{
    if (!case_launch_read(&launch, text_format(p, "%s", text), problem))
        return NULL;
    memory_file file;
    case_launch_write(&launch, memory_file_open(&file));
    return memory_file_close(p, &file).data;
}

static const char *settings_again(const char *text)
{
    bool ok = case_settings_read(&settings, text_format(p, "%s", text), problem);
    pool_adopt(p, settings.storage);
    if (!ok)
        return NULL;
    memory_file file;
    case_settings_write(&settings, memory_file_open(&file));
    return memory_file_close(p, &file).data;
}

START_TEST(a_launch_is_written_as_it_was_read)
{
    ck_assert_pstr_eq(launch_again(every_launch_line), every_launch_line);
    ck_assert(launch.counted_on.warp_width == 64 && launch.counted_on.banks == 32);
    ck_assert(launch.dimensions == 2 && launch.global[1] == 8 && launch.local[1] == 2);
    const launch_argument *image = &launch.arguments[6];
    ck_assert(image->role == ARGUMENT_OUTPUT && image->is_image && !image->normalised);
    ck_assert(image->array.type == OCL_UCHAR && image->array.rank == 3);
    const launch_argument *sampler = &launch.arguments[7];
    ck_assert(sampler->address == ADDRESS_MIRRORED_REPEAT && sampler->linear);
    ck_assert_pstr_eq(launch_again("global 1\r\n\r\n  global\t0  2"), "global 0 2\n");
}
END_TEST

START_TEST(settings_are_written_as_they_were_read)
{
    ck_assert_pstr_eq(settings_again(every_setting), every_setting);
    const made_up_device *first = &settings.devices[0];
    ck_assert(first->platform == 1 && first->items[2] == 63 && first->global_bytes == 1ULL << 33);
    ck_assert(settings.broken_queries[1].device == 1 && settings.broken_queries[1].code == -5);
    ck_assert(case_settings_change_answer(&settings));
    ck_assert_pstr_eq(settings_again("profile gpu 0x10 32 1\r\n"), "profile gpu 16 16 1\n");
    ck_assert(!case_settings_change_answer(&settings) && !case_settings_are_empty(&settings));
    ck_assert_pstr_eq(settings_again("\n"), "");
    ck_assert(case_settings_are_empty(&settings));
}
END_TEST

static const struct {
    const char *(*again)(const char *text);
    const char *text;
    const char *problem;
} faulty[] = {
    {launch_again, "input a\n", "no global size"},
    {launch_again, "global -1\n", "\"-1\" where a size belongs"},
    {launch_again, "global 1 2 3 4\n", "more than 3 sizes"},
    {launch_again, "global 4 4\nlocal 2\n", "of different dimensions"},
    {launch_again, "count 48 32\n", "two powers of two"},
    {launch_again, "image-inout x\n", "unknown word \"image-inout\""},
    {launch_again, "input ../a\n", "where an argument's name belongs"},
    {launch_again, "output y half 4\n", "unknown type \"half\""},
    {launch_again, "scratch tile\n", "no size for tile"},
    {launch_again, "sampler s plain wrap linear\n", "unknown address mode \"wrap\""},
    {settings_again, "\nprofile gpu 256 256 1 48\n", "2: expected profile"},
    {settings_again, "device 1 2 3 4 5 6 7 8 9 X\n", "after a platform"},
    {settings_again, "platform P\nbroken-query 1 -5\n", "after a device"},
    {settings_again, "dimensions 4\n", "after a device"},
    {settings_again, "platform P\ndevice 1 2 3 4 5 6 7 8 9 X\ndimensions 17\n", "from 3 to 16"},
    {settings_again, "kernel-limit add 0\n", "expected kernel-limit KERNEL GROUP"},
    {settings_again, "fail-call 0\n", "a number from 1"},
    {settings_again, "inspect here\n", "an absolute folder"},
    {settings_again, "slowly\n", "1: expected profile, knock-out"},
};

START_TEST(a_faulty_line_is_named)
{
    ck_assert_ptr_null(faulty[_i].again(faulty[_i].text));
    assert_has(problem, faulty[_i].problem);
}
END_TEST

START_TEST(a_launch_has_a_limit_on_its_arguments)
{
    const char *text = "global 1\n";
    for (int i = 0; i < CASE_MOST_ARGUMENTS; i++)
        text = text_format(p, "%sscalar n\n", text);
    ck_assert_pstr_eq(launch_again(text), text);
    ck_assert_ptr_null(launch_again(text_format(p, "%sscalar n\n", text)));
    assert_has(problem, "more than 32 arguments");
}
END_TEST

START_TEST(whatever_is_accepted_survives_writing)
{
    size_t accepted = 0;
    for (int i = 0; i < 1000; i++) {
        const char *(*again)(const char *) = i % 2 ? launch_again : settings_again;
        const char *written = again(corrupted(i % 2 ? every_launch_line : every_setting));
        ck_assert((written == NULL) == (problem[0] != '\0'));
        if (written)
            ck_assert_pstr_eq(again(written), written);
        accepted += written != NULL;
    }
    ck_assert_uint_gt(accepted, 50);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("harness/case_format");
    TCase *tests = fixture_case(suite);
    tcase_add_test(tests, a_launch_is_written_as_it_was_read);
    tcase_add_test(tests, settings_are_written_as_they_were_read);
    add_table_test(tests, a_faulty_line_is_named, faulty);
    tcase_add_test(tests, a_launch_has_a_limit_on_its_arguments);
    tcase_add_test(tests, whatever_is_accepted_survives_writing);
    return suite;
}
