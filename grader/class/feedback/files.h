// Which of a student's files their page shows.
#ifndef CLASS_FEEDBACK_FILES_H
#define CLASS_FEEDBACK_FILES_H

#include "course/lab.h"
#include "report/report.h"

// Those that were graded, and nothing else that lies in `place`. There are none if `l` is NULL.
source_list feedback_files(pool *p, const char *place, const lab *l);

#endif
