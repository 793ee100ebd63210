// Writes events to the file that CLKIT_EVENTS names, one line at a time, as they happen.
#ifndef MONITOR_REPORT_H
#define MONITOR_REPORT_H

#include <stdbool.h>

#include "base/event.h"
#include "support.h"

enum { SITE_FRAMES = 8, MESSAGE_BYTES = 640 };

// An OpenCL call, and where the program made it. Unused frames are 0.
typedef struct {
    const char *call;
    uintptr_t frames[SITE_FRAMES];
} site;

#define ENUMERATE_HOST_MEASURE(name, ...) HOST_##name,
typedef enum { HOST_MEASURES(ENUMERATE_HOST_MEASURE) HOST_MEASURE_COUNT } host_measure;

site site_here(const char *call);
bool site_equals(const site *a, const site *b);

// Reads CLKIT_EVENTS and forgets what was counted and reported so far.
void report_start(void);

// Reports once for each id and site. It allocates nothing and needs no lock, so the handlers of
// faults may call it.
void report_finding(const char *id, const site *where, const char *format, ...) PRINTF_LIKE(3, 4);

void report_failed_call(const char *id, const site *where, const char *message);

// Adds this process's id to the event, and the frames of `where` unless that is NULL.
void report_note(probe_event note, const site *where);

void report_launch(const site *where, probe_event launch);
void report_transfer(const site *where, bool is_read, size_t offset, size_t size,
                     size_t buffer_bytes);
void report_count(host_measure measure, size_t more);
void report_successful_call(const char *name);
void report_counts(void);

#endif
