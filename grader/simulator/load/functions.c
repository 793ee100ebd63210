// Translates functions, calls and branches, and ranks the blocks so that parted lanes meet again.
#include "simulator/load/translate.h"

enum { DEEPEST_CALL = 100 };

// One inlined call.
typedef struct {
    uint32_t block_id;   // of the SPIR-V block that is being translated
    bool is_in_block;    // and it has not yet ended
    bool has_jumped_out; // a return has needed the label
    uint32_t after;      // the label that follows the call
    value *result;
} call;

static const value *inline_function(translation *t, uint32_t id, const value *const *arguments,
                                    size_t count);

// A phi's register is set by each block that leads to it, just before that block ends.
static const value *phi_home(translation *t, statement phi)
{
    value **home = &t->unit->homes[phi[2]];
    if (!*home)
        *home = new_fresh_value(t, type_by_id(t->m, phi[1]));
    return *home;
}

static void move_value(translation *t, const value *to, const value *from)
{
    for (size_t i = 0; i < to->count; i++)
        move(t, to->parts[i], part_of(t, from, i));
}

static bool is_note(const translation *t, statement s)
{
    const SpvOp op = opcode_of(s);
    return op == SpvOpLine || op == SpvOpNoLine || op == SpvOpNop || op == SpvOpLifetimeStart ||
           op == SpvOpLifetimeStop || op == SpvOpLoopMerge || op == SpvOpSelectionMerge ||
           (op == SpvOpExtInst && module_word(t->m, s, 3) != t->m->opencl_set);
}

// The label of a block that the current one leads to, once that block's phis have their values.
static uint32_t lead_to(translation *t, const call *c, uint32_t id)
{
    statement s = module_find(t->m, id)->statement;
    if (opcode_of(s) != SpvOpLabel)
        module_is_faulty(t->m, "a branch to what is no block");
    for (s = module_next(t->m, s); opcode_of(s) == SpvOpPhi || is_note(t, s);
         s = module_next(t->m, s)) {
        spend_effort(t);
        for (unsigned i = 3; opcode_of(s) == SpvOpPhi && i + 1 < length_of(s); i += 2)
            if (s[i + 1] == c->block_id)
                move_value(t, phi_home(t, s), operand(t, s, i));
    }
    return t->unit->labels[id];
}

static void jump(translation *t, uint32_t label)
{
    end_block(t, DO_JUMP, NULL, 0, label, label);
}

static void translate_branch(translation *t, const call *c, statement s)
{
    const reg condition = scalar_operand(t, s, 1);
    const uint32_t yes = lead_to(t, c, module_word(t->m, s, 2));
    const uint32_t no = lead_to(t, c, module_word(t->m, s, 3));
    charge_for(t, 1);
    end_block(t, DO_BRANCH, &condition, 1, yes, no);
}

static void translate_switch(translation *t, const call *c, statement s)
{
    const reg selector = scalar_operand(t, s, 1);
    const bool wide = is_wide(t, selector);
    const uint64_t mask = UINT64_MAX >> (64 - type_as_number(t->m, operand(t, s, 1)->type).bits);
    const unsigned words = wide ? 3 : 2;
    charge_for(t, 1);
    for (unsigned i = 3; i + words <= length_of(s); i += words) {
        const uint64_t literal = (s[i] | (wide ? (uint64_t)s[i + 1] << 32 : 0)) & mask;
        const reg matches = compute_sized(t, OP_EQUAL, selector, constant(t, literal, wide));
        const uint32_t next = new_label(t);
        end_block(t, DO_BRANCH, &matches, 1, lead_to(t, c, s[i + words - 1]), next);
        start_block(t, next);
    }
    jump(t, lead_to(t, c, module_word(t->m, s, 2)));
}

// Unoptimised functions nearly always return once, at their end. Then the caller just goes on.
static void translate_return(translation *t, call *c, statement s)
{
    const value *given = opcode_of(s) == SpvOpReturnValue ? operand(t, s, 1) : NULL;
    statement next = module_next(t->m, s);
    while (is_note(t, next))
        next = module_next(t->m, next);
    if (given)
        move_value(t, c->result, given);
    if (opcode_of(next) == SpvOpFunctionEnd && !c->has_jumped_out)
        return;
    c->has_jumped_out = true;
    jump(t, c->after);
}

static void translate_call(translation *t, statement s)
{
    uint32_t id = module_word(t->m, s, 3);
    const size_t count = length_of(s) - 4;
    const value **arguments = pool_alloc(t->scratch, count * sizeof(value *));
    for (unsigned i = 0; i < count; i++)
        arguments[i] = operand(t, s, 4 + i);
    unit *const caller = t->unit;
    const uint32_t line = t->line;
    const uint32_t column = t->column;
    t->unit = find_linked(t, &id);
    t->m = t->unit->module;
    const value *given = inline_function(t, id, arguments, count);
    t->unit = caller;
    t->m = caller->module;
    t->line = line;
    t->column = column;
    value *result = result_of(t, s);
    for (size_t i = 0; i < result->count; i++)
        result->parts[i] = part_of(t, given, i);
}

// Returns whether the statement ends its block.
static bool translate_statement(translation *t, call *c, statement s)
{
    switch (opcode_of(s)) {
    case SpvOpPhi:
        define_value(t, s[2], new_fresh_value(t, type_by_id(t->m, s[1])));
        move_value(t, value_of(t, s[2]), phi_home(t, s));
        return false;
    case SpvOpFunctionCall:
        translate_call(t, s);
        return false;
    case SpvOpExtInst:
        translate_library(t, s);
        return false;
    case SpvOpBranch:
        jump(t, lead_to(t, c, module_word(t->m, s, 1)));
        return true;
    case SpvOpBranchConditional:
        translate_branch(t, c, s);
        return true;
    case SpvOpSwitch:
        translate_switch(t, c, s);
        return true;
    case SpvOpReturn:
    case SpvOpReturnValue:
    case SpvOpUnreachable:
        translate_return(t, c, s);
        return true;
    default:
        if (!translate_memory(t, s) && !translate_vectors(t, s) && !translate_arithmetic(t, s) &&
            !translate_images(t, s))
            refuse_statement(t, s);
        return false;
    }
}

// A struct comes by its address, and the function gets a copy of its own.
static void take_parameter(translation *t, statement s, const value *given)
{
    const definition *d = module_find(t->m, s[2]);
    value *v = result_of(t, s);
    for (size_t i = 0; i < v->count; i++)
        v->parts[i] = part_of(t, given, i);
    if (!d->is_by_value)
        return;
    value **home = &t->unit->homes[s[2]];
    if (!*home)
        *home = new_object(t, v->type, d);
    copy_memory(t, (*home)->parts[0], v->parts[0], constant(t, v->type->element->size, true));
    define_value(t, s[2], *home);
}

static void note_unrolling(translation *t, statement s)
{
    const uint32_t control = module_word(t->m, s, 3);
    const bool is_one_at_a_time =
        control == SpvLoopControlPartialCountMask && module_word(t->m, s, 4) == 1;
    block *head = &t->code->blocks.items[t->code->blocks.count - 1];
    if ((control & SpvLoopControlDontUnrollMask) || is_one_at_a_time)
        head->unroll = UNROLL_NEVER;
    else if (control & (SpvLoopControlUnrollMask | SpvLoopControlPartialCountMask))
        head->unroll = UNROLL_ALWAYS;
}

static void translate_body(translation *t, call *c, statement first, const value *const *arguments,
                           size_t count)
{
    size_t taken = 0;
    for (statement s = first; opcode_of(s) != SpvOpFunctionEnd; s = module_next(t->m, s)) {
        spend_effort(t);
        if (opcode_of(s) == SpvOpLine && module_word(t->m, s, 2) != 0) {
            t->line = s[2];
            t->column = module_word(t->m, s, 3);
        }
        if (opcode_of(s) == SpvOpLoopMerge)
            note_unrolling(t, s);
        scopes_take_note(t, s);
        if (is_note(t, s))
            continue;
        if (opcode_of(s) == SpvOpFunctionParameter && taken < count && c->block_id == 0) {
            take_parameter(t, s, arguments[taken++]);
        } else if (opcode_of(s) == SpvOpLabel && !c->is_in_block) {
            // Nothing branches to a function's first block, so it goes on from the caller's.
            if (c->block_id != 0)
                start_block(t, t->unit->labels[s[1]]);
            c->block_id = s[1];
            c->is_in_block = true;
        } else if (c->is_in_block) {
            c->is_in_block = !translate_statement(t, c, s);
        } else {
            module_is_faulty(t->m, "an instruction outside every block");
        }
    }
    if (c->is_in_block)
        module_is_faulty(t->m, "a block with no end");
}

static bool is_block_open(const code *c)
{
    return c->blocks.items[c->blocks.count - 1].count == 0 ||
           c->instructions.items[c->instructions.count - 1].kind < DO_JUMP;
}

static const value *inline_function(translation *t, uint32_t id, const value *const *arguments,
                                    size_t count)
{
    const definition *d = module_find(t->m, id);
    if (opcode_of(d->statement) != SpvOpFunction || ++t->depth > DEEPEST_CALL)
        module_is_faulty(t->m, "a call of what is no function, or calls over 100 deep");
    if (t->unit->labels[id] != 0)
        loader_refuse(t->loader, FAULT_INPUT,
                      "line %u: %.200s is called from within itself, and OpenCL C has no recursion",
                      t->line, d->name ? d->name : "a function");
    t->unit->labels[id] = 1;
    const statement first = module_next(t->m, d->statement);
    for (statement s = first; opcode_of(s) != SpvOpFunctionEnd; s = module_next(t->m, s))
        if (opcode_of(s) == SpvOpLabel)
            t->unit->labels[s[1]] = new_label(t);

    call c = {.after = new_label(t), .result = new_fresh_value(t, type_of_id(t->m, id))};
    const uint16_t callers_scope = t->scope;
    scopes_enter_function(t, first);
    translate_body(t, &c, first, arguments, count);
    source_scope *scopes = t->code->scopes.items;
    if (t->line != 0)
        scopes[scopes[t->scope].outermost].last_line = t->line;
    t->scope = callers_scope;
    if (!is_block_open(t->code))
        start_block(t, c.after);
    t->unit->labels[id] = 0;
    t->depth--;
    return c.result;
}

// The compiler lays blocks out in the order of the source. So if the lanes that are furthest behind
// always run first, they catch up with the others where an `if` or a loop ends. A jump back ranks
// behind all of its loop, so that lanes which `continue` wait for the next turn.
static void rank_targets(translation *t)
{
    code *c = t->code;
    uint32_t *last_of_loop = pool_alloc(t->scratch, c->blocks.count * sizeof(uint32_t));
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t number = 0; number < c->blocks.count; number++) {
            const block *b = &c->blocks.items[number];
            instruction *end = &c->instructions.items[b->first + b->count - 1];
            for (target *to = end->targets; end->kind != DO_END && to < end->targets + 2; to++) {
                if (pass == 0)
                    to->block = t->labels.items[to->block];
                if (to->block >= c->blocks.count)
                    module_is_faulty(t->m, "a branch out of its function");
                if (pass == 0 && to->block <= number) {
                    c->blocks.items[to->block].heads_loop = true;
                    last_of_loop[to->block] = number;
                }
                to->rank = to->block <= number ? 2 * last_of_loop[to->block] + 1 : 2 * to->block;
            }
        }
    }
}

void translate_kernel(translation *t, uint32_t function, const value *const *arguments,
                      size_t count)
{
    start_block(t, new_label(t));
    inline_function(t, function, arguments, count);
    end_block(t, DO_END, NULL, 0, 0, 0);
    rank_targets(t);
}
