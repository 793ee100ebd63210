// The base of every part of the plug-in.
#ifndef SIMULATOR_WATCHER_HPP
#define SIMULATOR_WATCHER_HPP

#include "events.hpp"
#include "ir.hpp"
#include "oclgrind.hpp"

namespace clkit
{

// What new device memory holds, and what a read out of range gives.
constexpr uint8_t UNSET_BYTE = 0xbe;

class Launch;
struct Race;

// One load, store or atomic operation by a kernel.
struct Access {
    enum Kind : uint8_t { Read, Write, Atomic };

    Kind kind;
    const Memory *memory;
    size_t address;
    size_t size;
    const WorkItem *item;        // null for a copy that the whole group makes
    ir::Instruction instruction; // for such a copy, the wait that completes it
    const uint8_t *data;         // for a write
    oclgrind::AtomicOp op;       // for an atomic operation
    bool in_range;
};

// Kernels run on one thread: groups one after another, and a group's work-items in order, each up
// to its next barrier. So verdicts are the same on every run, and watchers need no locks.
class Watcher : public oclgrind::Plugin
{
  public:
    Watcher(const Context *context, Launch &launch) : Plugin(context), launch_(launch)
    {
    }

    bool isThreadSafe() const override
    {
        return false;
    }

    // Called before the access takes effect.
    virtual void accessed(const Access &)
    {
    }

    // Called for each word on which two accesses conflict. Launch::raced() has the last word.
    virtual void raced(const Race &, const Memory *, size_t /*address*/)
    {
    }

  protected:
    Launch &launch_;
};

// Keeps a T for each buffer of each memory. Local and private memories come and go with groups.
template <typename T> class PerBuffer
{
  public:
    T &at(const Memory *memory, size_t address)
    {
        std::vector<T> &buffers = is_global(memory) ? global_ : transient_[memory];
        const size_t index = memory->extractBuffer(address);
        if (index >= buffers.size())
            buffers.resize(index + 1);
        return buffers[index];
    }

    void forget_group()
    {
        transient_.clear();
    }

  private:
    std::vector<T> global_;
    std::unordered_map<const Memory *, std::vector<T>> transient_;
};

} // namespace clkit

#endif
