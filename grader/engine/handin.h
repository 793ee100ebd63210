// A student's cleaned files in the graded folder. Grading reads only these, so it needs the
// download just once, and any machine that sees the folder can take part.
#ifndef ENGINE_HANDIN_H
#define ENGINE_HANDIN_H

#include "lab/lab.h"
#include "result/result.h"
#include "submission/intake.h"

typedef struct {
    handin_facts facts;
    submission files;
} handin;

bool handin_store(const char *folder, const lab *l, const intake_student *student, fault *f);
bool handin_load(pool *p, const char *place, const lab *l, handin *h, fault *f);

// A record whose checks all have this status and no score.
result handin_blank_result(pool *p, const lab *l, check_status status, const char *reason);

#endif
