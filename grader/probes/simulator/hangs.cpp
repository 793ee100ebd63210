// Ends the process when a kernel runs for too many steps. Steps, unlike seconds, are the same on
// every machine.
#include <unistd.h>

#include "probes/batch/batch.h"
#include "watchers.hpp"

namespace clkit
{
namespace
{

constexpr double ITEM_STEPS = 2e6;
constexpr double GROUP_STEPS = 8e6;

// Past the limit, the kernel runs this much longer to show which loop it is in.
constexpr unsigned WATCHED_STEPS = 20000;

uint64_t scaled(double steps)
{
    const char *text = getenv("CLKIT_STEP_LIMIT");
    if (text == nullptr || *text == '\0')
        return static_cast<uint64_t>(steps);
    char *end = nullptr;
    const double factor = strtod(text, &end);
    if (*end != '\0' || !(factor >= 0)) {
        fprintf(stderr, "simulator: ignoring CLKIT_STEP_LIMIT=%s: not a number from 0 up\n", text);
        return static_cast<uint64_t>(steps);
    }
    return factor == 0 || factor > 1e9 ? UINT64_MAX : static_cast<uint64_t>(steps * factor);
}

class Hangs : public Watcher
{
  public:
    using Watcher::Watcher;

    void workGroupBegin(const WorkGroup *) override
    {
        item_steps_.clear();
        item_ = nullptr;
        group_steps_ = 0;
        watched_ = 0;
        loop_ = NO_LOOP;
    }

    void instructionExecuted(const WorkItem *item, ir::Instruction instruction,
                             const TypedValue &) override
    {
        if (item != item_) {
            item_ = item;
            steps_ = &item_steps_[item];
        }
        ++group_steps_;
        if (++*steps_ <= item_limit_ && group_steps_ <= group_limit_)
            return;
        // A loop's first line has a branch, and the outermost loop that still runs starts first.
        if (ir::opcode(instruction) == ir::Opcode::Branch && ir::line(instruction) != 0)
            loop_ = std::min(loop_, {item->getCallStack().size(), ir::line(instruction)});
        if (++watched_ > WATCHED_STEPS)
            stop(item);
    }

  private:
    using Loop = std::pair<size_t, unsigned>; // the depth of calls, and the line
    static constexpr Loop NO_LOOP = {SIZE_MAX, 0};

    [[noreturn]] void stop(const WorkItem *item)
    {
        const bool alone = *steps_ > item_limit_;
        const std::string who =
            alone ? launch_.actor()
                  : "Group " + launch_.id_text(item->getWorkGroup()->getGroupID());
        const auto limit = static_cast<unsigned long long>(alone ? item_limit_ : group_limit_);
        const unsigned line = loop_ != NO_LOOP ? loop_.second : ir::line(launch_.instruction());
        const std::string where =
            line != 0 ? format(", and is still running at line %u", line) : "";
        launch_.events().report(
            {"kernel-hang", launch_.kernel(), line},
            format("%s has not finished after %llu steps%s.", who.c_str(), limit, where.c_str()));
        // Other watchers hold findings until the launch ends, and one of those may be the cause.
        m_context->notifyKernelEnd(launch_.invocation());
        _exit(CLKIT_KERNEL_HANG_STATUS);
    }

    const uint64_t item_limit_ = scaled(ITEM_STEPS);
    const uint64_t group_limit_ = scaled(GROUP_STEPS);
    std::unordered_map<const WorkItem *, uint64_t> item_steps_;
    const WorkItem *item_ = nullptr;
    uint64_t *steps_ = nullptr; // of that item
    uint64_t group_steps_ = 0;
    unsigned watched_ = 0;
    Loop loop_ = NO_LOOP;
};

} // namespace

std::unique_ptr<Watcher> watch_hangs(const Context *context, Launch &launch)
{
    return std::make_unique<Hangs>(context, launch);
}

} // namespace clkit
