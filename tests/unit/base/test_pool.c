// Lists, and the trap that the sanitized build sets for pointers into them.
#include <sanitizer/asan_interface.h>

#include "base/fixture.h"

START_TEST(a_pointer_kept_over_an_append_is_poisoned)
{
    LIST_OF(size_t) numbers = {0};
    for (size_t i = 0; i < 200; i++) {
        const size_t *first = numbers.items;
        LIST_APPEND(p, numbers, i);
        ck_assert(i == 0 || i > 32 || first != numbers.items);
        ck_assert(!first || first == numbers.items || __asan_address_is_poisoned(first));
    }
    for (size_t i = 0; i < numbers.count; i++)
        ck_assert_uint_eq(numbers.items[i], i);
}
END_TEST

START_TEST(a_list_that_began_as_a_view_leaves_the_original_alone)
{
    const char *word = "a";
    text_list view = {&word, 1};
    text_list_add(p, &view, "b");
    ck_assert_str_eq(text_join(p, view, ""), "ab");
    ck_assert(!__asan_address_is_poisoned((const void *)&word));
}
END_TEST

START_TEST(a_narrow_value_gets_the_room_of_an_element)
{
    LIST_OF(uint64_t) numbers = {0};
    for (uint8_t narrow = 0; narrow < 100; narrow++)
        LIST_APPEND(p, numbers, narrow);
    for (size_t i = 0; i < numbers.count; i++)
        ck_assert_uint_eq(numbers.items[i], i);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("base/pool");
    TCase *tests = fixture_case(suite);
    tcase_add_test(tests, a_pointer_kept_over_an_append_is_poisoned);
    tcase_add_test(tests, a_list_that_began_as_a_view_leaves_the_original_alone);
    tcase_add_test(tests, a_narrow_value_gets_the_room_of_an_element);
    return suite;
}
