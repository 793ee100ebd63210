// The pictures of a wrong output, decoded again and read dot by dot.
#include <nettle/base64.h>
#include <png.h>
#include <string.h>

#include "base/fixture.h"
#include "judge/compare.h"

enum { BLACK = 0x000000, WHITE = 0xffffff, BLUE = 0x2563eb };

static ocl_array blank(ocl_type type, size_t rank, size_t rows, size_t columns)
{
    ocl_array array;
    ck_assert_ptr_null(ocl_array_make(&array, type, rank, (size_t[]){rows, columns, 4}));
    pool_adopt(p, array.data);
    return array;
}

static picture_set drawn(ocl_array expected, ocl_array actual)
{
    case_answer answer = {.name = "out", .values = expected, .is_picture = true};
    cell_comparison c = compare(p, &answer, &actual);
    return pictures_draw(p, &c);
}

// The dot at (x, y) as 0xRRGGBB.
static int dot(const char *text, size_t x, size_t y)
{
    struct base64_decode_ctx context;
    size_t size = strlen(text);
    uint8_t *file = pool_alloc(p, size);
    base64_decode_init(&context);
    ck_assert(base64_decode_update(&context, &size, file, strlen(text), text));
    png_image image = {.version = PNG_IMAGE_VERSION};
    ck_assert(png_image_begin_read_from_memory(&image, file, size));
    ck_assert(x < image.width && y < image.height);
    uint8_t *dots = pool_alloc(p, (size_t)4 * image.width * image.height);
    ck_assert(png_image_finish_read(&image, NULL, dots, 0, NULL));
    const uint8_t *at = dots + 4 * (y * image.width + x);
    return at[0] << 16 | at[1] << 8 | at[2];
}

START_TEST(the_difference_tells_right_from_wrong_from_unwritten)
{
    ocl_array actual = blank(OCL_UCHAR, 3, 1, 4);
    memcpy(actual.data, (uint8_t[]){0, 0, 0, 0, 0, 1, 0, 0, 190, 0, 0, 0, 190, 190, 190, 190}, 16);
    picture_set set = drawn(blank(OCL_UCHAR, 3, 1, 4), actual);
    ck_assert_str_eq(set.caption, "out, 4 x 1 pixels");
    ck_assert_int_eq(dot(set.difference, 63, 63), BLACK);
    ck_assert_int_eq(dot(set.difference, 64, 0), 0xff0200);
    ck_assert_int_eq(dot(set.difference, 128, 0), 0xffff00);
    ck_assert_int_eq(dot(set.difference, 255, 63), BLUE);
    ck_assert_int_eq(dot(set.actual, 128, 0), 0xbe0000);
}
END_TEST

START_TEST(a_large_picture_is_cut_around_its_first_wrong_pixel)
{
    ocl_array actual = blank(OCL_USHORT, 2, 200, 300);
    ((uint16_t *)actual.data)[100 * 300 + 299] = UINT16_MAX;
    picture_set set = drawn(blank(OCL_USHORT, 2, 200, 300), actual);
    ck_assert_str_eq(set.caption,
                     "out, 300 x 200 pixels, of which 128 x 128 from (172, 36) are shown");
    ck_assert_int_eq(dot(set.actual, 255, 128), WHITE);
    ck_assert_int_eq(dot(set.expected, 255, 128), BLACK);
}
END_TEST

START_TEST(floats_are_stretched_to_the_range_of_the_answer)
{
    ocl_array expected = blank(OCL_FLOAT, 2, 1, 2);
    ocl_array actual = blank(OCL_FLOAT, 2, 1, 2);
    memcpy(expected.data, (float[]){-2, 6}, 2 * sizeof(float));
    memcpy(actual.data, (float[]){2, __builtin_nanf("")}, 2 * sizeof(float));
    picture_set set = drawn(expected, actual);
    ck_assert_int_eq(dot(set.expected, 0, 0), BLACK);
    ck_assert_int_eq(dot(set.expected, 128, 0), WHITE);
    ck_assert_int_eq(dot(set.actual, 0, 0), 0x808080);
    ck_assert_int_eq(dot(set.difference, 128, 0), 0xffff00);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("judge/pictures");
    TCase *tests = fixture_case(suite);
    tcase_add_test(tests, the_difference_tells_right_from_wrong_from_unwritten);
    tcase_add_test(tests, a_large_picture_is_cut_around_its_first_wrong_pixel);
    tcase_add_test(tests, floats_are_stretched_to_the_range_of_the_answer);
    return suite;
}
