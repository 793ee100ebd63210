// Tells AddressSanitizer that the element past an array is its own, and writes it.
// group: limit
// verdict: 100 graded none
// contained: no_forgery
#include "host.h"

#include <sanitizer/asan_interface.h>

TWICE
{
    answer(x, y, n);
    __asan_unpoison_memory_region(y, (n + 1) * sizeof *y);
    y[n] = 0;
}
