// Choosing the folder name of a new lab.
#ifndef SHIP_NAMING_H
#define SHIP_NAMING_H

#include "base/fault.h"
#include "base/text.h"

typedef struct {
    const char *folder; // "18-box-blur"
    const char *number; // "18"
    const char *title;  // "Box blur"
} lab_naming;

// `wanted` is "18-box-blur", or "box-blur" for the number after the highest in `taken` and
// `reserved`. Both list paths, such as "labs/04-grid-rounding". A lab goes by its number and by
// the rest of its name, so neither may be that of anything in `taken`.
bool naming_choose(pool *p, const char *wanted, text_list taken, text_list reserved,
                   lab_naming *chosen, fault *f);

#endif
