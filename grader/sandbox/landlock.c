// Landlock: which files the command may read, execute and write.
#include "sandbox/job.h"

#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

// The kernel's interface is spelled out here, since distributions' headers lag behind it.
#ifndef SYS_landlock_create_ruleset
#define SYS_landlock_create_ruleset 444
#define SYS_landlock_add_rule 445
#define SYS_landlock_restrict_self 446
#endif

enum { ASK_VERSION = 1, RULE_PATH_BENEATH = 1, ALL_TCP = 3, ALL_SCOPES = 3 };

enum {
    EXECUTE = 1 << 0,
    WRITE_FILE = 1 << 1,
    READ_FILE = 1 << 2,
    READ_FOLDER = 1 << 3,
    MAKE_CHARACTER_DEVICE = 1 << 6,
    MAKE_BLOCK_DEVICE = 1 << 11,
    FIRST_ABI_RIGHTS = (1 << 13) - 1,
    MOVE_BETWEEN_FOLDERS = 1 << 13,
    TRUNCATE = 1 << 14,
    DEVICE_IOCTL = 1 << 15,

    FILE_RIGHTS = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE | DEVICE_IOCTL,
    READ = READ_FILE | READ_FOLDER,
    RUN = READ | EXECUTE,
    DEVICE = READ | WRITE_FILE | TRUNCATE | DEVICE_IOCTL,
    OWN = (FIRST_ABI_RIGHTS | MOVE_BETWEEN_FOLDERS | TRUNCATE) &
          ~(MAKE_CHARACTER_DEVICE | MAKE_BLOCK_DEVICE)
};

typedef struct {
    uint64_t files, network, scopes;
} ruleset_attributes;

typedef struct __attribute__((packed)) {
    uint64_t rights;
    int32_t fd;
} path_attributes;

typedef struct {
    int fd;
    uint64_t known_rights;
} ruleset;

typedef struct {
    const char *path;
    uint64_t rights;
} rule;

// Not all of /usr or /etc: a checkout, with its answers, may lie in /usr/src or /usr/local/share.
static const rule system_rules[] = {
    {"/bin", RUN},
    {"/lib", RUN},
    {"/lib32", RUN},
    {"/lib64", RUN},
    {"/usr/bin", RUN},
    {"/usr/lib", RUN},
    {"/usr/lib32", RUN},
    {"/usr/lib64", RUN},
    {"/usr/libexec", RUN},
    {"/usr/include", READ},
    {"/usr/share/clang", READ},
    {"/usr/share/pocl", READ},
    {"/usr/local/bin", RUN},
    {"/usr/local/lib", RUN},
    {"/usr/local/lib64", RUN},
    {"/usr/local/libexec", RUN},
    {"/usr/local/include", READ},
    {"/usr/local/share/pocl", READ},
    {"/usr/local/etc/OpenCL", READ},
    {"/etc/OpenCL", READ},
    {"/etc/alternatives", READ},
    {"/etc/ld.so.cache", READ},
    {"/etc/ld.so.conf", READ},
    {"/etc/ld.so.conf.d", READ},
    {"/sys/bus/cpu", READ},
    {"/sys/bus/node", READ},
    {"/sys/devices/system/cpu", READ},
    {"/sys/devices/system/node", READ},
    {"/dev/null", DEVICE},
    {"/dev/zero", DEVICE},
    {"/dev/random", READ},
    {"/dev/urandom", READ},
    // Each future child needs its /proc/self, which no narrower rule can name. Landlock still
    // guards other processes' memory, environment and descriptors.
    {"/proc", READ_FILE},
};

static const rule gpu_rules[] = {
    {"/dev/dri", DEVICE}, {"/dev/kfd", DEVICE},     {"/dev/dxg", DEVICE},
    {"/sys", READ},       {"/proc", READ},          {"/opt", RUN},
    {"/usr/local", RUN},  {"/usr/share/clc", READ}, {"/usr/share/libdrm", READ},
    {"/dev", READ_FOLDER}};

int landlock_abi(void)
{
    const long abi = syscall(SYS_landlock_create_ruleset, NULL, 0, ASK_VERSION);
    return abi > 0 ? (int)abi : 0;
}

bool landlock_scopes_signals(int abi)
{
    return abi >= 6;
}

// A path that this machine lacks needs no rule.
static bool allow_at(const ruleset *rules, int folder, const char *path, uint64_t rights)
{
    const int fd = openat(folder, path, O_PATH | O_CLOEXEC);
    if (fd < 0)
        return true;
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISDIR(status.st_mode))
        rights &= FILE_RIGHTS;
    const path_attributes beneath = {.rights = rights & rules->known_rights, .fd = fd};
    const long result = syscall(SYS_landlock_add_rule, rules->fd, RULE_PATH_BENEATH, &beneath, 0);
    close(fd);
    return result == 0;
}

static bool allow_each(const ruleset *rules, const rule *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!allow_at(rules, AT_FDCWD, list[i].path, list[i].rights))
            return false;
    return true;
}

static bool allow_gpu(const ruleset *rules, bool privileged)
{
    // NVIDIA's driver names its threads by writing under /proc. A command that could pass files'
    // modes there would reach the kernel's settings, so it gets its first process's files alone.
    const char *thread_files = privileged ? "/proc/self/task" : "/proc";
    bool allowed = allow_each(rules, gpu_rules, COUNT_OF(gpu_rules)) &&
                   allow_at(rules, AT_FDCWD, thread_files, WRITE_FILE | TRUNCATE);
    listing devices = {.fd = open("/dev", O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    for (const char *name; allowed && (name = listing_next(&devices));)
        if (strncmp(name, "nvidia", strlen("nvidia")) == 0)
            allowed = allow_at(rules, devices.fd, name, DEVICE);
    close(devices.fd);
    return allowed;
}

static ruleset create_ruleset(int abi)
{
    const ruleset_attributes handled = {
        .files = (uint64_t)(FIRST_ABI_RIGHTS | (abi >= 2 ? MOVE_BETWEEN_FOLDERS : 0) |
                            (abi >= 3 ? TRUNCATE : 0) | (abi >= 5 ? DEVICE_IOCTL : 0)),
        .network = abi >= 4 ? ALL_TCP : 0,
        .scopes = landlock_scopes_signals(abi) ? ALL_SCOPES : 0};
    const long fd = syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    return (ruleset){.fd = (int)fd, .known_rights = handled.files};
}

bool landlock_confine(const sandbox_job *job, bool privileged)
{
    const ruleset rules = create_ruleset(job->landlock_abi);
    bool ready = rules.fd >= 0 && allow_each(&rules, system_rules, COUNT_OF(system_rules)) &&
                 allow_at(&rules, AT_FDCWD, ".", OWN) &&
                 (!job->allow_gpu || allow_gpu(&rules, privileged));
    for (char *const *path = job->readable; ready && *path; path++)
        ready = allow_at(&rules, AT_FDCWD, *path, RUN);
    return ready && syscall(SYS_landlock_restrict_self, rules.fd, 0) == 0;
}
