// A gradebook from a learning system: which rows are students, what they go by, where the grade goes.
#ifndef EXPORT_ROSTER_H
#define EXPORT_ROSTER_H

#include "export/sheet.h"

typedef struct {
    size_t row;
    text_list ids; // the system's own first
    const char *name;
    const char *submitted; // as the gradebook writes it, or ""
    const char *locked;    // why its grade must stay as it is, or NULL
} roster_student;

typedef struct {
    sheet sheet;
    size_t column;
    double points;
    char decimal_mark;
    const char *missing_time_column; // the title that was looked for in vain, or NULL
    LIST_OF(roster_student) students;
} roster;

// What the instructor has said. Each may be NULL.
typedef struct {
    const char *system; // required
    const char *lab;    // required: it picks among several assignments
    const char *column;
    const char *id_column;
    const char *points;
} roster_options;

bool roster_parse(pool *p, const char *path, bytes saved, const roster_options *options, roster *r,
                  fault *f);

#endif
