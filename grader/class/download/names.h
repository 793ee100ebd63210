// What the name of a student's file or folder says about it.
#ifndef CLASS_DOWNLOAD_NAMES_H
#define CLASS_DOWNLOAD_NAMES_H

#include "base/text.h"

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
    PLACE_HIDDEN,     // in .starter/, .clkit/, .git/ and the like
    PLACE_ASIDE,      // in solutions/, build/ or another lab's folder
    PLACE_OTHER_LAB,  // in lab3/ for lab 4, though a course may number its labs in its own way
    PLACE_PLAIN,      // nothing speaks for it or against it
    PLACE_THIS_LAB,   // in lab4/ or 04-grid-rounding/
    PLACE_COURSE_LAB, // in labs/04-grid-rounding/
} place_kind;

typedef struct {
    place_kind kind;
    const char *course; // the path before labs/ANY-LAB/, with its slash; or NULL
} place;

// Judges the folders on the way to a file.
place name_place(pool *p, const char *path, const char *lab);

#endif
