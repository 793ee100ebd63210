// Folders.
#ifndef BASE_FOLDER_H
#define BASE_FOLDER_H

#include "base/file.h"

// Makes the folder and any missing parents.
bool folder_make(const char *path, fault *f);

// The names in a folder, sorted, without "." and "..".
bool folder_list(pool *p, const char *path, text_list *names, fault *f);

// Copies folders and regular files, and leaves out everything else.
bool folder_copy(const char *from, const char *to, fault *f);

// Removes a tree without following links.
bool folder_remove(const char *path);

// A new temporary folder that other users may pass through but not list. It is removed when this
// process and its children have ended, even by SIGKILL. Call it before any thread starts.
const char *folder_temporary(pool *p, fault *f);

#endif
