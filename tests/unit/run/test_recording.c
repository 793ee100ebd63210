// A recording comes from the sandbox, so the page gets it only if all of it is sound.
#include <string.h>

#include "judge/judge.h"
#include "suite.h"

static const char sound[] =
    "{\"dimensions\":1,\"warp\":32,\"banks\":32,\"cut\":false,\"global\":[4,1,1],\"local\":[2,1,1],"
    "\"arrays\":[{\"name\":\"x\",\"local\":true,\"argument\":0,\"type\":\"int\",\"bytes\":4,"
    "\"shape\":[],\"after\":\"\"}],\"accesses\":[[0,-4,4,1,0,-1,3,0]],"
    "\"races\":[[0,0,0,0,0,3,0,1,3]],\"requests\":[[0,1,0,0,3,1,1,[0,0,0,4]]],"
    "\"steps\":[{\"group\":0,\"line\":0,\"arrived\":0,\"memory\":[\"bebebebe\"]}]}";

static const char *const damage[][2] = {
    {"[[0,-4,4,1,", "[[1,-4,4,1,"},         // an array that is not there
    {"[[0,-4,4,1,", "[[0,-4,999999999,1,"}, // a size that would stall the page
    {"[[0,-4,4,1,", "[[0,-4,4,3,"},
    {"[0,0,0,4]", "[0,7,0,4]"},
    {",[0,0,0,4]", ""},
    {"[2,1,1]", "[0,1,1]"},
    {"\"int\"", "\"constructor\""},
    {"bebebebe", "</script>"},
    {"\"cut\"", "\"diagnoses\":[],\"cut\""},
    {"\"shape\"", "\"states\":\"rrrr\",\"shape\""},
};

static bool is_accepted(const char *text)
{
    json_t *root = recording_parse(text);
    bool accepted = root != NULL;
    json_decref(root);
    return accepted;
}

START_TEST(only_the_whole_recording_is_accepted)
{
    pool *p = pool_new();
    for (size_t length = 0; length <= strlen(sound); length++)
        ck_assert(is_accepted(text_copy(p, sound, length)) == (length == strlen(sound)));
    pool_free(p);
}
END_TEST

START_TEST(a_damaged_recording_is_refused)
{
    pool *p = pool_new();
    const char *at = strstr(sound, damage[_i][0]);
    ck_assert_ptr_nonnull(at);
    ck_assert(!is_accepted(text_format(p, "%.*s%s%s", (int)(at - sound), sound, damage[_i][1],
                                       at + strlen(damage[_i][0]))));
    pool_free(p);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("recording");
    TCase *tests = tcase_create("recording");
    tcase_add_test(tests, only_the_whole_recording_is_accepted);
    tcase_add_loop_test(tests, a_damaged_recording_is_refused, 0, COUNT_OF(damage));
    suite_add_tcase(suite, tests);
    return suite;
}
