// Runs each line of plan.txt in a child process of its own, under limits (docs/probes.md).
//
// This code is linked into students' programs, so its names carry the project's prefix.
#ifndef BATCH_H
#define BATCH_H

#include <stdbool.h>

typedef struct {
    unsigned cpu_seconds;
    unsigned wall_seconds;
    int (*run)(char *name, char *folder, void *data); // returns the child's exit status
    void *data;
} clkit_batch;

// Reads a whole number of seconds, from 1 up.
bool clkit_batch_parse_seconds(const char *text, unsigned *seconds);

// Returns 0 once every run has an ending. Otherwise prints why and returns 2 for a bad plan, or 3
// when the machine is at fault.
int clkit_batch_run(const clkit_batch *batch);

#endif
