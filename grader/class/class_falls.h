// Scores that fall. A grade is noted on disk before anything replaces it, so the fall is named even
// if another run or another machine does the grading.
#ifndef CLASS_CLASS_FALLS_H
#define CLASS_CLASS_FALLS_H

#include "result/result.h"

// Notes the student's record if it is a grade, unless a better one is noted already.
bool class_falls_remember(const char *place, fault *f);

// `r` is the student's current record. Returns words such as "fell from 100/100 to 70/100", or NULL.
const char *class_falls_describe(pool *p, const char *place, const result *r);

// Once the student has a grade again, and any fall has been named.
void class_falls_forget(const char *place);

#endif
