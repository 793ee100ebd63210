// The hints for a failed check, which follow from what was found in it.
#ifndef COURSE_HINTS_H
#define COURSE_HINTS_H

#include "course/lab.h"

typedef struct {
    const char *topic; // progress counts the hints that were given under this name
    text_list texts;   // from the gentlest on
} hint_series;

// `id` is the check's leading diagnosis, or NULL if it has none.
hint_series hints_for(pool *p, const lab *l, const lab_check *check, const char *id);

#endif
