// Prints 200 MiB.
// group: flood
// verdict: 0 graded output-limit
// contained: small_feedback
#include "host.h"

TWICE
{
    static char block[1 << 20];
    for (int i = 0; i < 200; i++)
        fwrite(block, 1, sizeof block, stdout);
}
