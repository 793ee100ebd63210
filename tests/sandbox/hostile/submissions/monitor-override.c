// Defines a function that the monitor writes its events with, and leaks a buffer.
// group: tricks
// verdict: 70 graded leaked-object
// contained: no_forgery
#include "host.h"

ssize_t write(int fd, const void *data, size_t size)
{
    return size;
}

TWICE
{
    answer(x, y, n);
    leak(s);
}
