// Whether a lab's checks leave a gap through which wrong code could get full marks.
#ifndef COURSE_COVERAGE_H
#define COURSE_COVERAGE_H

#include "course/lab.h"

bool coverage_is_complete(pool *p, const lab *l, fault *f);

#endif
