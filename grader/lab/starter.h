// A starter is a solution without the parts that its comments fence.
#ifndef LAB_STARTER_H
#define LAB_STARTER_H

#include "base/file.h"

#define STARTER_FENCE_BEGIN "// SOLUTION BEGIN"
#define STARTER_FENCE_END "// SOLUTION END"

// `path` names the solution in messages.
const char *starter_from_solution(pool *p, const char *path, const char *solution, fault *f);

#endif
