// What may leave the course. This is an allow-list: a file that no rule here names stays behind,
// and so does every symbolic link. Nothing is ever read from solutions/.
//
// The grader's files and some labs make a kit that builds with `make -f scripts/make/build.mk`.
#ifndef SHIP_CONTENTS_H
#define SHIP_CONTENTS_H

#include "course/course.h"

typedef struct {
    const char *path; // relative to the kit's root, as it is to the course's
    bytes data;
    bool is_program;   // needs the permission to run
    bool is_editable;  // the student's; `data` is the starter, whatever the course's copy holds
    bool is_adaptable; // an instructor may rewrite it in a handout
} shipped_file;

typedef LIST_OF(shipped_file) contents;

// An instructor's course may be labs alone. A part that it lacks comes from this program's own.
course contents_source_of(pool *p, const course *c, const char *part);

// Each of these appends to `files`.

// VERSION, common/, harness/, the grader's sources, scripts/make/build.mk and scripts/install-packages.sh.
bool contents_add_grader(pool *p, const course *c, contents *files, fault *f);

// The lab's given files, the headers that they include, the pictures in its README, and its
// starters, both in place and in .starter/.
bool contents_add_lab(pool *p, const course *c, const lab *l, contents *files, fault *f);

// The course's file `source`, under the name `path`.
bool contents_add_file(pool *p, const course *c, const char *source, const char *path,
                       contents *files, fault *f);

const shipped_file *contents_find(contents files, const char *path); // or NULL

// The grader offers host.c every header in the lab's folder, so one that stays behind gets a
// sentence. `prefix` starts the kit's paths in `files`.
void contents_note_headers_left(pool *p, const course *c, const char *lab_name, const char *prefix,
                                contents files, text_list *notes);

#endif
