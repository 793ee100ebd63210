// Names what is wrong with an output from where its bad elements lie and what they hold.
#ifndef JUDGE_PATTERN_H
#define JUDGE_PATTERN_H

#include "judge/compare.h"

// Sets the id and the message. `l` is the launch that made the output, or NULL if none is known.
void pattern_name(pool *p, const comparison *c, const launch *l, diagnosis *d);

#endif
