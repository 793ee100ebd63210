// What `clkit explain` knows besides the diagnoses.
#ifndef CLI_EXPLAIN_H
#define CLI_EXPLAIN_H

#include "base/text.h"

typedef struct {
    const char *name;
    const char *meaning;
} measure_meaning;

// Every measure of base/event.h. It ends with a NULL name.
extern const measure_meaning measure_meanings[];

#endif
