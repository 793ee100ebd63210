// Marking one lab of a graded folder: the sheet that goes out to the markers, and their copies that
// come back. docs/marking.md describes it. The caller holds the folder's lock.
#ifndef CLASS_MARKS_MARKING_H
#define CLASS_MARKS_MARKING_H

#include "class/folder/attempts.h"
#include "class/marks/store.h"

typedef struct {
    const char *place;
    const char *id;
    const char *name; // or NULL
    attempt_log log;
    hand_marks marks;
} marked_student;

typedef struct {
    pool *pool;
    const char *folder;
    const lab *lab;
    LIST_OF(lab_check) checks; // the manual ones
    LIST_OF(marked_student) students;
    text_list problems; // what the sheets hold that does not count, each with its place and cause
} marking;

// ---- The class and its sheet (marking.c) ----

bool marking_open(pool *p, const char *folder, const lab *l, marking *m, fault *f);

// CSV, with the marks that are stored.
bytes marking_sheet(const marking *m);

// The end of the link to a student's page, which is the same wherever the folder lies.
const char *marking_page(pool *p, const marked_student *s);

// The students for whom a check has no points yet, each with any mark that no longer counts.
text_list marking_unmarked(const marking *m);

// ---- Reading a copy (entries.c) ----

// What one row says of one check. A part that it leaves empty changes nothing.
typedef struct {
    size_t student, check; // positions in the marking's lists
    unsigned attempt;
    size_t version; // how many marks the student had when the sheet was written
    bool has_points;
    int hundredths;
    const char *comment; // or NULL
    const char *where;   // "a.csv:7"
    size_t turn;
} sheet_entry;

typedef LIST_OF(sheet_entry) sheet_entries;

// Appends the entries. A bad row is a problem, and only a bad sheet is a fault.
bool marking_read(marking *m, const char *path, sheet_entries *entries, fault *f);

// ---- Storing what the copies agree on (merge.c) ----

// With `replace`, an edit also wins over a mark that was stored after its sheet was written.
bool marking_merge(marking *m, sheet_entries entries, bool replace, size_t *stored, fault *f);

#endif
