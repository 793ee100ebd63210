// Choosing among the devices of a made-up machine. The four queries below replace the loader's.
#include <stdlib.h>

#include "fatal.h"
#include "ocl_device.h"
#include "suite.h"

struct _cl_device_id {
    const char *name;
    cl_device_type type;
};

struct _cl_platform_id {
    const char *name;
    cl_uint device_count;
    struct _cl_device_id *first;
};

static struct _cl_device_id machine[] = {
    {"Model 2 processor", CL_DEVICE_TYPE_CPU},
    {"Card 40 Ti", CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT},
    {"Card 40", CL_DEVICE_TYPE_GPU},
    {"Board", CL_DEVICE_TYPE_ACCELERATOR},
};
static struct _cl_platform_id drivers[] = {
    {"Empty", 0, NULL}, {"Portable", 1, &machine[0]}, {"Vendor", 3, &machine[1]}};
static cl_uint driver_count = 3;

static cl_int answer(const void *value, size_t size, size_t room, void *out, size_t *size_out)
{
    if (out && room < size)
        return CL_INVALID_VALUE;
    if (out)
        memcpy(out, value, size);
    if (size_out)
        *size_out = size;
    return CL_SUCCESS;
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *out, cl_uint *count)
{
    for (cl_uint i = 0; i < room && i < driver_count; i++)
        out[i] = &drivers[i];
    if (count)
        *count = driver_count;
    return driver_count > 0 ? CL_SUCCESS : -1001;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *out,
                      cl_uint *count)
{
    ck_assert(type == CL_DEVICE_TYPE_ALL);
    for (cl_uint i = 0; i < room && i < platform->device_count; i++)
        out[i] = &platform->first[i];
    if (count)
        *count = platform->device_count;
    return platform->device_count > 0 ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info property, size_t room, void *out,
                         size_t *size)
{
    ck_assert(property == CL_PLATFORM_NAME);
    return answer(platform->name, strlen(platform->name) + 1, room, out, size);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info property, size_t room, void *out,
                       size_t *size)
{
    if (property == CL_DEVICE_TYPE)
        return answer(&device->type, sizeof device->type, room, out, size);
    return answer(device->name, strlen(device->name) + 1, room, out, size);
}

static void reset_machine(void)
{
    driver_count = 3;
    unsetenv("OCL_DEVICE");
}

static void choose(const char *spec)
{
    ocl_choose_device(spec);
}

static const struct {
    const char *spec;
    size_t index;
} choices[] = {
    {NULL, 1},          {"", 1},     {"0", 0},      {"2", 2},    {"GPU", 1},     {"cpu", 0},
    {"accelerator", 3}, {"oArD", 3}, {"vendor", 1}, {"card", 1}, {"Card 40", 2}, {"card 40 ti", 1},
};

START_TEST(chooses_by_index_type_or_name)
{
    ck_assert_ptr_eq(ocl_choose_device(choices[_i].spec), &machine[choices[_i].index]);
}
END_TEST

START_TEST(prefers_the_flag_to_the_environment)
{
    setenv("OCL_DEVICE", "board", 1);
    ck_assert_ptr_eq(ocl_choose_device(NULL), &machine[3]);
    ck_assert_ptr_eq(ocl_choose_device("cpu"), &machine[0]);
}
END_TEST

START_TEST(falls_back_only_when_no_gpu_was_asked_for)
{
    driver_count = 2;
    ck_assert_ptr_eq(ocl_choose_device(NULL), &machine[0]);
    assert_contains(fatal_message(choose, "gpu"), "No OpenCL device matches \"gpu\"");
}
END_TEST

START_TEST(lists_the_devices_when_none_matches)
{
    assert_contains(fatal_message(choose, "4"), "2: Card 40 (gpu, Vendor)");
    assert_contains(fatal_message(choose, "18446744073709551616"), "0: Model 2 processor");
}
END_TEST

START_TEST(says_what_to_install)
{
    driver_count = (cl_uint)_i;
    assert_contains(fatal_message(choose, NULL), "pocl-opencl-icd");
}
END_TEST

START_TEST(takes_the_flag_in_both_forms)
{
    char *argv[] = {"lab", "--device", "gpu", "task", "--device=Card 40", "folder", NULL};
    int argc = 6;
    ck_assert_pstr_eq(ocl_take_device_flag(&argc, argv), "Card 40");
    ck_assert_int_eq(argc, 3);
    ck_assert(strcmp(argv[1], "task") == 0 && strcmp(argv[2], "folder") == 0 && !argv[3]);
    ck_assert_ptr_null(ocl_take_device_flag(&argc, argv));
}
END_TEST

static void take_flag(const char *flag)
{
    int argc = 2;
    ocl_take_device_flag(&argc, (char *[]){"lab", (char *)flag, NULL});
}

START_TEST(refuses_a_flag_without_a_value)
{
    assert_contains(fatal_message(take_flag, "--device"), "needs a value");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("devices");
    tcase_add_checked_fixture(tests, reset_machine, NULL);
    tcase_add_loop_test(tests, chooses_by_index_type_or_name, 0, sizeof choices / sizeof *choices);
    tcase_add_test(tests, prefers_the_flag_to_the_environment);
    tcase_add_test(tests, falls_back_only_when_no_gpu_was_asked_for);
    tcase_add_test(tests, lists_the_devices_when_none_matches);
    tcase_add_loop_test(tests, says_what_to_install, 0, 2);
    tcase_add_test(tests, takes_the_flag_in_both_forms);
    tcase_add_test(tests, refuses_a_flag_without_a_value);
    Suite *suite = suite_create("common/device");
    suite_add_tcase(suite, tests);
    return suite;
}
