// The ways in which people name a lab.
#ifndef BASE_LAB_NAME_H
#define BASE_LAB_NAME_H

#include "base/text.h"

// "04-grid-rounding" goes by that, by "04" or "4", and by "grid-rounding", in any letter case.
bool lab_name_matches(pool *p, const char *folder, const char *name);

#endif
