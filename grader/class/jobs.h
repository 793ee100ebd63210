// Grades many submissions at once, each in a process of its own, so that one that brings the
// grader down takes no other with it and the coordinating process stays small.
#ifndef CLASS_JOBS_H
#define CLASS_JOBS_H

#include "result/result.h"
#include "run/machine.h"

typedef struct {
    size_t count;
    unsigned parallel;
    void *context;

    // In a child. Returns NULL with a fault if there is no result.
    const result *(*grade)(pool *p, size_t index, void *context, fault *f);

    // In the parent, as each ends. `r` is NULL if `problem` says why there is none, and lasts only
    // for the call. Returning false stops the run once the jobs under way have ended.
    bool (*take)(size_t index, const result *r, const char *problem, void *context);
} job_list;

// Returns false if `take` did.
bool jobs_run(const machine *w, const job_list *jobs);

unsigned jobs_processor_count(void);

#endif
