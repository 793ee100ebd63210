// Walks a folder, or an archive with libarchive, and reads the files that a walk meets.
#include "class/download/entries.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "base/encoding.h"
#include "class/download/names.h"

// ---- A folder ----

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
        e->problem = encoding_one_line(p, f.message, KIB);
    return !is_left_out(w, &status);
}

// NOLINTNEXTLINE(misc-no-recursion): DEEPEST_FOLDER bounds it
static bool walk_names(const folder_walk *w, const entry *folder, text_list names, unsigned depth,
                       fault *f)
{
    bool ok = true;
    for (size_t i = 0; ok && i < names.count; i++) {
        LOCAL_POOL(p);
        const char *name = name_as_utf8(p, names.items[i], "ISO-8859-1");
        entry e = {.path = *folder->path ? path_join(p, folder->path, name) : name,
                   .on_disk = path_join(p, folder->on_disk, names.items[i])};
        text_list inside = {0};
        if (examine(p, w, &e, depth, &inside))
            ok = w->visit(&e, w->context, f) && walk_names(w, &e, inside, depth + 1, f);
    }
    return ok;
}

bool entries_of_folder(const char *folder, const char *left_out, entry_visitor visit, void *context,
                       fault *f)
{
    LOCAL_POOL(p);
    text_list names = {0};
    return folder_list(p, folder, &names, f) &&
           walk_names(&(folder_walk){left_out, visit, context},
                      &(entry){.path = "", .on_disk = folder}, names, 1, f);
}

// ---- An archive ----

enum {
    BLOCK = 16384,
    ZIP_END = 22,
    ZIP64_LOCATOR = 20,
    ZIP64_LONGEST_END = 128,
    ZIP_LONGEST_COMMENT = 65535
};

typedef struct {
    FILE *stream;
    char block[BLOCK];
} feed;

static la_ssize_t feed_read(struct archive *a, void *context, const void **block)
{
    (void)a;
    feed *in = context;
    size_t got = fread(in->block, 1, sizeof in->block, in->stream);
    *block = in->block;
    return ferror(in->stream) ? -1 : (la_ssize_t)got;
}

static la_int64_t feed_seek(struct archive *a, void *context, la_int64_t offset, int whence)
{
    (void)a;
    const feed *in = context;
    return fseeko(in->stream, offset, whence) == 0 ? ftello(in->stream) : ARCHIVE_FATAL;
}

static off_t little_endian(const unsigned char *b)
{
    return (off_t)b[0] | (off_t)b[1] << 8 | (off_t)b[2] << 16 | (off_t)b[3] << 24;
}

// The record that ends a zip says where the list of entries before it lies.
static bool has_own_end(const unsigned char *tail, size_t size, off_t start)
{
    for (size_t after = size; after >= ZIP_END; after--) {
        size_t at = after - ZIP_END;
        if (memcmp(tail + at, "PK\5\6", 4) != 0)
            continue;
        if (at >= ZIP64_LOCATOR && memcmp(tail + at - ZIP64_LOCATOR, "PK\6\7", 4) == 0)
            return (uint32_t)(start + (off_t)at - little_endian(tail + at - 12)) <
                   ZIP64_LONGEST_END;
        return little_endian(tail + at + 12) + little_endian(tail + at + 16) == start + (off_t)at;
    }
    return false;
}

// In a zip that was cut short, libarchive would take the end of a zip inside it for its own.
static bool is_cut_zip(pool *p, FILE *stream)
{
    char magic[4] = {0};
    if (fread(magic, 1, 4, stream) != 4 || memcmp(magic, "PK\3\4", 4) != 0)
        return false;
    size_t room = ZIP64_LOCATOR + ZIP_END + ZIP_LONGEST_COMMENT;
    off_t size = fseeko(stream, 0, SEEK_END) == 0 ? ftello(stream) : 0;
    off_t start = size > (off_t)room ? size - (off_t)room : 0;
    unsigned char *tail = pool_alloc(p, room);
    return fseeko(stream, start, SEEK_SET) != 0 ||
           !has_own_end(tail, fread(tail, 1, room, stream), start);
}

// A tar that was cut between two entries lacks only the empty blocks that end it.
static bool is_cut_tar(struct archive *a)
{
    return (archive_format(a) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR &&
           archive_filter_bytes(a, 0) == archive_read_header_position(a);
}

static struct archive *new_reader(feed *in)
{
    struct archive *a = archive_read_new();
    archive_read_support_filter_gzip(a);
    archive_read_support_filter_bzip2(a);
    archive_read_support_filter_xz(a);
    archive_read_support_format_zip_seekable(a);
    archive_read_support_format_tar(a);
    archive_read_support_format_7zip(a);
    // Otherwise it unpacks the resource forks of macOS by itself.
    archive_read_set_format_option(a, "zip", "mac-ext", NULL);
    archive_read_set_read_callback(a, feed_read);
    archive_read_set_seek_callback(a, feed_seek);
    archive_read_set_callback_data(a, in);
    return a;
}

// A name that is not UTF-8 is in code page 437, says the zip format. Windows may write backslashes.
static entry describe(pool *p, struct archive *a, struct archive_entry *header)
{
    const char *stored = archive_entry_pathname(header);
    const char *path = name_as_utf8(p, stored ? stored : "(a name that cannot be read)", "CP437");
    path = strlen(path) > 4 * KIB ? "(a name that is too long)" : path;
    text_list steps = text_split(p, path, "/\\");
    text_list kept = {0};
    for (size_t i = 0; i < steps.count; i++)
        if (!text_equal(steps.items[i], "."))
            text_list_add(p, &kept, steps.items[i]);
    bool outside = text_list_has(kept, "..") || (kept.count > 0 && strchr("/\\", path[0]));
    entry_kind kind =
        archive_entry_hardlink(header) ? ENTRY_HARD_LINK : kind_of(archive_entry_filetype(header));
    return (entry){.path = outside ? path : text_join(p, kept, "/"),
                   .kind = outside ? ENTRY_OUTSIDE : kind,
                   .size = (uint64_t)archive_entry_size(header),
                   .archive = a,
                   .encrypted = archive_entry_is_encrypted(header) != 0,
                   .unpacked = (uint64_t)archive_filter_bytes(a, 0)};
}

static bool fault_damaged(struct archive *a, const char *name, fault *f)
{
    if (archive_read_has_encrypted_entries(a) > 0)
        return fault_input(f, "%s is encrypted", name);
    return fault_input(f, "%s is damaged or cut short", name);
}

static bool walk_archive(struct archive *a, const char *name, entry_visitor visit, void *context,
                         fault *f)
{
    for (bool ok = true; ok;) {
        struct archive_entry *header = NULL;
        int status = archive_read_next_header(a, &header);
        if (status == ARCHIVE_EOF && !is_cut_tar(a))
            return true;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return fault_damaged(a, name, f);
        LOCAL_POOL(p);
        entry e = describe(p, a, header);
        ok = visit(&e, context, f);
    }
    return false;
}

bool entries_of_archive(FILE *stream, const char *name, entry_visitor visit, void *context,
                        fault *f)
{
    LOCAL_POOL(p);
    feed *in = pool_alloc(p, sizeof *in);
    in->stream = stream;
    struct archive *a = new_reader(in);
    bool ok = false;
    if (is_cut_zip(p, stream) || fseeko(stream, 0, SEEK_SET) != 0)
        fault_input(f, "%s is damaged or cut short", name);
    else if (archive_read_open1(a) != ARCHIVE_OK)
        fault_input(f, "%s is damaged, or is not a zip, tar or 7z archive", name);
    else
        ok = walk_archive(a, name, visit, context, f);
    archive_read_free(a);
    return ok;
}

// ---- An entry's contents ----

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
