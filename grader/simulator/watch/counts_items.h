// Each work-item's accesses since the last barrier. Lanes mostly make them together, so they are kept
// for a warp at a time, and dealt out to queues only as far as it takes to find the longest.
#ifndef SIMULATOR_WATCH_COUNTS_ITEMS_H
#define SIMULATOR_WATCH_COUNTS_ITEMS_H

#include "simulator/watch/counts_queues.h"
#include "simulator/watch/requests.h"

typedef struct item_accesses item_accesses;

item_accesses *items_new(const run *r);
void items_add(item_accesses *all, size_t line, const request *q);
queue items_longest(item_accesses *all); // nothing may be added until they are emptied
void items_empty(item_accesses *all);

#endif
