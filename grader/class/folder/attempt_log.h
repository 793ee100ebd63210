// The list of one student's attempts at one lab. An attempt exists, and counts, from the moment
// that this one file says so.
#ifndef CLASS_FOLDER_ATTEMPT_LOG_H
#define CLASS_FOLDER_ATTEMPT_LOG_H

#include "base/file.h"

typedef struct {
    const char *id;     // the source's own, or NULL
    const char *order;  // the source's own, or NULL
    const char *digest; // of the files as they were read
    const char *doubt;  // why a person must look, besides what the source gave; or NULL
    unsigned mend_of;   // the attempt whose files were edited in the graded folder, or 0
    bool inherited;     // found in a folder that had no list, so its id and order are not known
    bool reviewed;      // a person has settled the doubts that the source gave
} attempt;

// Attempts are numbered from 1, as they were stored, and 0 is none.
typedef struct {
    LIST_OF(attempt) all;
    unsigned latest; // by the source; a mend or a choice does not change it
    unsigned counts;
    unsigned shown; // whose files the student's place holds; behind `counts` during a change
} attempt_log;

// A student with no list has no attempts.
bool attempt_log_load(pool *p, const char *place, attempt_log *log, fault *f);
bool attempt_log_store(const char *place, const attempt_log *log, fault *f);

// It lasts until one is added.
attempt *attempt_at(const attempt_log *log, unsigned number);

// The attempt that a source gave: this one, or the one that it mends.
unsigned attempt_origin(const attempt_log *log, unsigned number);

// The folder of its files. gradebook_record_path and gradebook_handin_path apply to it too.
const char *attempt_place(pool *p, const char *place, unsigned number);

#endif
