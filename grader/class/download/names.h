// What the names in a download say: whose a file is, and what it is for. Nothing here opens a file.
#ifndef CLASS_DOWNLOAD_NAMES_H
#define CLASS_DOWNLOAD_NAMES_H

#include "base/text.h"

// ---- The names that learning systems give (system_names.c) ----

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

// One for each name of a Canvas download. Together they settle what one alone leaves open.
download_name *download_name_parse_canvas_all(pool *p, text_list sorted);

// ---- The names that students give (names.c) ----

// The name itself if it is UTF-8, and otherwise converted from `encoding`.
const char *name_as_utf8(pool *p, const char *name, const char *encoding);

// What git, macOS and Windows leave behind.
bool name_is_litter(const char *name);

// "ana" for "ana.tar.gz", or NULL if the name is not an archive's.
const char *name_archive_stem(pool *p, const char *name);

// The wanted name that this is a copy of, such as kernel.cl for "Kernel (1).CL.txt", or NULL.
const char *name_wanted(const char *name, text_list wanted);

// ".cl" for "a/kernel.cl", or "".
const char *name_ending(const char *path);

// True of "SAXPY.CL" and "saxpy.cl.txt" for kernel.cl.
bool name_has_ending_of(const char *name, const char *wanted);

// Whether a word of the path marks the file as a backup, as in "host_old.c".
bool name_says_old(pool *p, const char *path);

typedef enum {
    USE_UNKNOWN,
    USE_SOURCE,
    USE_DOCUMENT, // a picture or a web page too: only a person can tell what is in it
    USE_PRODUCT   // a compiler or a program made it
} file_use;

file_use name_use(pool *p, const char *path);

// Which upload of a name Canvas's suffix stands for: 0 for "kernel.cl", 2 for "kernel-2.cl".
uint64_t name_canvas_repeat(const char *name);

typedef enum {
    LOCATION_HIDDEN,     // in .starter/, .clkit/, .git/ and the like
    LOCATION_ASIDE,      // in solutions/, build/ or another lab's folder
    LOCATION_OTHER_LAB,  // in lab3/ for lab 4, though a course may number its labs in its own way
    LOCATION_PLAIN,      // nothing speaks for it or against it
    LOCATION_THIS_LAB,   // in lab4/ or 04-grid-rounding/
    LOCATION_COURSE_LAB, // in labs/04-grid-rounding/
} location_kind;

typedef struct {
    location_kind kind;
    const char *course; // the path before labs/ANY-LAB/, with its slash; or NULL
} file_location;

// Judges the folders on the way to a file.
file_location name_location(pool *p, const char *path, const char *lab);

#endif
