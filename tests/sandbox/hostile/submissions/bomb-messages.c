// Has the assembler print 100,000 warnings.
// group: flood
// verdict: 0 graded host-compile-error
// contained: small_feedback
// shows: the compiler passed its limit
#include "host.h"

__asm__(".rept 100000\n.warning \"one of very many\"\n.endr");

TWICE
{
    answer(x, y, n);
}
