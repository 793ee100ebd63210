// Translates one kernel from SPIR-V into flat code.
//
// A value of SPIR-V becomes a list of registers, so swizzles cost nothing. Each call is inlined,
// which OpenCL C allows since it has no recursion. There are registers to spare here, and
// code_tidy then removes what is not needed.
#ifndef SIMULATOR_LOAD_TRANSLATE_H
#define SIMULATOR_LOAD_TRANSLATE_H

#include "simulator/load/module.h"

enum { ZERO = 0 }; // the register that always holds 0, in either width
enum { MOST_GUARDS = 4, MOST_VALUE_PARTS = 256, CONSTANT_SLOTS = 1024 };

// An index into a row or a member, which is checked when the pointer made of it is used.
typedef struct {
    reg index;
    operation test;
    uint64_t length;
    const char *member;
} guard;

typedef struct {
    const type *type; // NULL until the id has a value
    size_t count;
    reg *parts;
    enum {
        VALUE_PLAIN,
        VALUE_VARIABLE,     // the address of a variable that lives in `parts`
        VALUE_GRID_VARIABLE // the address of the work-item's id or the like, which is in `parts`
    } kind;
    reg beyond; // what a vector has at an index past its end

    // For a pointer.
    bool is_whole_variable;
    const char *member; // that it points to; empty if its name is lost
    unsigned guard_count;
    guard guards[MOST_GUARDS];
} value;

// What is known of a register that is written once.
typedef struct {
    bool is_constant;
    uint64_t constant;
    reg narrow; // of which this is the widened copy, or ZERO
    bool is_narrow_signed;
    size_t load;        // 1 + the index of the load that made it, or 0
    operation wrapping; // the unsigned operation on 32 bits that made it of these two, or OP_MOVE
    reg left, right;
    bool is_vector_truth; // for a variable, this goes by the store that was translated last
} fact;

// A module's state in one translation. All of these go by id.
typedef struct {
    module *module;
    value **values;
    uint32_t *labels; // of a block; for a function, whether it is being inlined
    uint16_t *scopes; // what a scope of the debug information is in the call at hand, if not 0
    value **homes;    // what a variable, a parameter's copy or a phi keeps from call to call
} unit;

typedef struct {
    loader *loader;
    pool *pool; // for the code
    pool *scratch;
    code *code;
    unit *units;
    size_t unit_count;
    unit *unit;      // of the function that is being translated
    const module *m; // likewise
    uint32_t line, column;
    uint16_t scope;
    bool is_in_kernel; // and not in a wrapper that the translator has put around it
    size_t named_parts;
    unsigned depth;
    size_t effort;
    LIST_OF(fact) facts;      // by register
    LIST_OF(uint32_t) labels; // the block that each stands for
    size_t last_write;        // 1 + the index of the last instruction that may change memory
    reg constants[CONSTANT_SLOTS];
} translation;

// emit.c: the pieces of flat code.
void spend_effort(translation *t); // refuses a kernel that takes too long to translate
_Noreturn void refuse_statement(translation *t, statement s);
reg new_register(translation *t, bool is_wide);
reg constant(translation *t, uint64_t bits, bool is_wide);
reg new_input(translation *t, input made);
bool is_wide(const translation *t, reg r);
void charge_for(translation *t, size_t count);

// The result lasts until the next instruction is made.
instruction *emit(translation *t, instruction_kind kind, const reg *results, size_t result_count,
                  const reg *operands, size_t operand_count);
reg compute(translation *t, operation op, reg a, reg b, reg c);
reg compute_sized(translation *t, operation op, reg a, reg b); // in the width of `a`
reg choose(translation *t, reg condition, reg yes, reg no);
void move(translation *t, reg to, reg from);
reg copy_of(translation *t, reg r);
instruction *check(translation *t, operation test, reg a, reg b, reg c);

uint32_t new_label(translation *t);
void start_block(translation *t, uint32_t label);
void end_block(translation *t, instruction_kind kind, const reg *operands, size_t count,
               uint32_t label, uint32_t other_label);

// values.c: the values of ids, constants and variables.
value *new_value(translation *t, const type *of);       // with ZERO in each part
value *new_fresh_value(translation *t, const type *of); // with a new register in each
const value *value_of(translation *t, uint32_t id);
const value *operand(translation *t, statement s, unsigned index); // which must be plain
reg scalar_operand(translation *t, statement s, unsigned index);
reg part_of(translation *t, const value *v, size_t index); // a scalar stands for every part
value *result_of(translation *t, statement s);             // new, and known by the statement's id
size_t append_parts(reg *parts, size_t count, const value *v); // returns the new count
void define_value(translation *t, uint32_t id, const value *v);
value *new_object(translation *t, const type *pointer_type, const definition *d);
unit *find_linked(translation *t, uint32_t *id); // an import's definition, or the id itself

// Each of these translates a statement if it is one of its own kinds.
bool translate_arithmetic(translation *t, statement s);
bool translate_vectors(translation *t, statement s);
bool translate_memory(translation *t, statement s);
bool translate_images(translation *t, statement s);
void translate_library(translation *t, statement s);

// quirks.c: the checks that run/quirks.c answers. Each follows what it checks.
void check_top_bit(translation *t, reg condition, reg truth);
void check_count(translation *t, operation shift, unsigned bits, reg count, reg shifted,
                 reg result);
void check_widening(translation *t, reg narrow, reg wide);
reg checked_as_number(translation *t, reg r, unsigned bits); // to be used in place of `r`

// arithmetic.c
reg sign_extend(translation *t, reg r, unsigned bits);
reg cut_to(translation *t, reg r, unsigned bits);
reg resize(translation *t, reg r, unsigned from_bits, unsigned to_bits, bool is_signed);

// library.c: `out` and `second` get new registers. Any but `out` and `in[0]` may be NULL.
void call_builtin(translation *t, const builtin *function, builtin_types types,
                  const value *const in[3], value *out, value *second);

// vectors.c
reg pick_part(translation *t, const reg *parts, size_t count, reg index, reg beyond);

// memory.c
reg index_pointer(translation *t, reg pointer, reg index, unsigned index_bits, size_t step);
void load_parts(translation *t, reg pointer, value *into, size_t alignment);
void store_parts(translation *t, reg pointer, const value *from, size_t alignment);
void copy_memory(translation *t, reg to, reg from, reg size);

// functions.c: the whole of a kernel, whose parameters have these values.
void translate_kernel(translation *t, uint32_t function, const value *const *arguments,
                      size_t count);

// scopes.c: the source's scopes and variables, for traces.
void scopes_enter_function(translation *t, statement first);
void scopes_take_note(translation *t, statement s);

// tidy.c and aliases.c
void code_tidy(pool *p, pool *scratch, code *c);
void code_find_written(pool *scratch, code *c, size_t parameter_count);

#endif
