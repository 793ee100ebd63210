// Tells what a GPU would do from what only unoptimised code does.
#ifndef SIMULATOR_NOISE_HPP
#define SIMULATOR_NOISE_HPP

#include <optional>

#include "watcher.hpp"

namespace clkit
{

// How many instructions of a GPU this one stands for: often none, and one for each element of a
// vector that it computes.
unsigned gpu_instructions(ir::Instruction instruction, const TypedValue &result);

// A work-item's access as a GPU would make it, or nothing if it is not one to count.
std::optional<Access> gpu_access(const Access &access);

} // namespace clkit

#endif
