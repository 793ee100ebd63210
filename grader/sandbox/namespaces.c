// Namespaces, where the system allows them. They hide other processes, and they end the command's
// processes even if the supervisor itself is killed.
#include "sandbox/job.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

static bool map_to_itself(const char *file, unsigned id)
{
    char line[32];
    snprintf(line, sizeof line, "%u %u 1", id, id);
    return write_small_file(file, line);
}

// An ordinary user needs a user namespace to make the others.
static bool enter_user_namespace(void)
{
    const uid_t user = geteuid();
    const gid_t group = getegid();
    prctl(PR_SET_DUMPABLE, 1); // or root would own the files below
    return unshare(CLONE_NEWUSER) == 0 && write_small_file("/proc/self/setgroups", "deny") &&
           map_to_itself("/proc/self/uid_map", user) && map_to_itself("/proc/self/gid_map", group);
}

static bool unshare_process_ids(void)
{
    return (geteuid() == 0 || enter_user_namespace()) && unshare(CLONE_NEWPID) == 0;
}

// 0 if the step works, and -1 if there is no child to try it.
static int status_in_child(bool (*step)(void))
{
    const pid_t child = fork();
    if (child == 0)
        _exit(step() ? 0 : 1);
    int status = -1;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

// A half-made user namespace cannot be left, so a child tries first, once for each user.
bool namespaces_available(void)
{
    static atomic_llong works_for = -1, fails_for = -1;
    const long long user = geteuid();
    if (user == works_for || user == fails_for)
        return user == works_for;
    const int status = status_in_child(unshare_process_ids);
    if (status >= 0)
        atomic_store(status == 0 ? &works_for : &fails_for, user);
    return status == 0;
}

static bool root_keeps_its_name(void)
{
    const place root = place_of_handle(open("/", O_PATH));
    char name[2];
    return unshare(CLONE_NEWNS) != 0 || readlink(root.path, name, sizeof name) == 1;
}

// In a chroot, a file in another mount namespace goes by its name outside the chroot. Only root
// can get that far there.
bool namespaces_keep_names(void)
{
    return geteuid() != 0 || status_in_child(root_keeps_its_name) == 0;
}

// Process 1 ignores signals that it does not handle, abort()'s too, so the command cannot be it.
static _Noreturn void run_init(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_DUMPABLE, 0);
    close_descriptors_from(0);
    const struct sigaction reap_orphans = {.sa_handler = SIG_IGN};
    sigaction(SIGCHLD, &reap_orphans, NULL);
    for (;;)
        pause();
}

// Puts the caller's later children in a new namespace for process ids. Returns its init, or -1.
pid_t namespaces_start(void)
{
    const pid_t init = unshare_process_ids() ? fork() : -1;
    if (init == 0)
        run_init();
    return init;
}

// Each step may be refused, since seccomp and Landlock cover the same ground. The new /proc lists
// the command's processes alone, without init, whose command line is the grader's.
void namespaces_isolate(void)
{
    unshare(CLONE_NEWNET);
    unshare(CLONE_NEWIPC);
    if (unshare(CLONE_NEWNS) != 0 || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0)
        return;
    const unsigned long flags = MS_NOSUID | MS_NODEV | MS_NOEXEC;
    if (mount("proc", "/proc", "proc", flags, "hidepid=ptraceable") != 0)
        mount("proc", "/proc", "proc", flags, NULL);
}

// Since Linux 5.14, RLIMIT_NPROC counts each user namespace apart.
bool namespaces_count_processes(void)
{
    struct utsname system;
    if (geteuid() == 0 || uname(&system) != 0)
        return false;
    char *rest;
    const long major = strtol(system.release, &rest, 10);
    return major > 5 || (major == 5 && strtol(rest + 1, NULL, 10) >= 14);
}
