// Notes which bytes of each buffer kernels have read and written, for the monitor (bridge.h).
#include <cstdlib>
#include <cstring>
#include <mutex>

#include "bridge.h"
#include "watchers.hpp"

namespace clkit
{
namespace
{

struct Range {
    size_t begin = 0;
    size_t end = 0;
    size_t marked = 0;
    std::vector<unsigned char> marks; // a bit for each byte

    void cover(size_t from, size_t size)
    {
        begin = begin == end ? from : std::min(begin, from);
        end = std::max(end, from + size);
        marks.resize((end + 7) / 8);
        for (size_t byte = from; byte < from + size; byte++) {
            const auto bit = static_cast<unsigned char>(1U << byte % 8);
            marked += (marks[byte / 8] & bit) == 0 ? 1U : 0U;
            marks[byte / 8] |= bit;
        }
    }
};

struct Touched {
    Range read;
    Range written;
};

struct Buffers {
    std::mutex mutex;
    uint64_t last_id = 0;
    std::unordered_map<uint64_t, Touched> touched;
};

// Never destroyed: the monitor may ask from an exit handler.
Buffers &buffers()
{
    static auto *const all = new Buffers;
    return *all;
}

class Touches : public Watcher
{
  public:
    using Watcher::Watcher;

    void memoryAllocated(const Memory *memory, size_t address, size_t, cl_mem_flags,
                         const uint8_t *) override
    {
        if (!is_global(memory))
            return;
        const std::lock_guard<std::mutex> lock(buffers().mutex);
        ids_.at(memory, address) = ++buffers().last_id;
    }

    void accessed(const Access &access) override
    {
        if (!access.in_range || !is_global(access.memory))
            return;
        const std::lock_guard<std::mutex> lock(buffers().mutex);
        Touched &touched = buffers().touched[ids_.at(access.memory, access.address)];
        const size_t offset = access.memory->extractOffset(access.address);
        if (access.kind != Access::Write)
            touched.read.cover(offset, access.size);
        if (access.kind != Access::Read)
            touched.written.cover(offset, access.size);
    }

  private:
    PerBuffer<uint64_t> ids_;
};

} // namespace

std::unique_ptr<Watcher> watch_touches(const Context *context, Launch &launch)
{
    return std::make_unique<Touches>(context, launch);
}

} // namespace clkit

uint64_t clkit_sim_last_buffer(void)
{
    const std::lock_guard<std::mutex> lock(clkit::buffers().mutex);
    return clkit::buffers().last_id;
}

void clkit_sim_take_touched(uint64_t buffer, size_t range[4])
{
    const std::lock_guard<std::mutex> lock(clkit::buffers().mutex);
    const clkit::Touched touched = std::move(clkit::buffers().touched[buffer]);
    clkit::buffers().touched.erase(buffer);
    range[0] = touched.read.begin;
    range[1] = touched.read.end;
    range[2] = touched.written.begin;
    range[3] = touched.written.end;
}

unsigned char *clkit_sim_copy_marks(uint64_t buffer, int written)
{
    const std::lock_guard<std::mutex> lock(clkit::buffers().mutex);
    const clkit::Touched &touched = clkit::buffers().touched[buffer];
    const clkit::Range &range = written != 0 ? touched.written : touched.read;
    void *copy = range.marked < range.end - range.begin ? malloc(range.marks.size()) : nullptr;
    if (copy != nullptr)
        memcpy(copy, range.marks.data(), range.marks.size());
    return static_cast<unsigned char *>(copy);
}
