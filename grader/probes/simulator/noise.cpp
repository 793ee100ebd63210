// Unoptimised code keeps every variable in private memory, inlines nothing, and stores to one
// element of a vector by rewriting all of it.
#include "noise.hpp"

namespace clkit
{
namespace
{

using ir::Opcode;

bool is_shared(ir::Value pointer)
{
    return ir::address_space(pointer) != oclgrind::AddrSpacePrivate;
}

unsigned call_instructions(ir::Instruction call, unsigned elements)
{
    const ir::Builtin builtin = ir::builtin(call);
    if (builtin.name.empty() || builtin.starts_with("get_"))
        return 0;
    if (builtin.starts_with("llvm.mem"))
        return is_shared(ir::operand(call, 0)) ||
               (ir::is_pointer(ir::operand(call, 1)) && is_shared(ir::operand(call, 1)));
    if (builtin.starts_with("llvm.dbg") || builtin.starts_with("llvm.lifetime"))
        return 0;
    if (builtin.starts_with("vload") || builtin.starts_with("vstore"))
        return is_shared(ir::operand(call, ir::operand_count(call) - 1));
    return elements;
}

// `v[i].y = 1` is a load, an insertion and a store. Returns the insertion, given the load.
ir::Instruction insertion_after(ir::Instruction load)
{
    if (load == nullptr || ir::opcode(load) != Opcode::Load)
        return nullptr;
    const ir::Instruction insertion = ir::next(load);
    if (ir::opcode(insertion) != Opcode::InsertElement ||
        ir::operand(insertion, 0) != ir::value_of(load))
        return nullptr;
    const ir::Instruction store = ir::next(insertion);
    const bool puts_back = ir::opcode(store) == Opcode::Store &&
                           ir::operand(store, 0) == ir::value_of(insertion) &&
                           ir::operand(store, 1) == ir::operand(load, 0);
    return puts_back ? insertion : nullptr;
}

ir::Instruction insertion_before(ir::Instruction store)
{
    const ir::Instruction previous = ir::previous(store);
    return previous != nullptr ? insertion_after(ir::previous(previous)) : nullptr;
}

} // namespace

unsigned gpu_instructions(ir::Instruction instruction, const TypedValue &result)
{
    const unsigned elements = std::max(result.num, 1U);
    switch (ir::opcode(instruction)) {
    case Opcode::Load:
        return is_shared(ir::operand(instruction, 0)) && insertion_after(instruction) == nullptr;
    case Opcode::Store:
        return is_shared(ir::operand(instruction, 1));
    case Opcode::Branch:
        return ir::operand_count(instruction) > 1;
    case Opcode::Call:
        return call_instructions(instruction, elements);
    case Opcode::Return:
    case Opcode::Alloca:
    case Opcode::ElementAddress:
    case Opcode::Truncate:
    case Opcode::ZeroExtend:
    case Opcode::SignExtend:
    case Opcode::BitCast:
    case Opcode::Phi:
    case Opcode::ExtractElement:
    case Opcode::InsertElement:
    case Opcode::Shuffle:
        return 0;
    default:
        return elements;
    }
}

std::optional<Access> gpu_access(const Access &access)
{
    const ir::Builtin builtin = ir::builtin(access.instruction);
    if (!access.in_range || access.size == 0 || builtin.name == "printf" ||
        builtin.starts_with("read_image") || builtin.starts_with("write_image") ||
        insertion_after(access.instruction) != nullptr)
        return {};
    Access real = access;
    if (const ir::Instruction insertion = insertion_before(access.instruction)) {
        real.size = access.item->getOperand(ir::operand(insertion, 1)).size;
        real.address += real.size * access.item->getOperand(ir::operand(insertion, 2)).getUInt();
    }
    return real;
}

} // namespace clkit
