// Makes registers, instructions and blocks.
#include <string.h>

#include "simulator/load/translate.h"

enum { MOST_EFFORT = 4000000 };

void spend_effort(translation *t)
{
    if (++t->effort > MOST_EFFORT)
        loader_refuse(t->loader, FAULT_MACHINE,
                      "with its functions inlined, it has over a million instructions");
}

void refuse_statement(translation *t, statement s)
{
    loader_refuse(t->loader, FAULT_MACHINE,
                  "line %u does something outside OpenCL C 1.2 (SPIR-V's instruction %u)", t->line,
                  (unsigned)opcode_of(s));
}

reg new_register(translation *t, bool wide)
{
    spend_effort(t);
    LIST_APPEND(t->scratch, t->code->registers, (register_info){.is_wide = wide});
    LIST_APPEND(t->scratch, t->facts, (fact){0});
    return (reg)(t->facts.count - 1);
}

bool is_wide(const translation *t, reg r)
{
    return t->code->registers.items[r].is_wide;
}

reg new_input(translation *t, input made)
{
    made.reg = new_register(t, made.bytes == sizeof(uint64_t));
    LIST_APPEND(t->pool, t->code->inputs, made);
    return made.reg;
}

reg constant(translation *t, uint64_t bits, bool wide)
{
    bits = wide ? bits : (uint32_t)bits;
    reg *known = &t->constants[(bits * 2 + wide + (bits >> 32)) % (CONSTANT_SLOTS - 3)];
    if (*known != ZERO && t->facts.items[*known].constant == bits && is_wide(t, *known) == wide)
        return *known;
    *known = new_input(t, (input){.kind = INPUT_CONSTANT, .bytes = wide ? 8 : 4, .value = bits});
    t->facts.items[*known] = (fact){.is_constant = true, .constant = bits};
    return *known;
}

static block *current_block(const translation *t)
{
    return &t->code->blocks.items[t->code->blocks.count - 1];
}

void charge_for(translation *t, size_t count)
{
    block *b = current_block(t);
    if (b->charges.count == 0 || b->charges.items[b->charges.count - 1].line != t->line)
        LIST_APPEND(t->pool, b->charges, (charge){.line = t->line});
    b->charges.items[b->charges.count - 1].count += (uint32_t)count;
}

instruction *emit(translation *t, instruction_kind kind, const reg *results, size_t result_count,
                  const reg *operands, size_t operand_count)
{
    spend_effort(t);
    if (result_count + operand_count > UINT16_MAX)
        module_is_faulty(t->m, "an instruction with too many operands");
    reg *all = pool_alloc(t->scratch, (result_count + operand_count) * sizeof(reg));
    for (size_t i = 0; i < result_count + operand_count; i++)
        all[i] = i < result_count ? results[i] : operands[i - result_count];
    const instruction made = {.kind = kind,
                              .line = t->line,
                              .column = t->column,
                              .scope = t->scope,
                              .result_count = (uint16_t)result_count,
                              .operand_count = (uint16_t)operand_count,
                              .results = all,
                              .operands = all + result_count};
    LIST_APPEND(t->scratch, t->code->instructions, made);
    current_block(t)->count++;
    if (kind > DO_LOAD)
        t->last_write = t->code->instructions.count;
    return &t->code->instructions.items[t->code->instructions.count - 1];
}

reg compute(translation *t, operation op, reg a, reg b, reg c)
{
    const reg result = new_register(t, operation_is_wide(op));
    emit(t, DO_COMPUTE, &result, 1, (reg[]){a, b, c}, 3)->compute.op = op;
    return result;
}

reg compute_sized(translation *t, operation op, reg a, reg b)
{
    return compute(t, op + is_wide(t, a), a, b, ZERO);
}

reg choose(translation *t, reg condition, reg yes, reg no)
{
    return compute(t, OP_SELECT + is_wide(t, yes), condition, yes, no);
}

void move(translation *t, reg to, reg from)
{
    emit(t, DO_COMPUTE, &to, 1, (reg[]){from, ZERO, ZERO}, 3)->compute.op =
        OP_MOVE + is_wide(t, to);
    t->facts.items[to].is_vector_truth = t->facts.items[from].is_vector_truth;
}

reg copy_of(translation *t, reg r)
{
    const reg copy = new_register(t, is_wide(t, r));
    move(t, copy, r);
    return copy;
}

instruction *check(translation *t, operation test, reg a, reg b, reg c)
{
    instruction *made = emit(t, DO_CHECK, NULL, 0, (reg[]){a, b, c}, 3);
    made->compute.op = test + is_wide(t, a);
    return made;
}

uint32_t new_label(translation *t)
{
    LIST_APPEND(t->scratch, t->labels, UINT32_MAX);
    return (uint32_t)(t->labels.count - 1);
}

void start_block(translation *t, uint32_t label)
{
    t->labels.items[label] = (uint32_t)t->code->blocks.count;
    LIST_APPEND(t->pool, t->code->blocks, (block){.first = (uint32_t)t->code->instructions.count});
}

// The targets hold labels until the whole kernel is translated.
void end_block(translation *t, instruction_kind kind, const reg *operands, size_t count,
               uint32_t label, uint32_t other_label)
{
    instruction *made = emit(t, kind, NULL, 0, operands, count);
    made->targets[0].block = label;
    made->targets[1].block = other_label;
}
