// The parts of the executor, which watchers do not see.
#ifndef SIMULATOR_RUN_EXECUTE_H
#define SIMULATOR_RUN_EXECUTE_H

#include "simulator/run/watcher.h"

// lanes.c: loops over 32 lanes from `first`, which the compiler turns into vector instructions.
enum { LANES_AT_ONCE = 32 };

typedef void lane_loop(lanes *out, const lanes *a, const lanes *b, const lanes *c, size_t first);
extern lane_loop *const lane_loops[OPERATION_COUNT];

void lanes_blend(lanes *to, const lanes *from, lane_mask mask, bool is_wide);
lane_mask lanes_that_hold(const lanes *condition, lane_mask among);
void lanes_fill(lanes *to, uint64_t bits, bool is_wide, unsigned count);

// Takes `base` from the pointers to give the access its offsets. Returns the lanes whose offset is
// not below `limit`.
lane_mask lanes_offsets(memory_access *a, const lanes *pointers, uint64_t base, uint64_t limit,
                        lane_mask among);

// warp.c: a turn lasts until every lane waits or has ended, or else for a while.
void warp_take_turn(run *r, warp *w);
void warp_add_path(warp *w, target place, lane_mask mask);

// group.c
typedef struct hang_watch hang_watch;

sim_ending group_run(run *r, hang_watch *hangs);

// memory.c: locates those of `rest` that point into one object, and returns them.
lane_mask memory_locate(run *r, memory_access *a, const lanes *pointers, lane_mask rest);
void memory_load(run *r, const instruction *in);
void memory_store(run *r, const instruction *in);
void memory_atomic(run *r, const instruction *in);

// copies.c
struct group_copy {
    const instruction *start;
    uint64_t operands[4]; // to, from, count and stride
    uint64_t event;
    size_t joined; // how many work-items have asked for it
    bool is_done;
};

void copies_copy(run *r, const instruction *in);
void copies_start(run *r, const instruction *in);
void copies_complete(run *r, const instruction *wait, warp *first, unsigned lane);
void copies_end_group(run *r);

// unset.c
void unset_follow(run *r, const instruction *in); // before the operation changes any operand
void unset_quotient(run *r, const instruction *check, lane_mask by_zero);
void unset_note_store(run *r, const instruction *in, mark from); // to global memory
void unset_forget(run *r, const instruction *in);
mark unset_in_byte(run *r, const memory_access *a, uint64_t lane, size_t byte, mark found);
mark *unset_marks_of(sim_memory *memory); // makes them if there are none

// quirks.c
void quirks_meet(run *r, const instruction *check, lane_mask lanes_met);

// calls.c
void calls_run(run *r, const instruction *in);

// hangs.c: looks at a group that has run for long.
hang_watch *hang_watch_new(run *r);
void hang_watch_restart(hang_watch *h);
sim_ending hang_watch_look(hang_watch *h); // SIM_FINISHED while there is no reason to stop
sim_ending hang_watch_between_groups(hang_watch *h); // likewise
void hang_watch_report(const hang_watch *h);

#endif
