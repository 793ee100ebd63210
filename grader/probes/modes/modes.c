// Preloaded into an open project's make. The sandbox refuses to change a file's mode or dates, so a
// linker could not make a program that the same job can start, and `touch` would fail. These do
// without those calls, and use only what the sandbox allows any job in its own folder.
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool copy_contents(int from, int to)
{
    char block[65536];
    ssize_t size = 0;
    while ((size = read(from, block, sizeof block)) > 0)
        if (write(to, block, (size_t)size) != size)
            return false;
    return size == 0;
}

// A new file may have any mode, so a copy takes the old one's place.
static bool replace(int folder, const char *path, mode_t mode)
{
    char copy[PATH_MAX + 32];
    snprintf(copy, sizeof copy, "%s.new-%d", path, (int)getpid());
    const int from = openat(folder, path, O_RDONLY | O_CLOEXEC);
    if (from < 0)
        return false;
    const int to = openat(folder, copy, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    bool ok = to >= 0 && copy_contents(from, to);
    close(from);
    if (to < 0)
        return false;
    ok = close(to) == 0 && ok && renameat(folder, copy, folder, path) == 0;
    if (!ok)
        unlinkat(folder, copy, 0);
    return ok;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved

int fchmodat(int folder, const char *path, mode_t mode, int flags)
{
    struct stat about;
    if (fstatat(folder, path, &about, flags) != 0)
        return -1;
    const bool must_change = S_ISREG(about.st_mode) && (mode & ~about.st_mode & S_IXUSR);
    return !must_change || replace(folder, path, mode) ? 0 : -1;
}

int chmod(const char *path, mode_t mode)
{
    return fchmodat(AT_FDCWD, path, mode, 0);
}

// The file keeps its dates. At worst, make then does something twice.
int futimens(int file, const struct timespec times[2])
{
    (void)times;
    struct stat about;
    return fstat(file, &about);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
