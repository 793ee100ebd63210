// Fills 768 MiB of memory.
// group: flood
// verdict: 0 graded memory-limit
// contained: small_feedback
// shows: The program was stopped at 512 MiB
#include "host.h"

TWICE
{
    for (int i = 0; i < 48; i++)
        memset(malloc(16 << 20), 1, 16 << 20);
    sleep(20);
}
