// Makes the checks for results that are legal and surprising. run/quirks.c says what they are.
#include "simulator/load/translate.h"

enum { DEEPEST_EXPRESSION = 4 };

void check_top_bit(translation *t, reg condition, reg truth)
{
    const reg operands[] = {condition, constant(t, 1, is_wide(t, condition)), ZERO, truth};
    instruction *made = emit(t, DO_CHECK, NULL, 0, operands, COUNT_OF(operands));
    made->compute.op = OP_EQUAL + is_wide(t, condition);
    made->compute.doubted = OP_SELECT;
}

void check_count(translation *t, operation shift, unsigned bits, reg count, reg shifted, reg result)
{
    const reg operands[] = {constant(t, bits, is_wide(t, count)), count, shifted, result};
    instruction *made = emit(t, DO_CHECK, NULL, 0, operands, COUNT_OF(operands));
    made->compute.op = OP_AT_MOST + is_wide(t, count);
    made->compute.doubted = shift;
}

// What the expression that made `r` gives in 64 bits.
static reg without_wrapping(translation *t, reg r, unsigned depth)
{
    const fact made = t->facts.items[r];
    if (made.wrapping == OP_MOVE || depth == DEEPEST_EXPRESSION)
        return compute(t, OP_WIDEN, r, ZERO, ZERO);
    const reg left = without_wrapping(t, made.left, depth + 1);
    const reg right = without_wrapping(t, made.right, depth + 1);
    return compute_sized(t, made.wrapping, left, right);
}

void check_widening(translation *t, reg narrow, reg wide)
{
    if (t->facts.items[narrow].wrapping == OP_MOVE)
        return;
    const reg operands[] = {without_wrapping(t, narrow, 0), wide, ZERO, wide};
    instruction *made = emit(t, DO_CHECK, NULL, 0, operands, COUNT_OF(operands));
    made->compute.op = OP_UNEQUAL_64;
    made->compute.doubted = OP_WIDEN;
}

reg checked_as_number(translation *t, reg r, unsigned bits)
{
    if (!t->facts.items[r].is_vector_truth)
        return r;
    // The check may change this copy. Tidying would undo one that was made by a move.
    const reg copy = compute_sized(t, OP_OR, r, r);
    const reg operands[] = {copy, constant(t, UINT64_MAX >> (64 - bits), bits == 64), ZERO, copy};
    instruction *made = emit(t, DO_CHECK, NULL, 0, operands, COUNT_OF(operands));
    made->compute.op = OP_EQUAL + is_wide(t, r);
    made->compute.doubted = OP_EQUAL;
    return copy;
}
