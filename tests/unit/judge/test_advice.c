// Advice from made-up counts. tests/judge/advice.bats has real kernels.
#include "base/fixture.h"
#include "course/catalogue.h"
#include "judge/advice.h"
#include "run/evidence.h"

// "NAME=NUMBER ..."
static measurement_list measured(const char *text)
{
    measurement_list list = {0};
    const text_list words = text_split(p, text, " =");
    for (size_t i = 0; i + 1 < words.count; i += 2) {
        measurement m = {.measure = words.items[i]};
        ck_assert(text_to_number(words.items[i + 1], &m.value));
        LIST_APPEND(p, list, m);
    }
    return list;
}

// Line 3 moves data in a time of 100, and line 7 has these counts.
static advice_list advised(const char *counts)
{
    line_measurements lines[] = {{3, measured("time-memory=100")}, {7, measured(counts)}};
    const launch_counts launch = {.totals = measured(text_format(p, "time-memory=100 %s", counts)),
                                  .lines = {lines, COUNT_OF(lines)},
                                  .warp_width = 32};
    return advice_for(p, &launch);
}

static const char *const causes[][2] = {
    {"time-cache=900 load-requests=2 load-sectors=64 load-sectors-least=8", "scattered-loads"},
    {"time-cache=900 store-requests=2 store-sectors=64 store-sectors-least=8", "scattered-stores"},
    {"time-cache=900 load-requests=16 load-sectors=80 load-sectors-least=64", "repeated-loads"},
    {"time-cache=900 load-requests=9 load-sectors=9 load-sectors-least=9 load-bytes=288",
     "high-cost"},
    {"time-cache=900 image-reads=640", "too-many-image-reads"},
    {"time-local=900 local-requests=2 local-passes=64 bank-conflicts=62", "bank-conflicts"},
    {"time-local=900 local-requests=60 local-passes=64 bank-conflicts=4",
     "too-many-local-accesses"},
    {"time-arithmetic=900 instructions=10 idle-lanes=300", "idle-lanes"},
    {"time-arithmetic=900 instructions=10", "too-much-arithmetic"},
    {"time-latency=900 time-slow-math=50", "slow-math"},
    {"time-private=900", "private-array-in-memory"},
    {"time-atomics=900 local-atomics=528 local-collisions=496 atomic-retries=496",
     "atomic-retries"},
    {"time-atomics=900 local-atomics=64 local-collisions=62", "atomic-collisions"},
    {"time-atomics=900 global-atomics=64 atomic-retries=9000", "atomic-retries"},
    {"time-atomics=900 global-atomics=64", "too-many-atomics"},
    {"time-barriers=900 barriers=80", "too-many-barriers"},
    {"time-barriers=900 barriers=8 local-requests=256 longest-chain=256 warp-waits=2048",
     "serial-work"},
    {"time-latency=900 load-requests=8 warp-waits=8", "exposed-latency"},
};

START_TEST(the_other_counts_choose_the_cause)
{
    const speed_advice a = advised(causes[_i][0]).items[0];
    ck_assert_str_eq(a.cause.id, causes[_i][1]);
    ck_assert_uint_eq(a.cause.line, 7);
    ck_assert_uint_lt(a.cost_after, 500);
}
END_TEST

START_TEST(the_gain_stops_at_the_next_limit)
{
    const advice_list list = advised("time-local=800 local-passes=64 bank-conflicts=62");
    ck_assert_uint_eq(list.count, 1);
    ck_assert_uint_eq(list.items[0].cost_after, 100);
    assert_has(list.items[0].gain, "Without the conflicts, the kernel could be about 8.0 times");
}
END_TEST

START_TEST(a_kernel_at_the_limit_of_memory_is_told_so)
{
    const advice_list list = advised("time-local=40 local-passes=64 bank-conflicts=62");
    ck_assert_uint_eq(list.count, 1);
    ck_assert_str_eq(list.items[0].cause.id, ID_MEMORY_BOUND);
    assert_has(list.items[0].gain, "already at the memory's limit");
    ck_assert_uint_eq(advice_for(p, &(launch_counts){0}).count, 0);
}
END_TEST

// Counts come from the sandbox, so they need not agree with each other.
START_TEST(any_counts_give_whole_advice_that_never_raises_the_cost)
{
    uint64_t state = 1;
    for (int round = 0; round < 300; round++) {
        line_measurements lines[3] = {{.line = 1}, {.line = 2}, {.line = 0}};
        for (size_t i = 0; i < COUNT_OF(lines); i++) {
            for (const char *const *name = kernel_measures; *name; name++) {
                state = state * 6364136223846793005U + 1442695040888963407U;
                const measurement m = {*name, state >> (8 + (state >> 20) % 56)};
                if (state >> 63)
                    LIST_APPEND(p, lines[i].measurements, m);
            }
        }
        const launch_counts counts = {lines[2].measurements, {lines, 2}, 32, 64};
        uint64_t times[LIMIT_COUNT];
        for (cost_limit limit = 0; limit < LIMIT_COUNT; limit++)
            times[limit] = measurement_of(counts.totals, limit_measures[limit]);
        const advice_list list = advice_for(p, &counts);
        LIST_EACH(const speed_advice, a, list) {
            ck_assert(catalogue_find(a->cause.id) && a->cause.message && a->cause.advice);
            ck_assert((double)a->cost_after <= (double)cost_of_times(times) * (1 + 1e-9));
        }
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("judge/advice");
    TCase *tests = fixture_case(suite);
    add_table_test(tests, the_other_counts_choose_the_cause, causes);
    tcase_add_test(tests, the_gain_stops_at_the_next_limit);
    tcase_add_test(tests, a_kernel_at_the_limit_of_memory_is_told_so);
    tcase_add_test(tests, any_counts_give_whole_advice_that_never_raises_the_cost);
    return suite;
}
