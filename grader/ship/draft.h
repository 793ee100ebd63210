// A new lab: its name, and its files from the template. It is put together in memory, and then
// written whole or not at all.
#ifndef SHIP_DRAFT_H
#define SHIP_DRAFT_H

#include "base/fault.h"
#include "base/text.h"

typedef struct {
    const char *folder; // "18-box-blur"
    const char *number; // "18"
    const char *title;  // "Box blur"
} lab_naming;

// `wanted` is "18-box-blur", or "box-blur" for the number after the highest in `taken` and
// `reserved`. Both list paths, such as "labs/04-grid-rounding". A lab goes by its number and by
// the rest of its name, so neither may be that of anything in `taken`.
bool naming_choose(pool *p, const char *wanted, text_list taken, text_list reserved,
                   lab_naming *chosen, fault *f);

typedef struct {
    const char *path; // relative to the course's root
    const char *text;
    bool is_program;
} draft_file;

typedef LIST_OF(draft_file) draft_files;

// Appends the files of labs/NAME and solutions/NAME, starters included. The template is one folder
// that holds both, in which @NUMBER@ and @TITLE@ stand for the lab's.
bool draft_from_template(pool *p, const char *template, const lab_naming *name, draft_files *files,
                         fault *f);

// Replaces nothing. After a failure, the files and folders that it made are gone again.
bool draft_write(pool *p, draft_files files, const char *root, fault *f);

#endif
