// The one reader of events, for those who know more kinds than run_read_events() does.
#ifndef RUN_EVENTS_H
#define RUN_EVENTS_H

#include "run/evidence.h"

// Any text is safe to pass.
void run_read_events(pool *p, const char *lines, case_run *r);

// Returns false unless the line is an event with all that its kind must have. Its texts are the
// bytes that the probe had, which need not be printable.
bool event_read(pool *p, const char *line, size_t length, probe_event *e);

// For a kind that has an id and a message. The finding's texts are printable.
finding event_as_finding(pool *p, const probe_event *e);

#endif
