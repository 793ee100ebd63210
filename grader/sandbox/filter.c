// The seccomp filter. A system call that is not listed fails with ENOSYS, as on an older kernel,
// so libraries fall back and future calls are closed. Nothing is killed for trying.
#include "sandbox/job.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sched.h>
#include <seccomp.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MAX_INSTRUCTIONS = 1024 };

static const char allowed_calls[] =
    // Files. Landlock judges the paths.
    "read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek sendfile "
    "copy_file_range open openat creat close close_range dup dup2 dup3 pipe pipe2 fcntl flock "
    "fsync fdatasync ftruncate fadvise64 stat lstat fstat newfstatat statx statfs fstatfs access "
    "faccessat faccessat2 readlink readlinkat getdents getdents64 getcwd chdir fchdir umask mkdir "
    "mkdirat rmdir unlink unlinkat rename renameat renameat2 symlink symlinkat mknod mknodat "
    // Memory.
    "brk mmap munmap mremap mprotect madvise msync mincore mlock munlock membarrier mbind "
    "get_mempolicy set_mempolicy "
    // Processes and threads. clone3 is absent because a filter cannot see its flags.
    "fork vfork execve execveat exit exit_group wait4 waitid futex set_tid_address "
    "set_robust_list rseq arch_prctl prctl sched_yield getrlimit setrlimit getrusage "
    // Signals. Other layers decide whom they reach.
    "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo rt_sigaction rt_sigprocmask rt_sigreturn "
    "rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack signalfd4 pause restart_syscall "
    // Time and waiting.
    "time times gettimeofday clock_gettime clock_getres nanosleep clock_nanosleep alarm getitimer "
    "setitimer timer_create timer_settime timer_gettime timer_getoverrun timer_delete "
    "timerfd_create timerfd_settime timerfd_gettime poll ppoll select pselect6 epoll_create "
    "epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd eventfd2 pidfd_open "
    // Questions.
    "getpid getppid gettid getpgid getpgrp getsid getuid geteuid getresuid getgid getegid "
    "getresgid getgroups capget getpriority getcpu getrandom uname sysinfo sched_getaffinity "
    "sched_getparam sched_getscheduler sched_get_priority_max sched_get_priority_min "
    // posix_spawn() may set the ids that it has already. No capability allows others.
    "setresuid setresgid";

// These fail with EPERM, which tells a reader more. A filter cannot see paths, so changes to a
// file's attributes are refused inside the folder too.
static const char forbidden_calls[] =
    "setsid setpgid socketpair connect ptrace process_vm_readv process_vm_writev chmod fchmod "
    "fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat setxattr lsetxattr "
    "fsetxattr removexattr lremovexattr fremovexattr truncate link linkat setpriority ioprio_set "
    "mount umount2 chroot unshare setns";

// NVIDIA's driver listens on a local socket. It still cannot connect or accept.
static const char gpu_calls[] = "ioctl memfd_create bind listen setsockopt getsockopt getsockname";

// Matches a call whose argument, under the mask, has the value. The kernel ignores the upper half
// of an int, so a rule that refuses must ignore it too.
typedef struct {
    int call;
    unsigned argument;
    uint64_t mask, value;
} argument_rule;

#define NEW_NAMESPACES                                                                             \
    (CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER | CLONE_NEWPID |  \
     CLONE_NEWNET)

static const argument_rule allowed_arguments[] = {
    {SCMP_SYS(clone), 0, NEW_NAMESPACES | CLONE_PARENT, 0},
    {SCMP_SYS(prlimit64), 0, UINT32_MAX, 0}, // process 0 is the caller
    {SCMP_SYS(sched_setaffinity), 0, UINT32_MAX, 0},
};

static const argument_rule plain_ioctls[] = {
    {SCMP_SYS(ioctl), 1, UINT32_MAX, TCGETS},   {SCMP_SYS(ioctl), 1, UINT32_MAX, TIOCGWINSZ},
    {SCMP_SYS(ioctl), 1, UINT32_MAX, FIONREAD}, {SCMP_SYS(ioctl), 1, UINT32_MAX, FIONBIO},
    {SCMP_SYS(ioctl), 1, UINT32_MAX, FIOCLEX},  {SCMP_SYS(ioctl), 1, UINT32_MAX, FIONCLEX},
};

static const argument_rule refused_arguments[] = {
    // Ways to empty a file or hold it open that an older Landlock does not check.
    {SCMP_SYS(open), 1, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC},
    {SCMP_SYS(openat), 2, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC},
    {SCMP_SYS(open), 1, O_ACCMODE, O_ACCMODE},
    {SCMP_SYS(openat), 2, O_ACCMODE, O_ACCMODE},
    // Ways to have the kernel signal or stall another process.
    {SCMP_SYS(fcntl), 1, UINT32_MAX, F_SETOWN},
    {SCMP_SYS(fcntl), 1, UINT32_MAX, F_SETOWN_EX},
    {SCMP_SYS(fcntl), 1, UINT32_MAX, F_SETLEASE},
    // Ways to hide from the supervisor or outlive it.
    {SCMP_SYS(prctl), 0, UINT32_MAX, PR_SET_DUMPABLE},
    {SCMP_SYS(prctl), 0, UINT32_MAX, PR_SET_PDEATHSIG},
    // With a GPU most ioctls are allowed, but not the families for file systems and sockets.
    {SCMP_SYS(ioctl), 1, 0xff00, 'f' << 8},
    {SCMP_SYS(ioctl), 1, 0xff00, 'X' << 8},
    {SCMP_SYS(ioctl), 1, 0xff00, 0x9400},
    {SCMP_SYS(ioctl), 1, 0xff00, 0x8900},
};

// Skips the names that this architecture lacks.
static bool add_calls(scmp_filter_ctx context, uint32_t action, const char *names)
{
    while (*names) {
        const size_t length = strcspn(names, " ");
        char name[32];
        snprintf(name, sizeof name, "%.*s", (int)length, names);
        const int call = seccomp_syscall_resolve_name(name);
        if (call >= 0 && seccomp_rule_add(context, action, call, 0) != 0)
            return false;
        names += length + (names[length] == ' ');
    }
    return true;
}

static bool add_rules(scmp_filter_ctx context, uint32_t action, const argument_rule *rules,
                      size_t count)
{
    for (const argument_rule *rule = rules; rule < rules + count; rule++) {
        const struct scmp_arg_cmp test = {rule->argument, SCMP_CMP_MASKED_EQ, rule->mask,
                                          rule->value};
        if (rule->call >= 0 && seccomp_rule_add_array(context, action, rule->call, 1, &test) != 0)
            return false;
    }
    return true;
}

static bool add_gpu_calls(scmp_filter_ctx context)
{
    const struct scmp_arg_cmp local_packets[] = {{0, SCMP_CMP_EQ, AF_UNIX, 0},
                                                 {1, SCMP_CMP_MASKED_EQ, 0xf, SOCK_SEQPACKET}};
    return add_calls(context, SCMP_ACT_ALLOW, gpu_calls) &&
           seccomp_rule_add_array(context, SCMP_ACT_ALLOW, SCMP_SYS(socket), 2, local_packets) == 0;
}

static bool add_allowed(scmp_filter_ctx context, bool allow_gpu)
{
    if (!add_calls(context, SCMP_ACT_ALLOW, allowed_calls) ||
        !add_calls(context, SCMP_ACT_ERRNO(EPERM), forbidden_calls) ||
        !add_rules(context, SCMP_ACT_ALLOW, allowed_arguments, COUNT_OF(allowed_arguments)))
        return false;
    if (allow_gpu)
        return add_gpu_calls(context);
    return add_calls(context, SCMP_ACT_ERRNO(EPERM), "socket") &&
           add_rules(context, SCMP_ACT_ALLOW, plain_ioctls, COUNT_OF(plain_ioctls));
}

// libseccomp allocates as it loads a filter, so the grader compiles it and the child only installs.
static bool compile(scmp_filter_ctx context, struct sock_filter *code, struct sock_fprog *program)
{
    const int file = memfd_create("filter", MFD_CLOEXEC);
    if (file < 0)
        return false;
    const ssize_t capacity = MAX_INSTRUCTIONS * sizeof *code;
    const ssize_t size =
        seccomp_export_bpf(context, file) == 0 ? pread(file, code, (size_t)capacity, 0) : -1;
    close(file);
    *program = (struct sock_fprog){(unsigned short)((size_t)size / sizeof *code), code};
    return size > 0 && size < capacity;
}

typedef struct {
    bool built;
    call_filter filter;
    struct sock_filter allowed[MAX_INSTRUCTIONS], refused[MAX_INSTRUCTIONS];
} stored_filter;

static bool build(stored_filter *stored, bool allow_gpu)
{
    scmp_filter_ctx allowed = seccomp_init(SCMP_ACT_ERRNO(ENOSYS));
    scmp_filter_ctx refused = seccomp_init(SCMP_ACT_ALLOW);
    const bool built =
        allowed && refused && add_allowed(allowed, allow_gpu) &&
        add_rules(refused, SCMP_ACT_ERRNO(EPERM), refused_arguments, COUNT_OF(refused_arguments)) &&
        compile(allowed, stored->allowed, &stored->filter.allowed) &&
        compile(refused, stored->refused, &stored->filter.refused);
    seccomp_release(allowed);
    seccomp_release(refused);
    return built;
}

// Each of the two filters is built once. Returns NULL on failure.
const call_filter *filter_prepare(bool allow_gpu)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static stored_filter filters[2];
    stored_filter *stored = &filters[allow_gpu];
    pthread_mutex_lock(&lock);
    stored->built = stored->built || build(stored, allow_gpu);
    const call_filter *filter = stored->built ? &stored->filter : NULL;
    pthread_mutex_unlock(&lock);
    return filter;
}

bool filter_install(const call_filter *filter)
{
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter->refused) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter->allowed) == 0;
}
