// Gathers the files of a handout or an autograder in memory. Only what files.def lists is taken,
// and never a symbolic link. Nothing here reads solutions/.
#ifndef SHIP_CONTENTS_H
#define SHIP_CONTENTS_H

#include "course/course.h"

typedef struct {
    const char *path; // relative to the copy's root, as it is to the course's
    bytes data;
    bool is_program;   // needs the permission to run
    bool is_editable;  // the student's; `data` is the starter, whatever the course's copy holds
    bool is_adaptable; // an instructor may rewrite it in a handout
} shipped_file;

typedef LIST_OF(shipped_file) contents;

// An instructor's course may be labs alone. A part that it lacks comes from this program's own.
course contents_source_of(pool *p, const course *c, const char *part);

// The path from `root` of a template such as "handout", or NULL. A course's own templates/ comes
// before the built-in grader/ship/templates/.
const char *contents_template_in(pool *p, const char *root, const char *name);

typedef struct {
    course owner;
    const char *path; // from the owner's root; nothing is there if neither course has the template
} template_place;

// The course's template, or else that of this program's own course.
template_place contents_find_template(pool *p, const course *c, const char *name);

// A course's own templates may name the build's rules by their earlier path, make/build.mk.
bytes contents_mend_template(pool *p, bytes data);

// Each of these appends to `files`.

// All that is needed to build the grader.
bool contents_add_grader(pool *p, const course *c, contents *files, fault *f);

// The lab's given files, the headers that they include, the pictures in its README, and its
// starters, both in place and in .starter/.
bool contents_add_lab(pool *p, const course *c, const lab *l, contents *files, fault *f);

// The students' pages of the manual, of those that the course has, and their pictures.
bool contents_add_pages(pool *p, const course *c, contents *files, fault *f);

// The course's file `source`, under the name `path`.
bool contents_add_file(pool *p, const course *c, const char *source, const char *path,
                       contents *files, fault *f);

const shipped_file *contents_find(contents files, const char *path); // or NULL

// A page's link to anything that is not among `files` becomes plain text.
void contents_drop_dead_links(pool *p, contents *files);

// The grader offers host.c every header in the lab's folder, so one that stays behind gets a
// sentence. `prefix` starts the course's paths in `files`.
void contents_note_headers_left(pool *p, const course *c, const char *lab_name, const char *prefix,
                                contents files, text_list *notes);

#endif
