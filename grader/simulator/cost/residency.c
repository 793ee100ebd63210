// How many groups a compute unit holds at once.
#include "simulator/cost/model.h"

// These are limits of the architecture, which NVIDIA publishes.
enum { UNIT_REGISTERS = 65536, REGISTER_STEP = 8, CACHE_AND_LOCAL_BYTES = 256 << 10 };

static size_t at_most(size_t count, size_t limit)
{
    return count < limit ? count : limit;
}

// A group that is too large for the GPU is taken to have a unit to itself.
static unsigned at_least_one(size_t count)
{
    return count > 0 ? (unsigned)count : 1;
}

residency residency_of(const run *r, unsigned registers)
{
    size_t local_bytes = GPU_LOCAL_RESERVED_BYTES;
    for (size_t i = 0; i < r->code->variables.count; i++)
        if (r->objects[i].space == SPACE_LOCAL)
            local_bytes += r->objects[i].size;
    const size_t steps = at_least_one((registers + REGISTER_STEP - 1) / REGISTER_STEP);
    const size_t warps =
        at_most(GPU_RESIDENT_WARPS, UNIT_REGISTERS / (steps * REGISTER_STEP * GPU_WARP_WIDTH));
    const size_t group_warps = (r->group_size + GPU_WARP_WIDTH - 1) / GPU_WARP_WIDTH;

    residency fit;
    fit.group_slots = at_least_one(at_most(GPU_RESIDENT_GROUPS, GPU_LOCAL_BYTES / local_bytes));
    fit.groups = at_least_one(at_most(fit.group_slots, warps / group_warps));
    const size_t taken = at_most(fit.groups * local_bytes, GPU_LOCAL_BYTES);
    fit.l1_bytes = (double)at_most(GPU_L1_BYTES, CACHE_AND_LOCAL_BYTES - taken);
    return fit;
}
