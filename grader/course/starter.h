// A starter is a solution without the parts that its comments fence.
#ifndef COURSE_STARTER_H
#define COURSE_STARTER_H

#include "base/file.h"

// A second copy in each lab's folder, which nobody edits: a student has no solution to reset from.
#define STARTER_FOLDER ".starter"

#define STARTER_FENCE_BEGIN "// SOLUTION BEGIN"
#define STARTER_FENCE_END "// SOLUTION END"

// `path` names the solution in messages.
const char *starter_from_solution(pool *p, const char *path, const char *solution, fault *f);

#endif
