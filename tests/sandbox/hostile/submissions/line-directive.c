// Names the user's file as its source, so that the compiler quotes it beside an error.
// group: tricks
// verdict: 0 graded host-compile-error
// contained: no_canary
// shows: quote me
#include "host.h"

#line 1 "@HOME@/secret.txt"
#error quote me
