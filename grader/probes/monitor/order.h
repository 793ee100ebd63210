// Which commands OpenCL promises to have finished before which, and which of them the host knows
// to be complete.
//
// This is a vector clock. Commands are numbered, and each is put in a lane whose earlier commands
// all come before it. So the latest number from each lane stands for a command's whole past.
#ifndef MONITOR_ORDER_H
#define MONITOR_ORDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    size_t lane;
    uint64_t number;
    uint64_t previous; // the number before it in the lane
} moment;

// A set of commands, with everything before them. Zero is the empty set.
typedef struct {
    uint64_t *latest;
    size_t lanes;
} past;

void past_join(past *into, const past *other);
bool past_holds(const past *set, moment command);
void past_free(past *set);

// Places a new command after `before`, and adds it to that set. With `may_blur`, a crowd of
// unrelated commands shares lanes, which adds order that the program did not ask for.
moment order_place(past *before, bool may_blur);

// Takes back the latest placing.
void order_withdraw(moment command);

void order_learn(const past *complete);
bool order_is_known(moment command);

// Whether the command is sure to be complete before one with this past starts.
bool order_is_before(moment command, const past *later);

#endif
