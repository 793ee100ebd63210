// All that the probes and the sanitizers saw of a command and of the processes that it started.
#ifndef RUN_INSPECT_JOURNAL_H
#define RUN_INSPECT_JOURNAL_H

#include "run/evidence.h"

#define JOURNAL_EVENTS "events.jsonl"
#define JOURNAL_SANITIZER "sanitizer"

typedef struct {
    finding finding;
    const char *source; // the program's text, for a kernel's finding or a failed build
    const char *log;    // the compiler's, for a failed build
} sighting;

typedef LIST_OF(sighting) sighting_list;

// A failed call after which its process did no more work.
typedef struct {
    finding call;
    long long process;
    bool ended_well, gave_up; // neither, if the process was killed
} last_failure;

typedef struct {
    const char *folder;
    int signal;      // that ended the command, or 0
    int exit_status; // as a shell gives it
    bool made_calls;
    bool simulator_watched;
    bool events_unreadable;
    sighting_list findings; // in the order of events
    sighting_list failed_builds;
    finding_list failed_calls;
    LIST_OF(last_failure) last_failures;
    text_list kernels; // those that ran
    text_list sources; // of all that was built
    text_list folders; // the working folders of those builds
} journal;

journal *journal_read(pool *p, const char *folder, int wait_status, fault *f);

// The journal as evidence, with each finding traced to the user's files (inspect_origin.c).
const inspection *journal_trace(pool *p, const journal *j, text_list argv);

#endif
