// Questions about a kernel's instructions, asked through LLVM's C interface. That is stable across
// versions, and resolves from whichever LLVM Oclgrind has loaded.
#ifndef SIMULATOR_IR_HPP
#define SIMULATOR_IR_HPP

#include <string>
#include <string_view>
#include <vector>

namespace llvm
{
class BasicBlock;
class Instruction;
class Type;
class Value;
} // namespace llvm

namespace clkit::ir
{

using Value = const llvm::Value *;
using Instruction = const llvm::Instruction *;
using Block = const llvm::BasicBlock *;

// The numbers of LLVMOpcode.
enum class Opcode {
    Return = 1,
    Branch = 2,
    Switch = 3,
    Multiply = 12,
    And = 23,
    Or = 24,
    Alloca = 26,
    Load = 27,
    Store = 28,
    ElementAddress = 29,
    Truncate = 30,
    ZeroExtend = 31,
    SignExtend = 32,
    BitCast = 41,
    Phi = 44,
    Call = 45,
    Select = 46,
    ExtractElement = 50,
    InsertElement = 51,
    Shuffle = 52,
};

inline Value value_of(Instruction instruction)
{
    return reinterpret_cast<Value>(instruction);
}

Opcode opcode(Instruction instruction);
unsigned line(Instruction instruction); // 0 if unknown, or for no instruction
Value operand(Instruction instruction, unsigned index);
unsigned operand_count(Instruction instruction); // for a call, its arguments
Value incoming(Instruction phi, const llvm::BasicBlock *from);
int shuffle_source(Instruction shuffle, unsigned lane); // negative for a lane left undefined

// Neighbours in the same block, or null.
Instruction next(Instruction instruction);
Instruction previous(Instruction instruction);

Block block_of(Instruction instruction);
Block entry_block(Block block); // the first of its function
std::vector<Block> successors(Block block);

// The function that a call enters, or null if it calls a built-in.
Value called_function(Instruction call);
Value parameter(Value function, unsigned index);

// The built-in that an instruction calls, as "vload4", and its argument types as the compiler
// encodes them. Both are empty for any other instruction.
struct Builtin {
    std::string_view name;
    std::string_view types;

    bool starts_with(std::string_view prefix) const;
};
Builtin builtin(Instruction instruction);

bool is_pointer(Value value);
bool is_parameter(Value value);
bool is_image(Value value);
bool holds_integers(Value value); // a scalar or a vector of them
unsigned address_space(Value pointer);
unsigned long long constant_integer(Value constant);

// The pointer that a load or a store indexes from, or null for any other instruction.
Value base_pointer(Instruction instruction);

// The name of the pointer variable that a load or a store goes through, or nothing.
std::string pointer_name(Instruction instruction);

// Whether the function declares this local or constant variable.
bool is_declared_in(Value variable, const std::string &function);

// What a pointer parameter or a variable is called in the source.
std::string source_name(Value variable);

// What a pointer points to: `float tile[8][9]` has elements of 4 bytes and extents {8, 9}.
struct Layout {
    size_t element_size = 1;
    std::vector<size_t> extents;
};
Layout layout(Value pointer);

// The numbers that its elements are made of, as "float". Integers have no sign here, so all are
// called signed. A struct is taken as words.
std::string number_type(Value pointer);

// Counted from 0, or UINT_MAX for anything but a parameter.
unsigned parameter_number(Value value);

} // namespace clkit::ir

#endif
