// Names what is wrong with an output from where its bad elements lie and what they hold.
#ifndef CHECKS_PATTERN_H
#define CHECKS_PATTERN_H

#include "checks/compare.h"

// Sets the id and the message. `l` is the launch that made the output, or NULL if none is known.
void pattern_name(pool *p, const comparison *c, const launch *l, diagnosis *d);

#endif
