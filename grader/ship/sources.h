// Whether a lab leaves the course as its author last meant it. scripts/copy-course.sh asks the
// same of the starters for an installation and the tarball.
#ifndef SHIP_SOURCES_H
#define SHIP_SOURCES_H

#include "course/course.h"

// Only .starter/ is shipped, so an edit to the file in place or to the solution's given part would
// be passed over. That is a fault, unless the file in place is the solution or CLKIT_STARTERS is
// "stored", and then it gets a sentence in `notes`. So does a README whose points are out of date.
bool sources_check(pool *p, const course *c, const lab *l, text_list *notes, fault *f);

#endif
