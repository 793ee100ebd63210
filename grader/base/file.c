// Paths, files and folders, on top of the system's calls.
#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/encoding.h"

// ---- Paths ----

const char *path_join(pool *p, const char *folder, const char *name)
{
    return text_format(p, "%s%s%s", folder, text_ends(folder, "/") ? "" : "/", name);
}

const char *path_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_parent(pool *p, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : text_copy(p, path, (size_t)(slash - path));
}

const char *path_real(pool *p, const char *path)
{
    char *real = realpath(path, NULL);
    return real ? pool_adopt(p, real) : NULL;
}

bool path_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool path_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

// ---- Reading ----

// O_NONBLOCK keeps a named pipe from blocking the open.
enum { READ_FLAGS = O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC };

static bool read_open_file(pool *p, int fd, const char *name, size_t limit, bytes *contents,
                           fault *f)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
        return fault_input(f, "%s is not a regular file", name);
    size_t size = (size_t)status.st_size;
    if (size > limit)
        return fault_input(f, "%s has %zu bytes, and the limit is %zu", name, size, limit);
    char *data = pool_alloc(p, size + 1);
    size_t done = 0;
    for (ssize_t got = 1; done < size && got > 0; done += (size_t)got) {
        got = read(fd, data + done, size - done);
        if (got < 0)
            return fault_machine(f, "cannot read %s: %s", name, strerror(errno));
    }
    *contents = (bytes){data, done};
    return true;
}

static bool read_and_close(pool *p, int fd, const char *name, size_t limit, bytes *contents,
                           fault *f)
{
    if (fd < 0 && errno == ELOOP)
        return fault_input(f, "%s is a symbolic link, and links are not followed", name);
    if (fd < 0)
        return fault_input(f, "cannot read %s: %s", name, strerror(errno));
    bool ok = read_open_file(p, fd, name, limit, contents, f);
    close(fd);
    return ok;
}

bool file_read(pool *p, const char *path, size_t limit, bytes *contents, fault *f)
{
    return read_and_close(p, open(path, READ_FLAGS), path, limit, contents, f);
}

bytes file_bytes(pool *p, const char *path, size_t limit)
{
    bytes contents = {0};
    file_read(p, path, limit, &contents, NULL);
    return contents;
}

bytes file_bytes_at(pool *p, int fd)
{
    off_t size = lseek(fd, 0, SEEK_END);
    char *data = size > 0 ? pool_alloc(p, (size_t)size + 1) : NULL;
    return data && pread(fd, data, (size_t)size, 0) == size ? (bytes){data, (size_t)size}
                                                            : bytes_of("");
}

bool file_read_beneath(pool *p, const char *folder, const char *relative, size_t limit,
                       bytes *contents, fault *f)
{
    text_list steps = text_split(p, relative, "/");
    int fd = open(folder, READ_FLAGS | O_DIRECTORY);
    for (size_t i = 0; i < steps.count && fd >= 0; i++) {
        int next = openat(fd, steps.items[i], READ_FLAGS | O_NOFOLLOW);
        int error = errno;
        close(fd);
        errno = error;
        fd = next;
    }
    return read_and_close(p, fd, relative, limit, contents, f);
}

const char *file_read_text(pool *p, const char *path, size_t limit, fault *f)
{
    bytes saved = {0};
    if (!file_read(p, path, limit, &saved, f))
        return NULL;
    const char *text = encoding_clean(p, saved);
    if (!text)
        fault_input(f, "%s is not a text file", path);
    return text;
}

// ---- Writing ----

static bool write_all(int fd, bytes contents)
{
    for (size_t done = 0; done < contents.size;) {
        ssize_t written = write(fd, contents.data + done, contents.size - done);
        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

typedef enum { WRITE_PLAIN, WRITE_DURABLE, WRITE_PUBLIC } write_manner;

static bool replace(const char *path, bytes contents, write_manner manner, fault *f)
{
    LOCAL_POOL(p);
    unsigned long long unique = (unsigned long long)gettid();
    if (getrandom(&unique, sizeof unique, 0) < 0)
        errno = 0;
    const char *temporary = text_format(p, "%s/.partial-%llx", path_parent(p, path), unique);
    int fd = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    bool ok = fd >= 0 && write_all(fd, contents) && (manner != WRITE_DURABLE || fsync(fd) == 0) &&
              (manner != WRITE_PUBLIC || fchmod(fd, 0755) == 0);
    if (fd >= 0)
        ok = close(fd) == 0 && ok;
    ok = ok && rename(temporary, path) == 0;
    if (!ok) {
        fault_machine(f, "cannot write %s: %s", path, strerror(errno));
        unlink(temporary);
    }
    return ok;
}

bool file_check_place(pool *p, const char *path, fault *f)
{
    if (path_is_folder(path))
        return fault_input(f, "cannot write %s: it is a folder", path);
    const char *parent = path_parent(p, path);
    return path_is_folder(parent) ||
           fault_input(f, "cannot write %s: there is no folder %s", path, parent);
}

bool file_write(const char *path, bytes contents, fault *f)
{
    return replace(path, contents, WRITE_PLAIN, f);
}

bool file_store(const char *path, bytes contents, fault *f)
{
    return replace(path, contents, WRITE_DURABLE, f);
}

bool file_update(const char *path, bytes contents, bool durable, fault *f)
{
    LOCAL_POOL(p);
    return bytes_equal(file_bytes(p, path, contents.size), contents) ||
           replace(path, contents, durable ? WRITE_DURABLE : WRITE_PLAIN, f);
}

bool file_publish(const char *from, const char *to, fault *f)
{
    LOCAL_POOL(p);
    bytes contents = {0};
    return file_read(p, from, 256 * MIB, &contents, f) && replace(to, contents, WRITE_PUBLIC, f);
}

// ---- Folders ----

bool folder_make(const char *path, fault *f)
{
    LOCAL_POOL(p);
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
            text_list_add(p, names, text_keep(p, entry->d_name));
    closedir(folder);
    text_list_sort(*names);
    return true;
}

text_list folder_names(pool *p, const char *path)
{
    text_list names = {0};
    folder_list(p, path, &names, NULL);
    return names;
}

bool folder_copy(const char *from, const char *to, fault *f)
{
    LOCAL_POOL(p);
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
