// Whether two systems' spellings of a name mean the same person, or the same group.
#ifndef CLASS_EXPORT_LIKENESS_H
#define CLASS_EXPORT_LIKENESS_H

#include "base/text.h"

typedef enum {
    NAMES_DIFFER,  // they have nothing in common
    NAMES_OVERLAP, // "Bob Smith" and "Robert Smith", or names in two scripts
    NAMES_AGREE    // but for case, accents, order, spaces, initials or a middle name
} name_likeness;

// An empty name agrees with any.
name_likeness likeness_of_names(const char *a, const char *b);

// The same for a group's name and for what Moodle makes of it in a folder's name.
const char *likeness_group_key(pool *p, const char *name);

#endif
