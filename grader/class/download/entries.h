// One walk over a folder or an archive. It follows no link and writes nothing.
#ifndef CLASS_DOWNLOAD_ENTRIES_H
#define CLASS_DOWNLOAD_ENTRIES_H

#include "base/file.h"

typedef enum {
    ENTRY_FILE,
    ENTRY_FOLDER,
    ENTRY_SYMBOLIC_LINK,
    ENTRY_HARD_LINK, // in an archive; on disk it is a file like any other
    ENTRY_SPECIAL,
    ENTRY_OUTSIDE // its path is absolute or holds ".."
} entry_kind;

// It lasts for the call that it is passed to.
typedef struct {
    const char *path; // UTF-8, from the top of the walk, with single slashes
    entry_kind kind;
    uint64_t size;           // as the archive claims it
    const char *problem;     // why a folder cannot be listed, or NULL
    const char *on_disk;     // the file's real path, or NULL
    struct archive *archive; // or the archive that stands at this entry
    bool encrypted;
    uint64_t unpacked; // how many bytes the archive has produced so far
} entry;

// Returning false ends the walk.
typedef bool (*entry_visitor)(const entry *e, void *context, fault *f);

// `left_out` is a folder to pass over, or NULL.
bool entries_of_folder(const char *folder, const char *left_out, entry_visitor visit, void *context,
                       fault *f);

// Reads zip, 7z and tar, plain or with gzip, bzip2 or xz. The stream must be able to seek, and the
// thread's LC_CTYPE must be UTF-8. `name` is for messages.
bool entries_of_archive(FILE *stream, const char *name, entry_visitor visit, void *context,
                        fault *f);

// A file's contents can be had once, by either of these. The stream is NULL on failure.
FILE *entry_open(const entry *e);
bool entry_read(pool *p, const entry *e, const char *name, size_t limit, bytes *contents, fault *f);

#endif
