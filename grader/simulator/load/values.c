// The values of ids. Constants and variables outside functions get theirs when they are first used.
#include <string.h>

#include "simulator/load/translate.h"

enum { DEEPEST_CONSTANT = 200, LARGEST_INITIAL_MIB = 64 };

value *new_value(translation *t, const type *of)
{
    if (of->part_count > MOST_VALUE_PARTS)
        module_is_faulty(t->m, "a value of too many parts");
    value *v = pool_alloc(t->scratch, sizeof *v + of->part_count * sizeof(reg));
    *v = (value){.type = of, .count = of->part_count, .parts = (reg *)(v + 1)};
    return v;
}

value *new_fresh_value(translation *t, const type *of)
{
    value *v = new_value(t, of);
    for (size_t i = 0; i < v->count; i++)
        v->parts[i] = new_register(t, type_part(of, i, &(size_t){0})->size == sizeof(uint64_t));
    return v;
}

void define_value(translation *t, uint32_t id, const value *v)
{
    module_find(t->m, id);
    t->unit->values[id] = (value *)v;
}

value *result_of(translation *t, statement s)
{
    value *v = new_value(t, type_by_id(t->m, module_word(t->m, s, 1)));
    define_value(t, module_word(t->m, s, 2), v);
    return v;
}

value *new_object(translation *t, const type *pointer_type, const definition *d)
{
    const type *content = type_pointed_to(t->m, pointer_type);
    if (t->code->variables.count == MOST_OBJECTS)
        module_is_faulty(t->m, "too many arrays");
    value *v = new_value(t, pointer_type);
    v->parts[0] = constant(t, pointer_to(t->code->variables.count), true);
    v->is_whole_variable = true;
    variable made = {.layout = type_declared_layout(t->m, t->pool, d, content),
                     .space = pointer_type->space,
                     .size = content->size,
                     .may_be_written = pointer_type->space != SPACE_CONSTANT};
    made.layout.is_unsigned = debug_is_unsigned(t->m, d);
    LIST_APPEND(t->pool, t->code->variables, made);
    return v;
}

unit *find_linked(translation *t, uint32_t *id)
{
    if (!module_is_import(t->m, *id))
        return t->unit;
    const definition *wanted = module_find(t->m, *id);
    for (unit *u = t->units; u < t->units + t->unit_count; u++) {
        for (size_t i = 0; i < u->module->linked.count; i++) {
            const uint32_t other = u->module->linked.items[i];
            const definition *d = module_find(u->module, other);
            if (text_equal(d->linked_name, wanted->linked_name) &&
                opcode_of(d->statement) == opcode_of(wanted->statement) &&
                !module_is_import(u->module, other)) {
                *id = other;
                return u;
            }
        }
    }
    const char *name = wanted->linked_name ? wanted->linked_name : "a function";
    // Only built-in functions and the compiler's own have such names.
    if (text_starts(name, "_Z") || text_starts(name, "llvm.") || text_starts(name, "__"))
        loader_refuse(t->loader, FAULT_MACHINE, "line %u calls %.200s, which the simulator lacks",
                      t->line, name);
    loader_refuse(t->loader, FAULT_INPUT, "line %u: %.200s is declared but never defined", t->line,
                  name);
}

static uint64_t constant_scalar(translation *t, uint32_t id)
{
    const value *v = value_of(t, id);
    if (v->count != 1 || !t->facts.items[v->parts[0]].is_constant)
        module_is_faulty(t->m, "something else where a constant belongs");
    return t->facts.items[v->parts[0]].constant;
}

static uint64_t constant_index(translation *t, uint32_t id)
{
    const uint64_t bits = constant_scalar(t, id);
    return type_of_id(t->m, id)->size == 4 ? (uint64_t)(int32_t)bits : bits;
}

// The compiler leaves the addresses within a variable for the loader to work out.
static uint64_t constant_address(translation *t, statement s)
{
    uint64_t address = constant_scalar(t, module_word(t->m, s, 4));
    const SpvOp op = (SpvOp)s[3];
    if (op == SpvOpBitcast || op == SpvOpPtrCastToGeneric || op == SpvOpGenericCastToPtr ||
        op == SpvOpConvertPtrToU || op == SpvOpConvertUToPtr || op == SpvOpUConvert)
        return address;
    if (op != SpvOpPtrAccessChain && op != SpvOpInBoundsPtrAccessChain)
        refuse_statement(t, s + 3);
    // llvm-spirv 18 steps by bytes without casting the base first, which only the result shows.
    const type *at = type_pointed_to(t->m, type_of_id(t->m, length_of(s) == 6 ? s[2] : s[4]));
    address += constant_index(t, module_word(t->m, s, 5)) * at->size;
    for (unsigned i = 6; i < length_of(s); i++)
        at = type_step(t->m, at, constant_index(t, s[i]), &address);
    return address;
}

static uint64_t constant_bits(translation *t, uint32_t id, statement s)
{
    switch (opcode_of(s)) {
    case SpvOpConstantTrue:
        return 1;
    case SpvOpConstant:
        return module_word(t->m, s, 3) | (length_of(s) > 4 ? (uint64_t)s[4] << 32 : 0);
    case SpvOpConstantSampler:
        return (module_word(t->m, s, 5) ? SAMPLER_LINEAR : SAMPLER_NEAREST) + 2 * s[3] + s[4];
    case SpvOpSpecConstantOp:
        return constant_address(t, s);
    case SpvOpVariable:
        return constant_scalar(t, id);
    default:
        refuse_statement(t, s);
    }
}

// `to` is zeroed, and has room for the type.
static void write_constant(translation *t, uint32_t id, const type *as, unsigned char *to)
{
    spend_effort(t);
    const statement s = module_find(t->m, id)->statement;
    const SpvOp op = opcode_of(s);
    if (op == SpvOpConstantNull || op == SpvOpUndef || op == SpvOpConstantFalse)
        return;
    if (op != SpvOpConstantComposite && op != SpvOpSpecConstantComposite) {
        const uint64_t bits = constant_bits(t, id, s);
        memcpy(to, &bits, as->size < sizeof bits ? as->size : sizeof bits);
        return;
    }
    for (unsigned i = 0; i + 3 < length_of(s) && i < as->count; i++) {
        uint64_t offset = 0;
        const type *inner = type_step(t->m, as, i, &offset);
        write_constant(t, s[i + 3], inner, to + offset);
    }
}

static const value *constant_value(translation *t, uint32_t id)
{
    value *v = new_value(t, type_of_id(t->m, id));
    unsigned char *image = pool_alloc(t->scratch, v->type->size);
    write_constant(t, id, v->type, image);
    for (size_t i = 0; i < v->count; i++) {
        size_t offset = 0;
        const size_t size = type_part(v->type, i, &offset)->size;
        uint64_t bits = 0;
        memcpy(&bits, image + offset, size);
        v->parts[i] = constant(t, bits, size == sizeof bits);
    }
    return v;
}

static const value *grid_variable(translation *t, uint32_t id, uint32_t built_in)
{
    static const struct {
        SpvBuiltIn built_in;
        input_kind kind;
        uint64_t beyond;
    } known[] = {
        {SpvBuiltInGlobalInvocationId, INPUT_GLOBAL_ID, 0},
        {SpvBuiltInLocalInvocationId, INPUT_LOCAL_ID, 0},
        {SpvBuiltInWorkgroupId, INPUT_GROUP_ID, 0},
        {SpvBuiltInGlobalSize, INPUT_GLOBAL_SIZE, 1},
        {SpvBuiltInWorkgroupSize, INPUT_LOCAL_SIZE, 1},
        {SpvBuiltInEnqueuedWorkgroupSize, INPUT_LOCAL_SIZE, 1},
        {SpvBuiltInNumWorkgroups, INPUT_GROUP_COUNT, 1},
        {SpvBuiltInGlobalOffset, INPUT_GLOBAL_OFFSET, 0},
        {SpvBuiltInWorkDim, INPUT_DIMENSIONS, 0},
    };
    const type *content = type_pointed_to(t->m, type_of_id(t->m, id));
    for (size_t k = 0; k < COUNT_OF(known) && type_fits_registers(content); k++) {
        if (known[k].built_in != built_in || content->count > 3)
            continue;
        const uint8_t size = (uint8_t)type_scalar(content)->size;
        value *v = new_value(t, content);
        v->kind = VALUE_GRID_VARIABLE;
        v->beyond = constant(t, known[k].beyond, size == sizeof(uint64_t));
        for (uint32_t i = 0; i < v->count; i++)
            v->parts[i] = new_input(t, (input){.kind = known[k].kind, .bytes = size, .index = i});
        return v;
    }
    loader_refuse(t->loader, FAULT_MACHINE,
                  "line %u asks for an id or a size that OpenCL C 1.2 lacks", t->line);
}

static const value *global_variable(translation *t, uint32_t id, const definition *d)
{
    if (d->is_built_in)
        return grid_variable(t, id, d->built_in);
    unit *const own = t->unit;
    uint32_t linked = id;
    t->unit = find_linked(t, &linked);
    if (t->unit != own || linked != id) {
        t->m = t->unit->module;
        const value *v = value_of(t, linked);
        t->unit = own;
        t->m = own->module;
        return v;
    }
    const size_t number = t->code->variables.count;
    const value *v = new_object(t, type_of_id(t->m, id), d);
    if (v->type->space == SPACE_GLOBAL)
        loader_refuse(t->loader, FAULT_MACHINE,
                      "it has a global variable outside its kernels, which OpenCL C 1.2 lacks");
    define_value(t, id, v); // its first value may hold its own address
    if (v->type->space == SPACE_LOCAL)
        return v;
    if (v->type->element->size > (size_t)LARGEST_INITIAL_MIB << 20)
        loader_refuse(t->loader, FAULT_MACHINE, "it has a constant of over %d MiB",
                      LARGEST_INITIAL_MIB);
    unsigned char *initial = pool_alloc(t->pool, v->type->element->size);
    if (length_of(d->statement) > 4)
        write_constant(t, d->statement[4], v->type->element, initial);
    t->code->variables.items[number].initial = initial;
    return v;
}

const value *value_of(translation *t, uint32_t id)
{
    const definition *d = module_find(t->m, id);
    if (t->unit->values[id])
        return t->unit->values[id];
    if (d->is_in_function || ++t->depth > DEEPEST_CONSTANT)
        module_is_faulty(t->m, "a value that is used before it is made");
    const bool is_variable = opcode_of(d->statement) == SpvOpVariable;
    const value *v = is_variable ? global_variable(t, id, d) : constant_value(t, id);
    t->depth--;
    define_value(t, id, v);
    return v;
}

const value *operand(translation *t, statement s, unsigned index)
{
    const value *v = value_of(t, module_word(t->m, s, index));
    if (v->kind != VALUE_PLAIN)
        refuse_statement(t, s);
    return v;
}

reg scalar_operand(translation *t, statement s, unsigned index)
{
    return part_of(t, operand(t, s, index), 0);
}

reg part_of(translation *t, const value *v, size_t index)
{
    if (v->count != 1 && index >= v->count)
        module_is_faulty(t->m, "operands of different lengths");
    return v->parts[v->count == 1 ? 0 : index];
}

size_t append_parts(reg *parts, size_t count, const value *v)
{
    for (size_t i = 0; i < v->count; i++)
        parts[count++] = v->parts[i];
    return count;
}
