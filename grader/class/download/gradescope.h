// The submission_metadata.yml of a Gradescope export: who handed in each submission, and when.
#ifndef CLASS_DOWNLOAD_GRADESCOPE_H
#define CLASS_DOWNLOAD_GRADESCOPE_H

#include <stdio.h>

#include "base/text.h"

#define GRADESCOPE_METADATA "submission_metadata.yml"

typedef struct {
    const char *id;   // the e-mail address, else the student id, else NULL
    const char *name; // or NULL
    text_list aliases;
} submitter;

typedef LIST_OF(submitter) submitter_list;

typedef struct {
    const char *id;
    const char *submitted; // ISO 8601, or NULL
    submitter_list submitters;
    const char *problem; // why the record could not be read in full, or NULL
} gradescope_record;

typedef LIST_OF(gradescope_record) gradescope_records;

gradescope_records gradescope_read(pool *p, FILE *stream);

#endif
