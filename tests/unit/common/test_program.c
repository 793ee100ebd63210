// Reading, building and timing kernels, on PoCL.
#include <stdlib.h>

#include "fatal.h"
#include "ocl.h"
#include "suite.h"

// PoCL keeps its compiler's memory to the end, which LeakSanitizer would call a leak.
int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void)
{
    return 1;
}

static const char source_path[] = "build/tests/common/kernel.cl";

static void write_source(const char *bytes, size_t size)
{
    FILE *file = fopen(source_path, "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fwrite(bytes, 1, size, file), size);
    fclose(file);
}

static ocl_session open_pocl(void)
{
    setenv("POCL_CACHE_DIR", "build/tests/common/pocl-cache", 1);
    return ocl_open(ocl_choose_device("Portable Computing Language"));
}

static cl_program build_text(const ocl_session *session, const char *text, const char *options)
{
    write_source(text, strlen(text));
    return ocl_build_file(session, source_path, options);
}

static void read_source(const char *path)
{
    free(ocl_read_source(path));
}

START_TEST(reads_files_of_any_length)
{
    static char text[40000];
    const size_t lengths[] = {0, 1, 16383, 16384, 16385, sizeof text};
    memset(text, 'x', sizeof text);
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        write_source(text, lengths[i]);
        char *source = ocl_read_source(source_path);
        ck_assert_uint_eq(strlen(source), lengths[i]);
        free(source);
    }
}
END_TEST

START_TEST(explains_a_file_that_it_cannot_read)
{
    assert_contains(fatal_message(read_source, "no-such.cl"), "no-such.cl: No such file");
    assert_contains(fatal_message(read_source, "common"), "Is a directory");
    write_source("\xff\xfek\0", 4);
    assert_contains(fatal_message(read_source, source_path), "UTF-8");
}
END_TEST

START_TEST(builds_windows_text_as_version_1_2)
{
    ocl_session session = open_pocl();
    cl_program program = build_text(&session, "\xef\xbb\xbfkernel void k(void)\r\n{}\r\n", NULL);
    char options[100];
    OCL_CHECK(clGetProgramBuildInfo(program, session.device, CL_PROGRAM_BUILD_OPTIONS,
                                    sizeof options, options, NULL));
    ck_assert_str_eq(options, "-cl-std=CL1.2");
    OCL_CHECK(clReleaseProgram(program));

    program = build_text(&session, "#if __OPENCL_C_VERSION__ != WANTED\n#error\n#endif\n",
                         "-DWANTED=120");
    OCL_CHECK(clReleaseProgram(program));
    ocl_close(&session);
    ck_assert_ptr_null(session.context);
}
END_TEST

static void build_or_stop(const char *text)
{
    ocl_session session = open_pocl();
    build_text(&session, text, NULL);
}

START_TEST(prints_the_log_of_a_failed_build)
{
    const char *message = fatal_message(build_or_stop, "kernel void k(void) { misspelt = 1; }");
    assert_contains(message, "kernel.cl did not build");
    assert_contains(message, "undeclared identifier 'misspelt'");
    assert_contains(message, "CL_BUILD_PROGRAM_FAILURE");
}
END_TEST

START_TEST(times_an_event_by_the_device_clock)
{
    enum { BYTES = 1 << 22 };
    ocl_session session = open_pocl();
    cl_mem buffer = clCreateBuffer(session.context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    cl_event event;
    OCL_CHECK(clEnqueueFillBuffer(session.queue, buffer, "x", 1, 0, BYTES, 0, NULL, &event));
    double milliseconds = ocl_event_ms(event);

    cl_ulong start;
    cl_ulong end;
    OCL_CHECK(
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    OCL_CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    ck_assert_double_eq_tol(milliseconds * 1e6, (double)(end - start), 0.5);
    OCL_CHECK(clReleaseEvent(event));
    OCL_CHECK(clReleaseMemObject(buffer));
    ocl_close(&session);
}
END_TEST

START_TEST(chooses_a_real_device_by_its_full_name)
{
    ocl_session session = open_pocl();
    char *name = ocl_device_text(session.device, CL_DEVICE_NAME);
    ck_assert_ptr_eq(ocl_choose_device(name), session.device);
    free(name);
    ocl_close(&session);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("programs");
    tcase_add_test(tests, reads_files_of_any_length);
    tcase_add_test(tests, explains_a_file_that_it_cannot_read);
    tcase_add_test(tests, builds_windows_text_as_version_1_2);
    tcase_add_test(tests, prints_the_log_of_a_failed_build);
    tcase_add_test(tests, times_an_event_by_the_device_clock);
    tcase_add_test(tests, chooses_a_real_device_by_its_full_name);
    Suite *suite = suite_create("common/program");
    suite_add_tcase(suite, tests);
    return suite;
}
