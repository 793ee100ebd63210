// Finds the user's own file and line for what was seen.
#ifndef RUN_INSPECT_ORIGIN_H
#define RUN_INSPECT_ORIGIN_H

#include "result/result.h"
#include "run/inspect_journal.h"

// Sets the file, the line and its text from the innermost frame that is the user's own code.
void origin_of_host(pool *p, const journal *j, const code_location *where, diagnosis *d);

typedef struct {
    const char *text;                  // as it was compiled, or NULL if that is unknown
    const char *file;                  // one that holds all or part of the text, or NULL
    unsigned lines_before, line_count; // of that part
} kernel_origin;

// `source` is empty for a kernel that was linked or loaded as a binary. `kernel` may be NULL.
kernel_origin origin_of_kernel(pool *p, const journal *j, text_list argv, const char *source,
                               const char *kernel);

// Sets the file and the lines' text, and counts the lines as the file does.
void origin_apply(pool *p, const kernel_origin *origin, const char *kernel, diagnosis *d);

// The path from the working folder, if it lies below that.
const char *origin_short_path(pool *p, const char *path);

#endif
