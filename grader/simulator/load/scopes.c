// Notes which scope of the source each instruction is in, and where each named variable lives.
#include <spirv/unified1/OpenCLDebugInfo100.h>

#include "simulator/load/translate.h"

#define IS(m, s, kind) debug_is(m, s, OpenCLDebugInfo100Debug##kind)

// Past these, code counts as part of the scope around it, and variables go unnamed.
enum { MOST_SCOPES = 2000, MOST_NAMED_PARTS = 4000, DEEPEST_BLOCK = 100 };

// The words of these statements.
enum { SCOPE = 5, BLOCK_PARENT = 8, FUNCTION_LINE = 8, FUNCTION_BODY_LINE = 13 };
enum { DECLARED = 5, DECLARED_AT = 6, VARIABLE_TYPE = 6, VARIABLE_LINE = 8, VARIABLE_SCOPE = 10 };
enum { PARAMETER_NUMBER = 12 };

static uint16_t add_scope(translation *t, source_scope made)
{
    LIST_APPEND(t->pool, t->code->scopes, made);
    return (uint16_t)(t->code->scopes.count - 1);
}

// The debug information of the function that starts here, or NULL.
static statement function_described(const module *m, statement s)
{
    while (opcode_of(s) != SpvOpFunctionEnd && !IS(m, s, Scope))
        s = module_next(m, s);
    s = debug_operand(m, s, SCOPE);
    for (unsigned i = 0; i < DEEPEST_BLOCK && IS(m, s, LexicalBlock); i++)
        s = debug_operand(m, s, BLOCK_PARENT);
    return IS(m, s, Function) && length_of(s) > FUNCTION_BODY_LINE && debug_name(m, s) ? s : NULL;
}

void scopes_enter_function(translation *t, statement first)
{
    const statement s = function_described(t->m, first);
    if (!s || t->code->scopes.count == MOST_SCOPES)
        return;
    if (t->is_in_kernel)
        t->scope = add_scope(t, (source_scope){.function = debug_name(t->m, s),
                                               .parent = t->scope,
                                               .depth = t->code->scopes.items[t->scope].depth + 1,
                                               .call_line = t->line});
    t->is_in_kernel = true;
    source_scope *own = &t->code->scopes.items[t->scope];
    own->outermost = t->scope;
    own->heading_line = s[FUNCTION_LINE];
    own->body_line = s[FUNCTION_BODY_LINE];
}

static uint16_t scope_for(translation *t, statement s, unsigned depth)
{
    const uint16_t outermost = t->code->scopes.items[t->scope].outermost;
    if (!IS(t->m, s, LexicalBlock) || depth == DEEPEST_BLOCK)
        return outermost;
    uint16_t *known = &t->unit->scopes[s[2]];
    if (*known != 0 && t->code->scopes.items[*known].outermost == outermost)
        return *known;
    const uint16_t parent = scope_for(t, debug_operand(t->m, s, BLOCK_PARENT), depth + 1);
    if (t->code->scopes.count == MOST_SCOPES)
        return parent;
    source_scope inner = t->code->scopes.items[parent];
    inner.parent = parent;
    *known = add_scope(t, inner);
    return *known;
}

// Returns whether every part has a place.
static bool locate(const translation *t, source_variable *v, const value *home)
{
    if (home->kind == VALUE_VARIABLE) {
        const size_t size = type_scalar(home->type)->size;
        LIST_EACH(source_part, part, v->parts) {
            if (part->offset / size >= home->count)
                return false;
            part->reg = home->parts[part->offset / size];
        }
        return true;
    }
    const fact address = t->facts.items[home->count == 1 ? home->parts[0] : ZERO];
    v->object = (uint32_t)(address.constant >> OFFSET_BITS);
    if (!address.is_constant || address.constant != pointer_to(v->object) ||
        v->object >= t->code->variables.count)
        return false;
    const variable *memory = &t->code->variables.items[v->object];
    LIST_EACH(const source_part, part, v->parts)
        if (part->offset + part->size > memory->size)
            return false;
    return memory->space == SPACE_PRIVATE;
}

static void declare(translation *t, statement s)
{
    const module *m = t->m;
    const statement about = debug_operand(m, s, DECLARED);
    const value *home = debug_operand(m, s, DECLARED_AT) ? t->unit->values[s[DECLARED_AT]] : NULL;
    const char *name = debug_name(m, about);
    // Names that start with two underscores are the compiler's own.
    if (!home || !name || !*name || text_starts(name, "__") || length_of(about) <= VARIABLE_SCOPE ||
        t->named_parts >= MOST_NAMED_PARTS || t->code->scopes.count == MOST_SCOPES)
        return;
    source_variable v = {.name = name, .line = about[VARIABLE_LINE]};
    v.scope = scope_for(t, debug_operand(m, about, VARIABLE_SCOPE), 0);
    if (length_of(about) > PARAMETER_NUMBER)
        v.line = t->code->scopes.items[v.scope].heading_line;
    debug_describe(m, t->pool, debug_operand(m, about, VARIABLE_TYPE), &v);
    t->named_parts += 1 + v.parts.count;
    if (v.parts.count > 0 && locate(t, &v, home))
        LIST_APPEND(t->pool, t->code->named, v);
}

void scopes_take_note(translation *t, statement s)
{
    if (IS(t->m, s, Scope))
        t->scope = scope_for(t, debug_operand(t->m, s, SCOPE), 0);
    else if (IS(t->m, s, Declare))
        declare(t, s);
}
