// Parts of an event, for readers that know more kinds than run_read_events() does.
#ifndef RUN_EVENTS_H
#define RUN_EVENTS_H

#include <jansson.h>

#include "run/run.h"

// The bytes that the probe had under this key, which need not be printable. NULL if it has none.
const char *events_bytes(pool *p, const json_t *event, const char *key);

// Returns false if the event lacks what a finding must have.
bool events_read_finding(pool *p, const json_t *event, finding *found);

#endif
