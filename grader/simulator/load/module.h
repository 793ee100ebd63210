// A SPIR-V module, indexed by id. A student's source made it, so every look at it is checked.
//
// SPIR-V's own instructions are called statements here, to tell them from those of flat code.
#ifndef SIMULATOR_LOAD_MODULE_H
#define SIMULATOR_LOAD_MODULE_H

#include <setjmp.h>
#include <spirv/unified1/spirv.h>

#include "simulator/code.h"

// Loading gives up from any depth. All that it has made is in the pool.
typedef struct {
    pool *pool;
    fault *fault;
    jmp_buf exit;
} loader;

_Noreturn void loader_refuse(loader *l, fault_kind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

typedef enum {
    TYPE_OTHER, // void, or a function's
    TYPE_BOOL,
    TYPE_INTEGER,
    TYPE_FLOAT,
    TYPE_POINTER,
    TYPE_IMAGE,
    TYPE_SAMPLER,
    TYPE_EVENT,
    TYPE_VECTOR,
    TYPE_ARRAY,
    TYPE_STRUCT
} type_kind;

typedef struct {
    const struct type *type;
    size_t offset;
} member;

typedef struct type {
    type_kind kind;
    size_t size, alignment;
    size_t count;               // of elements or members, and 1 for anything else
    size_t part_count;          // how many registers a value takes
    unsigned depth;             // of the types within it
    const struct type *element; // or what a pointer points to
    const member *members;
    sim_space space;    // of a pointer
    bool is_write_only; // an image
} type;

typedef const uint32_t *statement;

typedef struct {
    statement statement; // that defines the id, or NULL
    type *type;          // if the id is a type
    const char *name;
    const char *linked_name;
    statement declaration; // the debug information of a variable outside functions
    bool is_in_function;
    bool is_packed, is_by_value, may_not_wrap, saturates;
    bool has_rounding, is_built_in;
    uint32_t rounding, built_in;
    // Of a function's variable, or of a cast of its address that reads it the same way.
    uint32_t variable;
    bool escapes; // its address is used for more than loads and stores
} definition;

typedef struct {
    loader *loader;
    const uint32_t *end;
    uint32_t id_count;
    definition *definitions;
    uint32_t opencl_set; // the id of OpenCL.std
    LIST_OF(statement) entry_points;
    LIST_OF(statement) modes;
    LIST_OF(uint32_t) linked; // the ids that have a linked name
    text_list strings;
    text_list member_names;
    LIST_OF(statement) named_types; // the debug information's typedefs and structs
} module;

module *module_read(loader *l, bytes binary);

_Noreturn void module_is_faulty(const module *m, const char *what);

static inline SpvOp opcode_of(statement s)
{
    return (SpvOp)(s[0] & SpvOpCodeMask);
}

static inline unsigned length_of(statement s)
{
    return s[0] >> SpvWordCountShift;
}

statement module_next(const module *m, statement s); // there must be one
uint32_t module_word(const module *m, statement s, unsigned index);
const char *module_string(const module *m, statement s, unsigned index);
definition *module_find(const module *m, uint32_t id); // it must be defined
bool module_is_import(const module *m, uint32_t id);

// By the debug information, since SPIR-V stores a bool as a char. `declared` is as "struct cell*".
bool module_type_holds_bool(const module *m, pool *p, const char *declared);

// The lengths in the source, if the variable is an array outside functions. Returns their product,
// or 0 if they are not known.
size_t module_declared_extents(const module *m, pool *p, const definition *d, layout *l);

// debug.c: debug information is only a source of names, so a faulty piece of it is passed over.
// These three take NULL, and give NULL or false for what is not there.
statement debug_operand(const module *m, statement s, unsigned index);
const char *debug_name(const module *m, statement s);
bool debug_is(const module *m, statement s, uint32_t kind);

// Gives a variable the name of its type, and its parts without their registers.
void debug_describe(const module *m, pool *p, statement declared_type, source_variable *v);
bool debug_is_unsigned(const module *m, const definition *d); // outside functions

// types.c
void types_define(module *m, statement s);
const type *type_by_id(const module *m, uint32_t id);
const type *type_of_id(const module *m, uint32_t id);        // of a value
const type *type_pointed_to(const module *m, const type *t); // which must be a pointer
const type *type_scalar(const type *t);                      // a vector's element, or the type
bool type_fits_registers(const type *t);                     // it is a scalar or a vector
number_type type_as_number(const module *m, const type *t);
layout type_layout(pool *p, const type *t, const char *name);
layout type_declared_layout(const module *m, pool *p, const definition *d, const type *t);

// One step into a vector, an array or a struct. It adds to `offset`.
const type *type_step(const module *m, const type *t, uint64_t index, uint64_t *offset);

// The scalar that holds a value's nth register. It adds to `offset`.
const type *type_part(const type *t, size_t part, size_t *offset);

#endif
