#include "base/cost.h"
#include "base/fixture.h"

START_TEST(a_lone_limit_is_the_cost)
{
    for (cost_limit limit = 0; limit < LIMIT_COUNT; limit++) {
        uint64_t times[LIMIT_COUNT] = {0};
        times[limit] = 123456789;
        ck_assert_uint_eq(cost_of_times(times), 123456789);
    }
}
END_TEST

START_TEST(limits_of_one_unit_add_up_and_units_overlap)
{
    const uint64_t shared[LIMIT_COUNT] = {[LIMIT_TIME_LOCAL] = 1000, [LIMIT_TIME_CACHE] = 1000};
    const uint64_t apart[LIMIT_COUNT] = {[LIMIT_TIME_LOCAL] = 1000, [LIMIT_TIME_MEMORY] = 1000};
    ck_assert_uint_eq(cost_of_times(shared), 2000);
    ck_assert_uint_eq(cost_of_times(apart), 1189);
}
END_TEST

START_TEST(lowering_a_time_never_raises_the_cost)
{
    uint64_t times[LIMIT_COUNT], state = 1;
    for (int round = 0; round < 1000; round++) {
        for (cost_limit limit = 0; limit < LIMIT_COUNT; limit++) {
            state = state * 6364136223846793005U + 1442695040888963407U;
            times[limit] = state >> round % 60;
        }
        const uint64_t before = cost_of_times(times);
        times[round / 60 % LIMIT_COUNT] /= 2;
        ck_assert_uint_le(cost_of_times(times), before);
        ck_assert_uint_le(before, INT64_MAX);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("base/cost");
    TCase *tests = fixture_case(suite);
    tcase_add_test(tests, a_lone_limit_is_the_cost);
    tcase_add_test(tests, limits_of_one_unit_add_up_and_units_overlap);
    tcase_add_test(tests, lowering_a_time_never_raises_the_cost);
    return suite;
}
