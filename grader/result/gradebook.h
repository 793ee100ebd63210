// A graded folder: the records of a class, from which every class report is made.
//
//     clkit.json                  the folder's format
//     students/STUDENT/LAB.json   a record
#ifndef RESULT_GRADEBOOK_H
#define RESULT_GRADEBOOK_H

#include "result/result.h"

enum { GRADEBOOK_FORMAT = 1 };

// Makes the folder if need be. Refuses one that a newer clkit wrote, or one with other contents.
bool gradebook_open(const char *folder, fault *f);

// An error never replaces a grade.
bool gradebook_store(const char *folder, const char *student, const result *r, fault *f);

// Visits every record, by student and then by lab. `path` is the record's, without ".json".
typedef bool gradebook_visitor(const result *r, const char *path, void *context, fault *f);
bool gradebook_visit(const char *folder, gradebook_visitor *visit, void *context, fault *f);

#endif
