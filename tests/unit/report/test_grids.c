#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "report/grids.h"
#include "suite.h"

static const char *drawn(pool *p, const value_grid *grids, size_t count)
{
    memory_file text;
    report_grids(memory_file_open(&text), grids, count, false);
    return memory_file_close(p, &text).data;
}

START_TEST(lists_have_their_columns_in_line)
{
    LOCAL_POOL(p);
    const ocl_array in = {OCL_FLOAT, 1, {3}, 3, (float[]){0.5F, -2, 3}};
    const ocl_array out = {OCL_INT, 1, {3}, 3, (int[]){10, 7, 0}};
    const value_grid grids[] = {{"in", &in, NULL, NULL},
                                {"out", &out, (bool[]){0, 0, 1}, (bool[]){0, 1, 0}}};
    ck_assert_str_eq(drawn(p, grids, 2), "  in  0.5   -2    3\n"
                                         "  out  10    7*   .\n");
}
END_TEST

START_TEST(tables_stand_side_by_side)
{
    LOCAL_POOL(p);
    const ocl_array table = {OCL_INT, 2, {2, 2}, 4, (int[]){1, 2, 3, 4}};
    const value_grid grids[] = {{"a", &table, NULL, NULL},
                                {"b", &table, NULL, (bool[]){0, 0, 1, 0}}};
    ck_assert_str_eq(drawn(p, grids, 2), "  a        b\n"
                                         "   1  2     1  2\n"
                                         "   3  4     3* 4\n");
}
END_TEST

START_TEST(any_array_fits_the_page_and_shows_its_first_wrong_cell)
{
    LOCAL_POOL(p);
    unsigned seed = (unsigned)_i;
    ocl_array array = {.type = OCL_LONG, .rank = 1 + (size_t)_i % OCL_MAX_RANK, .count = 1};
    for (size_t i = 0; i < array.rank; i++) {
        array.shape[i] = 1 + (size_t)rand_r(&seed) % (array.rank == 1 ? 500 : 30);
        array.count *= array.shape[i];
    }
    long *values = pool_alloc(p, array.count * sizeof *values);
    for (size_t i = 0; i < array.count; i++)
        values[i] = (long)i * (1L << _i % 48);
    array.data = values;
    const size_t wrong = array.count * ((size_t)rand_r(&seed) % 1000) / 1000;
    bool *is_wrong = pool_alloc(p, array.count);
    is_wrong[wrong] = true;
    const value_grid grids[] = {{"expected", &array, NULL, NULL},
                                {"actual", &array, NULL, is_wrong}};
    const char *text = drawn(p, grids, 2);
    ck_assert_ptr_nonnull(strstr(text, text_format(p, " %ld*", values[wrong])));
    const text_list lines = text_lines(p, text);
    ck_assert_uint_le(lines.count, 35);
    for (size_t i = 0; i < lines.count; i++)
        ck_assert_uint_le(strlen(lines.items[i]), 80);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("grids");
    TCase *tests = tcase_create("grids");
    tcase_add_test(tests, lists_have_their_columns_in_line);
    tcase_add_test(tests, tables_stand_side_by_side);
    tcase_add_loop_test(tests, any_array_fits_the_page_and_shows_its_first_wrong_cell, 0, 96);
    suite_add_tcase(suite, tests);
    return suite;
}
