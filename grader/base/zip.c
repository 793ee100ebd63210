#include "base/zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>

struct zip_writer {
    pool *pool;
    struct archive *archive;
    memory_file file;
    locale_t utf8; // libarchive marks names as UTF-8 only if the locale's are
    bool ok;
};

zip_writer *zip_begin(pool *p)
{
    zip_writer *zip = pool_alloc(p, sizeof *zip);
    zip->pool = p;
    zip->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    zip->archive = pool_must_have(archive_write_new());
    FILE *out = memory_file_open(&zip->file);
    zip->ok = archive_write_set_format_zip(zip->archive) == ARCHIVE_OK &&
              archive_write_set_bytes_in_last_block(zip->archive, 1) == ARCHIVE_OK &&
              archive_write_open_FILE(zip->archive, out) == ARCHIVE_OK;
    return zip;
}

void zip_add(zip_writer *zip, const char *name, bytes contents, unsigned mode)
{
    locale_t before = uselocale(zip->utf8);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_perm(entry, mode);
    archive_entry_set_size(entry, (la_int64_t)contents.size);
    archive_entry_set_mtime(entry, ZIP_FILE_TIME, 0);
    zip->ok =
        zip->ok && archive_write_header(zip->archive, entry) == ARCHIVE_OK &&
        archive_write_data(zip->archive, contents.data, contents.size) == (la_ssize_t)contents.size;
    archive_entry_free(entry);
    uselocale(before);
}

bool zip_finish(zip_writer *zip, const char *path, bytes *packed, fault *f)
{
    bool ok = zip->ok && archive_write_close(zip->archive) == ARCHIVE_OK;
    if (!ok) {
        const char *why = archive_error_string(zip->archive);
        fault_machine(f, "cannot make %s: %s", path, why ? why : "libarchive gives no reason");
    }
    archive_write_free(zip->archive);
    *packed = memory_file_close(zip->pool, &zip->file);
    if (zip->utf8)
        freelocale(zip->utf8);
    return ok;
}
