// Walking a folder, and reading an entry of either kind of walk.
#include "class/download/entries.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "base/encoding.h"
#include "base/file.h"
#include "class/download/names.h"

enum { DEEPEST_FOLDER = 64 };

typedef struct {
    const char *left_out;
    entry_visitor visit;
    void *context;
} folder_walk;

// Asked anew each time, since the folder may be made while the walk goes on.
static bool is_left_out(const folder_walk *w, const struct stat *folder)
{
    struct stat other;
    return w->left_out && stat(w->left_out, &other) == 0 && other.st_dev == folder->st_dev &&
           other.st_ino == folder->st_ino;
}

static entry_kind kind_of(mode_t mode)
{
    if (S_ISREG(mode))
        return ENTRY_FILE;
    if (S_ISDIR(mode))
        return ENTRY_FOLDER;
    return S_ISLNK(mode) ? ENTRY_SYMBOLIC_LINK : ENTRY_SPECIAL;
}

// Finds the entry's kind and size, and what a folder holds. False if it is to be passed over.
static bool examine(pool *p, const folder_walk *w, entry *e, unsigned depth, text_list *names)
{
    struct stat status;
    fault f = {0};
    e->kind = ENTRY_FOLDER;
    if (lstat(e->on_disk, &status) != 0) {
        e->problem = text_format(p, "cannot read %s: %s", e->path, strerror(errno));
        return true;
    }
    e->kind = kind_of(status.st_mode);
    e->size = (uint64_t)status.st_size;
    if (e->kind != ENTRY_FOLDER || name_is_litter(path_base(e->path)))
        return true;
    if (depth > DEEPEST_FOLDER)
        e->problem = text_format(p, "folders nest deeper than the limit of %d", DEEPEST_FOLDER);
    else if (!folder_list(p, e->on_disk, names, &f))
        e->problem = text_format(p, "%s", encoding_one_line(p, f.message, KIB));
    return !is_left_out(w, &status);
}

// NOLINTNEXTLINE(misc-no-recursion): DEEPEST_FOLDER bounds it
static bool walk_names(const folder_walk *w, const entry *folder, text_list names, unsigned depth,
                       fault *f)
{
    bool ok = true;
    for (size_t i = 0; ok && i < names.count; i++) {
        pool *p = pool_new();
        const char *name = name_as_utf8(p, names.items[i], "ISO-8859-1");
        entry e = {.path = *folder->path ? path_join(p, folder->path, name) : name,
                   .on_disk = path_join(p, folder->on_disk, names.items[i])};
        text_list inside = {0};
        if (examine(p, w, &e, depth, &inside))
            ok = w->visit(&e, w->context, f) && walk_names(w, &e, inside, depth + 1, f);
        pool_free(p);
    }
    return ok;
}

bool entries_of_folder(const char *folder, const char *left_out, entry_visitor visit, void *context,
                       fault *f)
{
    pool *p = pool_new();
    text_list names = {0};
    bool ok = folder_list(p, folder, &names, f) &&
              walk_names(&(folder_walk){left_out, visit, context},
                         &(entry){.path = "", .on_disk = folder}, names, 1, f);
    pool_free(p);
    return ok;
}

static ssize_t read_packed(void *archive, char *buffer, size_t size)
{
    la_ssize_t got = archive_read_data(archive, buffer, size);
    if (got < 0)
        errno = EIO;
    return got < 0 ? -1 : got;
}

FILE *entry_open(const entry *e)
{
    if (e->archive)
        return fopencookie(e->archive, "r", (cookie_io_functions_t){.read = read_packed});
    int fd = open(e->on_disk, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    return fd < 0 ? NULL : fdopen(fd, "r");
}

bool entry_read(pool *p, const entry *e, const char *name, size_t limit, bytes *contents, fault *f)
{
    if (e->encrypted)
        return fault_input(f, "%s is encrypted", name);
    if (e->size > limit)
        return fault_input(f, "%s has %llu bytes, and the limit is %zu", name,
                           (unsigned long long)e->size, limit);
    FILE *stream = entry_open(e);
    if (!stream)
        return fault_input(f, "cannot read %s: %s", name, strerror(errno));
    // Asking for one byte more shows a false size, and makes libarchive test the checksum.
    char *data = pool_alloc(p, e->size + 2);
    size_t got = fread(data, 1, e->size + 1, stream);
    bool whole = got == e->size && !ferror(stream);
    fclose(stream);
    *contents = (bytes){data, got};
    return whole || fault_input(f, "%s is damaged or cut short", name);
}
