// How each learning system lays out its gradebook.
#ifndef CLASS_EXPORT_SYSTEMS_H
#define CLASS_EXPORT_SYSTEMS_H

#include "class/export/roster.h"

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
