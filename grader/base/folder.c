#include "base/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

bool folder_make(const char *path, fault *f)
{
    pool *p = pool_new();
    char *prefix = text_format(p, "%s/", path);
    bool ok = true;
    for (char *slash = strchr(prefix + 1, '/'); slash && ok; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(prefix, 0777) != 0) {
            int error = errno;
            if (!path_is_folder(prefix))
                ok = (error == ENOSPC ? fault_machine : fault_input)(
                    f, "cannot make the folder %s: %s", prefix, strerror(error));
        }
        *slash = '/';
    }
    pool_free(p);
    return ok;
}

bool folder_list(pool *p, const char *path, text_list *names, fault *f)
{
    *names = (text_list){0};
    DIR *folder = opendir(path);
    if (!folder)
        return fault_input(f, "cannot open the folder %s: %s", path, strerror(errno));
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
        if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, ".."))
            text_list_add(p, names, text_copy(p, entry->d_name, strlen(entry->d_name)));
    closedir(folder);
    text_list_sort(*names);
    return true;
}

bool folder_copy(const char *from, const char *to, fault *f)
{
    pool *p = pool_new();
    text_list names = {0};
    bool ok = folder_list(p, from, &names, f) && folder_make(to, f);
    for (size_t i = 0; ok && i < names.count; i++) {
        const char *source = path_join(p, from, names.items[i]);
        const char *target = path_join(p, to, names.items[i]);
        struct stat status;
        if (lstat(source, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode))
            ok = folder_copy(source, target, f);
        else if (S_ISREG(status.st_mode))
            ok = file_publish(source, target, f);
    }
    pool_free(p);
    return ok;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    (void)type;
    (void)place;
    remove(path);
    return 0;
}

bool folder_remove(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    return !path_exists(path);
}

// Waits until nobody holds the other end of `pipe_end`, and then removes the folder.
_Noreturn static void be_janitor(const char *path, int pipe_end)
{
    setsid();
    signal(SIGTERM, SIG_IGN);
    dup2(pipe_end, STDIN_FILENO);
    closefrom(STDOUT_FILENO);
    char unused = 0;
    while (read(STDIN_FILENO, &unused, 1) < 0 && errno == EINTR)
        continue;
    // A job that is being killed may write for a moment longer.
    for (int attempt = 0; attempt < 20 && !folder_remove(path); attempt++)
        usleep(100 * 1000);
    _exit(0);
}

// The janitor is a grandchild, so that nobody who waits for children meets it.
static void start_janitor(const char *path)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return;
    pid_t child = fork();
    if (child == 0) {
        if (fork() == 0)
            be_janitor(path, ends[0]);
        _exit(0);
    }
    close(ends[0]);
    if (child > 0)
        waitpid(child, NULL, 0);
}

const char *folder_temporary(pool *p, fault *f)
{
    // LD_PRELOAD will name files in here, and it splits at spaces and colons.
    const char *wanted = getenv("TMPDIR");
    const char *parent = wanted ? path_real(p, wanted) : NULL;
    if (!parent || strpbrk(parent, " :"))
        parent = "/tmp";
    char *path = text_format(p, "%s/clkit-XXXXXX", parent);
    if (!mkdtemp(path) || chmod(path, 0711) != 0) {
        fault_machine(f, "cannot make a temporary folder in %s: %s", parent, strerror(errno));
        return NULL;
    }
    start_janitor(path);
    return path;
}
