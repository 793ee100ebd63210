// Renames a file for the command. The first Landlock (Linux 5.13 to 5.18) refuses every move from
// one folder to another, and PoCL fills its cache with such moves.
//
// The supervisor works on its own copy of the paths, and only between folders that it has found
// to lie inside the command's. It leaves every other case to Landlock.
#include "sandbox/job.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OPEN_HANDLE = O_PATH | O_DIRECTORY | O_CLOEXEC };

typedef struct {
    char path[PATH_MAX + 64];
    const char *name;
    int folder;
} place;

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

// The command cannot move a folder out of its own, so the answer stays true.
static bool lies_inside(int folder, const struct stat *top)
{
    struct stat here = {0}, below = {0};
    int current = openat(folder, ".", OPEN_HANDLE);
    while (fstat(current, &here) == 0 && !same_file(&here, top) && !same_file(&here, &below)) {
        const int parent = openat(current, "..", OPEN_HANDLE);
        close(current);
        current = parent;
        below = here;
    }
    close(current);
    return same_file(&here, top);
}

static bool read_path(pid_t thread, off_t address, char path[static PATH_MAX])
{
    char file[32];
    snprintf(file, sizeof file, "/proc/%d/mem", thread);
    const int memory = open(file, O_RDONLY | O_CLOEXEC);
    const ssize_t size = pread(memory, path, PATH_MAX, address);
    close(memory);
    return size > 0 && memchr(path, '\0', (size_t)size);
}

// Opens the folder that holds the path's last name, as the thread sees it.
static bool find_place(pid_t thread, off_t address, const struct stat *top, place *found)
{
    static const char own_folder[] = "/proc/self/cwd/";
    char given[PATH_MAX];
    if (!read_path(thread, address, given))
        return false;
    const bool through_proc = strncmp(given, own_folder, strlen(own_folder)) == 0;
    const char *path = through_proc ? given + strlen(own_folder) : given;
    snprintf(found->path, sizeof found->path, "/proc/%d/%s/%s", thread,
             path[0] == '/' ? "root" : "cwd", path);
    char *slash = strrchr(found->path, '/');
    *slash = '\0';
    found->name = slash + 1;
    found->folder = open(found->path, OPEN_HANDLE);
    return found->folder >= 0 && lies_inside(found->folder, top);
}

bool rename_for(const sandbox_job *job, pid_t thread, off_t from, off_t to)
{
    struct stat top;
    place source = {.folder = -1}, target = {.folder = -1};
    if (job->user != 0)
        identity_look_as(job->user);
    const bool renamed = stat(job->folder, &top) == 0 && find_place(thread, from, &top, &source) &&
                         find_place(thread, to, &top, &target) &&
                         renameat(source.folder, source.name, target.folder, target.name) == 0;
    if (job->user != 0)
        identity_look_as(0);
    close(source.folder);
    close(target.folder);
    return renamed;
}
