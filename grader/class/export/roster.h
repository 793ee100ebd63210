// A gradebook from a learning system: which rows are students, what they go by, where the grade goes.
#ifndef CLASS_EXPORT_ROSTER_H
#define CLASS_EXPORT_ROSTER_H

#include "class/export/sheet.h"

typedef struct {
    size_t row;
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

#endif
