// The rules by which an instruction's result depends on its operands.
//
// They keep the lanes of a vector apart, because right kernels fill vectors a lane at a time. Where
// a rule cannot be exact, it leans towards calling the result set.
#include "taint.hpp"

#include <algorithm>

namespace clkit
{

using ir::Opcode;

bool Taint::any(size_t first, size_t count) const
{
    for (size_t i = first; i < first + count && i < MOST_BYTES; i++)
        if (bytes[i])
            return true;
    return false;
}

void Taint::set(size_t first, size_t count, uint16_t from)
{
    for (size_t i = first; i < first + count && i < MOST_BYTES; i++)
        bytes[i] = true;
    origin = from;
}

void Taint::copy(size_t first, const Taint &source, size_t source_first, size_t count)
{
    for (size_t i = 0; i < count && first + i < MOST_BYTES; i++) {
        bytes[first + i] = source.any(source_first + i, 1);
        if (bytes[first + i])
            origin = source.origin;
    }
}

struct TaintedValues::Step {
    const WorkItem *item;
    ir::Instruction instruction;
    size_t lanes;
    size_t width; // of a lane, in bytes

    ir::Value operand(unsigned index) const
    {
        return ir::operand(instruction, index);
    }

    TypedValue value(unsigned index) const
    {
        return item->getOperand(operand(index));
    }
};

bool TaintedValues::empty() const
{
    return values_.empty();
}

Taint TaintedValues::of(ir::Value value) const
{
    const auto found = values_.find(value);
    return found != values_.end() ? found->second : Taint();
}

void TaintedValues::assign(ir::Value value, const Taint &taint)
{
    if (taint)
        values_[value] = taint;
    else
        values_.erase(value);
}

// Each lane depends on the same lane of each operand, or on all of an operand of another length.
Taint TaintedValues::by_lane(const Step &step) const
{
    Taint result;
    for (unsigned i = 0; i < ir::operand_count(step.instruction); i++) {
        const Taint taint = of(step.operand(i));
        if (!taint)
            continue;
        const TypedValue value = step.value(i);
        for (size_t lane = 0; lane < step.lanes; lane++)
            if (value.num != step.lanes || taint.any(lane * value.size, value.size))
                result.set(lane * step.width, step.width, taint.origin);
    }
    return result;
}

// x & 0, x | ~0 and x * 0 do not depend on x.
Taint TaintedValues::masked(const Step &step) const
{
    const Opcode opcode = ir::opcode(step.instruction);
    const size_t unit = opcode == Opcode::Multiply ? step.width : 1;
    const uint8_t absorbing = opcode == Opcode::Or ? 0xff : 0;
    const Taint taints[] = {of(step.operand(0)), of(step.operand(1))};
    const auto absorbs = [&](unsigned side, size_t first) {
        const uint8_t *data = step.value(side).data + first;
        return !taints[side].any(first, unit) &&
               std::all_of(data, data + unit, [&](uint8_t byte) { return byte == absorbing; });
    };
    Taint result;
    for (size_t first = 0; first < step.lanes * step.width; first += unit)
        for (unsigned side = 0; side < 2; side++)
            if (taints[side].any(first, unit) && !absorbs(1 - side, first))
                result.set(first, unit, taints[side].origin);
    return result;
}

// The instruction is `c ? a : b`. The built-in is select(b, a, c), and tests a vector's sign bits.
Taint TaintedValues::selected(const Step &step, bool is_builtin) const
{
    const TypedValue condition = step.value(is_builtin ? 2 : 0);
    const Taint doubt = of(step.operand(is_builtin ? 2 : 0));
    Taint result;
    for (unsigned lane = 0; lane < step.lanes; lane++) {
        const unsigned at = condition.num > 1 ? lane : 0;
        const int64_t test = condition.getSInt(at);
        const bool holds = is_builtin && step.lanes > 1 ? test < 0 : test != 0;
        const unsigned chosen = holds ? 1 : is_builtin ? 0 : 2;
        result.copy(lane * step.width, of(step.operand(chosen)), lane * step.width, step.width);
        if (doubt.any(size_t{at} * condition.size, condition.size))
            result.set(lane * step.width, step.width, doubt.origin);
    }
    return result;
}

Taint TaintedValues::rearranged(const Step &step) const
{
    const Opcode opcode = ir::opcode(step.instruction);
    const size_t width = step.width;
    Taint result;
    if (opcode == Opcode::ExtractElement) {
        result.copy(0, of(step.operand(0)), step.value(1).getUInt() * width, width);
    } else if (opcode == Opcode::InsertElement) {
        result = of(step.operand(0));
        result.copy(step.value(2).getUInt() * width, of(step.operand(1)), 0, width);
    } else {
        const unsigned length = oclgrind::getValueSize(step.operand(0)).second;
        for (unsigned lane = 0; lane < step.lanes; lane++) {
            const int source = ir::shuffle_source(step.instruction, lane);
            const auto from = static_cast<unsigned>(source);
            if (source >= 0)
                result.copy(lane * width, of(step.operand(from / length)), from % length * width,
                            width);
        }
    }
    return result;
}

Taint TaintedValues::of_call(const Step &step, const Taint &loaded) const
{
    const ir::Builtin builtin = ir::builtin(step.instruction);
    if (builtin.name == "select")
        return selected(step, true);
    if (builtin.starts_with("shuffle") || builtin.name == "bitselect" || builtin.name == "printf")
        return {};
    if (builtin.starts_with("vload") && builtin.name.find("half") == std::string_view::npos)
        return loaded;
    Taint result;
    if (loaded)
        result.set(0, step.lanes * step.width, loaded.origin);
    // An atomic operation returns the old value, whatever its operand is.
    return loaded || builtin.starts_with("atom") ? result : by_lane(step);
}

Taint TaintedValues::result_of(const Step &step, const Taint &loaded) const
{
    switch (ir::opcode(step.instruction)) {
    case Opcode::Load:
        return loaded;
    case Opcode::BitCast:
        return of(step.operand(0));
    case Opcode::Phi:
        return of(ir::incoming(step.instruction, step.item->getPreviousBlock()));
    case Opcode::Select:
        return selected(step, false);
    case Opcode::And:
    case Opcode::Or:
    case Opcode::Multiply:
        return masked(step);
    case Opcode::ExtractElement:
    case Opcode::InsertElement:
    case Opcode::Shuffle:
        return rearranged(step);
    case Opcode::Call:
        return of_call(step, loaded);
    default:
        return by_lane(step);
    }
}

// OpenCL C has no recursion, so a function's values need no frames.
void TaintedValues::follow(const WorkItem *item, ir::Instruction instruction,
                           const TypedValue &result, const Taint &loaded)
{
    const Step step = {item, instruction, result.num, result.size};
    const Opcode opcode = ir::opcode(instruction);
    const ir::Value function = opcode == Opcode::Call ? ir::called_function(instruction) : nullptr;
    if (function != nullptr) {
        for (unsigned i = 0; i < ir::operand_count(instruction); i++)
            assign(ir::parameter(function, i), of(step.operand(i)));
    } else if (opcode == Opcode::Return && ir::operand_count(instruction) > 0) {
        // The work-item is already back at the call.
        assign(ir::value_of(item->getCurrentInstruction()), of(step.operand(0)));
    } else if (result.size > 0) {
        assign(ir::value_of(instruction), result_of(step, loaded));
    }
}

} // namespace clkit
