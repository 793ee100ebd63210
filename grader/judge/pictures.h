// A wrong output that the reference marks as a picture, drawn beside its answer.
#ifndef JUDGE_PICTURES_H
#define JUDGE_PICTURES_H

#include "judge/compare.h"

// A larger picture is cut to this many pixels each way, around its first wrong one.
enum { PICTURES_LONGEST_SIDE = 128 };

// The answer must be a picture, and the output must be wrong.
picture_set pictures_draw(pool *p, const comparison *c);

// Those of the run's first picture that is wrong and was written. Without one, `caption` is NULL.
picture_set pictures_of_run(pool *p, const run *r);

#endif
