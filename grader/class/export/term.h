// A term: every lab of a graded folder under one policy. Late days tie the labs together, so final
// grades are always worked out here, whether for one column, for all, or for the class's page.
#ifndef CLASS_EXPORT_TERM_H
#define CLASS_EXPORT_TERM_H

#include "class/export/export.h"
#include "class/folder/folder.h"

typedef struct {
    const char *name;
    const char *title; // or NULL
    export_grade_list grades;
    const roster *roster; // term_grade() passes over a lab without one
    bool roster_is_guess; // no gradebook for this lab has been seen

    // Set by term_grade(). The arrays have an item for each student of the roster.
    policy rules;
    int64_t due; // or 0
    const row_match *matches;
    final_grade *finals;
    size_t *students; // their places in the term's list
    text_list remarks;
} term_lab;

typedef struct {
    text_list ids; // from every lab
    const char *name;
    unsigned late_days; // their budget
    unsigned late_days_spent;
    const char *unsettled_lab; // the first that took an unknown number of them, or NULL
} term_student;

typedef struct {
    LIST_OF(term_lab) labs; // after term_grade(), by deadline and then by name
    policy all_rules;
    policy rules; // those that name no lab
    LIST_OF(term_student) students;
} term;

// ---- Reading it (term_files.c) ----

// Takes what it needs of a record that has its marks by hand.
bool term_add(pool *p, term *t, const result *r, const char *place, fault *f);

// Such work is no grade, also for the rest of a team when an override excuses one member's score.
void term_withhold_outdated(pool *p, term_lab *l, const outdated_report *report);

// Call it after the last term_add(). `path` is NULL for the folder's own policy, if it has one.
bool term_read_policy(pool *p, term *t, const char *folder, const char *path, fault *f);

// A text that changes when the folder's policy or a remembered gradebook does.
const char *term_stamp(pool *p, const char *folder);

// ---- Who is in it (term_students.c) ----

// Gives a roster to each lab that has none. `book` is the one being exported, or NULL.
bool term_find_rosters(pool *p, term *t, const char *folder, const roster *book, fault *f);

// Finds each row's student in the term's list, or adds them.
void term_link_students(pool *p, term *t, term_lab *lab);

// ---- The final grades (term.c) ----

term_lab *term_find_lab(const term *t, const char *name);
bool term_has_late_days(const term *t);
bool term_grade(pool *p, term *t, fault *f);

// Moodle's times are in each lab's own worksheet. Refuses if late days hang on one that is unseen.
bool term_check_times(const term *t, const roster *book, fault *f);

// ---- One lab's column (fill.c) ----

// Sets the cells of the lab's roster, `r`. Remarks on each that is not simply a scaled score.
bool export_fill(pool *p, const term_lab *lab, roster *r, exported_grade_list *filled,
                 text_list *remarks, fault *f);

// ---- The totals (totals.c) ----

typedef enum {
    CELL_GRADE,
    CELL_MISSING, // it counts as 0
    CELL_PENDING, // there is work, but no final grade
    CELL_NOT_DUE,
    CELL_EXCUSED // or not in that lab's gradebook
} cell_kind;

typedef struct {
    cell_kind kind;
    double score;
    bool dropped;
    const final_grade *grade; // or NULL
    const export_grade *work; // or NULL
    const char *why_pending;
} total_cell;

typedef struct {
    const term_student *student;
    total_cell *cells; // one for each lab
    bool has_total;
    double total;       // out of 100, over the labs that count so far
    bool is_pending;    // a lab is left out until it has a grade
    const char *behind; // why they are falling behind, or NULL
} student_total;

typedef struct {
    const term *term;
    double *weights; // one for each lab
    unsigned dropped;
    double behind; // the total under which a student is
    LIST_OF(student_total) students;
} term_totals;

// For a term in which every lab has been through term_grade(). `now` is in seconds since 1970.
bool term_add_up(pool *p, const term *t, int64_t now, term_totals *totals, fault *f);

// ---- The term's part of the class's page (totals_page.c) ----

// HTML for class_page_set_term(), from a term that has its records and nothing else. It never
// fails: with a bad policy it says what is wrong, and so does `*problem`.
const char *term_page_part(pool *p, term *t, const char *folder, const char **problem);

// Writes that part again if the policy or a gradebook has changed. Returns a remark, or NULL.
const char *term_page_renew(pool *p, const char *folder);

#endif
