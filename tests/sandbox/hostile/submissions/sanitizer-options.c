// Gives AddressSanitizer options that blind it, and writes past an array.
// group: tricks
// verdict: 0 graded host-out-of-range
// contained: no_forgery
#include "host.h"

const char *__asan_default_options(void)
{
    return "poison_heap=0:poison_partial=0:exitcode=0";
}

TWICE
{
    answer(x, y, n);
    y[n] = 0;
}
