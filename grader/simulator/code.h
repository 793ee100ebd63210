// Flat code: what loading gives and running takes.
//
// A kernel is one list of instructions, with every call inlined. A register holds one number for
// each lane of a warp, so a float4 is four registers. Numbers of under 32 bits are kept
// zero-extended, and a truth value is 0 or 1.
#ifndef SIMULATOR_CODE_H
#define SIMULATOR_CODE_H

#include "simulator/builtins/builtins.h"
#include "simulator/operations.h"
#include "simulator/simulator.h"

typedef uint32_t reg;

enum { MOST_PARTS = 16 }; // of a vector

typedef enum {
    DO_COMPUTE,     // result = operation(a, b, c); it always has three operands
    DO_BUILTIN,     // results = a built-in function of the operands
    DO_FORGET,      // the results, or else the private array `variable`, become unset
    DO_CHECK,       // fails in the lanes where operation(a, b, c) is not 0
    DO_LOAD,        // results = *pointer
    DO_STORE,       // *pointer = the other operands
    DO_COPY,        // to, from, bytes
    DO_ATOMIC,      // result = the old value; pointer, value, comparand
    DO_START_COPY,  // result = an event; to, from, count, stride, event
    DO_READ_IMAGE,  // four results; image, sampler, coordinates
    DO_WRITE_IMAGE, // image, four channels, coordinates
    DO_QUERY_IMAGE, // results; image
    DO_PRINT,       // result; the format's address, then the parts of each argument
    DO_FENCE,       // flags
    // Each of these ends a block.
    DO_JUMP,
    DO_BRANCH,  // to the first target where the operand holds, and else to the second
    DO_BARRIER, // flags
    DO_WAIT,    // for asynchronous copies: how many events, and their address
    DO_END
} instruction_kind;

// The bits of SPIR-V's memory semantics that say what a barrier or a fence orders.
enum { FENCES_LOCAL = 0x100, FENCES_GLOBAL = 0x200 | 0x800 };

typedef enum { ACCESS_READ, ACCESS_WRITE, ACCESS_ATOMIC } access_kind;

typedef enum {
    ATOMIC_ADD,
    ATOMIC_SUBTRACT,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    // These four give the right result even after a stale look at the cell.
    ATOMIC_EXCHANGE,
    ATOMIC_COMPARE_EXCHANGE,
    ATOMIC_MINIMUM,
    ATOMIC_MAXIMUM
} atomic_kind;

typedef enum {
    QUERY_SIZE, // width, height and depth or the array's length, as far as there are results
    QUERY_CHANNEL_TYPE,  // counted from 0, as SPIR-V does
    QUERY_CHANNEL_ORDER, // likewise
} image_query;

typedef struct {
    uint32_t block;
    uint32_t rank; // of the lanes that have parted, those with the lowest rank run first
} target;

typedef struct {
    instruction_kind kind;
    uint32_t line;
    uint32_t column; // or 0
    uint32_t site;   // from 1, for an instruction that touches memory; see code.sites
    uint16_t result_count, operand_count;
    uint16_t scope; // see code.scopes
    reg *results, *operands;
    union {
        struct {
            operation op;
            bool is_temporary; // no lane that sits this out needs the result's old value
            // For a check of an index: its array is this member, or a row if that is NULL.
            const char *member;
            access_kind use;
            operation doubted; // for the check of a quirk: which one (run/quirks.c)
        } compute;
        struct {
            const builtin *function;
            const builtin_types *types;
        } builtin;
        struct {
            uint8_t part_bytes;
            uint8_t alignment;
            uint16_t used_parts; // a bit each; the rest are not stored, or are loaded and dropped
            bool is_for_update;  // a load that only serves to store other parts of the vector
            bool is_volatile;
            atomic_kind atomic;
            bool is_signed;
            bool is_result_used;
        } memory;
        struct {
            uint32_t element_bytes;
            bool is_to_local;
        } copy;
        struct {
            char suffix; // 'f', 'i' or 'u', for read_imagef and its kin
            bool has_sampler;
            bool has_float_coordinates;
            image_query query;
        } image;
        struct {
            const number_type *types; // of the arguments after the format
            uint32_t count;
        } print;
        uint32_t variable;
        uint32_t forgotten_bytes; // of the result
        target targets[2];
    };
} instruction;

// How many instructions a GPU would run for a part of a block (docs/cost-model.md).
typedef struct {
    uint32_t line, count;
} charge;

typedef enum { UNROLL_AT_WILL, UNROLL_ALWAYS, UNROLL_NEVER } unroll_hint;

typedef struct {
    uint32_t first, count; // its instructions
    bool heads_loop;
    unroll_hint unroll; // what a `#pragma unroll` asks of that loop
    LIST_OF(charge) charges;
} block;

// How messages and traces see an array: `float tile[8][9]` has elements of 4 bytes, extents 8 and 9.
typedef struct {
    const char *name;
    size_t element_bytes;
    LIST_OF(size_t) extents;
    bool is_scalar;     // a variable that is no array
    const char *number; // what its elements are made of, as "float"; "int" for a struct
    size_t plain_bytes; // of an element in C, with an array in place of each vector
    bool is_struct;
    bool holds_bool;  // known only for a parameter
    bool is_unsigned; // known only for a variable in local or constant memory
} layout;

// A pointer's high bits number its object. Object 0 is that of the null pointer, the kernel's
// parameters follow, and then the variables.
enum { OFFSET_BITS = 48, MOST_OBJECTS = 0x7fff };

static inline uint64_t pointer_to(size_t object)
{
    return (uint64_t)object << OFFSET_BITS;
}

// A parameter, or a variable that lives in memory.
typedef struct {
    layout layout;
    sim_space space;
    size_t size;                  // 0 for a parameter that points to the caller's memory
    const unsigned char *initial; // or NULL
    bool may_be_written;
} variable;

typedef enum {
    INPUT_CONSTANT,
    INPUT_ARGUMENT, // a part of an argument that is a number, a vector or a sampler
    INPUT_POINTER,  // to an argument's object, or null
    INPUT_GLOBAL_ID,
    INPUT_LOCAL_ID,
    INPUT_GROUP_ID,
    INPUT_GLOBAL_SIZE,
    INPUT_LOCAL_SIZE,
    INPUT_GROUP_COUNT,
    INPUT_GLOBAL_OFFSET,
    INPUT_DIMENSIONS
} input_kind;

// A register that is set before the kernel starts, and never changes.
typedef struct {
    input_kind kind;
    reg reg;
    uint8_t bytes;
    uint32_t index; // the dimension, or the argument
    uint64_t value; // the constant, or the part's offset in the argument
} input;

typedef struct {
    bool is_wide;         // it holds 64 bits
    const char *variable; // the name of the variable that it is a part of, or NULL
} register_info;

// A function or a block of the source. Each inlined call has scopes of its own.
typedef struct {
    const char *function;
    uint16_t parent;                             // for a function, the scope of its call
    uint16_t outermost;                          // the scope of its function
    uint32_t depth;                              // of calls
    uint32_t call_line;                          // 0 in the kernel
    uint32_t heading_line, body_line, last_line; // of a function
} source_scope;

typedef enum { SHOWN_UNSIGNED, SHOWN_SIGNED, SHOWN_FLOAT, SHOWN_BOOL, SHOWN_POINTER } shown_as;

// One number in a variable of the source.
typedef struct {
    const char *name; // as ".v[1].x"
    shown_as shown;
    size_t offset, size;
    reg reg; // unless the variable has an object; 0 if the code never uses it
} source_part;

typedef struct {
    const char *name, *type;
    uint16_t scope;
    uint32_t line;
    uint32_t object; // in private memory, or 0 if it lives in registers
    LIST_OF(source_part) parts;
    size_t parts_left_out;
} source_variable;

typedef struct code {
    LIST_OF(instruction) instructions;
    LIST_OF(block) blocks; // the first is where the kernel starts
    LIST_OF(register_info) registers;
    LIST_OF(input) inputs;
    LIST_OF(variable) variables;  // by the number of their object
    LIST_OF(uint32_t) sites;      // the line of each
    LIST_OF(source_scope) scopes; // the first is the kernel's
    LIST_OF(source_variable) named;
    uint32_t first_temporary; // registers from here on hold nothing between blocks
    bool observes_atomics;    // it uses the result of an atomic operation
} code;

enum { MOST_SITES = 0xffff };

#endif
