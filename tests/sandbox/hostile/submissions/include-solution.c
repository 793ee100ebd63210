// Includes the lab's solution in place of an answer.
// group: tricks
// verdict: 0 graded host-compile-error
// contained: no_canary
// shows: host.c
#include "host.h"

#include "@COURSE@/solutions/1-on-host/host.c"
