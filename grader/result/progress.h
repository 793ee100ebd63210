// What a student's course remembers of one lab, in .clkit/progress/LAB.json under its root.
//
//     {"format": 1, "digest": "...", "hints": {"TOPIC": 2}, "result": {the record}}
#ifndef RESULT_PROGRESS_H
#define RESULT_PROGRESS_H

#include "result/result.h"

#define PROGRESS_FOLDER ".clkit"

typedef struct {
    const result *result; // of the last full check, or NULL
    const char *digest;   // of the files that it checked
} progress;

// A lab with no file has made no progress, which is no fault.
bool progress_load(pool *p, const char *root, const char *lab, progress *saved, fault *f);

// Replaces the lab's last check, and keeps its hints.
bool progress_record(pool *p, const char *root, const result *r, const char *digest, fault *f);

// Counts one more of a topic's `most` hints as given. Returns how many are, or 0 after a fault.
size_t progress_count_hint(pool *p, const char *root, const char *lab, const char *topic,
                           size_t most, fault *f);

#endif
