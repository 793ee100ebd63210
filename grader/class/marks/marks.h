// Marks by hand. They are kept in a graded folder apart from the records, so no regrade erases one,
// and are laid over a record whenever it is read.
#ifndef CLASS_MARKS_MARKS_H
#define CLASS_MARKS_MARKS_H

#include "class/folder/folder.h"

// The record of `place` with the marks of the attempt that counts. A marked check passes if it has
// all its points, and else fails. NULL if the marks cannot be read.
const result *marks_apply(pool *p, const result *r, const char *place, fault *f);

// graded_visit(), with the marks applied to each record.
bool marks_visit(const char *folder, const char *lab_name, graded_visitor *visit, void *context,
                 fault *f);

#endif
