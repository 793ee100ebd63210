// What the name of one file or folder in a download says. Parsing looks at nothing but the name.
#ifndef CLASS_DOWNLOAD_DOWNLOAD_NAME_H
#define CLASS_DOWNLOAD_DOWNLOAD_NAME_H

#include "base/text.h"

typedef enum {
    DOWNLOAD_NONE,
    DOWNLOAD_CANVAS,     // riveraana_LATE_5101_880042_kernel.cl
    DOWNLOAD_MOODLE,     // Ana Rivera_3107_assignsubmission_file_kernel.cl
    DOWNLOAD_BLACKBOARD, // Lab 4_arivera_attempt_2026-03-02-21-14-05_kernel.cl
    DOWNLOAD_GRADESCOPE, // submission_9001
    DOWNLOAD_KINDS
} download_kind;

// With DOWNLOAD_NONE, everything else is zero.
typedef struct {
    download_kind kind;
    const char *id;        // never empty
    const char *name;      // may be empty. For Blackboard it is ASSIGNMENT_USERNAME, which only
                           // the other files can split for sure; `id` is its last word.
    const char *file;      // the student's own name for the file; empty if there is none
    const char *submitted; // Blackboard's attempt in ISO 8601, or NULL
    uint64_t attachment;   // Canvas gives a later upload a higher number
    const char *other_id;  // an id that the name could hold as well as `id`, or NULL
    bool late;
    bool anonymous;
} download_name;

// `name` is one part of a path, and may hold any bytes.
download_name download_name_parse(pool *p, const char *name);
download_name download_name_parse_canvas(pool *p, const char *name);

// One for each name of a Canvas download. Together they settle what one alone leaves open.
download_name *download_name_parse_canvas_all(pool *p, text_list sorted);

#endif
