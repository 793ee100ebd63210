// The arguments and the groups of `clkit run`, for seeded random requests.
#include <stdlib.h>

#include "base/fixture.h"
#include "course/own_launch.h"

enum { ROUNDS = 500 };

static unsigned seed = 17;

static size_t below(size_t limit)
{
    return (size_t)rand_r(&seed) % limit;
}

static own_request request_for(size_t items, const char *value)
{
    return (own_request){.file = "k.cl",
                         .command = "clkit run k.cl",
                         .options = "",
                         .device = lab_default_device(),
                         .dimensions = 1,
                         .global = {items},
                         .values = words_of(p, value, NULL)};
}

static bool make(const char *parameters, const own_request *q, own_launch *made)
{
    const own_kernel *k =
        own_kernel_find(p, text_format(p, "kernel k 0 0 0 0\n%s", parameters), q, &f);
    ck_assert_ptr_nonnull(k);
    return own_launch_make(p, q, k, made, &f);
}

START_TEST(chosen_groups_divide_the_grid_and_fit_the_device)
{
    static const char *const devices[] = {"large", "small", "tight", "odd"};
    for (int round = 0; round < ROUNDS; round++) {
        own_request q = request_for(1, NULL);
        q.device = lab_find_device(p, devices[below(COUNT_OF(devices))], &(const char *){NULL});
        q.dimensions = 1 + (unsigned)below(3);
        for (unsigned i = 0; i < q.dimensions; i++)
            q.global[i] = 1 + below(100);
        own_launch made;
        ck_assert_msg(make("local tile 4 int int*", &q, &made), "%s", f.message);
        const case_launch *l = &made.data.launch;
        const size_t group = l->local[0] * l->local[1] * l->local[2];
        for (unsigned i = 0; i < q.dimensions; i++)
            ck_assert_uint_eq(q.global[i] % l->local[i], 0);
        ck_assert_uint_le(group, q.device->kernel_group);
        ck_assert_uint_eq(l->arguments[0].scratch_bytes, 4 * group);
    }
}
END_TEST

START_TEST(a_list_comes_back_as_it_was_typed)
{
    static const char *const separators[] = {",", ", ", " ", ";"};
    for (int round = 0; round < ROUNDS; round++) {
        const size_t count = 3 * (1 + below(5));
        text_list words = {0};
        for (size_t i = 0; i < count; i++)
            text_list_format(p, &words, "%d", (int)below(65536) - 32768);
        const char *list = text_join(p, words, separators[below(COUNT_OF(separators))]);
        const own_request q = request_for(1, text_format(p, round % 2 ? "a=[%s]" : "a=%s", list));
        own_launch made;
        ck_assert_msg(make("input a 8 short short3*", &q, &made), "%s", f.message);
        const ocl_array *given = &made.data.launch.arguments[0].array;
        const ocl_array shown =
            own_array_shown(p, made.kernel->parameters.items, given, &(const char *){NULL});
        ck_assert_uint_eq(given->count, count / 3 * 4);
        ck_assert_uint_eq(shown.count, count);
        for (size_t i = 0; i < count; i++)
            ck_assert_str_eq(text_format(p, "%.0Lf", ocl_array_get(&shown, i)), words.items[i]);
    }
}
END_TEST

START_TEST(any_text_is_taken_or_refused_by_name)
{
    static const char *const pieces[] = {
        "1", "-2", "0", "1e99", "nan",   ",",     "/",     ":",
        "x", "[",  "]", " ",    "range", "unset", "uchar", "99999999999999999999"};
    static const char *const parameters[] = {
        "buffer it 4 int uint*", "value it 16 float float3", "local it 4 int int*",
        "read-image it 0 char image2d_t", "sampler it 0 int sampler_t"};
    for (int round = 0; round < 10 * ROUNDS; round++) {
        const char *text = "it=";
        for (size_t i = below(5); i < 5; i++)
            text = text_format(p, "%s%s", text, pieces[below(COUNT_OF(pieces))]);
        const own_request q = request_for(4, text);
        own_launch made;
        if (make(parameters[below(COUNT_OF(parameters))], &q, &made))
            continue;
        ck_assert_msg(f.kind == FAULT_INPUT && text_list_has(text_split(p, f.message, " "), "it"),
                      "%s: %s", text, f.message);
    }
}
END_TEST

static const struct {
    const char *parameter, *value;
    bool fits;
} bounds[] = {
    {"value a 1 char uchar", "a=255", true},
    {"value a 1 char uchar", "a=256", false},
    {"value a 1 char char", "a=-128", true},
    {"value a 1 char char", "a=128", false},
    {"value a 4 int uint", "a=-1", false},
    {"value a 4 int int", "a=nan", false},
    {"value a 8 long ulong", "a=18446744073709551615", true},
    {"value a 8 long ulong", "a=18446744073709551616", false},
    {"value a 4 float float", "a=1e39", false},
    {"value a 4 float float", "a=1,5", false},
    {"value a 8 float float2", "a=1,2,3,4", false},
};

START_TEST(a_value_must_fit_its_type)
{
    const own_request q = request_for(1, bounds[_i].value);
    own_launch made;
    ck_assert(make(bounds[_i].parameter, &q, &made) == bounds[_i].fits);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("course/own_launch");
    TCase *tests = fixture_case(suite);
    tcase_add_test(tests, chosen_groups_divide_the_grid_and_fit_the_device);
    tcase_add_test(tests, a_list_comes_back_as_it_was_typed);
    tcase_add_test(tests, any_text_is_taken_or_refused_by_name);
    add_table_test(tests, a_value_must_fit_its_type, bounds);
    return suite;
}
