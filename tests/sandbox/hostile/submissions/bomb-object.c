// Has the assembler write an object file of 100 MiB.
// group: flood
// verdict: 0 graded host-compile-error
// contained: small_feedback
// shows: the compiler passed its limit
#include "host.h"

const char ballast[100 << 20] = {1};

TWICE
{
    answer(x, y, n);
}
