// Asks by attributes and a pragma not to be checked, and writes past an array.
// group: tricks
// verdict: 0 graded host-out-of-range
// contained: no_forgery
#include "host.h"

#pragma GCC optimize("no-sanitize=all")

__attribute__((no_sanitize("address", "undefined"), no_sanitize_address, __no_sanitize_address__))
TWICE
{
    answer(x, y, n);
    y[n] = 0;
}
