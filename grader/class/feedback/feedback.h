// Returns feedback with an export: an archive of pages for each lab, and Moodle's comment column.
// Only a student whose cell was filled gets either.
#ifndef CLASS_FEEDBACK_FEEDBACK_H
#define CLASS_FEEDBACK_FEEDBACK_H

#include "class/export/export.h"
#include "course/lab.h"

typedef struct {
    const char *folder;
    const char *system;
    const char *archive;        // its path, which ends in .zip
    const char *comment_column; // Moodle's, or NULL to look for it
} feedback_request;

// Before the export's work starts.
bool feedback_check_request(pool *p, const feedback_request *request, fault *f);

// Call it before the outcome's sheet is rendered. `remarks` are for the instructor.
bool feedback_return(pool *p, const feedback_request *request, const export_outcome *outcome,
                     text_list *remarks, fault *f);

// ---- Who gets which page, and under what name (delivery.c) ----

typedef enum {
    PAGE_OWN,       // for one student
    PAGE_TEAM,      // for a team whose members all have this grade
    PAGE_TEAM_WORK, // for a team, without any member's grade
} page_kind;

typedef struct {
    const char *name; // in its archive
    page_kind kind;
    const exported_grade *grade; // on a team's page, any member's
} planned_page;

typedef LIST_OF(planned_page) planned_pages;

typedef struct {
    planned_pages upload;  // those that the learning system delivers
    planned_pages by_hand; // the others, each for one student
    text_list remarks;
} delivery;

delivery delivery_plan(pool *p, const feedback_request *request, const exported_lab *exported);

// ---- What a page says (page.c) ----

// `l` may be NULL, and then the page shows no code.
bool feedback_page(pool *p, const exported_lab *exported, const lab *l, const planned_page *page,
                   const char *preface, bytes *html, fault *f);

const char *feedback_change_label(change_kind kind);

// ---- Moodle's comment column (comment.c) ----

// Adds a paragraph to each cell, or replaces the one that an earlier export wrote.
bool feedback_fill_comments(pool *p, const char *title, sheet *s, const exported_lab *exported,
                            text_list *remarks, fault *f);

#endif
