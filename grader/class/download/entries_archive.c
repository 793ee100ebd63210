// Walking an archive with libarchive.
#include <archive.h>
#include <archive_entry.h>
#include <string.h>

#include "class/download/entries.h"
#include "class/download/names.h"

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

static entry_kind kind_of(struct archive_entry *header)
{
    if (archive_entry_hardlink(header))
        return ENTRY_HARD_LINK;
    switch (archive_entry_filetype(header)) {
    case AE_IFREG:
        return ENTRY_FILE;
    case AE_IFDIR:
        return ENTRY_FOLDER;
    case AE_IFLNK:
        return ENTRY_SYMBOLIC_LINK;
    default:
        return ENTRY_SPECIAL;
    }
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
    return (entry){.path = outside ? path : text_join(p, kept, "/"),
                   .kind = outside ? ENTRY_OUTSIDE : kind_of(header),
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

static bool walk(struct archive *a, const char *name, entry_visitor visit, void *context, fault *f)
{
    for (bool ok = true; ok;) {
        struct archive_entry *header = NULL;
        int status = archive_read_next_header(a, &header);
        if (status == ARCHIVE_EOF && !is_cut_tar(a))
            return true;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return fault_damaged(a, name, f);
        pool *p = pool_new();
        entry e = describe(p, a, header);
        ok = visit(&e, context, f);
        pool_free(p);
    }
    return false;
}

bool entries_of_archive(FILE *stream, const char *name, entry_visitor visit, void *context,
                        fault *f)
{
    pool *p = pool_new();
    feed *in = pool_alloc(p, sizeof *in);
    in->stream = stream;
    struct archive *a = new_reader(in);
    bool ok = false;
    if (is_cut_zip(p, stream) || fseeko(stream, 0, SEEK_SET) != 0)
        fault_input(f, "%s is damaged or cut short", name);
    else if (archive_read_open1(a) != ARCHIVE_OK)
        fault_input(f, "%s is damaged, or is not a zip, tar or 7z archive", name);
    else
        ok = walk(a, name, visit, context, f);
    archive_read_free(a);
    pool_free(p);
    return ok;
}
