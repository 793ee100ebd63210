// What the parts of the timing model share. All times are in cycles of one compute unit.
//
// Each thing that a warp does has two prices. It keeps some part of the GPU busy, which is booked to
// an account. And it takes the warp itself some time, which moves the warp's clock.
#ifndef SIMULATOR_COST_MODEL_H
#define SIMULATOR_COST_MODEL_H

#include "simulator/cost/gpu.h"
#include "simulator/cost/optimiser.h"
#include "simulator/cost/timing.h"

enum {
    WORD_BYTES = 4,
    SECTOR_BYTES = 32,
    LINE_BYTES = 128,
    LINE_SECTORS = LINE_BYTES / SECTOR_BYTES
};
enum { GPU_WARP_WIDTH = 32, BANKS = 32, WIDEST_ACCESS = 16 /* bytes */ };

// Each limit is an account. These others overlap with one of them, and are folded into it at the end.
enum {
    ACCOUNT_L2_LOADS = LIMIT_COUNT, // with LIMIT_TIME_CACHE, which is the L1 cache until then
    ACCOUNT_L2_STORES, // with LIMIT_TIME_CACHE and LIMIT_TIME_LOCAL, since nothing waits for a store
    ACCOUNT_GLOBAL_ATOMICS, // with LIMIT_TIME_ATOMICS, which is the compute unit's part
    ACCOUNT_BARRIER_UNIT,   // with LIMIT_TIME_BARRIERS and LIMIT_TIME_LATENCY
    ACCOUNT_COUNT
};

// How much fits on a compute unit at once.
typedef struct {
    unsigned groups;
    unsigned group_slots; // how many there could be if their warps took no room
    double l1_bytes;      // what their local memory leaves for the cache
} residency;

// One request as the optimised code makes it.
typedef struct {
    const request *q;
    size_t line;
    unsigned warp;
    double share; // how much of a real request it stands for
} real_request;

// Of a load or an atomic operation.
typedef struct {
    bool is_same_for_lanes;  // its address, as a compiler can see
    bool is_same_for_groups; // its address, all along some dimension of the grid
    bool adds_one;
} known_operands;

typedef struct paths paths;
typedef struct caches caches;
typedef struct atomics atomics;
typedef struct private_arrays private_arrays;
typedef struct block_price block_price;

struct timing {
    run *r;
    const line_table *lines;
    const optimised *optimised;
    const known_operands *known; // for each instruction
    residency resident;
    unsigned warp_count;               // in a group
    uint32_t groups;                   // that have ended
    uint64_t stretches;                // likewise; barriers cut a group's work into stretches
    double (*accounts)[ACCOUNT_COUNT]; // for each line
    double *spoiled_swaps;             // likewise: the tries that other groups would add

    block_price *blocks;
    uint64_t *hoisted_at; // for each instruction: the visits to its new block when it last ran
    paths *paths;
    caches *caches;
    atomics *atomics;
    private_arrays *private_arrays;
};

static inline double larger(double a, double b)
{
    return a > b ? a : b;
}

static inline double smaller(double a, double b)
{
    return a < b ? a : b;
}

static inline double between(double from, double to, double part)
{
    return from + (to - from) * part;
}

// The part of its accesses that a cache misses when `needed` bytes compete for it.
static inline double missed_part(double needed, double capacity)
{
    return needed > capacity ? 1 - capacity / needed : 0;
}

// The bytes that a request's addresses can reach, from the start of the object that they number.
static inline size_t reach_of(const object *o)
{
    return o->memory && o->memory->size > o->size ? o->memory->size : o->size;
}

static inline known_operands known_of(const timing *t, const instruction *in)
{
    return t->known[in - t->r->code->instructions.items];
}

// operands.c
known_operands *operands_survey(const run *r);

// residency.c
residency residency_of(const run *r, unsigned registers);

// paths.c: the time that groups stay on a compute unit.
typedef enum { WAIT_NEAR, WAIT_FAR, WAIT_KIND_COUNT } wait_kind; // for local and global memory

paths *paths_new(const timing *t);
double paths_now(const timing *t, unsigned warp_number); // since its group began
void paths_issue(timing *t, unsigned warp_number, size_t line, double cycles, double unit_cycles);
void paths_access(timing *t, const real_request *real, size_t account, double cycles); // books too
// Gives the stall: what the wait adds to those of the loads that are in flight with it.
double paths_wait(timing *t, const real_request *real, wait_kind kind, double latency,
                  double trips);
void paths_refund(timing *t, unsigned warp_number, size_t line, double cycles); // of a stall
void paths_meet(timing *t, size_t line);
void paths_end_group(timing *t);
void paths_end(timing *t);

// caches.c: loads and stores of global memory. Serving gives the request's latency.
caches *caches_new(const timing *t);
double caches_serve(timing *t, const real_request *real);
void caches_stalled(timing *t, size_t line, double cycles);   // by the load that was served last
void caches_update(timing *t, size_t line, uint64_t address); // for an atomic operation

// atomics.c
atomics *atomics_new(const timing *t);
double atomics_serve(timing *t, const real_request *real); // gives its latency
void atomics_end(timing *t);

// private_arrays.c: those that stay in memory.
private_arrays *private_arrays_new(const timing *t);
void private_arrays_serve(timing *t, const real_request *real, const memory_access *a);
void private_arrays_end_group(timing *t);

#endif
