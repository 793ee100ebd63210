// Which of the course's files were edited in a student's copy, and what they held.
//
// A handout knows by its marker's digests, and a git checkout by its last commit. Any other course
// is taken as it stands.
#ifndef SHIP_ORIGINALS_H
#define SHIP_ORIGINALS_H

#include "base/file.h"
#include "course/course.h"

// The file that marks a folder as a handout. It says which labs are there and what was last written
// to each path, which tells the course's files from edits and additions.
#define MARKER_FILE ".clkit-handout"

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

// A handout's second copy of the files that a score depends on.
#define ORIGINALS_FOLDER ".given"

typedef struct {
    const char *path; // from the course's root
    bytes original;   // without data if no copy of it was found
} edited_file;

typedef LIST_OF(edited_file) edited_files;

// Whether a score can depend on a file at this path, if it is the course's.
bool originals_matter(const char *path);

// The edited and the missing among those in common/, harness/ and one lab's folder. Git cannot tell
// a student's committed header from a given one, so the list may hold both.
bool originals_find_edits(pool *p, const course *c, const char *lab_name, edited_files *edits,
                          fault *f);

#endif
