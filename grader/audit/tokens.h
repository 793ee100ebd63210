// Just enough of C's grammar to change a solution by rule.
#ifndef AUDIT_TOKENS_H
#define AUDIT_TOKENS_H

#include "base/text.h"

typedef struct {
    const char *text;
    size_t start;         // where it stands in the source
    size_t partner;       // for a bracket, the index of the other one; else its own
    const char *function; // whose body it is in, or NULL
    bool fenced;          // it is in a part that the student writes
} token;

typedef LIST_OF(token) token_list;

// Comments and preprocessor lines give no tokens, and a string gives one. Any text is safe.
token_list tokens_read(pool *p, const char *source);

#endif
