// Removes the copies and dead values that unoptimised code is full of, and shares out registers.
//
// No access to memory is removed or moved, so every access in the source happens, on its own line.
// A temporary is a register that is written once and is read only later in the same block.
#include <string.h>

#include "simulator/load/translate.h"

typedef struct {
    uint32_t writes, reads;
    uint32_t block;                   // 1 + that of its first write
    bool is_shared;                   // it is read in another block, or before it is written
    uint32_t last_written, last_read; // 1 + an instruction's index
    reg copy_of;
    reg renamed; // 1 + its final number
} usage;

typedef struct {
    code *code;
    usage *usages;
    bool *is_removed; // by instruction
} tidying;

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define EACH_IN_BLOCK(i, b) for (uint32_t i = (b)->first; i < (b)->first + (b)->count; i++)

static bool is_temporary(const tidying *t, reg r)
{
    return t->usages[r].writes == 1 && !t->usages[r].is_shared &&
           !t->code->registers.items[r].variable;
}

static bool is_move(const instruction *in)
{
    return in->kind == DO_COMPUTE && (in->compute.op == OP_MOVE || in->compute.op == OP_MOVE_64);
}

static void survey(tidying *t)
{
    const code *c = t->code;
    memset(t->usages, 0, c->registers.count * sizeof(usage));
    for (uint32_t number = 0; number < c->blocks.count; number++) {
        EACH_IN_BLOCK(i, &c->blocks.items[number]) {
            const instruction *in = &c->instructions.items[i];
            for (unsigned k = 0; !t->is_removed[i] && k < in->operand_count; k++) {
                usage *u = &t->usages[in->operands[k]];
                u->reads++;
                u->last_read = i + 1;
                u->is_shared |= u->block != number + 1;
            }
            for (unsigned k = 0; !t->is_removed[i] && k < in->result_count; k++)
                if (t->usages[in->results[k]].writes++ == 0)
                    t->usages[in->results[k]].block = number + 1;
        }
    }
}

// A read of a copy reads the original instead, for as long as that keeps its value.
static void skip_copies(tidying *t, const block *b)
{
    EACH_IN_BLOCK(i, b) {
        instruction *in = &t->code->instructions.items[i];
        for (unsigned k = 0; k < in->operand_count; k++) {
            const usage *u = &t->usages[in->operands[k]];
            if (u->copy_of != ZERO && u->last_written > b->first &&
                t->usages[u->copy_of].last_written < u->last_written)
                in->operands[k] = u->copy_of;
        }
        // As `v.x = 1` leaves the other parts of a variable.
        t->is_removed[i] = is_move(in) && in->operands[0] == in->results[0];
        for (unsigned k = 0; !t->is_removed[i] && k < in->result_count; k++) {
            const reg r = in->results[k];
            const register_info *info = t->code->registers.items;
            const bool is_copy = is_move(in) && t->usages[r].writes == 1 &&
                                 info[r].is_wide == info[in->operands[0]].is_wide;
            t->usages[r].last_written = i + 1;
            t->usages[r].copy_of = is_copy ? in->operands[0] : ZERO;
        }
    }
}

// A variable that is set before its block reads it need not be unset first.
static void skip_forgetting(tidying *t, const block *b)
{
    EACH_IN_BLOCK(i, b) {
        const instruction *in = &t->code->instructions.items[i];
        if (t->is_removed[i])
            continue;
        for (unsigned k = 0; k < in->operand_count; k++)
            t->usages[in->operands[k]].last_written = 0;
        for (unsigned k = 0; k < in->result_count; k++) {
            usage *u = &t->usages[in->results[k]];
            if (u->last_written > b->first)
                t->is_removed[u->last_written - 1] = true;
            u->last_written = in->kind == DO_FORGET ? i + 1 : 0;
        }
    }
}

static void remove_dead(tidying *t)
{
    code *c = t->code;
    for (size_t i = c->instructions.count; i-- > 0;) {
        instruction *in = &c->instructions.items[i];
        uint64_t used = 0;
        for (unsigned k = 0; k < in->result_count && k < 64; k++)
            if (t->usages[in->results[k]].reads > 0 || c->registers.items[in->results[k]].variable)
                used |= UINT64_C(1) << k;
        if (in->kind == DO_ATOMIC) {
            in->memory.is_result_used = used != 0;
            c->observes_atomics |= used != 0;
        }
        if (in->kind == DO_LOAD && used != 0)
            in->memory.used_parts = (uint16_t)used;
        const bool is_pure = in->kind == DO_COMPUTE || in->kind == DO_BUILTIN ||
                             (in->kind == DO_LOAD && in->memory.is_for_update);
        if (used != 0 || !is_pure || t->is_removed[i])
            continue;
        t->is_removed[i] = true;
        for (unsigned k = 0; k < in->operand_count; k++)
            t->usages[in->operands[k]].reads--;
    }
}

// `t = a + b; x = t` becomes `x = a + b`.
static void write_directly(tidying *t, const block *b)
{
    const register_info *info = t->code->registers.items;
    instruction *previous = NULL;
    EACH_IN_BLOCK(i, b) {
        instruction *in = &t->code->instructions.items[i];
        if (t->is_removed[i])
            continue;
        const reg from = is_move(in) ? in->operands[0] : ZERO;
        if (previous && previous->kind == DO_COMPUTE && previous->results[0] == from &&
            is_temporary(t, from) && t->usages[from].reads == 1 &&
            info[from].is_wide == info[in->results[0]].is_wide) {
            previous->results[0] = in->results[0];
            t->is_removed[i] = true;
        } else {
            previous = in;
        }
    }
}

typedef struct {
    pool *pool;
    code made;
    reg *spare[2]; // temporaries that are free again: narrow ones and wide ones
    size_t spare_count[2];
} packing;

static void give_number(const tidying *t, packing *p, reg r)
{
    const register_info info = t->code->registers.items[r];
    if (p->spare_count[info.is_wide] > 0) {
        t->usages[r].renamed = 1 + p->spare[info.is_wide][--p->spare_count[info.is_wide]];
        return;
    }
    LIST_APPEND(p->pool, p->made.registers, info);
    t->usages[r].renamed = (reg)p->made.registers.count;
}

static void release(const tidying *t, packing *p, reg r, uint32_t index)
{
    usage *u = &t->usages[r];
    if (!is_temporary(t, r) || u->last_read > index + 1)
        return;
    const bool wide = t->code->registers.items[r].is_wide;
    p->spare[wide][p->spare_count[wide]++] = u->renamed - 1;
    u->last_read = UINT32_MAX; // once, even if it is two operands
}

// A result never shares a temporary with an operand, so an instruction may write as it reads.
static void pack_instruction(const tidying *t, packing *p, uint32_t index)
{
    const instruction *old = &t->code->instructions.items[index];
    instruction in = *old;
    const size_t count = in.result_count + in.operand_count;
    in.results = pool_alloc(p->pool, count * sizeof(reg));
    in.operands = in.results + in.result_count;
    for (unsigned k = 0; k < in.result_count; k++)
        if (is_temporary(t, old->results[k]))
            give_number(t, p, old->results[k]);
    for (size_t k = 0; k < count; k++)
        in.results[k] = t->usages[old->results[k]].renamed - 1;
    for (size_t k = 0; k < count; k++)
        release(t, p, old->results[k], index);
    if (in.kind == DO_COMPUTE)
        in.compute.is_temporary = is_temporary(t, old->results[0]);
    if (in.kind >= DO_LOAD && in.kind != DO_JUMP && in.kind != DO_BRANCH) {
        if (p->made.sites.count < MOST_SITES)
            LIST_APPEND(p->pool, p->made.sites, in.line);
        in.site = (uint32_t)p->made.sites.count - 1;
    }
    LIST_APPEND(p->pool, p->made.instructions, in);
}

static void pack(const tidying *t, pool *kept, pool *scratch)
{
    code *c = t->code;
    packing p = {.pool = kept};
    for (int wide = 0; wide < 2; wide++)
        p.spare[wide] = pool_alloc(scratch, c->registers.count * sizeof(reg));
    LIST_APPEND(kept, p.made.sites, 0);
    for (reg r = 0; r < c->registers.count; r++)
        if (r == ZERO || (!is_temporary(t, r) && t->usages[r].reads + t->usages[r].writes > 0))
            give_number(t, &p, r);
    c->first_temporary = (uint32_t)p.made.registers.count;
    for (size_t i = 0; i < c->inputs.count; i++) {
        input kept_input = c->inputs.items[i];
        kept_input.reg = t->usages[kept_input.reg].renamed;
        if (kept_input.reg-- != 0)
            LIST_APPEND(kept, p.made.inputs, kept_input);
    }
    LIST_EACH(source_variable, v, c->named)
        LIST_EACH(source_part, part, v->parts)
            part->reg = t->usages[part->reg].renamed ? t->usages[part->reg].renamed - 1 : ZERO;
    for (block *b = c->blocks.items; b < c->blocks.items + c->blocks.count; b++) {
        const uint32_t first = (uint32_t)p.made.instructions.count;
        EACH_IN_BLOCK(i, b)
            if (!t->is_removed[i])
                pack_instruction(t, &p, i);
        b->first = first;
        b->count = (uint32_t)p.made.instructions.count - first;
    }
    c->instructions = p.made.instructions;
    c->registers = p.made.registers;
    c->inputs = p.made.inputs;
    c->sites = p.made.sites;
}

static void for_each_block(tidying *t, void (*pass)(tidying *, const block *))
{
    survey(t);
    for (size_t i = 0; i < t->code->blocks.count; i++)
        pass(t, &t->code->blocks.items[i]);
}

void code_tidy(pool *p, pool *scratch, code *c)
{
    tidying t = {c, pool_alloc(scratch, c->registers.count * sizeof(usage)),
                 pool_alloc(scratch, c->instructions.count * sizeof(bool))};
    for_each_block(&t, skip_copies);
    survey(&t);
    remove_dead(&t);
    for_each_block(&t, write_directly);
    for_each_block(&t, skip_forgetting);
    survey(&t);
    pack(&t, p, scratch);
}
