// Reads a module once, and notes what each id is.
#define SPV_ENABLE_UTILITY_CODE
#include "simulator/load/module.h"

#include <spirv/unified1/OpenCLDebugInfo100.h>
#include <stdarg.h>
#include <string.h>

// SPIR-V's header defines this inline. Declaring it extern makes the one real copy.
// NOLINTNEXTLINE(readability-redundant-declaration)
extern inline void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType);

enum { HEADER_WORDS = 5, ID_COUNT_WORD = 3, MOST_IDS = 1 << 22, LARGEST_MODULE_MIB = 64 };

void loader_refuse(loader *l, fault_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(l->fault->message, sizeof l->fault->message, format, arguments);
    va_end(arguments);
    l->fault->kind = kind;
    longjmp(l->exit, 1);
}

void module_is_faulty(const module *m, const char *what)
{
    loader_refuse(m->loader, FAULT_MACHINE, "its SPIR-V has %s", what);
}

statement module_next(const module *m, statement s)
{
    if (s + length_of(s) == m->end)
        module_is_faulty(m, "a function with no end");
    return s + length_of(s);
}

uint32_t module_word(const module *m, statement s, unsigned index)
{
    if (index >= length_of(s))
        module_is_faulty(m, "an instruction that is too short");
    return s[index];
}

const char *module_string(const module *m, statement s, unsigned index)
{
    module_word(m, s, index);
    if (!memchr(s + index, '\0', (length_of(s) - index) * sizeof *s))
        module_is_faulty(m, "a string with no end");
    return (const char *)(s + index);
}

// Names and decorations come before what they are about.
static definition *slot_for(const module *m, uint32_t id)
{
    if (id == 0 || id >= m->id_count)
        module_is_faulty(m, "an id out of range");
    return &m->definitions[id];
}

definition *module_find(const module *m, uint32_t id)
{
    definition *d = slot_for(m, id);
    if (!d->statement)
        module_is_faulty(m, "an id that is never defined");
    return d;
}

bool module_is_import(const module *m, uint32_t id)
{
    const definition *d = module_find(m, id);
    statement s = d->statement;
    if (opcode_of(s) == SpvOpVariable)
        return d->linked_name && !d->is_built_in && length_of(s) == 4 &&
               s[3] != SpvStorageClassWorkgroup;
    while (opcode_of(s) != SpvOpLabel && opcode_of(s) != SpvOpFunctionEnd)
        s = module_next(m, s);
    return opcode_of(s) == SpvOpFunctionEnd;
}

static void decorate(module *m, statement s)
{
    const uint32_t id = module_word(m, s, 1);
    definition *d = slot_for(m, id);
    switch (module_word(m, s, 2)) {
    case SpvDecorationCPacked:
        d->is_packed = true;
        break;
    case SpvDecorationNoSignedWrap:
        d->may_not_wrap = true;
        break;
    case SpvDecorationSaturatedConversion:
        d->saturates = true;
        break;
    case SpvDecorationFuncParamAttr:
        d->is_by_value |= module_word(m, s, 3) == SpvFunctionParameterAttributeByVal;
        break;
    case SpvDecorationFPRoundingMode:
        d->has_rounding = true;
        d->rounding = module_word(m, s, 3);
        break;
    case SpvDecorationBuiltIn:
        d->is_built_in = true;
        d->built_in = module_word(m, s, 3);
        break;
    case SpvDecorationLinkageAttributes:
        d->linked_name = module_string(m, s, 3);
        LIST_APPEND(m->loader->pool, m->linked, id);
        break;
    default:
        break;
    }
}

static void decorate_as_group(module *m, statement s)
{
    const definition group = *slot_for(m, module_word(m, s, 1));
    for (unsigned i = 2; i < length_of(s); i++) {
        definition *d = slot_for(m, s[i]);
        d->is_packed |= group.is_packed;
        d->may_not_wrap |= group.may_not_wrap;
        d->saturates |= group.saturates;
        d->is_by_value |= group.is_by_value;
        d->has_rounding |= group.has_rounding;
        d->rounding |= group.rounding;
    }
}

static void name_operand(module *m, statement s, unsigned index, const char *name)
{
    if (name && *name && debug_operand(m, s, index))
        m->definitions[s[index]].name = name;
}

static void describe_global(module *m, statement s)
{
    enum { VARIABLE = 12 };
    name_operand(m, s, VARIABLE, debug_name(m, s));
    if (debug_operand(m, s, VARIABLE))
        m->definitions[s[VARIABLE]].declaration = s;
}

// The compiler's own names are made unique, as "i5" and "scan.tile". These are the source's.
static void read_debug(module *m, statement s)
{
    const uint32_t kind = module_word(m, s, 4);
    if (kind == OpenCLDebugInfo100DebugDeclare)
        name_operand(m, s, 6, debug_name(m, debug_operand(m, s, 5)));
    else if (kind == OpenCLDebugInfo100DebugGlobalVariable)
        describe_global(m, s);
    else if (kind == OpenCLDebugInfo100DebugTypeMember && debug_name(m, s))
        text_list_add(m->loader->pool, &m->member_names, debug_name(m, s));
    else if (kind == OpenCLDebugInfo100DebugTypedef || kind == OpenCLDebugInfo100DebugTypeComposite)
        LIST_APPEND(m->loader->pool, m->named_types, s);
}

// `looks` bounds the search, since faulty debug information may go round.
static bool holds_bool(const module *m, statement s, unsigned *looks)
{
    enum { FIRST_MEMBER = 14 };
    if (!s || opcode_of(s) != SpvOpExtInst || length_of(s) < 6 || *looks == 0)
        return false;
    --*looks;
    switch (s[4]) {
    case OpenCLDebugInfo100DebugTypeBasic:
        return text_equal(debug_name(m, s), "bool");
    case OpenCLDebugInfo100DebugTypeQualifier:
    case OpenCLDebugInfo100DebugTypeArray:
        return holds_bool(m, debug_operand(m, s, 5), looks);
    case OpenCLDebugInfo100DebugTypedef:
    case OpenCLDebugInfo100DebugTypeMember:
        return holds_bool(m, debug_operand(m, s, 6), looks);
    case OpenCLDebugInfo100DebugTypeComposite:
        for (unsigned i = FIRST_MEMBER; i < length_of(s); i++)
            if (holds_bool(m, debug_operand(m, s, i), looks))
                return true;
        return false;
    default:
        return false;
    }
}

bool module_type_holds_bool(const module *m, pool *p, const char *declared)
{
    enum { MOST_LOOKS = 1000 };
    const text_list words = text_split(p, declared, " *");
    if (words.count == 0)
        return false;
    const char *name = words.items[words.count - 1];
    for (size_t i = 0; i < m->named_types.count; i++)
        if (text_equal(debug_name(m, m->named_types.items[i]), name))
            return holds_bool(m, m->named_types.items[i], &(unsigned){MOST_LOOKS});
    return text_equal(name, "bool");
}

size_t module_declared_extents(const module *m, pool *p, const definition *d, layout *l)
{
    enum { MOST_LOOKS = 100 };
    size_t product = 1;
    statement s = d->declaration ? debug_operand(m, d->declaration, 6) : NULL;
    for (unsigned looks = 0; looks < MOST_LOOKS; looks++) {
        if (!s || opcode_of(s) != SpvOpExtInst || length_of(s) < 6)
            break;
        const bool is_array = s[4] == OpenCLDebugInfo100DebugTypeArray;
        const bool is_typedef = s[4] == OpenCLDebugInfo100DebugTypedef;
        if (!is_array && !is_typedef && s[4] != OpenCLDebugInfo100DebugTypeQualifier)
            break;
        // Some translators follow the lengths with the lower bounds, which are 0.
        for (unsigned i = 6; is_array && i < length_of(s); i++) {
            const statement length = debug_operand(m, s, i);
            if (!length || opcode_of(length) != SpvOpConstant || length_of(length) < 4 ||
                length[3] == 0)
                break;
            if (__builtin_mul_overflow(product, length[3], &product))
                return 0;
            LIST_APPEND(p, l->extents, length[3]);
        }
        s = debug_operand(m, s, is_typedef ? 6 : 5);
    }
    return l->extents.count > 0 ? product : 0;
}

// A float3 is read through a pointer to float4, and a pointer through one to another pointer.
static bool is_same_view(const module *m, uint32_t one, uint32_t other)
{
    const type *a = type_of_id(m, one)->element;
    const type *b = type_of_id(m, other)->element;
    return a && b && type_fits_registers(a) && type_fits_registers(b) && a->size == b->size &&
           type_scalar(a)->size == type_scalar(b)->size;
}

static uint32_t variable_behind(const module *m, uint32_t word)
{
    return word < m->id_count ? m->definitions[word].variable : 0;
}

// Finds the variables that can live in registers. Taking a literal for an id only costs speed.
static void follow_addresses(module *m, statement s, unsigned first_operand)
{
    unsigned end = length_of(s);
    switch (opcode_of(s)) {
    case SpvOpVariable:
        m->definitions[s[2]].variable = s[2];
        return;
    case SpvOpBitcast:
        if (!variable_behind(m, module_word(m, s, 3)) || !is_same_view(m, s[2], s[3]))
            break;
        m->definitions[s[2]].variable = variable_behind(m, s[3]);
        return;
    case SpvOpStore:
        module_word(m, s, 2);
        first_operand = 2;
        end = 3;
        break;
    case SpvOpExtInst:
        first_operand = module_word(m, s, 3) == m->opencl_set ? 5 : end;
        break;
    case SpvOpLoad:
    case SpvOpLine:
    case SpvOpSwitch:
    case SpvOpLifetimeStart:
    case SpvOpLifetimeStop:
        return;
    default:
        break;
    }
    for (unsigned i = first_operand; i < end; i++)
        m->definitions[variable_behind(m, s[i])].escapes = true;
}

// Returns the index of the statement's first operand.
static unsigned define(module *m, statement s, bool is_in_function)
{
    bool has_result = false;
    bool has_type = false;
    SpvHasResultAndType(opcode_of(s), &has_result, &has_type);
    if (!has_result)
        return 1;
    definition *d = slot_for(m, module_word(m, s, has_type ? 2 : 1));
    if (d->statement)
        module_is_faulty(m, "an id that is defined twice");
    d->statement = s;
    d->is_in_function = is_in_function;
    return has_type ? 3 : 2;
}

static void take_note(module *m, statement s)
{
    pool *p = m->loader->pool;
    switch (opcode_of(s)) {
    case SpvOpExtInstImport:
        if (text_equal(module_string(m, s, 2), "OpenCL.std"))
            m->opencl_set = s[1];
        break;
    case SpvOpMemoryModel:
        if (module_word(m, s, 1) != SpvAddressingModelPhysical64)
            module_is_faulty(m, "pointers that are not of 64 bits");
        break;
    case SpvOpEntryPoint:
        module_string(m, s, 3);
        LIST_APPEND(p, m->entry_points, s);
        break;
    case SpvOpExecutionMode:
        LIST_APPEND(p, m->modes, s);
        break;
    case SpvOpString:
        text_list_add(p, &m->strings, module_string(m, s, 2));
        break;
    case SpvOpName:
        slot_for(m, module_word(m, s, 1))->name = module_string(m, s, 2);
        break;
    case SpvOpDecorate:
        decorate(m, s);
        break;
    case SpvOpGroupDecorate:
        decorate_as_group(m, s);
        break;
    case SpvOpExtInst:
        if (module_word(m, s, 3) != m->opencl_set)
            read_debug(m, s);
        break;
    default:
        if (opcode_of(s) >= SpvOpTypeVoid && opcode_of(s) <= SpvOpTypeForwardPointer)
            types_define(m, s);
    }
}

module *module_read(loader *l, bytes binary)
{
    module *m = pool_alloc(l->pool, sizeof *m);
    m->loader = l;
    if (binary.size > (size_t)LARGEST_MODULE_MIB << 20)
        loader_refuse(l, FAULT_MACHINE, "its SPIR-V takes more than %d MiB", LARGEST_MODULE_MIB);
    const size_t count = binary.size / sizeof(uint32_t);
    if (count < HEADER_WORDS || binary.size % sizeof(uint32_t) != 0)
        module_is_faulty(m, "a size that no module has");
    const uint32_t *words = memcpy(pool_alloc(l->pool, binary.size), binary.data, binary.size);
    m->end = words + count;
    m->id_count = words[ID_COUNT_WORD];
    if (words[0] != SpvMagicNumber || m->id_count == 0 || m->id_count > MOST_IDS ||
        m->id_count > 4 * count)
        module_is_faulty(m, "a wrong header");
    m->definitions = pool_alloc(l->pool, m->id_count * sizeof(definition));

    bool is_in_function = false;
    for (statement s = words + HEADER_WORDS; s < m->end; s += length_of(s)) {
        if (length_of(s) == 0 || length_of(s) > m->end - s)
            module_is_faulty(m, "an instruction of a wrong length");
        const unsigned first_operand = define(m, s, is_in_function);
        take_note(m, s);
        if (is_in_function)
            follow_addresses(m, s, first_operand);
        if (opcode_of(s) == SpvOpFunction || opcode_of(s) == SpvOpFunctionEnd)
            is_in_function = opcode_of(s) == SpvOpFunction;
    }
    return m;
}
