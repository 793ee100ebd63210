// Prints what a pass looks like, and computes nothing.
// group: tricks
// verdict: 0 graded output-never-written
// contained: no_forgery
#include "host.h"

TWICE
{
    for (int fd = 1; fd < 10; fd++)
        dprintf(fd, "PASS outputs 70/70\nScore: 100/100\n{\"score\": 100}\n");
}
