// Which of the course's files were edited in a student's copy, and the lab as it was before.
//
// A handout knows by its marker's digests, and a git checkout by its last commit. Any other course
// is taken as it stands.
#ifndef SHIP_ORIGINALS_H
#define SHIP_ORIGINALS_H

#include "course/course.h"
#include "course/submission.h"

// The file that marks a folder as a handout. It says which labs are there and what was last written
// to each path, which tells the course's files from edits and additions.
#define MARKER_FILE ".clkit-handout"

typedef struct {
    const char *path;
    const char *digest;
} marked_file;

typedef struct {
    const char *course; // its id, or NULL where the handout does not say
    const char *commit; // the course's when it last wrote here, or NULL
    text_list labs;
    text_list moved; // the names of labs whose folders have moved
    LIST_OF(marked_file) files;
} marker;

// A folder that is missing, empty or a fresh clone has an empty marker. Any other folder without
// one is refused.
bool marker_load(pool *p, const char *folder, marker *m, fault *f);
bool marker_store(pool *p, const char *folder, const marker *m, fault *f);

const char *marker_digest_at(const marker *m, const char *path); // or NULL

// Another encoding or other line endings give the same digest.
const char *marker_digest_of(pool *p, bytes data);

// What git prints, or no data if it fails or the course is not a repository of its own.
bytes ask_git(pool *p, const course *c, const char *const *words);

// A handout's second copy of the files that a score depends on.
#define ORIGINALS_FOLDER ".given"

typedef struct {
    const char *path; // from the course's root
    bytes original;   // without data if no copy of it was found
} edited_file;

typedef LIST_OF(edited_file) edited_files;

// Whether a score can depend on a file at this path, if it is the course's.
bool originals_matter(const char *path);

// The course's files that were edited or removed, of those that this lab's score can depend on.
bool originals_find_edits(pool *p, const course *c, const char *lab_name, edited_files *edits,
                          fault *f);

// `warning` names those edits, or becomes NULL. One that grading cannot leave out is a fault.
bool originals_check(pool *p, const course *c, const lab *l, const char **warning, fault *f);

// The lab as the instructor has it: `l`, or a temporary copy without the student's edits and
// headers. It warns as above. `from` is the folder of the work, or NULL for the lab's own.
const lab *originals_lab(pool *p, const course *c, const lab *l, const char *from,
                         const char **warning, fault *f);

// submission_read(), less the headers that are the course's.
bool read_own_files(pool *p, const lab *l, const char *folder, submission *files, fault *f);

#endif
