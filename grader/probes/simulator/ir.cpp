// Answers questions about instructions with the few functions of llvm-c/Core.h declared below.
#include "ir.hpp"

#include <climits>

#include <oclgrind/common.h>

using clkit::ir::Block;
using clkit::ir::Instruction;
using clkit::ir::Value;
using Type = const llvm::Type *;

extern "C" {
unsigned LLVMCountIncoming(Value);
unsigned long long LLVMConstIntGetZExtValue(Value);
unsigned LLVMGetArrayLength(Type);
Value LLVMGetBasicBlockParent(Block);
Value LLVMGetBasicBlockTerminator(Block);
Value LLVMGetCalledValue(Value);
unsigned LLVMGetDebugLocLine(Value);
Type LLVMGetElementType(Type);
Block LLVMGetEntryBasicBlock(Value);
Block LLVMGetIncomingBlock(Value, unsigned);
Value LLVMGetIncomingValue(Value, unsigned);
int LLVMGetInstructionOpcode(Value);
Block LLVMGetInstructionParent(Instruction);
int LLVMGetMaskValue(Value, unsigned);
Instruction LLVMGetNextInstruction(Instruction);
unsigned LLVMGetNumArgOperands(Value);
int LLVMGetNumOperands(Value);
unsigned LLVMGetNumSuccessors(Value);
Value LLVMGetOperand(Value, unsigned);
Value LLVMGetParam(Value, unsigned);
Value LLVMGetParamParent(Value);
unsigned LLVMGetPointerAddressSpace(Type);
Instruction LLVMGetPreviousInstruction(Instruction);
const char *LLVMGetStructName(Type);
Block LLVMGetSuccessor(Value, unsigned);
int LLVMGetTypeKind(Type);
const char *LLVMGetValueName2(Value, size_t *);
Value LLVMIsAArgument(Value);
Value LLVMIsABitCastInst(Value);
Value LLVMIsAConstantExpr(Value);
Value LLVMIsAGetElementPtrInst(Value);
Value LLVMIsALoadInst(Value);
int LLVMIsDeclaration(Value);
Type LLVMTypeOf(Value);
int LLVMTypeIsSized(Type);
}

namespace clkit::ir
{
namespace
{

// The numbers of LLVMTypeKind.
enum { FLOAT_TYPE = 2, DOUBLE_TYPE = 3 };
enum { INTEGER_TYPE = 8, STRUCT_TYPE = 10, ARRAY_TYPE = 11, POINTER_TYPE = 12, VECTOR_TYPE = 13 };

std::string_view name_of(Value value)
{
    size_t length = 0;
    const char *name = LLVMGetValueName2(value, &length);
    return {name, length};
}

// A call through a mismatched prototype names a cast of the function.
Value callee(Instruction call)
{
    const Value called = LLVMGetCalledValue(value_of(call));
    return LLVMIsAConstantExpr(called) != nullptr ? LLVMGetOperand(called, 0) : called;
}

} // namespace

Opcode opcode(Instruction instruction)
{
    return static_cast<Opcode>(LLVMGetInstructionOpcode(value_of(instruction)));
}

unsigned line(Instruction instruction)
{
    return instruction != nullptr ? LLVMGetDebugLocLine(value_of(instruction)) : 0;
}

Value operand(Instruction instruction, unsigned index)
{
    return LLVMGetOperand(value_of(instruction), index);
}

unsigned operand_count(Instruction instruction)
{
    if (opcode(instruction) == Opcode::Call)
        return LLVMGetNumArgOperands(value_of(instruction));
    return static_cast<unsigned>(LLVMGetNumOperands(value_of(instruction)));
}

Value incoming(Instruction phi, const llvm::BasicBlock *from)
{
    for (unsigned i = 0; i < LLVMCountIncoming(value_of(phi)); i++)
        if (LLVMGetIncomingBlock(value_of(phi), i) == from)
            return LLVMGetIncomingValue(value_of(phi), i);
    return nullptr;
}

int shuffle_source(Instruction shuffle, unsigned lane)
{
    return LLVMGetMaskValue(value_of(shuffle), lane);
}

Instruction next(Instruction instruction)
{
    return LLVMGetNextInstruction(instruction);
}

Instruction previous(Instruction instruction)
{
    return LLVMGetPreviousInstruction(instruction);
}

Block block_of(Instruction instruction)
{
    return LLVMGetInstructionParent(instruction);
}

Block entry_block(Block block)
{
    return LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(block));
}

std::vector<Block> successors(Block block)
{
    const Value last = LLVMGetBasicBlockTerminator(block);
    std::vector<Block> found(LLVMGetNumSuccessors(last));
    for (unsigned i = 0; i < found.size(); i++)
        found[i] = LLVMGetSuccessor(last, i);
    return found;
}

Value called_function(Instruction call)
{
    const Value function = callee(call);
    return LLVMIsDeclaration(function) != 0 ? nullptr : function;
}

Value parameter(Value function, unsigned index)
{
    return LLVMGetParam(function, index);
}

bool Builtin::starts_with(std::string_view prefix) const
{
    return name.substr(0, prefix.size()) == prefix;
}

// An overloaded function is called "_Z", the length of its name, the name, and then the types.
Builtin builtin(Instruction instruction)
{
    if (opcode(instruction) != Opcode::Call || called_function(instruction) != nullptr)
        return {};
    const std::string_view symbol = name_of(callee(instruction));
    if (symbol.substr(0, 2) != "_Z")
        return {symbol, {}};
    size_t start = 2;
    size_t length = 0;
    for (; start < symbol.size() && symbol[start] >= '0' && symbol[start] <= '9'; start++)
        length = length * 10 + static_cast<size_t>(symbol[start] - '0');
    const std::string_view name = symbol.substr(start, length);
    return {name, symbol.substr(start + name.size())};
}

bool is_pointer(Value value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == POINTER_TYPE;
}

bool is_parameter(Value value)
{
    return LLVMIsAArgument(value) != nullptr;
}

bool is_image(Value value)
{
    if (!is_pointer(value))
        return false;
    const Type target = LLVMGetElementType(LLVMTypeOf(value));
    const char *name = LLVMGetTypeKind(target) == STRUCT_TYPE ? LLVMGetStructName(target) : nullptr;
    return name != nullptr && std::string_view(name).substr(0, 12) == "opencl.image";
}

bool holds_integers(Value value)
{
    Type type = LLVMTypeOf(value);
    if (LLVMGetTypeKind(type) == VECTOR_TYPE)
        type = LLVMGetElementType(type);
    return LLVMGetTypeKind(type) == INTEGER_TYPE;
}

unsigned address_space(Value pointer)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

unsigned long long constant_integer(Value constant)
{
    return LLVMConstIntGetZExtValue(constant);
}

Value base_pointer(Instruction instruction)
{
    const Opcode kind = opcode(instruction);
    if (kind != Opcode::Load && kind != Opcode::Store)
        return nullptr;
    Value pointer = operand(instruction, kind == Opcode::Store ? 1 : 0);
    while (LLVMIsAGetElementPtrInst(pointer) != nullptr || LLVMIsABitCastInst(pointer) != nullptr)
        pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}

std::string pointer_name(Instruction instruction)
{
    const Value base = base_pointer(instruction);
    if (base == nullptr || LLVMIsALoadInst(base) == nullptr)
        return "";
    return source_name(LLVMGetOperand(base, 0));
}

bool is_declared_in(Value variable, const std::string &function)
{
    return name_of(variable).substr(0, function.size() + 1) == function + '.';
}

// The compiler adds parts with dots: "reduce.scratch", "reduce.scratch.1", "n.addr".
std::string source_name(Value variable)
{
    std::string_view name = name_of(variable);
    for (size_t dot = name.rfind('.'); dot != std::string_view::npos; dot = name.rfind('.')) {
        const std::string_view last = name.substr(dot + 1);
        if (last != "addr" && last.find_first_not_of("0123456789") != std::string_view::npos)
            return std::string(last);
        name = name.substr(0, dot);
    }
    if (name == "retval")
        return "the function's result";
    return name.empty() ? "a temporary" : std::string(name);
}

Layout layout(Value pointer)
{
    Layout found;
    Type type = LLVMGetElementType(LLVMTypeOf(pointer));
    for (; LLVMGetTypeKind(type) == ARRAY_TYPE; type = LLVMGetElementType(type))
        found.extents.push_back(LLVMGetArrayLength(type));
    if (LLVMTypeIsSized(type) != 0 && oclgrind::getTypeSize(type) > 0)
        found.element_size = oclgrind::getTypeSize(type);
    return found;
}

std::string number_type(Value pointer)
{
    Type type = LLVMGetElementType(LLVMTypeOf(pointer));
    while (LLVMGetTypeKind(type) == ARRAY_TYPE || LLVMGetTypeKind(type) == VECTOR_TYPE)
        type = LLVMGetElementType(type);
    const int kind = LLVMGetTypeKind(type);
    if (kind == FLOAT_TYPE || kind == DOUBLE_TYPE)
        return kind == FLOAT_TYPE ? "float" : "double";
    const size_t size = LLVMTypeIsSized(type) != 0 ? oclgrind::getTypeSize(type) : 1;
    if (kind == INTEGER_TYPE && size == 8)
        return "long";
    return size % 4 == 0 ? "int" : size == 2 ? "short" : "char";
}

unsigned parameter_number(Value value)
{
    if (!is_parameter(value))
        return UINT_MAX;
    unsigned number = 0;
    while (parameter(LLVMGetParamParent(value), number) != value)
        number++;
    return number;
}

} // namespace clkit::ir
