// A warp's requests to memory, and what it takes to serve one (docs/cost-model.md).
#ifndef SIMULATOR_WATCH_REQUESTS_H
#define SIMULATOR_WATCH_REQUESTS_H

#include "simulator/run/run.h"

// One warp's execution of one load, store or atomic operation, in global or local memory.
typedef struct {
    access_kind kind;
    const instruction *instruction;
    bool is_local;
    unsigned first_item; // that lane 0 stands for
    lane_mask lanes;
    size_t size; // for each lane, in bytes
    // As pointers, so each buffer starts at a sector's edge and each local array at bank 0.
    // Objects that share a buffer have the number of the first of them.
    uint64_t addresses[SIM_WIDEST_WARP];
    const object *objects[SIM_WIDEST_WARP];
} request;

// Makes requests of accesses. It leaves out what a GPU would not do, and joins the accesses that
// one instruction makes to several objects.
typedef struct requests requests;

requests *requests_new(run *r, void (*serve)(void *context, const request *q), void *context);
void requests_entered(requests *all, const block *b);
void requests_accessed(requests *all, const memory_access *a);
void requests_end_instruction(requests *all); // serves its request now, and not with the next
void requests_end_stretch(requests *all);     // at a barrier or a group's end; serves what is left

// The text of a printf, or the first values of a private array. A GPU has these in its code.
bool is_compilers_constant(const object *o);

// The offset in its object of a lane's address.
int64_t requests_offset(const requests *all, const request *q, uint64_t lane);

// Whether each lane's bytes follow straight on those of the lane before.
bool request_is_one_run(const request *q);

// What a request takes, and what it would take if its bytes were placed well.
typedef struct {
    size_t actual, least;
} effort;

effort request_sectors(const request *q);
effort request_bank_passes(const request *q, unsigned banks);

// Gives how many distinct addresses there are, and lists them from the lowest with their lanes.
size_t request_crowds(const request *q, uint64_t *distinct, unsigned *lanes_at);

// How many lanes use an address that an earlier lane has used.
size_t request_collisions(const request *q);

#endif
