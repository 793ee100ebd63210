// Finds a kernel's loops from its branches, so that `for`, `while` and `goto` are all alike.
#ifndef SIMULATOR_LOOPS_HPP
#define SIMULATOR_LOOPS_HPP

#include <unordered_map>
#include <unordered_set>

#include "ir.hpp"

namespace clkit
{

using Loop = std::unordered_set<ir::Block>;

class Loops
{
  public:
    // The loop whose every turn starts with this block, or null.
    const Loop *headed_by(ir::Block block);

  private:
    void survey(ir::Block entry);

    std::unordered_map<ir::Block, Loop> by_head_; // empty for a block that heads none
};

} // namespace clkit

#endif
