// A warp's request to memory, and what it takes to serve one (docs/cost-model.md).
#ifndef SIMULATOR_REQUESTS_HPP
#define SIMULATOR_REQUESTS_HPP

#include "watcher.hpp"

namespace clkit
{

constexpr size_t SECTOR_BYTES = 32;
constexpr size_t WORD_BYTES = 4;

// Both are powers of two.
struct WarpModel {
    unsigned width = 32;
    unsigned banks = 32;
};

// One warp's execution of one load, store or atomic operation, in global or local memory.
struct Request {
    // The high bits of an address are its buffer's number, so each buffer starts at a sector's
    // edge and each local array at bank 0.
    struct Lane {
        unsigned lane; // the work-item is number `warp * width + lane` of its group
        size_t address;
        size_t size;
    };

    Access::Kind kind;
    const Memory *memory;
    ir::Instruction instruction;
    size_t warp;             // within the group
    std::vector<Lane> lanes; // those that take part, in order
};

// What a request takes, and what it would take if its bytes were placed well.
struct Effort {
    size_t actual = 0;
    size_t least = 0;
};

Effort sectors(const Request &request);
Effort bank_passes(const Request &request, unsigned banks);

// How many lanes use an address that an earlier lane has used.
size_t collisions(const Request &request);

} // namespace clkit

#endif
