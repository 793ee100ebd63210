// Which course a handout came from.
#ifndef SHIP_LINEAGE_H
#define SHIP_LINEAGE_H

#include "ship/originals.h"

// Refuses a handout, in `folder`, that another course wrote.
bool lineage_check(pool *p, const course *c, const marker *m, const char *folder, fault *f);

// Names the course in the marker. One outside git gets a file that its copies are known by.
void lineage_record(pool *p, const course *c, marker *m);

// The course's folder for a lab that went by `name` under any number, or NULL.
const char *lineage_find_lab(const course *c, const char *name);

#endif
