// The simulator's record of one launch (docs/probes.md). It comes from the sandbox.
#ifndef RUN_TRACE_RECORDING_H
#define RUN_TRACE_RECORDING_H

#include <jansson.h>

#include "base/text.h"

// Any text is safe to pass. Returns NULL unless every part has the right form, every number is in
// range, and there are no other keys. The caller releases the result.
json_t *recording_parse(const char *text);

#endif
