// Each way in which a command can end, in each setting.
#include "fixture.h"

START_TEST(exit_status_and_both_streams_come_back)
{
    enter_setting(_i);
    const sandbox_request request =
        request_for(WORDS("sh", "-c", "echo a; echo b >&2; printf 'c\\0d' >/dev/stdout; exit 7"));
    const sandbox_outcome outcome = sandbox_run(&request);
    ck_assert_int_eq(outcome.ending, SANDBOX_EXITED);
    ck_assert_int_eq(outcome.code, 7);
    ck_assert_uint_eq(outcome.output_size, 7);
    ck_assert_mem_eq(outcome.output, "a\nb\nc\0d", 8);
    free(outcome.output);
}
END_TEST

START_TEST(abort_is_a_signal)
{
    enter_setting(_i);
    signal(SIGABRT, SIG_IGN);
    ck_assert_int_eq(attempt_ending("call_abort", "", SANDBOX_SIGNALED), SIGABRT);
    ck_assert_int_eq(attempt("abort_in_child", ""), SIGABRT);
    ck_assert_int_eq(rmdir("job"), 0); // it is empty: there is no core dump
}
END_TEST

// Each takes seconds, so each gets one setting.
static const char *const slow_actions[] = {"wait_for_the_end", "spin", "spin_deaf"};

START_TEST(time_is_limited)
{
    enter_setting(_i);
    const bool waits = _i == 0;
    sandbox_request request = request_for(WORDS(attempt_path, slow_actions[_i]));
    *(waits ? &request.limits.wall_seconds : &request.limits.cpu_seconds) = 1;
    const sandbox_outcome outcome = sandbox_run(&request);
    ck_assert_int_eq(outcome.ending, waits ? SANDBOX_WALL_LIMIT : SANDBOX_CPU_LIMIT);
    ck_assert((outcome.cpu_seconds < 0.5) == waits);
    free(outcome.output);
}
END_TEST

START_TEST(memory_is_limited)
{
    enter_setting(_i);
    attempt_ending("hold_memory", "80", SANDBOX_MEMORY_LIMIT);
    attempt_ending("hold_memory_in_four", "24", SANDBOX_MEMORY_LIMIT);
    attempt_ending("hold_memory_without_main_thread", "80", SANDBOX_MEMORY_LIMIT);
}
END_TEST

START_TEST(shared_memory_counts_once)
{
    enter_setting(_i);
    const sandbox_request request =
        request_for(WORDS(attempt_path, "share_memory_among_four", "40"));
    const sandbox_outcome outcome = sandbox_run(&request);
    ck_assert_int_eq(outcome.ending, SANDBOX_EXITED);
    ck_assert_uint_ge(outcome.peak_memory_bytes, (size_t)40 * MIB);
    free(outcome.output);
}
END_TEST

START_TEST(processes_and_threads_are_limited)
{
    enter_setting(_i);
    attempt_ending("start_processes", "", SANDBOX_PROCESS_LIMIT);
    attempt_ending("start_threads", "", SANDBOX_PROCESS_LIMIT);
    sandbox_request request = request_for(WORDS("sh", "-c", "sleep 0.1 | cat; echo done"));
    request.limits.processes = 3;
    expect_output(&request, "done\n");
}
END_TEST

START_TEST(a_file_is_limited)
{
    enter_setting(_i);
    const sandbox_request fits = request_for(WORDS("sh", "-c", "head -c 1048576 /dev/zero >a"));
    const sandbox_request too_large =
        request_for(WORDS("sh", "-c", "trap '' XFSZ; head -c 2000000 /dev/zero >b; true"));
    expect_output(&fits, "");
    expect_ending(&too_large, SANDBOX_DISK_LIMIT);
    expect_output(&fits, ""); // the next command is not blamed for b
}
END_TEST

START_TEST(the_folder_is_limited)
{
    enter_setting(_i);
    attempt_ending("fill_unnamed_files", "", SANDBOX_DISK_LIMIT);
    attempt_ending("fill_closed_folder", "", SANDBOX_DISK_LIMIT);
}
END_TEST

START_TEST(deep_folders_are_stopped_and_can_be_removed)
{
    enter_setting(_i);
    attempt_ending("nest_folders", "", SANDBOX_DISK_LIMIT);
    ck_assert_int_eq(run_outside(WORDS("rm", "-r", "job")), 0);
}
END_TEST

START_TEST(output_is_limited_to_the_byte)
{
    enter_setting(_i);
    const char *const sizes[] = {"1048576", "1048577", "9000000"};
    for (int i = 0; i < COUNT(sizes); i++) {
        const sandbox_request request = request_for(WORDS("head", "-c", sizes[i], "/dev/zero"));
        const sandbox_outcome outcome = sandbox_run(&request);
        ck_assert_int_eq(outcome.ending, i == 0 ? SANDBOX_EXITED : SANDBOX_OUTPUT_LIMIT);
        ck_assert_uint_eq(outcome.output_size, MIB);
        free(outcome.output);
    }
}
END_TEST

START_TEST(zero_means_no_limit)
{
    enter_setting(_i);
    const sandbox_request request = {.argv = WORDS("sh", "-c", "echo x >a; cat a"),
                                     .folder = "job"};
    expect_output(&request, "x\n");
}
END_TEST

static void expect_fault(const sandbox_request *request, const char *cause)
{
    const sandbox_outcome outcome = sandbox_run(request);
    ck_assert_int_eq(outcome.ending, SANDBOX_FAULT);
    ck_assert_msg(strstr(outcome.fault, cause), "'%s' lacks '%s'", outcome.fault, cause);
    ck_assert_str_eq(outcome.output, "");
    free(outcome.output);
}

START_TEST(faults_name_their_cause)
{
    enter_setting(_i);
    sandbox_request request = request_for(WORDS("no-such-program"));
    expect_fault(&request, "no-such-program: No such file");
    request.readable = WORDS("no-such-path");
    expect_fault(&request, "no-such-path");
    request.folder = "no-such-folder";
    expect_fault(&request, "no-such-folder");
    request.argv = NULL;
    expect_fault(&request, "lacks a command");
    setenv("CLKIT_SANDBOX_WITHOUT", "landlok", 1);
    expect_fault(&request, "CLKIT_SANDBOX_WITHOUT");
}
END_TEST

Suite *test_suite(void)
{
    const TTest *const tests[] = {exit_status_and_both_streams_come_back,
                                  abort_is_a_signal,

                                  memory_is_limited,
                                  shared_memory_counts_once,
                                  processes_and_threads_are_limited,
                                  a_file_is_limited,
                                  the_folder_is_limited,
                                  deep_folders_are_stopped_and_can_be_removed,
                                  output_is_limited_to_the_byte,
                                  zero_means_no_limit,
                                  faults_name_their_cause};
    Suite *suite = suite_create("sandbox outcomes");
    TCase *cases = add_in_each_setting(suite, tests, COUNT(tests));
    tcase_add_loop_test(cases, time_is_limited, 0, COUNT(slow_actions));
    return suite;
}
