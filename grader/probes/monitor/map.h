// Mapped memory. A map is a read into host memory, and undoing a map for writing is a write back.
#ifndef MONITOR_MAP_H
#define MONITOR_MAP_H

#include "command.h"
#include "memory.h"

size_t map_count(const memory *self);

// Checks a launch that has `used` as an argument and wrote these bytes of its root.
void map_check_launch(const command *launch, const char *kernel, const memory *used,
                      const region *written);

void map_report_open(const memory *self);
void map_forget(memory *self);

#endif
