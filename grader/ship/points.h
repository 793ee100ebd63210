// The table of points in a lab's README, which follows lab.ini.
#ifndef SHIP_POINTS_H
#define SHIP_POINTS_H

#include "course/lab.h"

// The README with the lab's checks and points in its tables whose headings are "Check" and
// "Points". What a row says of its checks is kept. A README that agrees comes back unchanged.
const char *points_mend(pool *p, const lab *l, const char *readme);

// The same for the lab's own README. NULL if that agrees, or if there is none.
const char *points_mended_readme(pool *p, const lab *l);

#endif
