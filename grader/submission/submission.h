// A submission: the files that a lab lets the student edit, and nothing else from their folder.
#ifndef SUBMISSION_SUBMISSION_H
#define SUBMISSION_SUBMISSION_H

#include "base/file.h"

#define SUBMISSION_FILE_LIMIT (256 * KIB)

typedef struct {
    const char *name;    // as the lab names it
    const char *text;    // UTF-8 with LF, or NULL
    const char *problem; // why there is no text
} submission_file;

typedef LIST_OF(submission_file) submission;

// Someone else's folder could link to files that are not theirs to hand in.
typedef enum { LINKS_FOLLOWED, LINKS_REFUSED } link_policy;

// A file that is missing or unusable is part of the result. Only an unreadable folder is a fault.
bool submission_read(pool *p, const char *folder, text_list names, link_policy links,
                     submission *files, fault *f);

const submission_file *submission_find(const submission *files, const char *name);

// Writes the files that have text into a folder, which is made if need be.
bool submission_write(const submission *files, const char *folder, fault *f);

#endif
