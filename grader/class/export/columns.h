// Finds the column that a lab's grades go into. A wrong one would lose the grades that it holds.
#ifndef CLASS_EXPORT_COLUMNS_H
#define CLASS_EXPORT_COLUMNS_H

#include "class/export/systems.h"

// The one column with this title, or else with this text in its title.
bool columns_find_named(pool *p, const sheet *s, const char *name, size_t *column, fault *f);

// The column that the instructor named, or the one that is certainly the lab's. It takes numbers.
bool columns_choose(pool *p, const lms *system, const sheet *s, const roster_options *options,
                    size_t *column, fault *f);

#endif
