// A gradebook from a learning system: which rows are students, what they go by, where the grade
// goes.
#ifndef CLASS_EXPORT_ROSTER_H
#define CLASS_EXPORT_ROSTER_H

#include "class/export/sheet.h"

typedef struct {
    size_t row;
    unsigned line;
    bool excused;       // so the lab is no part of their total
    text_list ids;      // the system's own first
    const char *locked; // why its grade must stay as it is, or NULL
    const char *held;   // why the work that we have may not be handed in, or NULL

    // As the gradebook writes them, or "".
    const char *name;
    const char *anonymous; // what a download calls them if it hides names
    const char *group;     // with whom they hand in
    const char *submitted;
    const char *due;
    const char *extension;
} roster_student;

typedef struct {
    sheet sheet;
    bool is_of_one_assignment; // so its ids, groups and times say nothing of another lab
    size_t column;
    double points;
    char decimal_mark;
    const char *missing_time_column; // the title that was looked for in vain, or NULL
    const char *late_remark;         // for an instructor who has a deadline here, or NULL
    const char *remark;              // on the whole file, or NULL
    LIST_OF(roster_student) students;
} roster;

// What the instructor has said. Each may be NULL.
typedef struct {
    const char *system; // required
    const char *lab;    // required: it picks among several assignments
    const char *column;
    const char *id_column;
    const char *points;
    const char *lab_title;
} roster_options;

bool roster_parse(pool *p, const char *path, bytes saved, const roster_options *options, roster *r,
                  fault *f);

// The same for a gradebook that is parsed once and serves several labs. Their rosters share its
// rows. roster_has_column() says whether exactly one column is certainly the lab's.
bool roster_parse_sheet(pool *p, const char *path, bytes saved, const char *system, sheet *s,
                        fault *f);
bool roster_has_column(pool *p, const sheet *s, const roster_options *options);
bool roster_read(pool *p, const sheet *s, const roster_options *options, roster *r, fault *f);

// One who goes by these ids, and of whom nothing else is known.
roster_student roster_plain_student(text_list ids, const char *name);

// ---- What a graded folder remembers of the last gradebook for each lab (remembered.c) ----

// Late days and the term's totals need the students and their times when no gradebook is at hand.
bool roster_remember(const char *folder, const char *lab, const roster *r, fault *f);

// `*r` stays NULL if the lab was never exported.
bool roster_recall(pool *p, const char *folder, const char *lab, const roster **r, fault *f);

#define ROSTER_FOLDER "gradebooks"

// ---- How each learning system lays out its gradebook (systems.c) ----

typedef struct {
    const char *name;
    header_test *is_header;
    const char *header; // in words
    bool (*is_assignment)(const sheet *s, size_t column);
    bool has_one_assignment; // so its title need not name the lab

    // Why the column cannot take a lab's points, or NULL.
    const char *(*column_problem)(const sheet *s, size_t column);

    // The text that gives the column's points, or "".
    const char *(*points)(pool *p, const sheet *s, size_t column);

    // Returns false for a row that is no student's.
    bool (*read_student)(pool *p, const sheet *s, size_t column, roster_student *student);

    // Sets what holds for the whole file, once its column is known. May be NULL.
    void (*read_whole)(pool *p, roster *r);
} lms;

const lms *lms_find(const char *name);

// Adds the row's cell in that column as an id, unless it is empty.
void lms_add_id(pool *p, const sheet *s, size_t column, roster_student *student);

#endif
