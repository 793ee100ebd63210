// Error codes, checked against the installed OpenCL headers.
#include <stdlib.h>

#include "fatal.h"
#include "ocl_error.h"
#include "suite.h"

// Checks each "#define CL_...SUFFIX -N" in the headers, and returns how many there were.
static int check_defined_codes(const char *headers, const char *suffix)
{
    char command[256];
    snprintf(command, sizeof command,
             "cd \"$(pkg-config --variable=includedir OpenCL)/CL\" &&"
             " grep -hE '^#define +CL_[A-Z0-9_]+%s +-[0-9]+' %s"
             " | grep -vE 'CL_BUILD_(NONE|ERROR|IN_PROGRESS) '", // states, not errors
             suffix, headers);
    FILE *defines = popen(command, "r"); // NOLINT(cert-env33-c): the command is fixed
    ck_assert_ptr_nonnull(defines);
    int count = 0;
    char name[100];
    char number[16];
    for (; fscanf(defines, " #define %99s %15s%*[^\n]", name, number) == 2; count++) {
        cl_int code = (cl_int)strtol(number, NULL, 10);
        ck_assert_str_eq(ocl_error_name(code), name);
        ck_assert_str_ne(ocl_error_cause(code), ocl_error_cause(12345));
    }
    ck_assert_int_eq(pclose(defines), 0);
    return count;
}

START_TEST(names_every_core_code)
{
    ck_assert_int_ge(check_defined_codes("cl.h", ""), 60);
    ck_assert_str_eq(ocl_error_name(CL_SUCCESS), "CL_SUCCESS");
}
END_TEST

START_TEST(names_every_khronos_code)
{
    ck_assert_int_ge(check_defined_codes("*.h", "_KHR"), 4);
}
END_TEST

START_TEST(describes_an_unknown_code)
{
    ck_assert_str_eq(ocl_error_name(-9999), "an unknown code");
    assert_contains(ocl_error_cause(-9999), "vendor");
}
END_TEST

static void fail_a_call(const char *call)
{
    ocl_check_at(CL_INVALID_KERNEL_ARGS, call, "host.c", 42);
}

START_TEST(reports_place_call_name_and_cause)
{
    const char *message = fatal_message(fail_a_call, "launch(n %s 2)");
    assert_contains(message, "host.c:42: launch(n %s 2) failed with CL_INVALID_KERNEL_ARGS (-52)");
    assert_contains(message, ocl_error_cause(CL_INVALID_KERNEL_ARGS));
}
END_TEST

START_TEST(makes_a_checked_call_once)
{
    int calls = 0;
    OCL_CHECK(calls++);
    ck_assert_int_eq(calls, 1);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("errors");
    tcase_add_test(tests, names_every_core_code);
    tcase_add_test(tests, names_every_khronos_code);
    tcase_add_test(tests, describes_an_unknown_code);
    tcase_add_test(tests, reports_place_call_name_and_cause);
    tcase_add_test(tests, makes_a_checked_call_once);
    Suite *suite = suite_create("common/error");
    suite_add_tcase(suite, tests);
    return suite;
}
