#include "ship/zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>

// In the past on every clock, or make would complain of the unpacked files.
enum { FILE_TIME = 1577880000 };

static bool add_entry(struct archive *zip, const shipped_file *file)
{
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, file->path);
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_perm(entry, file->is_program ? 0755 : 0644);
    archive_entry_set_size(entry, (la_int64_t)file->data.size);
    archive_entry_set_mtime(entry, FILE_TIME, 0);
    bool ok =
        archive_write_header(zip, entry) == ARCHIVE_OK &&
        archive_write_data(zip, file->data.data, file->data.size) == (la_ssize_t)file->data.size;
    archive_entry_free(entry);
    return ok;
}

static bool pack(FILE *out, const char *path, contents files, fault *f)
{
    struct archive *zip = archive_write_new();
    bool ok = archive_write_set_format_zip(zip) == ARCHIVE_OK &&
              archive_write_set_bytes_in_last_block(zip, 1) == ARCHIVE_OK &&
              archive_write_open_FILE(zip, out) == ARCHIVE_OK;
    for (size_t i = 0; ok && i < files.count; i++)
        ok = add_entry(zip, &files.items[i]);
    ok = ok && archive_write_close(zip) == ARCHIVE_OK;
    if (!ok) {
        const char *why = archive_error_string(zip);
        fault_machine(f, "cannot make %s: %s", path, why ? why : "libarchive gives no reason");
    }
    archive_write_free(zip);
    return ok;
}

// libarchive marks names as UTF-8 only if the locale's are.
bool zip_store(const char *path, contents files, fault *f)
{
    pool *p = pool_new();
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(utf8);
    memory_file packed;
    bool ok = pack(memory_file_open(&packed), path, files, f);
    bytes zip = memory_file_close(p, &packed);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    ok = ok && file_store(path, zip, f);
    pool_free(p);
    return ok;
}
