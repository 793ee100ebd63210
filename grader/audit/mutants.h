// Mutants: copies of a solution with one small mistake each, made by rule.
#ifndef AUDIT_MUTANTS_H
#define AUDIT_MUTANTS_H

#include "base/text.h"

typedef struct {
    const char *name; // "FILE:FUNCTION:RULE:ORDINAL", which edits to other functions leave alone
    const char *file;
    const char *text; // of the whole file
    const char *diff; // the place, and the changed lines before and after
} mutant;

typedef LIST_OF(mutant) mutant_list;

// Changes only the bodies of functions, and only inside fences.
mutant_list mutants_make(pool *p, const char *file, const char *source);

#endif
