// Gives fixed values to what Oclgrind leaves to chance, and mends what it computes wrongly.
#include <algorithm>
#include <cmath>

#include "watchers.hpp"

namespace clkit
{
namespace
{

// The shuffle that widens a float3 to four lanes leaves the last one as it was on the heap.
void clear_undefined_lanes(ir::Instruction shuffle, const TypedValue &result)
{
    for (unsigned lane = 0; lane < result.num; lane++)
        if (ir::shuffle_source(shuffle, lane) < 0)
            memset(result.data + size_t{lane} * result.size, 0, result.size);
}

// Flipping the sign bit orders signed numbers as unsigned ones.
uint64_t rank_of(const TypedValue &value, unsigned lane, bool is_signed)
{
    lane = value.num > 1 ? lane : 0;
    return is_signed ? static_cast<uint64_t>(value.getSInt(lane)) ^ (1ULL << 63)
                     : value.getUInt(lane);
}

// In min(int4, int) and its kin, Oclgrind reads the scalar as if it were a vector.
void redo_limits(const WorkItem *item, ir::Instruction call, const ir::Builtin &builtin,
                 TypedValue result)
{
    if (!ir::holds_integers(ir::value_of(call)))
        return;
    const TypedValue values = item->getOperand(ir::operand(call, 0));
    const TypedValue low = item->getOperand(ir::operand(call, 1));
    const TypedValue high = item->getOperand(ir::operand(call, ir::operand_count(call) - 1));
    if (low.num > 1)
        return;
    const bool is_signed = strchr("acsil", builtin.types.back()) != nullptr;
    for (unsigned lane = 0; lane < result.num; lane++) {
        uint64_t rank = rank_of(values, lane, is_signed);
        if (builtin.name != "min")
            rank = std::max(rank, rank_of(low, lane, is_signed));
        if (builtin.name != "max")
            rank = std::min(rank, rank_of(high, lane, is_signed));
        result.setUInt(is_signed ? rank ^ (1ULL << 63) : rank, lane);
    }
}

// The same goes for ldexp(float4, int).
void redo_ldexp(const WorkItem *item, ir::Instruction call, TypedValue result)
{
    const TypedValue values = item->getOperand(ir::operand(call, 0));
    const TypedValue exponent = item->getOperand(ir::operand(call, 1));
    for (unsigned lane = 0; exponent.num == 1 && lane < result.num; lane++)
        result.setFloat(std::ldexp(values.getFloat(lane), static_cast<int>(exponent.getSInt())),
                        lane);
}

// Some builds of Oclgrind round negative floats the wrong way in convert_int_rtn and its kin.
void redo_rounding(const WorkItem *item, ir::Instruction call, std::string_view name,
                   TypedValue result)
{
    const std::string_view mode = name.substr(name.size() - 4);
    if ((mode != "_rtn" && mode != "_rtp") || ir::holds_integers(ir::operand(call, 0)) ||
        !ir::holds_integers(ir::value_of(call)))
        return;
    const bool is_signed = name[strlen("convert_")] != 'u';
    const long double span = std::ldexp(1.0L, static_cast<int>(8 * result.size));
    const long double lowest = is_signed ? -span / 2 : 0;
    const TypedValue values = item->getOperand(ir::operand(call, 0));
    for (unsigned lane = 0; lane < result.num; lane++) {
        const long double value = std::isnan(values.getFloat(lane)) ? 0 : values.getFloat(lane);
        const long double whole = std::clamp(mode == "_rtn" ? std::floor(value) : std::ceil(value),
                                             lowest, lowest + span - 1);
        if (is_signed)
            result.setSInt(static_cast<int64_t>(whole), lane);
        else
            result.setUInt(static_cast<uint64_t>(whole), lane);
    }
}

void redo_builtin(const WorkItem *item, ir::Instruction call, const TypedValue &result)
{
    const ir::Builtin builtin = ir::builtin(call);
    if (builtin.name == "min" || builtin.name == "max" || builtin.name == "clamp")
        redo_limits(item, call, builtin, result);
    else if (builtin.name == "ldexp")
        redo_ldexp(item, call, result);
    else if (builtin.starts_with("convert_"))
        redo_rounding(item, call, builtin.name, result);
}

class Repairs : public Watcher
{
  public:
    using Watcher::Watcher;

    void memoryAllocated(const Memory *memory, size_t address, size_t size, cl_mem_flags,
                         const uint8_t *initial) override
    {
        if (initial == nullptr && size > 0)
            memset(memory->getPointer(address), UNSET_BYTE, size);
    }

    // A copy whose load failed goes on to store a scratch buffer of Oclgrind's.
    void accessed(const Access &access) override
    {
        if (access.kind == Access::Write && load_failed_) {
            memset(const_cast<uint8_t *>(access.data), UNSET_BYTE, access.size);
            load_failed_ = false;
        }
        if (access.kind == Access::Read)
            load_failed_ = !access.in_range;
    }

    void instructionExecuted(const WorkItem *item, ir::Instruction instruction,
                             const TypedValue &result) override
    {
        if (load_failed_ && result.size > 0)
            memset(result.data, UNSET_BYTE, size_t{result.size} * result.num);
        load_failed_ = false;
        const ir::Opcode opcode = ir::opcode(instruction);
        if (opcode == ir::Opcode::Shuffle)
            clear_undefined_lanes(instruction, result);
        else if (opcode == ir::Opcode::Call)
            redo_builtin(item, instruction, result);
    }

  private:
    bool load_failed_ = false;
};

} // namespace

std::unique_ptr<Watcher> watch_repairs(const Context *context, Launch &launch)
{
    return std::make_unique<Repairs>(context, launch);
}

} // namespace clkit

// Oclgrind charges `scan` for the local arrays of `scan_blocks` too, as it compares only the start
// of their names. This takes the place of its function wherever the plug-in is preloaded.
size_t oclgrind::Kernel::getLocalMemorySize() const
{
    namespace ir = clkit::ir;
    size_t size = 0;
    for (auto entry = values_begin(); entry != values_end(); ++entry) {
        const auto &[variable, value] = *entry;
        if (ir::is_pointer(variable) && ir::address_space(variable) == AddrSpaceLocal &&
            (ir::is_parameter(variable) || ir::is_declared_in(variable, getName())))
            size += value.size;
    }
    return size;
}
