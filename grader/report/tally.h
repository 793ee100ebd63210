// How a class did on one lab, added up a record at a time. Only grades count.
#ifndef REPORT_TALLY_H
#define REPORT_TALLY_H

#include "result/result.h"

// Tenths of the points, and then full marks alone.
enum { TALLY_BINS = 11 };

// A check and how many passed it, or a root cause and how many had it.
typedef struct {
    const char *name;
    const char *why; // of a cause, or NULL
    size_t students;
    size_t out_of; // of a check: how many grades have it
} tally_entry;

typedef LIST_OF(tally_entry) tally_list;

typedef struct {
    LIST_OF(double) percents; // one for each grade
    size_t bins[TALLY_BINS];
    tally_list checks; // in the lab's order
    tally_list causes;
    double mean;
    double median;
} tally;

// Keeps nothing that belongs to the record.
void tally_add(pool *p, tally *t, const result *r);

// Sets the mean and the median, and puts the commonest cause first.
void tally_finish(tally *t);

#endif
