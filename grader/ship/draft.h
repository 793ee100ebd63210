// A new lab, made from the template. It is put together in memory, and then written whole or not
// at all.
#ifndef SHIP_DRAFT_H
#define SHIP_DRAFT_H

#include "ship/naming.h"

#define DRAFT_TEMPLATE "grader/ship/templates/lab"

typedef struct {
    const char *path; // relative to the course's root
    const char *text;
    bool is_program;
} draft_file;

typedef LIST_OF(draft_file) draft;

// Appends the files of labs/NAME and solutions/NAME, starters included. The template is one folder
// that holds both, in which @NUMBER@ and @TITLE@ stand for the lab's.
bool draft_from_template(pool *p, const char *template, const lab_naming *name, draft *files,
                         fault *f);

// Replaces nothing. After a failure, the files and folders that it made are gone again.
bool draft_write(pool *p, draft files, const char *root, fault *f);

#endif
