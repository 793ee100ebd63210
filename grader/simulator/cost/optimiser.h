// What a GPU's compiler would leave of a kernel's flat code (docs/cost-model.md).
//
// The simulator still runs the code as it is written. So every figure here is an average for one
// visit of one warp to a block of that code: a test that stays in one turn of four counts 0.25.
#ifndef SIMULATOR_COST_OPTIMISER_H
#define SIMULATOR_COST_OPTIMISER_H

#include "simulator/code.h"

// In issue slots: a float addition takes one.
typedef struct {
    uint32_t line; // of one of the code's instructions
    double plain;  // ordinary instructions, with one for each load, store, atomic and barrier
    double slow;   // division, remainder, transcendental functions, conversions and doubles
} work;

typedef struct {
    LIST_OF(work) work; // with what was moved here out of loops
    double depth;       // cycles that a lone warp waits for arithmetic that depends on arithmetic
} optimised_block;

// The requests that an instruction makes are `share` times the visits to `block`.
typedef struct {
    uint32_t block; // its own, or one before the loop that it was moved out of
    double share;   // 0 if it is dead, repeats a load, or touches an array that is in registers
    double waits;   // round trips to memory, likewise; loads that are in flight together share one
} optimised_access;

typedef struct {
    optimised_block *blocks;    // for each block
    optimised_access *accesses; // for each instruction, though only those that touch memory count
    bool *is_in_memory;         // for each variable: false for a private one that fits registers
    uint32_t registers;         // of 32 bits, for a work-item
} optimised;

const optimised *optimise(pool *p, const sim_kernel *kernel);

#endif
