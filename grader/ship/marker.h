// The file that marks a folder as a handout. It says which labs are there and what was last written
// to each path, which tells the course's files from edits and additions.
#ifndef SHIP_MARKER_H
#define SHIP_MARKER_H

#include "base/file.h"

#define MARKER_FILE ".clkit-handout"

enum { MARKER_FORMAT = 1 };

typedef struct {
    const char *path;
    const char *digest;
} marked_file;

typedef struct {
    text_list labs;
    LIST_OF(marked_file) files;
} marker;

// A folder that is missing, empty or a fresh clone has an empty marker. Any other folder without
// one is refused.
bool marker_load(pool *p, const char *folder, marker *m, fault *f);
bool marker_store(pool *p, const char *folder, const marker *m, fault *f);

const char *marker_digest_at(const marker *m, const char *path); // or NULL

// Another encoding or other line endings give the same digest.
const char *marker_digest_of(pool *p, bytes data);

#endif
