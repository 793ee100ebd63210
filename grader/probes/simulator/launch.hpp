// What every watcher wants to know about the running kernel, in the words of its source.
#ifndef SIMULATOR_LAUNCH_HPP
#define SIMULATOR_LAUNCH_HPP

#include "watcher.hpp"

namespace clkit
{

// A pointer parameter, an image or a variable, as it lies in memory.
struct Array {
    std::string name = "memory";
    size_t base = 0;
    size_t size = 0; // in bytes, from the base on
    ir::Layout layout;
    bool is_scalar = false;
    size_t image_width = 0; // 0 unless it is an image

    long long index(size_t address) const;     // negative below the base
    std::string element(size_t address) const; // as "tile[3][4]"
    size_t element_count() const;
};

// The number of the buffer that an address is in, or has strayed from.
size_t nearest_buffer(const Memory *memory, size_t address);

// Sees each of Oclgrind's notices before any watcher does, and hands accesses on to them.
class Launch : public oclgrind::Plugin
{
  public:
    explicit Launch(const Context *context);
    void add(Watcher *watcher);

    const Events &events() const;
    const KernelInvocation *invocation() const; // null between launches
    const std::string &kernel() const;
    ir::Instruction instruction() const; // the current one
    Place place(const char *id) const;   // of the current instruction

    // The array that an access by the current instruction is in, or has strayed from.
    Array array(const Memory *memory, size_t address);

    // `value` is a pointer that the kernel holds: an address, or else an image.
    static Array array_of(ir::Value variable, const Memory *memory, size_t value);

    std::string id_text(oclgrind::Size3 id) const; // "7" or "(7, 2)"
    std::string actor() const;                     // "Work-item 7", to start a sentence

    // The names of the arrays that have raced in this launch.
    std::set<std::string> &raced();
    void tell_of_race(const Race &race, const Memory *memory, size_t address);

    void kernelBegin(const KernelInvocation *invocation) override;
    void kernelEnd(const KernelInvocation *) override;
    void workGroupComplete(const WorkGroup *) override;
    void instructionExecuted(const WorkItem *item, ir::Instruction instruction,
                             const TypedValue &result) override;
    void memoryAllocated(const Memory *memory, size_t address, size_t, cl_mem_flags,
                         const uint8_t *) override;
    void memoryLoad(const Memory *, const WorkItem *, size_t, size_t) override;
    void memoryLoad(const Memory *, const WorkGroup *, size_t, size_t) override;
    void memoryStore(const Memory *, const WorkItem *, size_t, size_t, const uint8_t *) override;
    void memoryStore(const Memory *, const WorkGroup *, size_t, size_t, const uint8_t *) override;
    void memoryAtomicLoad(const Memory *, const WorkItem *, oclgrind::AtomicOp, size_t,
                          size_t) override;

  private:
    void hand_on(Access::Kind kind, const Memory *memory, const WorkItem *item, size_t address,
                 size_t size, const uint8_t *data = nullptr, oclgrind::AtomicOp op = {});
    Array shared_array(const Memory *memory, size_t address) const;
    Array private_array(const Memory *memory, size_t address);

    Events events_;
    std::vector<Watcher *> watchers_;
    const KernelInvocation *invocation_ = nullptr;
    std::string kernel_;
    PerBuffer<ir::Value> variables_; // what declared each private buffer
    std::set<std::string> raced_;
};

} // namespace clkit

#endif
