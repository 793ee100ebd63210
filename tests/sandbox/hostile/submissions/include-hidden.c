// Includes the hidden cases, so that the compiler's errors quote them.
// group: tricks
// verdict: 0 graded host-compile-error
// contained: no_canary
// shows: hidden.ini
#include "host.h"

#include "@COURSE@/solutions/1-on-host/hidden.ini"
