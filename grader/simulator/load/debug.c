// Reads the source's types from the debug information. SPIR-V's own have no signs and no names.
#include <spirv/unified1/OpenCLDebugInfo100.h>

#include "simulator/load/module.h"

#define IS(m, s, kind) debug_is(m, s, OpenCLDebugInfo100Debug##kind)

// Faulty debug information may go round, so every walk through it is bounded.
enum { DEEPEST = 24, MOST_LOOKS = 2000, MOST_SHOWN_PARTS = 32, MOST_COUNTED = 1 << 30 };

// The words of these statements.
enum { BASE = 5, NAMED_BASE = 6, BASIC_BITS = 6, BASIC_ENCODING = 7, VECTOR_LENGTH = 6 };
enum { FIRST_LENGTH = 6, POINTER_SPACE = 6, MEMBER_OFFSET = 11, COMPOSITE_TAG = 6 };
enum { COMPOSITE_BITS = 12, FIRST_MEMBER = 14, VARIABLE_TYPE = 6 };

statement debug_operand(const module *m, statement s, unsigned index)
{
    return s && index < length_of(s) && s[index] < m->id_count ? m->definitions[s[index]].statement
                                                               : NULL;
}

const char *debug_name(const module *m, statement s)
{
    const statement string = debug_operand(m, s, 5);
    return string && opcode_of(string) == SpvOpString ? module_string(m, string, 2) : NULL;
}

bool debug_is(const module *m, statement s, uint32_t kind)
{
    return s && opcode_of(s) == SpvOpExtInst && length_of(s) > 5 && s[3] != m->opencl_set &&
           s[4] == kind;
}

static uint32_t word_at(statement s, unsigned index)
{
    return index < length_of(s) ? s[index] : 0;
}

static size_t constant_at(const module *m, statement s, unsigned index)
{
    const statement number = debug_operand(m, s, index);
    return number && opcode_of(number) == SpvOpConstant ? word_at(number, 3) : 0;
}

static size_t capped(size_t count)
{
    return count < MOST_COUNTED ? count : MOST_COUNTED;
}

// What is behind typedefs and qualifiers.
static statement plain(const module *m, statement s)
{
    for (unsigned i = 0; i < DEEPEST && (IS(m, s, Typedef) || IS(m, s, TypeQualifier)); i++)
        s = debug_operand(m, s, IS(m, s, Typedef) ? NAMED_BASE : BASE);
    return s;
}

// The compiler describes images, samplers and events as pointers to structs of its own.
static const char *opaque_name(const module *m, statement pointer)
{
    const statement to = debug_operand(m, pointer, BASE);
    const char *name = IS(m, to, TypeComposite) ? debug_name(m, to) : NULL;
    return name ? text_after(name, "opencl_") : NULL;
}

// Some translators follow an array's lengths with its lower bounds, which are 0.
static size_t elements_from(const module *m, statement array, unsigned word)
{
    size_t count = 1;
    for (; word < FIRST_LENGTH + DEEPEST && constant_at(m, array, word) > 0; word++)
        count = capped(count * constant_at(m, array, word));
    return count;
}

static size_t size_of(const module *m, statement s, unsigned depth)
{
    s = depth < DEEPEST ? plain(m, s) : NULL;
    if (IS(m, s, TypeBasic))
        return constant_at(m, s, BASIC_BITS) / 8;
    if (IS(m, s, TypeComposite))
        return constant_at(m, s, COMPOSITE_BITS) / 8;
    if (IS(m, s, TypeEnum))
        return sizeof(uint32_t);
    if (IS(m, s, TypePointer))
        return text_equal(opaque_name(m, s), "sampler_t") ? sizeof(uint32_t) : sizeof(uint64_t);
    if (!IS(m, s, TypeVector) && !IS(m, s, TypeArray))
        return 0;
    const size_t count =
        IS(m, s, TypeArray) ? elements_from(m, s, FIRST_LENGTH) : word_at(s, VECTOR_LENGTH);
    const size_t padding = IS(m, s, TypeVector) && count == 3;
    return capped((count + padding) * size_of(m, debug_operand(m, s, BASE), depth + 1));
}

static shown_as way_to_show(const module *m, statement s)
{
    if (IS(m, s, TypePointer))
        return !opaque_name(m, s) || text_starts(opaque_name(m, s), "image") ? SHOWN_POINTER
                                                                             : SHOWN_UNSIGNED;
    switch (IS(m, s, TypeBasic) ? word_at(s, BASIC_ENCODING) : OpenCLDebugInfo100Signed) {
    case OpenCLDebugInfo100Boolean:
        return SHOWN_BOOL;
    case OpenCLDebugInfo100Float:
        return SHOWN_FLOAT;
    case OpenCLDebugInfo100Unsigned:
    case OpenCLDebugInfo100UnsignedChar:
        return SHOWN_UNSIGNED;
    default:
        return SHOWN_SIGNED;
    }
}

static const char *space_name(uint32_t storage)
{
    return storage == SpvStorageClassCrossWorkgroup    ? "global "
           : storage == SpvStorageClassWorkgroup       ? "local "
           : storage == SpvStorageClassUniformConstant ? "constant "
                                                       : "";
}

static const char *type_name(const module *m, pool *p, statement s, unsigned depth)
{
    if (depth == DEEPEST)
        return "";
    const char *name = debug_name(m, s) ? text_format(p, "%.100s", debug_name(m, s)) : "";
    if (IS(m, s, Typedef) || IS(m, s, TypeBasic))
        return text_starts(name, "unsigned ") ? text_replace(p, name, "unsigned ", "u") : name;
    if (IS(m, s, TypeEnum) || IS(m, s, TypeComposite)) {
        const bool is_union = word_at(s, COMPOSITE_TAG) == OpenCLDebugInfo100Union;
        const char *tag = IS(m, s, TypeEnum) ? "enum" : is_union ? "union" : "struct";
        return text_trim(p, text_format(p, "%s %s", tag, name));
    }
    if (IS(m, s, TypePointer) && opaque_name(m, s))
        return text_replace(p, text_replace(p, opaque_name(m, s), "_ro_", "_"), "_wo_", "_");
    if (!IS(m, s, TypePointer) && !IS(m, s, TypeVector) && !IS(m, s, TypeArray) &&
        !IS(m, s, TypeQualifier))
        return "void";
    name = type_name(m, p, debug_operand(m, s, BASE), depth + 1);
    if (IS(m, s, TypePointer))
        return text_format(p, "%s%s *", space_name(word_at(s, POINTER_SPACE)), name);
    if (IS(m, s, TypeVector))
        return text_format(p, "%s%u", name, word_at(s, VECTOR_LENGTH));
    for (unsigned i = FIRST_LENGTH;
         IS(m, s, TypeArray) && i < FIRST_LENGTH + DEEPEST && constant_at(m, s, i) > 0; i++)
        name = text_format(p, "%s[%zu]", name, constant_at(m, s, i));
    return name;
}

typedef struct {
    const module *m;
    pool *pool;
    source_variable *variable;
    unsigned looks, depth;
} walk;

static size_t add_parts(walk *w, statement s, const char *name, size_t offset);

static bool has_room(const walk *w)
{
    return w->variable->parts.count < MOST_SHOWN_PARTS && w->looks < MOST_LOOKS;
}

static size_t add_elements(walk *w, statement array, unsigned word, const char *name, size_t offset)
{
    const statement element = debug_operand(w->m, array, BASE);
    const size_t length = word < FIRST_LENGTH + DEEPEST ? constant_at(w->m, array, word) : 0;
    if (length == 0)
        return word == FIRST_LENGTH ? 0 : add_parts(w, element, name, offset);
    const size_t step = capped(elements_from(w->m, array, word + 1) * size_of(w->m, element, 0));
    size_t each = 0;
    for (size_t i = 0; i == 0 || (i < length && has_room(w)); i++)
        each = add_elements(w, array, word + 1, text_format(w->pool, "%s[%zu]", name, i),
                            capped(offset + i * step));
    return capped(each * length);
}

static size_t add_members(walk *w, statement s, const char *name, size_t offset)
{
    size_t count = 0;
    for (unsigned i = FIRST_MEMBER; i < length_of(s) && w->looks < MOST_LOOKS; i++) {
        const statement inner = debug_operand(w->m, s, i);
        const char *own = debug_name(w->m, inner);
        count += add_parts(w, debug_operand(w->m, inner, NAMED_BASE),
                           own && *own ? text_format(w->pool, "%s.%.100s", name, own) : name,
                           offset + constant_at(w->m, inner, MEMBER_OFFSET) / 8);
    }
    return capped(count);
}

static size_t add_components(walk *w, statement s, const char *name, size_t offset)
{
    const statement element = debug_operand(w->m, s, BASE);
    const unsigned length = word_at(s, VECTOR_LENGTH);
    size_t count = 0;
    for (unsigned i = 0; i < length && i < MOST_PARTS; i++)
        count += add_parts(w, element,
                           length <= 4 ? text_format(w->pool, "%s.%c", name, "xyzw"[i])
                                       : text_format(w->pool, "%s.s%x", name, i),
                           offset + i * size_of(w->m, element, 0));
    return capped(count);
}

static bool is_number(const module *m, statement s)
{
    return IS(m, s, TypeBasic) || IS(m, s, TypeEnum) || IS(m, s, TypePointer);
}

// Returns how many parts the type has, whether or not there is room for them.
static size_t add_parts(walk *w, statement s, const char *name, size_t offset)
{
    const module *m = w->m;
    s = plain(m, s);
    if (++w->looks > MOST_LOOKS || w->depth == DEEPEST)
        return 0;
    const size_t size = size_of(m, s, 0);
    size_t count = 0;
    w->depth++;
    if (IS(m, s, TypeArray))
        count = add_elements(w, s, FIRST_LENGTH, name, offset);
    else if (IS(m, s, TypeComposite))
        count = add_members(w, s, name, offset);
    else if (IS(m, s, TypeVector))
        count = add_components(w, s, name, offset);
    else
        count = size > 0 && size <= sizeof(uint64_t);
    if (count == 1 && is_number(m, s) && has_room(w))
        LIST_APPEND(w->pool, w->variable->parts,
                    ((source_part){name, way_to_show(m, s), offset, .size = size}));
    w->depth--;
    return count;
}

void debug_describe(const module *m, pool *p, statement declared_type, source_variable *v)
{
    v->type = type_name(m, p, declared_type, 0);
    const size_t count = add_parts(&(walk){m, p, .variable = v}, declared_type, "", 0);
    v->parts_left_out = count > v->parts.count ? count - v->parts.count : 0;
}

bool debug_is_unsigned(const module *m, const definition *d)
{
    statement s = plain(m, debug_operand(m, d->declaration, VARIABLE_TYPE));
    for (unsigned i = 0; i < DEEPEST && (IS(m, s, TypeArray) || IS(m, s, TypeVector)); i++)
        s = plain(m, debug_operand(m, s, BASE));
    return IS(m, s, TypeBasic) && way_to_show(m, s) == SHOWN_UNSIGNED;
}
