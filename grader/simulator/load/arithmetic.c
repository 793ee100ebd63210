// Translates operators, comparisons and conversions, one part of a vector at a time.
#include <spirv/unified1/OpenCL.std.h>

#include "simulator/load/translate.h"

enum {
    SIGNED = 1,  // narrow operands are sign-extended first
    CUT = 2,     // a narrow result may have grown
    SWAPPED = 4, // a > b is b < a
    NEGATED = 8, // of a truth value
    FLOATS = 16, // which must not be halves
    DIVIDES = 32
};

typedef struct {
    SpvOp opcode;
    operation op;
    unsigned traits;
} binary_rule;

static const binary_rule binary_rules[] = {
    {SpvOpIAdd, OP_ADD, CUT},
    {SpvOpISub, OP_SUBTRACT, CUT},
    {SpvOpIMul, OP_MULTIPLY, CUT},
    {SpvOpUDiv, OP_DIVIDE, DIVIDES},
    {SpvOpUMod, OP_REMAINDER, DIVIDES},
    {SpvOpSDiv, OP_DIVIDE_SIGNED, DIVIDES | SIGNED | CUT},
    {SpvOpSRem, OP_REMAINDER_SIGNED, DIVIDES | SIGNED | CUT},
    {SpvOpBitwiseAnd, OP_AND, 0},
    {SpvOpBitwiseOr, OP_OR, 0},
    {SpvOpBitwiseXor, OP_XOR, 0},
    {SpvOpShiftLeftLogical, OP_SHIFT_LEFT, CUT},
    {SpvOpShiftRightLogical, OP_SHIFT_RIGHT, 0},
    {SpvOpShiftRightArithmetic, OP_SHIFT_RIGHT_SIGNED, SIGNED | CUT},
    {SpvOpLogicalAnd, OP_AND, 0},
    {SpvOpLogicalOr, OP_OR, 0},
    {SpvOpLogicalEqual, OP_EQUAL, 0},
    {SpvOpLogicalNotEqual, OP_UNEQUAL, 0},
    {SpvOpIEqual, OP_EQUAL, 0},
    {SpvOpINotEqual, OP_UNEQUAL, 0},
    {SpvOpPtrEqual, OP_EQUAL, 0},
    {SpvOpPtrNotEqual, OP_UNEQUAL, 0},
    {SpvOpULessThan, OP_LESS, 0},
    {SpvOpULessThanEqual, OP_AT_MOST, 0},
    {SpvOpUGreaterThan, OP_LESS, SWAPPED},
    {SpvOpUGreaterThanEqual, OP_AT_MOST, SWAPPED},
    {SpvOpSLessThan, OP_LESS_SIGNED, SIGNED},
    {SpvOpSLessThanEqual, OP_AT_MOST_SIGNED, SIGNED},
    {SpvOpSGreaterThan, OP_LESS_SIGNED, SIGNED | SWAPPED},
    {SpvOpSGreaterThanEqual, OP_AT_MOST_SIGNED, SIGNED | SWAPPED},
    {SpvOpFAdd, OP_FLOAT_ADD, FLOATS},
    {SpvOpFSub, OP_FLOAT_SUBTRACT, FLOATS},
    {SpvOpFMul, OP_FLOAT_MULTIPLY, FLOATS},
    {SpvOpVectorTimesScalar, OP_FLOAT_MULTIPLY, FLOATS},
    {SpvOpFDiv, OP_FLOAT_DIVIDE, FLOATS},
    {SpvOpFOrdEqual, OP_FLOAT_EQUAL, FLOATS},
    {SpvOpFOrdNotEqual, OP_FLOAT_APART, FLOATS},
    {SpvOpLessOrGreater, OP_FLOAT_APART, FLOATS},
    {SpvOpFOrdLessThan, OP_FLOAT_LESS, FLOATS},
    {SpvOpFOrdLessThanEqual, OP_FLOAT_AT_MOST, FLOATS},
    {SpvOpFOrdGreaterThan, OP_FLOAT_LESS, FLOATS | SWAPPED},
    {SpvOpFOrdGreaterThanEqual, OP_FLOAT_AT_MOST, FLOATS | SWAPPED},
    {SpvOpFUnordEqual, OP_FLOAT_APART, FLOATS | NEGATED},
    {SpvOpFUnordNotEqual, OP_FLOAT_EQUAL, FLOATS | NEGATED},
    {SpvOpFUnordLessThan, OP_FLOAT_AT_MOST, FLOATS | NEGATED | SWAPPED},
    {SpvOpFUnordLessThanEqual, OP_FLOAT_LESS, FLOATS | NEGATED | SWAPPED},
    {SpvOpFUnordGreaterThan, OP_FLOAT_AT_MOST, FLOATS | NEGATED},
    {SpvOpFUnordGreaterThanEqual, OP_FLOAT_LESS, FLOATS | NEGATED},
    {SpvOpUnordered, OP_FLOAT_UNORDERED, FLOATS},
    {SpvOpOrdered, OP_FLOAT_UNORDERED, FLOATS | NEGATED},
};

reg sign_extend(translation *t, reg r, unsigned bits)
{
    if (bits >= 32)
        return r;
    const reg spare = constant(t, 32 - bits, false);
    return compute_sized(t, OP_SHIFT_RIGHT_SIGNED, compute_sized(t, OP_SHIFT_LEFT, r, spare),
                         spare);
}

reg cut_to(translation *t, reg r, unsigned bits)
{
    return bits >= 32 ? r : compute_sized(t, OP_AND, r, constant(t, (1U << bits) - 1, false));
}

reg resize(translation *t, reg r, unsigned from_bits, unsigned to_bits, bool is_signed)
{
    if (from_bits == to_bits)
        return r;
    if (from_bits > to_bits)
        return cut_to(t, from_bits == 64 ? compute(t, OP_NARROW, r, ZERO, ZERO) : r, to_bits);
    const reg narrow = is_signed ? sign_extend(t, r, from_bits) : r;
    if (to_bits < 64)
        return is_signed ? cut_to(t, narrow, to_bits) : narrow;
    const reg wide = compute(t, is_signed ? OP_WIDEN_SIGNED : OP_WIDEN, narrow, ZERO, ZERO);
    t->facts.items[wide] = (fact){.narrow = narrow, .is_narrow_signed = is_signed};
    return wide;
}

// Types narrower than int take part in scalar arithmetic only after promotion, so cannot overflow.
static void check_operands(translation *t, statement s, operation op, unsigned traits, reg a, reg b)
{
    const fact divisor = t->facts.items[b];
    const bool is_narrow = type_scalar(type_by_id(t->m, s[1]))->size < sizeof(int32_t);
    if ((traits & DIVIDES) && (traits & SIGNED) && !is_narrow &&
        !(divisor.is_constant && (int32_t)divisor.constant != -1))
        check(t, OP_DIVIDE_OVERFLOWS, a, b, ZERO);
    if (!module_find(t->m, s[2])->may_not_wrap || is_narrow)
        return;
    if (op == OP_ADD)
        check(t, OP_ADD_OVERFLOWS, a, b, ZERO);
    else if (op == OP_SUBTRACT)
        check(t, OP_SUBTRACT_OVERFLOWS, a, b, ZERO);
    else if (op == OP_MULTIPLY)
        check(t, OP_MULTIPLY_OVERFLOWS, a, b, ZERO);
}

// The compiler tests the top bits for ?:, any and all with a comparison. It calls the source's own
// comparisons "cmp".
static bool tests_top_bit(const translation *t, statement s, const value *result)
{
    const char *name = module_find(t->m, s[2])->name;
    return opcode_of(s) == SpvOpSLessThan && (name ? text_starts(name, "cast") : result->count > 1);
}

// The count as the source has it, or NULL. The compiler cuts it down in a value of this name.
static const value *whole_count(translation *t, statement shift)
{
    const definition *cut = module_find(t->m, shift[4]);
    const bool is_cut = opcode_of(cut->statement) == SpvOpBitwiseAnd && cut->name &&
                        (text_starts(cut->name, "shl.mask") || text_starts(cut->name, "shr.mask"));
    return is_cut ? operand(t, cut->statement, 3) : NULL;
}

// To subtract a vector's truth, or to add a constant to it, shows that its -1 is known.
static bool takes_truth_for_one(const translation *t, operation op, reg other)
{
    return op == OP_MULTIPLY || (op == OP_ADD && !t->facts.items[other].is_constant);
}

static void note_origin(translation *t, statement s, operation op, reg a, reg b, reg result)
{
    fact *facts = t->facts.items;
    if (op == OP_AND || op == OP_OR || op == OP_XOR)
        facts[result].is_vector_truth = facts[a].is_vector_truth && facts[b].is_vector_truth;
    const bool can_wrap =
        op == OP_ADD || op == OP_SUBTRACT || op == OP_MULTIPLY || op == OP_SHIFT_LEFT;
    if (can_wrap && type_scalar(type_by_id(t->m, s[1]))->size == sizeof(uint32_t) &&
        !module_find(t->m, s[2])->may_not_wrap)
        facts[result] = (fact){.wrapping = op, .left = a, .right = b};
}

static void translate_binary(translation *t, statement s, const binary_rule *rule)
{
    const unsigned traits = rule->traits;
    const value *left = operand(t, s, traits & SWAPPED ? 4 : 3);
    const value *right = operand(t, s, traits & SWAPPED ? 3 : 4);
    const unsigned bits = type_as_number(t->m, left->type).bits;
    const unsigned right_bits = type_as_number(t->m, right->type).bits;
    if ((traits & FLOATS) && bits < 32)
        refuse_statement(t, s);
    const bool shifts = rule->op >= OP_SHIFT_LEFT && rule->op <= OP_SHIFT_RIGHT_SIGNED;
    const value *count = shifts ? whole_count(t, s) : NULL;
    value *result = result_of(t, s);
    for (size_t i = 0; i < result->count; i++) {
        reg a = part_of(t, left, i);
        reg b = resize(t, part_of(t, right, i), right_bits, bits, false);
        if (traits & SIGNED) {
            a = sign_extend(t, a, bits);
            b = sign_extend(t, b, bits);
        }
        if (rule->op == OP_SHIFT_LEFT || takes_truth_for_one(t, rule->op, b))
            a = checked_as_number(t, a, bits);
        if (takes_truth_for_one(t, rule->op, a))
            b = checked_as_number(t, b, bits);
        check_operands(t, s, rule->op, traits, a, b);
        const reg r = compute_sized(t, rule->op, a, b);
        note_origin(t, s, rule->op, a, b, r);
        if ((traits & DIVIDES) && t->facts.items[b].constant == 0)
            check(t, OP_DIVIDES_BY_ZERO, a, b, r);
        if (count)
            check_count(t, rule->op, bits, part_of(t, count, i), a, r);
        if (tests_top_bit(t, s, result) && t->facts.items[part_of(t, right, i)].is_constant)
            check_top_bit(t, a, r);
        result->parts[i] = traits & NEGATED ? compute_sized(t, OP_XOR, r, constant(t, 1, false))
                           : traits & CUT   ? cut_to(t, r, bits)
                                            : r;
    }
    // Scalars this narrow are promoted first, so these two only turn a stored bool into a truth.
    if (bits != 8 || result->count != 1 || (rule->op != OP_AND && rule->op != OP_UNEQUAL))
        charge_for(t, result->count);
}

// Floats are negated and classified by their bits.
static reg unary_part(translation *t, statement s, reg a, unsigned bits)
{
    const bool wide = bits == 64;
    const uint64_t sign = UINT64_C(1) << (bits - 1);
    const uint64_t least_normal = UINT64_C(1) << (wide ? 52 : 23);
    const uint64_t infinity = sign - least_normal;
    switch (opcode_of(s)) {
    case SpvOpSNegate:
        check_operands(t, s, OP_SUBTRACT, 0, constant(t, 0, wide), a);
        return cut_to(t, compute_sized(t, OP_SUBTRACT, constant(t, 0, wide), a), bits);
    case SpvOpNot:
        return compute_sized(t, OP_XOR, a, constant(t, sign | (sign - 1), wide));
    case SpvOpLogicalNot:
        return compute_sized(t, OP_XOR, a, constant(t, 1, false));
    case SpvOpFNegate:
        return compute_sized(t, OP_XOR, a, constant(t, sign, wide));
    case SpvOpSignBitSet:
        return compute_sized(t, OP_AT_MOST, constant(t, sign, wide), a);
    default:
        break;
    }
    const reg size = compute_sized(t, OP_AND, a, constant(t, sign - 1, wide));
    if (opcode_of(s) == SpvOpIsNan)
        return compute_sized(t, OP_LESS, constant(t, infinity, wide), size);
    if (opcode_of(s) != SpvOpIsNormal)
        return compute_sized(t, opcode_of(s) == SpvOpIsInf ? OP_EQUAL : OP_LESS, size,
                             constant(t, infinity, wide));
    const reg above = compute_sized(t, OP_SUBTRACT, size, constant(t, least_normal, wide));
    return compute_sized(t, OP_LESS, above, constant(t, infinity - least_normal, wide));
}

static void translate_unary(translation *t, statement s)
{
    const value *a = operand(t, s, 3);
    const unsigned bits = type_as_number(t->m, a->type).bits;
    value *result = result_of(t, s);
    for (size_t i = 0; i < result->count; i++)
        result->parts[i] = unary_part(t, s, part_of(t, a, i), bits);
    charge_for(t, result->count);
}

static void translate_any_or_all(translation *t, statement s)
{
    const value *a = operand(t, s, 3);
    reg r = part_of(t, a, 0);
    for (size_t i = 1; i < a->count; i++)
        r = opcode_of(s) == SpvOpAny ? choose(t, a->parts[i], a->parts[i], r)
                                     : compute_sized(t, OP_AND, r, a->parts[i]);
    value *result = result_of(t, s);
    for (size_t i = 0; i < result->count; i++)
        result->parts[i] = r;
}

static bool is_constant(const translation *t, reg r, uint64_t bits)
{
    return t->facts.items[r].is_constant && t->facts.items[r].constant == bits;
}

// SPIR-V has no other way to turn a truth value into a number, and that costs a GPU nothing.
static bool makes_number(const translation *t, const value *yes, const value *no)
{
    if (no->count == 0 || yes->count == 0 || type_scalar(yes->type)->kind != TYPE_INTEGER)
        return false;
    const uint64_t ones = UINT64_MAX >> (64 - 8 * type_scalar(yes->type)->size);
    return is_constant(t, no->parts[0], 0) &&
           (is_constant(t, yes->parts[0], 1) || is_constant(t, yes->parts[0], ones));
}

static void translate_select(translation *t, statement s)
{
    const value *condition = operand(t, s, 3);
    const value *yes = operand(t, s, 4);
    const value *no = operand(t, s, 5);
    value *result = result_of(t, s);
    // Some translators guard each get_global_id(0) with a test of its dimension that always holds.
    if (condition->count == 1 && is_constant(t, condition->parts[0], 1)) {
        for (size_t i = 0; i < result->count; i++)
            result->parts[i] = part_of(t, yes, i);
        return;
    }
    for (size_t i = 0; i < result->count; i++)
        result->parts[i] =
            choose(t, part_of(t, condition, i), part_of(t, yes, i), part_of(t, no, i));
    if (!makes_number(t, yes, no)) {
        charge_for(t, result->count);
        return;
    }
    for (size_t i = 0; i < result->count; i++)
        t->facts.items[result->parts[i]].is_vector_truth =
            result->count > 1 && !is_constant(t, yes->parts[0], 1);
}

// OP_MOVE if the conversion has no operation of its own.
static operation quick_conversion(const builtin_types *types, number_type from, number_type to)
{
    if (from.is_float && to.is_float)
        return from.bits == 32 && to.bits == 64   ? OP_FLOAT_WIDEN
               : from.bits == 64 && to.bits == 32 ? OP_FLOAT_NARROW
                                                  : OP_MOVE;
    if (from.bits > 32 || to.bits != 32)
        return OP_MOVE;
    if (to.is_float)
        return types->is_from_signed ? OP_FLOAT_OF_INT : OP_FLOAT_OF_UINT;
    return types->is_to_signed && from.bits == 32 ? OP_INT_OF_FLOAT : OP_MOVE;
}

static void translate_conversion(translation *t, statement s, bool from_signed, bool to_signed)
{
    const value *a = operand(t, s, 3);
    const definition *d = module_find(t->m, s[2]);
    value *result = result_of(t, s);
    const number_type from = type_as_number(t->m, a->type);
    const number_type to = type_as_number(t->m, result->type);
    const builtin_types types = {.is_from_signed = from_signed,
                                 .is_to_signed = to_signed,
                                 .saturates = d->saturates || opcode_of(s) == SpvOpSatConvertSToU ||
                                              opcode_of(s) == SpvOpSatConvertUToS,
                                 .rounding = d->has_rounding ? (rounding)(d->rounding % 4)
                                             : to.is_float   ? ROUND_TO_EVEN
                                                             : ROUND_TO_ZERO};
    if (!from.is_float && !to.is_float && !types.saturates) {
        // The compiler widens every index, in a value of this name.
        const bool is_index = d->name && text_starts(d->name, "idx");
        for (size_t i = 0; i < result->count; i++) {
            const reg r = part_of(t, a, i);
            const reg resized = resize(t, r, from.bits, to.bits, from_signed);
            t->facts.items[resized].is_vector_truth = t->facts.items[r].is_vector_truth;
            if (to.bits == 64 && !from_signed && !is_index)
                check_widening(t, r, resized);
            result->parts[i] = resized;
        }
        return;
    }
    charge_for(t, result->count);
    const operation quick = quick_conversion(&types, from, to);
    if (quick == OP_MOVE || d->has_rounding || types.saturates) {
        call_builtin(t, &builtin_convert, types, (const value *[3]){a}, result, NULL);
        return;
    }
    for (size_t i = 0; i < result->count; i++) {
        const reg r = checked_as_number(t, part_of(t, a, i), from.bits);
        result->parts[i] =
            compute(t, quick, from_signed ? sign_extend(t, r, from.bits) : r, ZERO, ZERO);
    }
}

static void translate_as_builtin(translation *t, statement s, const builtin *function)
{
    const value *in[3] = {operand(t, s, 3), length_of(s) > 4 ? operand(t, s, 4) : NULL};
    value *result = result_of(t, s);
    call_builtin(t, function, (builtin_types){0}, in, result, NULL);
    charge_for(t, result->count);
}

bool translate_arithmetic(translation *t, statement s)
{
    for (size_t i = 0; i < COUNT_OF(binary_rules); i++) {
        if (binary_rules[i].opcode == opcode_of(s)) {
            translate_binary(t, s, &binary_rules[i]);
            return true;
        }
    }
    switch (opcode_of(s)) {
    case SpvOpSNegate:
    case SpvOpFNegate:
    case SpvOpNot:
    case SpvOpLogicalNot:
    case SpvOpSignBitSet:
    case SpvOpIsNan:
    case SpvOpIsInf:
    case SpvOpIsFinite:
    case SpvOpIsNormal:
        translate_unary(t, s);
        return true;
    case SpvOpAny:
    case SpvOpAll:
        translate_any_or_all(t, s);
        return true;
    case SpvOpSelect:
        translate_select(t, s);
        return true;
    case SpvOpUConvert:
    case SpvOpFConvert:
    case SpvOpConvertUToF:
    case SpvOpConvertFToU:
    case SpvOpConvertPtrToU:
    case SpvOpConvertUToPtr:
        translate_conversion(t, s, false, false);
        return true;
    case SpvOpSConvert:
        translate_conversion(t, s, true, true);
        return true;
    case SpvOpConvertSToF:
    case SpvOpSatConvertSToU:
        translate_conversion(t, s, true, false);
        return true;
    case SpvOpConvertFToS:
    case SpvOpSatConvertUToS:
        translate_conversion(t, s, false, true);
        return true;
    case SpvOpDot:
        translate_as_builtin(t, s, &builtin_dot);
        return true;
    case SpvOpFRem:
        translate_as_builtin(t, s, builtin_find(OpenCLstd_Fmod));
        return true;
    case SpvOpBitCount:
        translate_as_builtin(t, s, builtin_find(OpenCLstd_Popcount));
        return true;
    default:
        return false;
    }
}
