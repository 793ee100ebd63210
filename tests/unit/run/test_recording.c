// A recording comes from the sandbox, so the page gets it only if all of it is sound.
#include <string.h>

#include "judge/judge.h"
#include "suite.h"

static const char sound[] =
    "{\"dimensions\":1,\"warp\":32,\"banks\":32,\"cut\":false,\"global\":[4,1,1],\"local\":[2,1,1],"
    "\"arrays\":[{\"name\":\"x\",\"local\":true,\"image\":false,\"argument\":0,\"type\":\"int\","
    "\"bytes\":4,\"shape\":[],\"before\":\"\",\"after\":\"\",\"unset\":[[0,4]]}],"
    "\"scopes\":[{\"function\":\"k\",\"parent\":-1,\"depth\":0,\"call\":0},{\"function\":\"f\","
    "\"parent\":0,\"depth\":1,\"call\":3}],"
    "\"variables\":[{\"name\":\"v\",\"type\":\"int2\",\"scope\":1,\"line\":1,\"more\":0,\"parts\":["
    "\".x\",\".y\"]}],"
    "\"faults\":[{\"id\":\"out-of-range\",\"line\":3,\"move\":0,\"item\":1}],"
    "\"groups\":[0],"
    "\"cut_groups\":[],"
    "\"moves\":[[0,0,3,1,\"b\",2]],"
    "\"changes\":[[0,0,1,\"b\",7,\"0.5\",null]],"
    "\"accesses\":[[0,0,4,0,0,0,3,0,0,\"07000000\",0],[0,-4,4,1,0,-1,3,0,0,\"\",3]],"
    "\"feeds\":[[1,0,0]],"
    "\"races\":[[0,0,0,0,0,3,0,1,3]],"
    "\"requests\":[[0,1,0,0,3,1,1,[0,0,0,4]]],"
    "\"request_moves\":[0],"
    "\"steps\":[{\"group\":0,\"line\":0,\"arrived\":0,\"memory\":[\"bebebebe\"],\"raced\":[[[0,4]]]"
    "}]}";

static const char *const damage[][2] = {
    {"[0,-4,4,1,", "[1,-4,4,1,"},         // an array that is not there
    {"[0,-4,4,1,", "[0,-4,999999999,1,"}, // a size that would stall the page
    {"[0,-4,4,1,", "[0,-4,4,3,"},
    {"[0,0,0,4]", "[0,7,0,4]"},
    {",[0,0,0,4]", ""},
    {"\"parent\":0", "\"parent\":1"}, // a scope inside itself
    {"\"scope\":1", "\"scope\":2"},
    {"\"move\":0", "\"move\":1"},
    {"[0,0,3,1,\"b\"", "[0,0,3,1,\"0x\""},
    {"[0,0,1,\"b\"", "[0,0,2,\"b\""}, // a part that is not there
    {"7,\"0.5\",null", "7,\"0.5\""},  // too few values for the lanes
    {"7,\"0.5\",null", "7,\"0.5\",{}"},
    {"[[1,0,0]]", "[[1,0,1]]"}, // a store that feeds itself
    {"\"\",3]", "\"\",4]"},
    {"\"request_moves\":[0]", "\"request_moves\":[]"},
    {"[[[0,4]]]", "[[[0]]]"},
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
