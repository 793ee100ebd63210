// A server's forks are confined like any command, and leave nothing in the server.
#include <sys/socket.h>

#include "fixture.h"
#include "sandbox/server.h"

static int requests_seen;

static int entry(int argc, char **argv)
{
    requests_seen++;
    if (strcmp(argv[0], "count") == 0)
        printf("%d of %d, %s\n", requests_seen, argc, getenv("A"));
    if (strcmp(argv[0], "read") == 0)
        return open(argv[1], O_RDONLY) < 0 ? errno : 0;
    if (strcmp(argv[0], "use-descriptors") == 0)
        for (int descriptor = 3; descriptor < 64; descriptor++)
            if (fcntl(descriptor, F_GETFD) >= 0)
                return 1;
    if (strcmp(argv[0], "sleep") == 0)
        sleep(30);
    return 0;
}

// As sandbox_server_start() would, but without a second program.
static sandbox_server fork_server(void)
{
    int ends[2];
    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends), 0);
    fflush(NULL);
    const pid_t pid = fork();
    if (pid == 0) {
        close(ends[0]);
        dup2(ends[1], 3);
        sandbox_serve(entry);
        _exit(0);
    }
    close(ends[1]);
    return (sandbox_server){pid, ends[0]};
}

static sandbox_outcome ask(sandbox_server server, const char *const *argv, unsigned wall_seconds)
{
    sandbox_request request = request_for(argv);
    sandbox_outcome outcome;
    request.environment = WORDS("A=b c");
    request.limits.wall_seconds = wall_seconds;
    request.limits.memory_bytes = 0; // a fork of this test has the sanitizer's memory
    ck_assert(sandbox_server_run(server, &request, &outcome));
    ck_assert_str_eq(outcome.fault, "");
    return outcome;
}

static int status_of(sandbox_server server, const char *const *argv)
{
    const sandbox_outcome outcome = ask(server, argv, 200);
    ck_assert_int_eq(outcome.ending, SANDBOX_EXITED);
    free(outcome.output);
    return outcome.code;
}

START_TEST(forks_are_confined_and_change_nothing)
{
    enter_setting(_i);
    write_text("job/own", "");
    const sandbox_server server = fork_server();
    for (int i = 0; i < 2; i++) {
        const sandbox_outcome outcome = ask(server, WORDS("count", "", "x"), 200);
        ck_assert_str_eq(outcome.output, "1 of 3, b c\n");
        free(outcome.output);
    }
    ck_assert_int_eq(status_of(server, WORDS("use-descriptors")), 0);
    ck_assert_int_eq(status_of(server, WORDS("read", "/proc/self/cwd/own")), 0);
    if (settings[_i].files == FILES_CONFINED)
        ck_assert_int_eq(status_of(server, WORDS("read", "../secret")), EACCES);
    sandbox_server_stop(server);
}
END_TEST

START_TEST(a_fork_has_its_limits)
{
    enter_setting(0);
    const sandbox_server server = fork_server();
    const sandbox_outcome outcome = ask(server, WORDS("sleep"), 1);
    ck_assert_int_eq(outcome.ending, SANDBOX_WALL_LIMIT);
    free(outcome.output);
    sandbox_server_stop(server);
}
END_TEST

START_TEST(a_server_that_has_ended_gives_no_answer)
{
    enter_setting(0);
    const sandbox_server server = sandbox_server_start(WORDS("/bin/false"), WORDS("A=b"), "job");
    const sandbox_request request = request_for(WORDS("count"));
    sandbox_outcome outcome;
    ck_assert(!sandbox_server_run(server, &request, &outcome));
    ck_assert(!sandbox_server_run((sandbox_server){0}, &request, &outcome));
    sandbox_server_stop(server);
}
END_TEST

Suite *test_suite(void)
{
    const TTest *const tests[] = {forks_are_confined_and_change_nothing};
    Suite *suite = suite_create("sandbox server");
    TCase *cases = add_in_each_setting(suite, tests, COUNT(tests));
    tcase_add_test(cases, a_fork_has_its_limits);
    tcase_add_test(cases, a_server_that_has_ended_gives_no_answer);
    return suite;
}
