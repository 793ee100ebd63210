// A student's own headers, as they are laid beside host.c or kernel.cl for a compiler.
//
// Each is numbered as if it continued the file that includes it. Compilers, sanitizers and the
// simulator then need to tell only a line, and headers_place() finds its file.
#ifndef RUN_HEADERS_H
#define RUN_HEADERS_H

#include "course/submission.h"
#include "run/case_set.h"

typedef struct {
    const char *file;
    unsigned line;
    const char *text; // of the whole file, or NULL
} source_place;

// The headers that are the course's: those that its files and starters include. `read` is asked
// for paths in the lab's folder.
text_list headers_given(pool *p, submission_reader *read, void *context);

// A copy of the kit that builds this submission. A given header is never taken from `files`.
const case_set *headers_attach(pool *p, const case_set *k, const submission *files);

// `file` is LAB_HOST_FILE or LAB_KERNEL_FILE in all that follow.

// Writes the headers that it includes into the folder that holds it.
bool headers_write(pool *p, const case_set *k, const char *file, const char *folder, fault *f);

// Stands for those headers in the key of a cache.
const char *headers_digest(pool *p, const case_set *k, const char *file);

// Where a line that was reported in it really is.
source_place headers_place(const case_set *k, const char *file, unsigned line);

// Its text, continued by its headers, so that every reported line is a line of this.
const char *headers_listing(pool *p, const case_set *k, const char *file);

#endif
