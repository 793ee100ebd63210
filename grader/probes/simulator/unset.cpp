// Finds values that are used although nothing has set them.
//
// Reading unset memory is no mistake in itself: right kernels copy padding, and compute with cells
// whose results they drop. So each byte carries a mark, which follows its value through
// instructions and stores. It is a finding when a marked value decides a branch, is used as an
// address, or is stored by a kernel and then read by the host.
#include <algorithm>

#include "taint.hpp"
#include "watchers.hpp"

namespace clkit
{
namespace
{

// Any higher mark stands for the read of unset memory that the byte's value came from.
using Mark = uint16_t;
constexpr Mark SET = 0;
constexpr Mark NEVER_SET = 1;
constexpr Mark FIRST_ORIGIN = 2;

struct Origin {
    std::string kernel;
    unsigned line;
    std::string array;
    std::string text;
    bool raced; // then the value was unset only because its writer had not yet run
};

// The operand that a store or a built-in puts into memory, or null.
ir::Value stored_operand(ir::Instruction instruction)
{
    const ir::Builtin builtin = ir::builtin(instruction);
    if (ir::opcode(instruction) == ir::Opcode::Store ||
        (builtin.starts_with("vstore") && builtin.name.find("half") == std::string_view::npos))
        return ir::operand(instruction, 0);
    return nullptr;
}

class Unset : public Watcher
{
  public:
    using Watcher::Watcher;

    void memoryAllocated(const Memory *memory, size_t address, size_t size, cl_mem_flags,
                         const uint8_t *initial) override
    {
        marks_.at(memory, address).assign(size, initial != nullptr ? SET : NEVER_SET);
    }

    void memoryDeallocated(const Memory *memory, size_t address) override
    {
        if (is_global(memory))
            marks_.at(memory, address) = std::vector<Mark>();
    }

    void hostMemoryLoad(const Memory *memory, size_t address, size_t size) override
    {
        if (origins_.empty() || !memory->isAddressValid(address, size))
            return;
        const Mark *marks = marks_at(memory, address);
        for (size_t i = 0; i < size; i++)
            if (marks[i] >= FIRST_ORIGIN && (i == 0 || marks[i] != marks[i - 1]))
                report(marks[i], 0, "The result");
    }

    void hostMemoryStore(const Memory *memory, size_t address, size_t size,
                         const uint8_t *) override
    {
        if (memory->isAddressValid(address, size))
            std::fill_n(marks_at(memory, address), size, SET);
    }

    void memoryMap(const Memory *memory, size_t address, size_t offset, size_t size,
                   cl_map_flags flags) override
    {
        if ((flags & CL_MAP_READ) != 0)
            hostMemoryLoad(memory, address + offset, size);
        if (flags != CL_MAP_READ)
            hostMemoryStore(memory, address + offset, size, nullptr);
    }

    void accessed(const Access &access) override
    {
        if (access.kind != Access::Write)
            read(access);
        if (access.kind != Access::Read && access.in_range)
            write(access);
    }

    void instructionExecuted(const WorkItem *item, ir::Instruction instruction,
                             const TypedValue &result) override
    {
        TaintedValues &values = values_of(item);
        if (!values.empty() || loaded_) {
            check_uses(values, instruction);
            values.follow(item, instruction, result, loaded_);
        }
        loaded_ = {};
        copied_ = nullptr;
    }

    void workGroupComplete(const WorkGroup *) override
    {
        marks_.forget_group();
        values_.clear();
        item_ = nullptr;
    }

    void kernelEnd(const KernelInvocation *) override
    {
        workGroupComplete(nullptr);
        for (const auto &[instruction, mark] : reads_) {
            Origin &origin = origins_[mark - FIRST_ORIGIN];
            origin.raced = origin.raced || launch_.raced().count(origin.array) != 0;
        }
        for (const auto &[mark, use] : uses_)
            report(mark, use.first, use.second);
        reads_.clear();
        uses_.clear();
    }

  private:
    Mark *marks_at(const Memory *memory, size_t address)
    {
        return marks_.at(memory, address).data() + memory->extractOffset(address);
    }

    TaintedValues &values_of(const WorkItem *item)
    {
        if (item != item_) {
            item_ = item;
            item_values_ = &values_[item];
        }
        return *item_values_;
    }

    // A line that reads one array is one origin, however often it runs.
    Mark origin_of(const Access &access, size_t address)
    {
        Mark &mark = reads_[access.instruction];
        if (mark != SET)
            return mark;
        const Array array = launch_.array(access.memory, address);
        const unsigned line = ir::line(access.instruction);
        const auto known = std::find_if(origins_.begin(), origins_.end(), [&](const Origin &old) {
            return old.line == line && old.array == array.name && old.kernel == launch_.kernel();
        });
        const auto index = std::min<ptrdiff_t>(known - origins_.begin(), UINT16_MAX - FIRST_ORIGIN);
        if (known == origins_.end())
            origins_.push_back(
                {launch_.kernel(), line, array.name,
                 format("%s %s %s on line %u, before anything has set it.", launch_.actor().c_str(),
                        access.kind == Access::Atomic ? "updates" : "reads",
                        array.element(address).c_str(), line),
                 false});
        return mark = static_cast<Mark>(FIRST_ORIGIN + index);
    }

    void read(const Access &access)
    {
        copied_ = access.in_range ? marks_at(access.memory, access.address) : nullptr;
        // The group's copy ends with no instruction to take the taint.
        if (copied_ == nullptr || access.item == nullptr)
            return;
        for (size_t i = 0; i < std::min(access.size, Taint::MOST_BYTES); i++)
            if (copied_[i] != SET)
                loaded_.set(i, 1,
                            copied_[i] != NEVER_SET ? copied_[i]
                                                    : origin_of(access, access.address + i));
    }

    void write(const Access &access)
    {
        Mark *marks = marks_at(access.memory, access.address);
        // A copy of a struct or an array moves the marks as they are, so padding stays harmless.
        if (access.kind == Access::Write && copied_ != nullptr) {
            memmove(marks, copied_, access.size * sizeof(Mark));
            copied_ = nullptr;
            return;
        }
        std::fill_n(marks, access.size, SET);
        if (access.item == nullptr || (values_of(access.item).empty() && !loaded_))
            return;
        const Taint taint = stored_taint(values_of(access.item), access);
        for (size_t i = 0; i < access.size; i++)
            if (taint.any(i, 1))
                marks[i] = taint.origin;
    }

    Taint stored_taint(const TaintedValues &values, const Access &access) const
    {
        if (const ir::Value stored = stored_operand(access.instruction))
            return values.of(stored);
        const ir::Value last =
            ir::operand(access.instruction, ir::operand_count(access.instruction) - 1);
        Taint cause = values.of(last);
        if (access.kind == Access::Atomic && access.op != oclgrind::AtomicXchg && loaded_)
            cause = loaded_;
        // Only the first lane counts, since an image of one channel ignores the rest of a colour.
        Taint taint;
        if (cause.any(0, access.kind == Access::Atomic ? access.size : 1))
            taint.set(0, access.size, cause.origin);
        return taint;
    }

    void check_uses(const TaintedValues &values, ir::Instruction instruction)
    {
        const ir::Opcode opcode = ir::opcode(instruction);
        if (opcode == ir::Opcode::Branch || opcode == ir::Opcode::Switch)
            note_use(values.of(ir::operand(instruction, 0)), instruction, "A condition");
        else if (opcode == ir::Opcode::Load || opcode == ir::Opcode::Store)
            note_use(values.of(ir::operand(instruction, opcode == ir::Opcode::Store ? 1 : 0)),
                     instruction, "An index");
        else if (ir::builtin(instruction).starts_with("atom"))
            note_use(values.of(ir::operand(instruction, 0)), instruction, "An index");
    }

    void note_use(const Taint &taint, ir::Instruction instruction, const char *what)
    {
        if (!taint || uses_.count(taint.origin) != 0)
            return;
        const unsigned line = ir::line(instruction);
        uses_[taint.origin] = {line, format("%s on line %u", what, line)};
    }

    void report(Mark mark, unsigned use_line, const std::string &use)
    {
        const Origin &origin = origins_[mark - FIRST_ORIGIN];
        if (!origin.raced && reported_.insert(mark).second)
            launch_.events().report({"unset-value", origin.kernel, origin.line, use_line},
                                    origin.text + " " + use + " depends on such a value.");
    }

    PerBuffer<std::vector<Mark>> marks_;
    std::vector<Origin> origins_;
    std::set<Mark> reported_;

    // For this launch: the origin of each instruction's reads, and each origin's first use.
    std::unordered_map<ir::Instruction, Mark> reads_;
    std::map<Mark, std::pair<unsigned, std::string>> uses_;

    std::unordered_map<const WorkItem *, TaintedValues> values_;
    const WorkItem *item_ = nullptr;
    TaintedValues *item_values_ = nullptr; // of that item

    // What the current instruction has read.
    Taint loaded_;
    const Mark *copied_ = nullptr;
};

} // namespace

std::unique_ptr<Watcher> watch_unset(const Context *context, Launch &launch)
{
    return std::make_unique<Unset>(context, launch);
}

} // namespace clkit
