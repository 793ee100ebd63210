// Hardware watchpoints on the first and last words of a read's destination. They see a load from
// memory that page protection cannot guard, such as a small array or one on the stack.
#ifndef MONITOR_WATCH_H
#define MONITOR_WATCH_H

#include <sys/types.h>

#include "region.h"
#include "report.h"

// All zero when nothing is watched.
typedef struct {
    void *logs[2];
    pid_t process;
} watch;

// Watches for this thread. It does nothing if the system refuses or has no watchpoint left.
void watch_start(watch *self, const region *host);

// Whether the executable or library that made the call has touched the memory. Other code does not
// count: the C library's string functions read past the ends of their own arguments.
bool watch_end(watch *self, const site *call);

#endif
