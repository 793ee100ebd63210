// What the grader needs of the sandbox, in each setting: compilers, OpenCL and overlapping calls.
#include <glob.h>
#include <pthread.h>

#include "fixture.h"

enum { THREADS = 4, CALLS_EACH = 5 };

static sandbox_request roomy_request(const char *const *argv)
{
    sandbox_request request = request_for(argv);
    request.limits.memory_bytes = (size_t)2048 * MIB;
    request.limits.processes = 16 + 2 * (unsigned)sysconf(_SC_NPROCESSORS_CONF);
    request.limits.file_bytes = request.limits.disk_bytes = (size_t)64 * MIB;
    return request;
}

// `pattern` finds the .icd file or the library of one implementation.
static void run_vector_add_on(const char *pattern)
{
    glob_t found;
    ck_assert_msg(glob(pattern, GLOB_BRACE, NULL, &found) == 0, "nothing matches %s", pattern);
    char vendor[256];
    snprintf(vendor, sizeof vendor, "OCL_ICD_VENDORS=%s", found.gl_pathv[0]);
    globfree(&found);
    sandbox_request request = roomy_request(WORDS("./vector_add"));
    request.environment = WORDS(vendor, "ASAN_OPTIONS=detect_leaks=0");
    expect_output(&request, "");
}

START_TEST(a_sanitized_opencl_program_compiles_and_runs)
{
    enter_setting(_i);
    sandbox_request compile =
        roomy_request(WORDS("gcc", "-g", "-fsanitize=address,undefined", "../../vector_add.c",
                            "-lOpenCL", "-o", "vector_add"));
    compile.readable = WORDS("../vector_add.c");
    expect_output(&compile, "");
    // PoCL takes seconds, so it gets the oldest Landlock and root's full set of layers.
    if (_i == 2 || _i == ORDINARY_SETTINGS)
        run_vector_add_on("/etc/OpenCL/vendors/pocl*.icd");
}
END_TEST

START_TEST(the_compiler_cannot_include_a_secret)
{
    enter_setting(_i);
    write_text("job/peek.c", "#include \"../secret\"\n");
    const sandbox_request request = roomy_request(WORDS("gcc", "-E", "peek.c"));
    const sandbox_outcome outcome = sandbox_run(&request);
    ck_assert_int_eq(outcome.ending, SANDBOX_EXITED);
    ck_assert(!strstr(outcome.output, "the answer") == (settings[_i].files != FILES_OPEN));
    free(outcome.output);
}
END_TEST

typedef struct {
    char folder[16];
    int wrong_outcomes;
} caller;

static void *call_repeatedly(void *argument)
{
    caller *self = argument;
    const sandbox_request request = {.argv = WORDS("printf", self->folder), .folder = self->folder};
    for (int i = 0; i < CALLS_EACH; i++) {
        const sandbox_outcome outcome = sandbox_run(&request);
        self->wrong_outcomes +=
            outcome.ending != SANDBOX_EXITED || strcmp(outcome.output, self->folder) != 0;
        free(outcome.output);
    }
    return NULL;
}

START_TEST(calls_from_threads_stay_apart)
{
    enter_setting(_i);
    caller callers[THREADS] = {0};
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        snprintf(callers[i].folder, sizeof callers[i].folder, "job-%d", i);
        ck_assert_int_eq(mkdir(callers[i].folder, 0700), 0);
        ck_assert_int_eq(pthread_create(&threads[i], NULL, call_repeatedly, &callers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        ck_assert_int_eq(callers[i].wrong_outcomes, 0);
    }
}
END_TEST

static unsigned long user_of_a_call(void)
{
    const sandbox_request request = request_for(WORDS("id", "-u"));
    const sandbox_outcome outcome = sandbox_run(&request);
    const unsigned long user = strtoul(outcome.output, NULL, 10);
    free(outcome.output);
    return user;
}

START_TEST(root_gives_each_call_its_own_user)
{
    enter_setting(_i);
    const unsigned long first = user_of_a_call(), second = user_of_a_call();
    if (settings[_i].own_user)
        ck_assert(first != 0 && second != 0 && first != second);
    else
        ck_assert(first == geteuid() && second == geteuid());
}
END_TEST

Suite *test_suite(void)
{
    const TTest *const tests[] = {a_sanitized_opencl_program_compiles_and_runs,
                                  the_compiler_cannot_include_a_secret,
                                  calls_from_threads_stay_apart, root_gives_each_call_its_own_user};
    Suite *suite = suite_create("sandbox workloads");
    add_in_each_setting(suite, tests, COUNT(tests));
    return suite;
}
