// Paths, whole files and folders.
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/fault.h"
#include "base/text.h"

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

const char *path_join(pool *p, const char *folder, const char *name);
const char *path_base(const char *path);
const char *path_parent(pool *p, const char *path);
const char *path_real(pool *p, const char *path); // absolute and without links, or NULL
bool path_exists(const char *path);
bool path_is_folder(const char *path);

// Refuses anything but a regular file of at most `limit` bytes.
bool file_read(pool *p, const char *path, size_t limit, bytes *contents, fault *f);

// The same for a file that may be missing. It then has no data.
bytes file_bytes(pool *p, const char *path, size_t limit);

// All that another process has left in an open file, which may be nothing.
bytes file_bytes_at(pool *p, int fd);

// Like file_read, for a file that untrusted code could have replaced: no link below `folder` is followed.
bool file_read_beneath(pool *p, const char *folder, const char *relative, size_t limit,
                       bytes *contents, fault *f);

// A text file in whatever encoding it was saved, as UTF-8 with LF.
const char *file_read_text(pool *p, const char *path, size_t limit, fault *f);

// For a path that the user typed, before the work starts: it must name a file in an existing folder.
bool file_check_place(pool *p, const char *path, fault *f);

// Writes beside `path` and then renames, so a reader sees the old file or all of the new one, and
// a link at `path` is replaced and not followed.
bool file_write(const char *path, bytes contents, fault *f);

// The same, and the contents reach the disk before the name does. For what users keep.
bool file_store(const char *path, bytes contents, fault *f);

// file_store, or file_write if it need not be durable, unless the file already holds just this.
bool file_update(const char *path, bytes contents, bool durable, fault *f);

// Makes a copy that every user may read and run, as the sandbox's user ids must.
bool file_publish(const char *from, const char *to, fault *f);

// Makes the folder and any missing parents.
bool folder_make(const char *path, fault *f);

// The names in a folder, sorted, without "." and "..".
bool folder_list(pool *p, const char *path, text_list *names, fault *f);
text_list folder_names(pool *p, const char *path); // none if it cannot be opened

// Copies folders and regular files, and leaves out everything else.
bool folder_copy(const char *from, const char *to, fault *f);

// Removes a tree without following links.
bool folder_remove(const char *path);

// A new temporary folder that other users may pass through but not list. It is removed when this
// process and its children have ended, even by SIGKILL. Call it before any thread starts.
const char *folder_temporary(pool *p, fault *f);

#endif
