// Lays out types in memory, as OpenCL C does.
#include "simulator/load/module.h"

enum { DEEPEST_TYPE = 64, POINTER_BYTES = 8, LARGEST_PLAIN_TYPE = 1 << 16 };
#define LARGEST_TYPE ((size_t)1 << 31)

const type *type_by_id(const module *m, uint32_t id)
{
    if (id >= m->id_count || !m->definitions[id].type)
        module_is_faulty(m, "something else where a type belongs");
    return m->definitions[id].type;
}

const type *type_of_id(const module *m, uint32_t id)
{
    return type_by_id(m, module_word(m, module_find(m, id)->statement, 1));
}

const type *type_pointed_to(const module *m, const type *t)
{
    if (t->kind != TYPE_POINTER || !t->element)
        module_is_faulty(m, "something else where a pointer belongs");
    return t->element;
}

const type *type_scalar(const type *t)
{
    return t->kind == TYPE_VECTOR ? t->element : t;
}

bool type_fits_registers(const type *t)
{
    return t->kind >= TYPE_BOOL && t->kind <= TYPE_VECTOR;
}

number_type type_as_number(const module *m, const type *t)
{
    if (!type_fits_registers(t))
        module_is_faulty(m, "something else where a number belongs");
    const type *scalar = type_scalar(t);
    return (number_type){scalar->kind == TYPE_FLOAT, (uint8_t)(8 * scalar->size),
                         (uint8_t)t->count};
}

static type scalar(type_kind kind, size_t size)
{
    return (type){.kind = kind, .size = size, .alignment = size, .count = 1, .part_count = 1};
}

static type number(const module *m, type_kind kind, uint32_t bits)
{
    if (bits != 16 && bits != 32 && bits != 64 && (bits != 8 || kind == TYPE_FLOAT))
        loader_refuse(m->loader, FAULT_INPUT, "it uses a number of %u bits, which OpenCL C lacks",
                      bits);
    return scalar(kind, bits / 8);
}

static type pointer(uint32_t storage, const type *element)
{
    type t = scalar(TYPE_POINTER, POINTER_BYTES);
    t.element = element;
    t.space = storage == SpvStorageClassFunction          ? SPACE_PRIVATE
              : storage == SpvStorageClassWorkgroup       ? SPACE_LOCAL
              : storage == SpvStorageClassUniformConstant ? SPACE_CONSTANT
                                                          : SPACE_GLOBAL;
    return t;
}

static type vector(const module *m, const type *element, uint32_t count)
{
    if (element->kind < TYPE_BOOL || element->kind > TYPE_FLOAT || count < 2 || count > MOST_PARTS)
        module_is_faulty(m, "a vector that OpenCL C lacks");
    size_t size = element->size;
    while (size < count * element->size)
        size *= 2;
    return (type){TYPE_VECTOR, size, size, count, count, .depth = 1, .element = element};
}

static type array(const module *m, const type *element, uint32_t length_id)
{
    const statement length = module_find(m, length_id)->statement;
    size_t count = opcode_of(length) == SpvOpConstantNull ? 0 : module_word(m, length, 3);
    if (length_of(length) > 4 && length[4] != 0)
        count = UINT32_MAX;
    return (type){TYPE_ARRAY,
                  count * element->size,
                  element->alignment,
                  count,
                  count * element->part_count,
                  .depth = element->depth + 1,
                  .element = element};
}

static size_t round_up(size_t size, size_t step)
{
    return (size + step - 1) / step * step;
}

static type structure(const module *m, statement s)
{
    type t = {.kind = TYPE_STRUCT, .alignment = 1, .count = length_of(s) - 2};
    member *members = pool_alloc(m->loader->pool, t.count * sizeof *members);
    for (size_t i = 0; i < t.count; i++) {
        const type *inner = type_by_id(m, s[2 + i]);
        const size_t alignment = m->definitions[s[1]].is_packed ? 1 : inner->alignment;
        members[i] = (member){inner, round_up(t.size, alignment)};
        t.size = members[i].offset + inner->size;
        t.part_count += inner->part_count;
        t.alignment = alignment > t.alignment ? alignment : t.alignment;
        t.depth = inner->depth >= t.depth ? inner->depth + 1 : t.depth;
    }
    t.size = round_up(t.size, t.alignment);
    t.members = members;
    return t;
}

static type describe(const module *m, statement s)
{
    switch (opcode_of(s)) {
    case SpvOpTypeBool:
        return scalar(TYPE_BOOL, 1);
    case SpvOpTypeInt:
        return number(m, TYPE_INTEGER, module_word(m, s, 2));
    case SpvOpTypeFloat:
        return number(m, TYPE_FLOAT, module_word(m, s, 2));
    case SpvOpTypeVector:
        return vector(m, type_by_id(m, module_word(m, s, 2)), module_word(m, s, 3));
    case SpvOpTypeArray:
        return array(m, type_by_id(m, module_word(m, s, 2)), module_word(m, s, 3));
    case SpvOpTypeStruct:
        return structure(m, s);
    case SpvOpTypeForwardPointer:
        return pointer(module_word(m, s, 2), NULL);
    case SpvOpTypePointer:
        return pointer(module_word(m, s, 2), type_by_id(m, module_word(m, s, 3)));
    case SpvOpTypeImage: {
        type image = scalar(TYPE_IMAGE, POINTER_BYTES);
        image.is_write_only = length_of(s) > 9 && s[9] == SpvAccessQualifierWriteOnly;
        return image;
    }
    case SpvOpTypeSampler:
        return scalar(TYPE_SAMPLER, sizeof(uint32_t));
    case SpvOpTypeEvent:
        return scalar(TYPE_EVENT, POINTER_BYTES);
    default:
        return (type){.kind = TYPE_OTHER, .alignment = 1};
    }
}

void types_define(module *m, statement s)
{
    const uint32_t id = module_word(m, s, 1);
    if (id >= m->id_count)
        module_is_faulty(m, "an id out of range");
    const type described = describe(m, s);
    if (described.size > LARGEST_TYPE || described.depth > DEEPEST_TYPE)
        loader_refuse(m->loader, FAULT_MACHINE, "it has a type of over 2 GiB, or of over %d levels",
                      DEEPEST_TYPE);
    // Structs may already hold a pointer that was announced, so that one is completed in place.
    definition *d = &m->definitions[id];
    if (d->type && (d->type->kind != TYPE_POINTER || opcode_of(s) != SpvOpTypePointer))
        module_is_faulty(m, "a type that is defined twice");
    if (!d->type)
        d->type = pool_alloc(m->loader->pool, sizeof(type));
    *d->type = described;
}

const type *type_step(const module *m, const type *t, uint64_t index, uint64_t *offset)
{
    if (t->kind == TYPE_STRUCT && index < t->count) {
        *offset += t->members[index].offset;
        return t->members[index].type;
    }
    if (t->kind != TYPE_VECTOR && t->kind != TYPE_ARRAY)
        module_is_faulty(m, "an index into what has no such part");
    *offset += index * t->element->size;
    return t->element;
}

const type *type_part(const type *t, size_t part, size_t *offset)
{
    while (t->kind >= TYPE_VECTOR) {
        if (t->kind == TYPE_STRUCT) {
            const member *inner = t->members;
            for (; part >= inner->type->part_count; inner++)
                part -= inner->type->part_count;
            *offset += inner->offset;
            t = inner->type;
        } else {
            t = t->element;
            *offset += part / t->part_count * t->size;
            part %= t->part_count;
        }
    }
    return t;
}

static const char *number_name(const type *t)
{
    if (t->kind == TYPE_FLOAT && t->size > 2)
        return t->size == 4 ? "float" : "double";
    if (t->kind == TYPE_STRUCT || t->size == 4)
        return "int";
    return t->size == 8 ? "long" : t->size == 2 ? "short" : "char";
}

// Of the same type in C, with an array in place of each vector.
static size_t plain_size(const type *t, size_t *alignment)
{
    size_t size = 0;
    *alignment = 1;
    if (t->size > LARGEST_PLAIN_TYPE)
        return t->size;
    if (t->kind == TYPE_VECTOR || t->kind == TYPE_ARRAY)
        return t->count * plain_size(t->element, alignment);
    if (t->kind != TYPE_STRUCT) {
        *alignment = t->alignment;
        return t->size;
    }
    for (size_t i = 0; i < t->count; i++) {
        size_t inner = 1;
        const type *of = t->members[i].type;
        const size_t taken = of->size > 0 ? plain_size(of, &inner) : 0;
        size = round_up(size, inner) + taken;
        *alignment = inner > *alignment ? inner : *alignment;
    }
    return round_up(size, *alignment);
}

layout type_layout(pool *p, const type *t, const char *name)
{
    layout l = {.name = name, .is_scalar = t->kind != TYPE_ARRAY};
    for (; t->kind == TYPE_ARRAY; t = t->element)
        LIST_APPEND(p, l.extents, t->count);
    l.element_bytes = t->size ? t->size : 1;
    l.number = number_name(type_scalar(t));
    l.plain_bytes = plain_size(t, &(size_t){0});
    l.is_struct = t->kind == TYPE_STRUCT;
    return l;
}

// The compiler turns an array that ends in zeros into a struct of the values and the zeros.
layout type_declared_layout(const module *m, pool *p, const definition *d, const type *t)
{
    const char *name = d->name ? d->name : "a temporary";
    layout declared = {0};
    const size_t count = module_declared_extents(m, p, d, &declared);
    const type *element = t;
    while (count > 0 && (element->kind == TYPE_ARRAY ||
                         (element->kind == TYPE_STRUCT && element->size > t->size / count)))
        element = element->kind == TYPE_ARRAY ? element->element : element->members[0].type;
    if (count == 0 || element->size * count != t->size)
        return type_layout(p, t, name);
    layout l = type_layout(p, element, name);
    l.extents = declared.extents;
    l.is_scalar = false;
    return l;
}
