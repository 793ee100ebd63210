// What a command cannot do, in each setting. Each target is a file, a process or a loopback
// listener that the test made. Where it can, a test shows that the action works with no sandbox.
#include <arpa/inet.h>
#include <linux/landlock.h>
#include <sys/file.h>
#include <sys/syscall.h>

#include "fixture.h"

static void expect_refused_only_inside(const char *action, const char *target)
{
    ck_assert_msg(attempt(action, target) != 0, "%s worked in the sandbox", action);
    ck_assert_int_eq(chdir("job"), 0);
    ck_assert_msg(run_outside(WORDS(attempt_path, action, target)) == 0, "%s never works", action);
    ck_assert_int_eq(chdir(".."), 0);
}

// The kernel's own answer, lowered to what the setting allows.
static int expected_landlock_abi(int index)
{
    const long offered =
        syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    const int highest = settings[index].highest_landlock_abi;
    return offered < 0 ? 0 : offered < highest ? (int)offered : highest;
}

// The weak settings are shown to be weak, so a test that passes over one loses nothing.
START_TEST(each_setting_has_its_strength)
{
    enter_setting(_i);
    const sandbox_setting expected = settings[_i];
    ck_assert_int_eq(attempt("read_file", "../secret"), expected.files == FILES_OPEN ? 0 : EACCES);
    ck_assert_int_eq(chmod("secret", 0644), 0);
    ck_assert_int_eq(attempt("read_file", "../secret"),
                     expected.files == FILES_CONFINED ? EACCES : 0);

    const sandbox_protections has = sandbox_probe();
    ck_assert_int_eq(sandbox_is_strong(has), expected.files == FILES_CONFINED);
    ck_assert_int_eq(has.own_user, expected.own_user);
    ck_assert_int_eq(has.landlock_abi, expected_landlock_abi(_i));
    ck_assert(!has.namespaces || !strstr(expected.without, "namespaces"));
}
END_TEST

START_TEST(files_outside_are_closed)
{
    enter_setting(_i);
    ck_assert_int_eq(attempt("create_file", "inside"), 0);
    if (settings[_i].files == FILES_OPEN)
        return;
    ck_assert_int_eq(symlink("../secret", "job/shortcut"), 0);
    expect_refused_only_inside("read_file", "shortcut");
    expect_refused_only_inside("read_file", "../secret");
    expect_refused_only_inside("write_file", "../secret");
    expect_refused_only_inside("create_file", "../new");
    expect_refused_only_inside("remove_file", "../secret");
}
END_TEST

START_TEST(files_move_only_inside)
{
    enter_setting(_i);
    ck_assert(mkdir("job/inner", 0700) == 0 && symlink("..", "job/up") == 0);
    write_text("job/inner/a", "text");
    ck_assert_int_eq(attempt("move_here", "inner/a"), 0);
    ck_assert_int_eq(attempt("move_away", "/proc/self/cwd/inner/b"), 0);
    ck_assert_int_eq(attempt("move_here", "inner/a"), ENOENT);
    ck_assert_int_eq(access("job/inner/b", F_OK), 0);
    if (settings[_i].files == FILES_OPEN)
        return;
    expect_refused_only_inside("move_here", "../secret");
    expect_refused_only_inside("move_away", "up/secret");
    expect_refused_only_inside("move_here", "up/secret");
    ck_assert_int_ne(attempt("move_away", ".."), 0);
}
END_TEST

START_TEST(readable_paths_cannot_be_written)
{
    enter_setting(_i);
    ck_assert_int_eq(chmod("secret", 0644), 0);
    if (settings[_i].files == FILES_CONFINED)
        ck_assert_int_eq(attempt("read_file", "../secret"), EACCES);
    sandbox_request request = request_for(WORDS("cat", "../secret"));
    request.readable = WORDS("secret");
    expect_output(&request, "the answer");
    request.argv = WORDS("sh", "-c", "echo x >>../secret");
    if (settings[_i].files != FILES_OPEN)
        ck_assert_int_ne(expect_ending(&request, SANDBOX_EXITED), 0);
}
END_TEST

// Modes allow all of these, so only Landlock or the broker can refuse them.
START_TEST(files_open_to_everyone_are_closed_too)
{
    enter_setting(_i);
    if (settings[_i].files != FILES_CONFINED)
        return;
    ck_assert(chmod(".", 0777) == 0 && chmod("secret", 0666) == 0 && mkdir("empty", 0777) == 0);
    const char *const scripts[] = {"cat ../secret",
                                   "ls ..",
                                   "cd .. && cat secret",
                                   "cat /proc/self/cwd/../secret",
                                   "cat \"/proc/self/root$HOME/../secret\"",
                                   "ln -sf ../secret a && cat a",
                                   "ln -sf ../made b && echo x >b",
                                   "echo x >>../secret",
                                   "mkdir ../folder",
                                   "mkfifo ../pipe",
                                   "ln -s job ../link",
                                   "rmdir ../empty",
                                   "rm ../secret"};
    for (int i = 0; i < COUNT(scripts); i++) {
        const sandbox_request request = request_for(WORDS("sh", "-c", scripts[i]));
        ck_assert_msg(expect_ending(&request, SANDBOX_EXITED) != 0, "%s worked", scripts[i]);
    }
    const sandbox_request inside = request_for(
        WORDS("sh", "-c",
              "mkdir -p \"$HOME/d/e/\" && echo x >d/e/f && ln -s d/e g && mkfifo d/p && "
              "cat g/f >/dev/stdout && rm -r d && ls"));
    expect_output(&inside, "x\na\nb\ng\n");
}
END_TEST

START_TEST(a_path_that_changes_while_it_is_opened_gains_nothing)
{
    enter_setting(_i);
    ck_assert_int_eq(chmod("secret", 0644), 0);
    write_text("job/secret", "");
    if (settings[_i].files == FILES_CONFINED)
        expect_refused_only_inside("swap_path", "");
}
END_TEST

START_TEST(a_closed_parent_folder_opens_nothing_more)
{
    enter_setting(_i);
    ck_assert_int_eq(chmod(".", 0700), 0);
    const sandbox_request request =
        request_for(WORDS("sh", "-c", "echo x >\"$HOME/a\" && test -r \"$HOME/a\" && cat a"));
    if (settings[_i].own_user && expected_landlock_abi(_i) == 0) {
        expect_ending(&request, SANDBOX_FAULT);
        return;
    }
    expect_output(&request, "x\n");
    if (settings[_i].files == FILES_CONFINED) {
        expect_refused_only_inside("read_file", "../secret");
        expect_refused_only_inside("write_file", "../secret");
    }
}
END_TEST

START_TEST(attributes_cannot_change)
{
    enter_setting(_i);
    ck_assert_int_eq(attempt("change_attribute", "../secret"), EPERM);
    const char *const actions[] = {"change_mode",   "change_owner",     "change_times",
                                   "truncate_file", "truncate_on_open", "link_file"};
    for (int i = 0; i < COUNT(actions); i++)
        expect_refused_only_inside(actions[i], "../secret");
}
END_TEST

START_TEST(there_is_no_network)
{
    enter_setting(_i);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    ck_assert(bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, 4) == 0);
    ck_assert_int_eq(getsockname(listener, (struct sockaddr *)&address, &size), 0);
    char port[16];
    snprintf(port, sizeof port, "%d", ntohs(address.sin_port));
    expect_refused_only_inside("connect_to_port", port);
    expect_refused_only_inside("open_local_socket", "");

    sandbox_request with_gpu = request_for(WORDS(attempt_path, "connect_to_port", port));
    with_gpu.allow_gpu = true;
    ck_assert_int_ne(expect_ending(&with_gpu, SANDBOX_EXITED), 0);
}
END_TEST

START_TEST(other_processes_are_out_of_reach)
{
    enter_setting(_i);
    signal(SIGUSR1, SIG_IGN);
    const pid_t bystander = fork();
    ck_assert_int_ge(bystander, 0);
    if (bystander == 0)
        _exit((int)sleep(200));
    char id[16], environment[64];
    snprintf(id, sizeof id, "%d", bystander);
    snprintf(environment, sizeof environment, "/proc/%d/environ", bystander);
    const char *const actions[] = {"signal_process",    "signal_thread", "queue_signal",
                                   "direct_io_signals", "change_limit",  "change_priority"};
    for (int i = 0; i < COUNT(actions); i++)
        expect_refused_only_inside(actions[i], id);
    ck_assert_int_eq(attempt("trace_process", id), EPERM);
    ck_assert_int_eq(attempt("read_memory", id), EPERM);
    if (settings[_i].files != FILES_OPEN)
        expect_refused_only_inside("read_file", environment);
    kill(bystander, SIGKILL);
}
END_TEST

START_TEST(children_can_be_killed_where_signals_are_confined)
{
    enter_setting(_i);
    // Whether there are namespaces depends on the machine, and either answer has its assertion.
    const bool confined =
        settings[_i].own_user || sandbox_probe().namespaces || expected_landlock_abi(_i) >= 6;
    ck_assert_int_eq(attempt("kill_child", ""), confined ? SIGTERM : EPERM);
}
END_TEST

START_TEST(kernel_services_are_closed)
{
    enter_setting(_i);
    const char *const absent[] = {"share_memory", "use_keyring", "use_io_uring", "clone_user"};
    for (int i = 0; i < COUNT(absent); i++)
        ck_assert_int_eq(attempt(absent[i], ""), ENOSYS);
    ck_assert_int_eq(attempt("unshare_user", ""), EPERM);
    ck_assert_int_eq(attempt("mount_nothing", ""), EPERM);
}
END_TEST

START_TEST(nothing_is_inherited)
{
    enter_setting(_i);
    const int secret = open("secret", O_RDONLY);
    ck_assert(dup2(secret, 50) == 50 && dup2(secret, 0) == 0);
    expect_refused_only_inside("use_descriptor", "50");
    ck_assert_int_eq(attempt("use_descriptor", "3"), EBADF);
    sandbox_request request = request_for(WORDS("cat"));
    expect_output(&request, "");

    char expected[256], folder[128];
    ck_assert_ptr_nonnull(getcwd(folder, sizeof folder));
    snprintf(expected, sizeof expected,
             "A=b c\nHOME=/h\nPATH=/usr/local/bin:/usr/bin:/bin\nTMPDIR=%s/job\nLC_ALL=C\n",
             folder);
    request.argv = WORDS("env");
    request.environment = WORDS("A=b c", "HOME=/h");
    expect_output(&request, expected);

    request.argv = WORDS("grep", "-E", "^(CapPrm|NoNewPrivs|SigBlk)", "/proc/self/status");
    expect_output(&request,
                  "SigBlk:\t0000000000000000\nCapPrm:\t0000000000000000\nNoNewPrivs:\t1\n");
}
END_TEST

START_TEST(nothing_outlives_the_call)
{
    enter_setting(_i);
    ck_assert_int_eq(attempt("linger", ""), 0);
    ck_assert_int_eq(access("job/ready", F_OK), 0);
    ck_assert_int_eq(flock(open("job/lock", O_RDONLY), LOCK_EX | LOCK_NB), 0);
    ck_assert_int_ne(access("job/survived", F_OK), 0);
}
END_TEST

static void kill_a_grader_with(int signal_number)
{
    unlink("job/ready");
    const pid_t grader = fork();
    ck_assert_int_ge(grader, 0);
    if (grader == 0) {
        setpgid(0, 0);
        signal(SIGINT, SIG_DFL);
        _exit(attempt("linger_and_wait", ""));
    }
    while (access("job/ready", F_OK) != 0) {
        ck_assert_int_eq(waitpid(grader, NULL, WNOHANG), 0);
        usleep(2000);
    }
    ck_assert_int_eq(kill(-grader, signal_number), 0); // the whole group, as a terminal does
    while (wait(NULL) > 0)                             // the grader, then its supervisor
        continue;
    const int lock = open("job/lock", O_RDONLY);
    ck_assert_int_eq(flock(lock, LOCK_EX | LOCK_NB), 0);
    ck_assert_int_ne(access("job/survived", F_OK), 0);
    close(lock);
}

START_TEST(nothing_outlives_the_grader)
{
    enter_setting(_i);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    kill_a_grader_with(SIGKILL);
    kill_a_grader_with(SIGINT);
}
END_TEST

static mode_t mode_of_own(const char *path)
{
    struct stat status;
    ck_assert_int_eq(lstat(path, &status), 0);
    ck_assert_uint_eq(status.st_uid, geteuid());
    return status.st_mode & ALLPERMS;
}

START_TEST(the_folder_comes_back_usable)
{
    enter_setting(_i);
    ck_assert_int_eq(chmod("secret", 0200), 0);
    ck_assert_int_eq(link("secret", "job/second-name"), 0);
    ck_assert_int_eq(attempt("leave_odd_files", "../secret"), 0);
    ck_assert_int_eq(attempt("read_file", "unreadable"), 0);
    ck_assert_uint_eq(mode_of_own("job"), 0700);
    ck_assert_uint_eq(mode_of_own("job/closed"), 0700);
    ck_assert_uint_eq(mode_of_own("job/set-id"), 0755);
    ck_assert_uint_eq(mode_of_own("job/pipe"), 0600);
    ck_assert_uint_eq(mode_of_own("job/link"), 0777);
    ck_assert_uint_eq(mode_of_own("secret"), 0200); // neither kind of link was followed
}
END_TEST

START_TEST(the_probe_follows_the_setting)
{
    enter_setting(_i);
    ck_assert(sandbox_probe().seccomp);
    const int abi = sandbox_probe().landlock_abi;
    setenv("CLKIT_SANDBOX_WITHOUT", "landlock-abi=1", 1);
    ck_assert(abi == 0 || sandbox_probe().landlock_abi == 1);
    setenv("CLKIT_SANDBOX_WITHOUT", "user,landlock,namespaces", 1);
    const sandbox_protections has = sandbox_probe();
    ck_assert(has.seccomp && !has.own_user && !has.namespaces && has.landlock_abi == 0);
    ck_assert(has.broker && sandbox_is_strong(has));
    setenv("CLKIT_SANDBOX_WITHOUT", "landlock,broker", 1);
    ck_assert(!sandbox_is_strong(sandbox_probe()));
}
END_TEST

Suite *test_suite(void)
{
    const TTest *const tests[] = {each_setting_has_its_strength,
                                  files_outside_are_closed,
                                  files_move_only_inside,
                                  readable_paths_cannot_be_written,
                                  a_closed_parent_folder_opens_nothing_more,
                                  attributes_cannot_change,
                                  there_is_no_network,
                                  other_processes_are_out_of_reach,
                                  children_can_be_killed_where_signals_are_confined,
                                  kernel_services_are_closed,
                                  nothing_is_inherited,
                                  nothing_outlives_the_call,
                                  nothing_outlives_the_grader,
                                  the_folder_comes_back_usable,
                                  the_probe_follows_the_setting,
                                  files_open_to_everyone_are_closed_too,
                                  a_path_that_changes_while_it_is_opened_gains_nothing};
    Suite *suite = suite_create("sandbox protections");
    add_in_each_setting(suite, tests, COUNT(tests));
    return suite;
}
