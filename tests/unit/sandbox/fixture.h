// What the sandbox's tests share: the settings to try, a temporary folder and the program `attempt`.
//
// Check runs each test in a process of its own, so a test may change its user and its folder.
// After enter_setting(), "job" is the sandbox's folder and "secret" is a file outside it.
#ifndef SANDBOX_FIXTURE_H
#define SANDBOX_FIXTURE_H

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sandbox/sandbox.h"
#include "suite.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

enum { MIB = 1 << 20, ORDINARY_ID = 64999, ORDINARY_SETTINGS = 6 };

typedef enum {
    FILES_OPEN,    // a command can use any file that the grader can
    FILES_BY_MODE, // only those whose modes let every user in
    FILES_CONFINED // only those that the request lists
} file_strength;

enum { ANY_ABI = 99 };

// What each value of CLKIT_SANDBOX_WITHOUT must give. It is written out from the sandbox's promise
// and never asked of the sandbox, which could otherwise pass a test by calling itself weak.
typedef struct {
    const char *without;
    file_strength files;
    bool own_user;
    int highest_landlock_abi;
} sandbox_setting;

static const sandbox_setting settings[] = {
    // For an ordinary user.
    {"", FILES_CONFINED, false, ANY_ABI},
    {"namespaces", FILES_CONFINED, false, ANY_ABI},
    {"namespaces,landlock-abi=1", FILES_CONFINED, false, 1},
    {"namespaces,landlock", FILES_CONFINED, false, 0},
    {"landlock", FILES_CONFINED, false, 0},
    {"namespaces,landlock,broker", FILES_OPEN, false, 0},
    // For root.
    {"", FILES_CONFINED, true, ANY_ABI},
    {"namespaces,landlock-abi=1", FILES_CONFINED, true, 1},
    {"namespaces,landlock", FILES_CONFINED, true, 0},
    {"user,landlock-abi=3", FILES_CONFINED, false, 3},
    {"user,landlock", FILES_CONFINED, false, 0},
    {"namespaces,landlock,broker", FILES_BY_MODE, true, 0},
};

static char root[] = "/tmp/clkit sandbox-XXXXXX";
static char attempt_path[64];

// Runs a command with no sandbox and returns its wait status.
static inline int run_outside(const char *const *argv)
{
    const pid_t child = fork();
    if (child == 0) {
        execvp(argv[0], (char *const *)argv);
        _exit(127);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status;
}

static inline void make_root(void)
{
    umask(022);
    ck_assert_ptr_nonnull(mkdtemp(root));
    ck_assert_int_eq(chmod(root, 0755), 0);
    snprintf(attempt_path, sizeof attempt_path, "%s/attempt", root);
    ck_assert_int_eq(run_outside(WORDS("gcc", "-D_GNU_SOURCE", "-pthread",
                                       "tests/unit/sandbox/attempt.c", "-o", attempt_path)),
                     0);
    ck_assert_int_eq(
        run_outside(WORDS("install", "-m644", "tests/unit/sandbox/vector_add.c", root)), 0);
}

static inline void remove_root(void)
{
    run_outside(WORDS("rm", "-rf", root));
}

static inline void write_text(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fputs(text, file);
    ck_assert_int_eq(fclose(file), 0);
}

static inline void become_ordinary(void)
{
    ck_assert_int_eq(chown(".", ORDINARY_ID, ORDINARY_ID), 0);
    ck_assert(setgroups(0, NULL) == 0 && setgid(ORDINARY_ID) == 0 && setuid(ORDINARY_ID) == 0);
    prctl(PR_SET_DUMPABLE, 1); // as after a login; LeakSanitizer needs it too
}

static inline void enter_setting(int index)
{
    char folder[] = "test-XXXXXX";
    ck_assert(chdir(root) == 0 && mkdtemp(folder) && chmod(folder, 0755) == 0);
    ck_assert_int_eq(chdir(folder), 0);
    if (index < ORDINARY_SETTINGS && geteuid() == 0)
        become_ordinary();
    setenv("CLKIT_SANDBOX_WITHOUT", settings[index].without, 1);
    ck_assert_int_eq(mkdir("job", 0700), 0);
    write_text("secret", "the answer");
    ck_assert_int_eq(chmod("secret", 0600), 0);
}

static inline sandbox_request request_for(const char *const *argv)
{
    static const char *const readable[] = {attempt_path, NULL};
    return (sandbox_request){.argv = argv,
                             .folder = "job",
                             .readable = readable,
                             .limits = {.cpu_seconds = 100,
                                        .wall_seconds = 200,
                                        .memory_bytes = (size_t)64 * MIB,
                                        .processes = 8,
                                        .file_bytes = MIB,
                                        .disk_bytes = (size_t)4 * MIB,
                                        .output_bytes = MIB}};
}

// Returns the outcome's code.
static inline int expect_ending(const sandbox_request *request, sandbox_ending ending)
{
    const sandbox_outcome outcome = sandbox_run(request);
    ck_assert_msg(outcome.ending == ending, "%s: ending %d, not %d; code %d; %s%.500s",
                  request->argv[1], outcome.ending, ending, outcome.code, outcome.fault,
                  outcome.output);
    free(outcome.output);
    return outcome.code;
}

static inline void expect_output(const sandbox_request *request, const char *expected)
{
    const sandbox_outcome outcome = sandbox_run(request);
    ck_assert_str_eq(outcome.fault, "");
    ck_assert_str_eq(outcome.output, expected);
    ck_assert_int_eq(outcome.ending, SANDBOX_EXITED);
    ck_assert_int_eq(outcome.code, 0);
    free(outcome.output);
}

static inline int attempt_ending(const char *action, const char *target, sandbox_ending ending)
{
    const sandbox_request request = request_for(WORDS(attempt_path, action, target));
    return expect_ending(&request, ending);
}

// Returns 0 if the action worked in the sandbox, or its errno.
static inline int attempt(const char *action, const char *target)
{
    return attempt_ending(action, target, SANDBOX_EXITED);
}

static inline TCase *add_in_each_setting(Suite *suite, const TTest *const *tests, int count)
{
    TCase *cases = tcase_create("settings");
    tcase_add_unchecked_fixture(cases, make_root, remove_root);
    const int setting_count = geteuid() == 0 ? COUNT(settings) : ORDINARY_SETTINGS;
    for (int i = 0; i < count; i++)
        tcase_add_loop_test(cases, tests[i], 0, setting_count);
    suite_add_tcase(suite, cases);
    return cases;
}

#endif
