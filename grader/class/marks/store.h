// One student's marks for one lab, in students/ID/LAB.marks. The list only grows: a change is a new
// entry, so every earlier mark can be found, and its length is the version that a sheet carries.
#ifndef CLASS_MARKS_STORE_H
#define CLASS_MARKS_STORE_H

#include "base/file.h"

enum { NO_POINTS = -1 };

typedef struct {
    const char *check;
    unsigned out_of;
    unsigned attempt;
    const char *digest;  // of that attempt's files; the mark holds for any attempt that has them
    int hundredths;      // of a point, or NO_POINTS
    const char *comment; // or ""
    const char *sheet;   // the place that it was read from
} hand_mark;

typedef LIST_OF(hand_mark) hand_marks;

// A student with no such file has no marks.
bool marks_load(pool *p, const char *place, hand_marks *marks, fault *f);
bool marks_store(const char *place, hand_marks marks, fault *f);

// The last entry for this check and these files, or an empty one. Points that were given out of
// another maximum are left out.
hand_mark marks_find(hand_marks marks, const char *check, unsigned out_of, const char *digest);

// "7.5", or "" for NO_POINTS.
const char *marks_points_text(pool *p, int hundredths);

#endif
