// Whether a lab's checks leave a gap through which wrong code could get full marks.
#ifndef LAB_COVERAGE_H
#define LAB_COVERAGE_H

#include "lab/lab.h"

bool coverage_is_complete(pool *p, const lab *l, fault *f);

#endif
