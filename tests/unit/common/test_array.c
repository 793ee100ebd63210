// Arrays and their .npy files.
#include <stdint.h>
#include <stdlib.h>

#include "fatal.h"
#include "ocl_array.h"
#include "suite.h"

#define HEADER(type, order, shape)                                                                 \
    "{'descr': '" type "', 'fortran_order': " order ", 'shape': " shape ", }\n"

typedef struct {
    unsigned char bytes[512];
    size_t size;
} file_image;

static size_t random_below(unsigned *seed, size_t limit)
{
    return (size_t)rand_r(seed) % limit;
}

// A file whose data bytes count up from 0.
static file_image make_image(int version, const char *header, size_t data_bytes)
{
    file_image image = {"\x93NUMPY", version == 1 ? 10 : 12};
    image.bytes[6] = (unsigned char)version;
    image.bytes[8] = (unsigned char)strlen(header);
    for (; *header; header++)
        image.bytes[image.size++] = (unsigned char)*header;
    for (size_t i = 0; i < data_bytes; i++)
        image.bytes[image.size++] = (unsigned char)i;
    return image;
}

// Parses from a block of the exact size, so that the sanitizer sees any read past it.
static const char *parse(ocl_array *array, const file_image *image)
{
    void *exact = malloc(image->size > 0 ? image->size : 1);
    memcpy(exact, image->bytes, image->size);
    const char *problem = ocl_array_parse(array, exact, image->size);
    free(exact);
    return problem;
}

static file_image save_and_load(const ocl_array *array, ocl_array *loaded)
{
    char path[] = "/tmp/clkit-array-XXXXXX";
    int file = mkstemp(path);
    ck_assert_int_ge(file, 0);
    ck_assert_pstr_eq(ocl_array_save(array, path), NULL);
    ck_assert_pstr_eq(ocl_array_load(loaded, path), NULL);
    file_image image;
    image.size = (size_t)read(file, image.bytes, sizeof image.bytes);
    close(file);
    unlink(path);
    return image;
}

START_TEST(round_trips_every_type_and_rank)
{
    unsigned seed = 1;
    for (int round = 0; round < 200; round++) {
        size_t shape[] = {random_below(&seed, 7), random_below(&seed, 7), random_below(&seed, 7)};
        ocl_array array;
        ocl_array loaded;
        ocl_type type = (ocl_type)(round % (OCL_DOUBLE + 1));
        ck_assert_pstr_eq(ocl_array_make(&array, type, (size_t)round / 50, shape), NULL);
        for (size_t i = 0; i < ocl_array_bytes(&array); i++)
            ((unsigned char *)array.data)[i] = (unsigned char)random_below(&seed, 256);
        save_and_load(&array, &loaded);
        ck_assert(loaded.type == type && loaded.rank == array.rank && loaded.count == array.count);
        ck_assert_mem_eq(loaded.shape, array.shape, sizeof array.shape);
        ck_assert_int_eq(memcmp(loaded.data, array.data, ocl_array_bytes(&array)), 0);
        ocl_array_free(&array);
        ocl_array_free(&loaded);
    }
}
END_TEST

START_TEST(writes_the_layout_of_version_1)
{
    ocl_array array;
    ocl_array loaded;
    ocl_array_make(&array, OCL_FLOAT, 1, (size_t[]){3});
    file_image image = save_and_load(&array, &loaded);
    static const char start[] =
        "\x93NUMPY\1\0v\0{'descr': '<f4', 'fortran_order': False, 'shape': (3,), }  ";
    ck_assert_mem_eq(image.bytes, start, sizeof start - 1);
    ck_assert_int_eq(image.bytes[127], '\n');
    ck_assert_uint_eq(image.size, 128 + 12);
    ocl_array_free(&array);
    ocl_array_free(&loaded);
}
END_TEST

START_TEST(reads_each_version_and_spelling)
{
    static const char *const headers[] = {
        HEADER("<u2", "False", "(2, 3)"),
        HEADER("<u2", "False", "(2L, 3L)"),
        "{\"shape\":(2,3,),\"fortran_order\":False,\"descr\":\"=u2\"}    \n",
    };
    for (size_t i = 0; i < sizeof headers / sizeof *headers; i++) {
        file_image image = make_image(_i, headers[i], 12);
        ocl_array array;
        ck_assert_pstr_eq(parse(&array, &image), NULL);
        ck_assert(array.type == OCL_USHORT && array.shape[0] == 2 && array.shape[1] == 3);
        ck_assert(ocl_array_get(&array, 5) == 0x0b0a);
        ocl_array_free(&array);
    }
}
END_TEST

static const struct {
    int version;
    const char *header;
    size_t data_bytes;
    const char *reason;
} refusals[] = {
    {4, HEADER("<f4", "False", "(1,)"), 4, "version"},
    {1, HEADER(">f4", "False", "(1,)"), 4, "big-endian"},
    {1, HEADER("<c8", "False", "(1,)"), 8, "not integers"},
    {1, HEADER("<f4", "True", "(1, 2)"), 8, "Fortran"},
    {1, HEADER("<f4", "False", "(1, 1, 1, 1)"), 4, "dimensions"},
    {1, HEADER("<f4", "False", "(4294967296, 4294967296)"), 0, "too large"},
    {1, HEADER("<f4", "False", "(4611686018427387904,)"), 0, "too large"},
    {1, HEADER("|u1", "False", "(18446744073709551617,)"), 1, "too large"},
    {1, HEADER("<f4", "False", "(1000000000000,)"), 4, "less data"},
    {1, HEADER("<f4", "False", "(2,)"), 9, "more data"},
    {1, HEADER("<f4", "False", "(-1,)"), 4, "malformed"},
    {1, HEADER("<f4", "False", "(1 1)"), 4, "malformed"},
    {1, "{'descr': '<f4', 'shape': (1,)}", 4, "malformed"},
};

START_TEST(refuses_with_the_reason)
{
    file_image image =
        make_image(refusals[_i].version, refusals[_i].header, refusals[_i].data_bytes);
    ocl_array array;
    const char *problem = parse(&array, &image);
    ck_assert_ptr_nonnull(problem);
    assert_contains(problem, refusals[_i].reason);
    ck_assert_ptr_null(array.data);
}
END_TEST

START_TEST(refuses_every_truncation)
{
    file_image image = make_image(_i, HEADER("<i4", "False", "(2, 3)"), 24);
    while (image.size-- > 0) {
        ocl_array array;
        ck_assert_ptr_nonnull(parse(&array, &image));
    }
}
END_TEST

// Whatever is accepted must be an array of the very bytes that end the file.
START_TEST(survives_corruption)
{
    static const char telling[] = "0129(),:'\"{} \n\xff";
    unsigned seed = 2;
    int accepted = 0;
    for (int round = 0; round < 20000; round++) {
        file_image image = make_image(1 + round % 3, HEADER("<i4", "False", "(2, 3)"), 24);
        for (int change = 0; change <= round % 4; change++) {
            size_t byte = round % 5 ? (size_t)telling[random_below(&seed, sizeof telling)]
                                    : random_below(&seed, 256);
            image.bytes[random_below(&seed, image.size)] = (unsigned char)byte;
        }
        ocl_array array;
        if (parse(&array, &image))
            continue;
        size_t bytes = ocl_array_bytes(&array);
        ck_assert(bytes < image.size &&
                  !memcmp(array.data, image.bytes + image.size - bytes, bytes));
        ocl_array_free(&array);
        accepted++;
    }
    ck_assert(accepted > 0 && accepted < 10000);
}
END_TEST

START_TEST(gets_extreme_values_exactly)
{
    ocl_array array = {.type = OCL_ULONG, .count = 1, .data = (uint64_t[]){UINT64_MAX}};
    ck_assert(ocl_array_get(&array, 0) == 18446744073709551615.0L);
    const ocl_type signed_types[] = {OCL_CHAR, OCL_SHORT, OCL_INT, OCL_LONG};
    for (size_t i = 0; i < 4; i++) {
        array.type = signed_types[i];
        ck_assert(ocl_array_get(&array, 0) == -1);
    }
}
END_TEST

START_TEST(explains_file_problems)
{
    ocl_array array;
    ck_assert_pstr_eq(ocl_array_load(&array, "no-such.npy"), "there is no such file");
    ck_assert_pstr_eq(ocl_array_load(&array, "common"), "it is not a regular file");
    ck_assert_pstr_eq(ocl_array_load(&array, "Makefile"), "it is not a .npy file");
    ocl_array_make(&array, OCL_INT, 0, NULL);
    ck_assert_pstr_eq(ocl_array_save(&array, "no-such/a.npy"), "its folder does not exist");
    ocl_array_free(&array);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("arrays");
    tcase_add_test(tests, round_trips_every_type_and_rank);
    tcase_add_test(tests, writes_the_layout_of_version_1);
    tcase_add_loop_test(tests, reads_each_version_and_spelling, 1, 4);
    tcase_add_loop_test(tests, refuses_with_the_reason, 0, sizeof refusals / sizeof *refusals);
    tcase_add_loop_test(tests, refuses_every_truncation, 1, 4);
    tcase_add_test(tests, survives_corruption);
    tcase_add_test(tests, gets_extreme_values_exactly);
    tcase_add_test(tests, explains_file_problems);
    Suite *suite = suite_create("common/array");
    suite_add_tcase(suite, tests);
    return suite;
}
