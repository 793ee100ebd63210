// What a student's course remembers of one lab, in .clkit/progress/LAB.json under its root.
//
//     {"format": 1, "digest": "...", "hints": {"TOPIC": 2}, "result": {the record},
//      "costs": {"CHECK": {"lowest": 900, "solution": 1000}}}
#ifndef RESULT_PROGRESS_H
#define RESULT_PROGRESS_H

#include "result/result.h"

#define PROGRESS_FOLDER ".clkit"

// The lowest cost that one check has counted. It compares only with others that have the same
// `solution`, since that changes with the case and with the cost model.
typedef struct {
    const char *check;
    uint64_t lowest;
    uint64_t solution;
} lowest_cost;

typedef LIST_OF(lowest_cost) lowest_costs;

typedef struct {
    const result *result; // of the last full check, or NULL
    const char *digest;   // of the files that it checked
    lowest_costs costs;
} progress;

// A lab with no file has made no progress, which is no fault.
bool progress_load(pool *p, const char *root, const char *lab, progress *saved, fault *f);

// Replaces the lab's last check, and keeps its hints and its lowest costs.
bool progress_record(pool *p, const char *root, const result *r, const char *digest, fault *f);

// Counts one more of a topic's `most` hints as given. Returns how many are, or 0 after a fault.
size_t progress_count_hint(pool *p, const char *root, const char *lab, const char *topic,
                           size_t most, fault *f);

#endif
