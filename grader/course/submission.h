// A submission: the files that a lab lets the student edit, then the student's own headers that
// those include, and nothing else from their folder. An open project's is in project.h.
#ifndef COURSE_SUBMISSION_H
#define COURSE_SUBMISSION_H

#include "base/file.h"

#define SUBMISSION_FILE_LIMIT (256 * KIB)

// The one editable file that is prose, for a person to mark.
#define LAB_ANSWERS_FILE "answers.md"

enum { SUBMISSION_MOST_HEADERS = 32 };

typedef struct {
    const char *name;    // as the lab names it, or a header's path, such as "util/mine.h"
    const char *text;    // UTF-8 with LF, or NULL
    const char *problem; // why there is no text
} submission_file;

typedef LIST_OF(submission_file) submission;

// Someone else's folder could link to files that are not theirs to hand in.
typedef enum { LINKS_FOLLOWED, LINKS_REFUSED } link_policy;

// A file that is missing or unusable is part of the result. Only an unreadable folder is a fault.
bool submission_read(pool *p, const char *folder, text_list names, link_policy links,
                     submission *files, fault *f);

// Fills in the text or the problem of `file`, or returns false if there is no file of its name. The
// name is a path below the editable files' folder, without "." or ".." steps.
typedef bool submission_reader(pool *p, submission_file *file, void *context);

// Appends the headers that `files` include, directly or through each other. It never asks for
// host.h or a header of clkit. One header more than the limit is appended with a problem.
void submission_add_headers(pool *p, submission *files, submission_reader *read, void *context);

// The headers that are the course's: those that its files and starters include, less the
// `editable` files. `read` is asked for paths in the lab's folder.
text_list headers_given(pool *p, text_list editable, submission_reader *read, void *context);

// What `name` means beside a file in `folder`, without "." and ".." steps. NULL if it leads outside.
const char *submission_resolve(pool *p, const char *folder, const char *name);

// Whether a file at this path could be a student's own header.
bool submission_is_header_name(pool *p, const char *path);

const submission_file *submission_find(const submission *files, const char *name);

// Writes the files that have text into a folder, which is made if need be.
bool submission_write(const submission *files, const char *folder, fault *f);

#endif
