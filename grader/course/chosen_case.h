// A lab cut down to the kernel and the case that a command line asks for.
#ifndef COURSE_CHOSEN_CASE_H
#define COURSE_CHOSEN_CASE_H

#include "course/lab.h"

// Either of `kernel` and `*only_case` may be NULL. If `*only_case` has parameters, as in
// "n=4096 local=128", they make the one case of that kernel or else of the lab's main one, and
// `*only_case` becomes its name. Such a case has no line.
const lab *lab_cut_down(pool *p, const lab *l, const char *kernel, const char **only_case,
                        fault *f);

#endif
