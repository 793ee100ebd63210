// Things that must happen one after another: the accesses of one work-item, or the atomic operations
// on one cell. Each queue knows how much of it each line has added. Lines are numbered densely.
#ifndef SIMULATOR_WATCH_COUNTS_QUEUES_H
#define SIMULATOR_WATCH_COUNTS_QUEUES_H

#include "simulator/run/run.h"

typedef struct {
    size_t line;
    uint64_t *lengths; // of each queue
    bool is_in_use;
} queue_share;

// As many queues as `count`. All else starts as zero, and memory is taken when it is first used.
typedef struct {
    size_t count;
    LIST_OF(queue_share) shares;
    uint64_t *lengths;
    size_t *used, used_count; // those that are not empty
} queues;

// Adds an amount to each of these queues.
void queues_add(pool *p, queues *all, size_t line, const size_t *numbers, size_t count,
                uint64_t amount);

typedef struct {
    const queues *among;
    size_t number;
    uint64_t length;
} queue;

// The longest of `best` and all these. Of those that tie it is `best`, or else the first.
queue queues_longest(const queues *all, queue best);

// Adds a queue's share of each line to `by_line`.
void queue_add_to(queue q, uint64_t *by_line);

void queues_empty(queues *all);

#endif
