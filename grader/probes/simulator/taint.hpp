// Follows unset values through the instructions of one work-item.
#ifndef SIMULATOR_TAINT_HPP
#define SIMULATOR_TAINT_HPP

#include <bitset>

#include "watcher.hpp"

namespace clkit
{

// Which bytes of a value depend on memory that nothing had set.
struct Taint {
    static constexpr size_t MOST_BYTES = 128; // a double16

    std::bitset<MOST_BYTES> bytes;
    uint16_t origin = 0; // the read that they came from, in the caller's numbering

    explicit operator bool() const
    {
        return bytes.any();
    }

    bool any(size_t first, size_t count) const;
    void set(size_t first, size_t count, uint16_t from);
    void copy(size_t first, const Taint &source, size_t source_first, size_t count);
};

// The tainted values of a work-item. Nearly always there are none.
class TaintedValues
{
  public:
    bool empty() const;
    Taint of(ir::Value value) const;

    // Works out the taint of an instruction's result. `loaded` is that of the memory it read.
    void follow(const WorkItem *item, ir::Instruction instruction, const TypedValue &result,
                const Taint &loaded);

  private:
    struct Step;

    void assign(ir::Value value, const Taint &taint);
    Taint result_of(const Step &step, const Taint &loaded) const;
    Taint of_call(const Step &step, const Taint &loaded) const;
    Taint by_lane(const Step &step) const;
    Taint masked(const Step &step) const;
    Taint selected(const Step &step, bool is_builtin) const;
    Taint rearranged(const Step &step) const;

    std::unordered_map<ir::Value, Taint> values_;
};

} // namespace clkit

#endif
