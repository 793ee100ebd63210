// One data race: two accesses to the same bytes that nothing puts in order.
#ifndef SIMULATOR_RACE_HPP
#define SIMULATOR_RACE_HPP

#include "launch.hpp"

namespace clkit
{

// What is remembered of an access to one word of memory.
struct Visit {
    static constexpr uint32_t WHOLE_GROUP = UINT32_MAX;

    ir::Instruction instruction;
    uint64_t value;    // a hash of all that a write stored
    uint32_t group;    // counted in the order in which groups run, which is row by row
    uint32_t item;     // counted within the group in the same way, or WHOLE_GROUP
    uint32_t barriers; // how many the group had passed
    uint32_t fences;   // how many of those fenced this memory
    Access::Kind kind;
    uint8_t bytes;      // one bit for each byte of the word
    bool after_reading; // a write by a work-item that had just read these bytes
};

// A pair of lines that races in several ways is reported as the earliest of these.
enum class RaceKind { LostUpdate, SharedTemporary, BetweenGroups, InGroup, WrongFence };

struct Race {
    RaceKind kind;
    Visit earlier;
    Visit later;
    bool is_global;
};

struct RaceFinding {
    RaceKind kind;
    Place place;
    std::string message;
    std::string array;
};

RaceFinding explain(const Launch &launch, const Race &race, const Array &array, size_t address);

} // namespace clkit

#endif
