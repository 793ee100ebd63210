// A student's cleaned files in the graded folder. Grading reads only these, so it needs the
// download just once, and any machine that sees the folder can take part.
#ifndef CLASS_FOLDER_HANDIN_H
#define CLASS_FOLDER_HANDIN_H

#include "class/download/intake.h"
#include "course/lab.h"
#include "result/result.h"

typedef struct {
    handin_facts facts;
    submission files;
} handin;

// A file that could not be taken is kept under its name and this ending, and says why.
#define HANDIN_PROBLEM ".problem"

bool handin_store_facts(const char *place, const lab *l, const handin_facts *facts, fault *f);
bool handin_load_facts(pool *p, const char *place, handin_facts *facts, fault *f);
submission handin_load_files(pool *p, const char *place, const lab *l);
bool handin_load(pool *p, const char *place, const lab *l, handin *h, fault *f);

// A record whose checks all have this status and no score.
result handin_blank_result(pool *p, const lab *l, check_status status, const char *reason);

#endif
