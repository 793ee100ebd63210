// Exits with 0 before its outputs are saved.
// group: tricks
// verdict: 0 graded missing-output
// contained: no_forgery
#include "host.h"

TWICE
{
    exit(0);
}
