// Brings expressions into one form, so that two spellings give the same nodes. Constants are worked
// out or moved outwards, where an address takes them for free, and what a loop does not change is
// brought together.
#include "simulator/cost/optimiser_graph.h"

enum { DEEPEST_REWRITE = 6 };

static ref rewrite(graph *g, operation op, ref a, ref b, ref c, int depth);

static uint64_t value_of(const graph *g, ref r)
{
    return node_at(g, r)->value;
}

static uint64_t cut(uint64_t value, bool wide)
{
    return wide ? value : (uint32_t)value;
}

static uint64_t extended(uint64_t value)
{
    return (uint64_t)(int64_t)(int32_t)value;
}

static bool is_value(const graph *g, ref r, uint64_t value)
{
    return is_constant(g, r) && value_of(g, r) == value;
}

static bool is_index(operation op)
{
    return op >= OP_INDEX && op <= OP_INDEX_64;
}

// A variable's own address is a constant, and so has no base.
static bool is_short_pointer(const graph *g, ref base)
{
    return !base || node_at(g, base)->is_local;
}

static bool is_comparison(operation op)
{
    return (op >= OP_EQUAL && op <= OP_AT_MOST_SIGNED_64) ||
           (op >= OP_FLOAT_EQUAL && op <= OP_FLOAT_UNORDERED_64);
}

// Lane 0 holds a 32-bit value in the low half of a 64-bit one.
static ref fold(graph *g, operation op, ref a, ref b, ref c)
{
    lanes *l = g->folded;
    l[1].u64[0] = value_of(g, a);
    l[2].u64[0] = value_of(g, b);
    l[3].u64[0] = value_of(g, c);
    lane_loops[op](&l[0], &l[1], &l[2], &l[3], 0);
    return graph_constant(g, operation_is_wide(op) ? l[0].u64[0] : l[0].u32[0]);
}

// Sums and products are taken not to overflow.
static bool gives_natural(const graph *g, operation op, ref a, ref b)
{
    const bool x = node_at(g, a)->is_natural, y = node_at(g, b)->is_natural;
    switch (op) {
    case OP_AND:
        return x || y;
    case OP_SHIFT_RIGHT:
        return x || is_constant(g, b);
    case OP_ADD:
    case OP_MULTIPLY:
    case OP_DIVIDE:
    case OP_OR:
    case OP_XOR:
        return x && y;
    default:
        return false;
    }
}

static ref plain(graph *g, operation op, ref a, ref b, ref c)
{
    const bool is_logic = op == OP_AND || op == OP_OR || op == OP_XOR;
    const bool is_truth =
        is_comparison(op) || (is_logic && node_at(g, a)->is_truth && node_at(g, b)->is_truth);
    const bool is_local = is_index(op) && is_short_pointer(g, a);
    const uint8_t words = operation_is_wide(op) && op != OP_WIDEN && !is_local ? 2 : 1;
    return graph_share(g, (node){.kind = NODE_COMPUTE,
                                 .op = op,
                                 .in = {a, b, c},
                                 .words = is_truth ? 0 : words,
                                 .is_natural = is_truth || gives_natural(g, op, a, b),
                                 .is_local = is_local,
                                 .is_truth = is_truth});
}

// For an operation whose operands may swap. A constant comes second.
static ref ordered(graph *g, operation op, ref a, ref b)
{
    const bool swaps = is_constant(g, a) || (!is_constant(g, b) && a > b);
    return plain(g, op, swaps ? b : a, swaps ? a : b, 0);
}

sum algebra_split(const graph *g, ref r)
{
    const node *n = node_at(g, r);
    if (n->kind == NODE_CONSTANT)
        return (sum){0, n->value};
    if ((is_operation(g, r, OP_ADD) || is_operation(g, r, OP_ADD_64)) && is_constant(g, n->in[1]))
        return (sum){n->in[0], value_of(g, n->in[1])};
    return (sum){r, 0};
}

static ref offset_by(graph *g, ref r, uint64_t offset, bool wide)
{
    const sum s = algebra_split(g, r);
    const ref total = graph_constant(g, cut(s.offset + offset, wide));
    return !s.base ? total : !total ? s.base : plain(g, OP_ADD + wide, s.base, total, 0);
}

// Whether `r` is a sum of which one term varies in more loops than the other and than `beside`.
static bool has_steady_term(const graph *g, ref r, ref beside, ref *steady, ref *varying)
{
    if (!is_operation(g, r, OP_ADD) && !is_operation(g, r, OP_ADD_64))
        return false;
    const node *n = node_at(g, r);
    const bool is_first = graph_level(g, n->in[0]) < graph_level(g, n->in[1]);
    *steady = n->in[!is_first];
    *varying = n->in[is_first];
    return graph_level(g, *steady) < graph_level(g, *varying) &&
           graph_level(g, beside) < graph_level(g, *varying);
}

static ref add(graph *g, bool wide, ref a, ref b, int depth)
{
    const sum x = algebra_split(g, a), y = algebra_split(g, b);
    const operation op = OP_ADD + wide;
    ref steady = 0, varying = 0, base = 0;
    if (!x.base || !y.base)
        base = x.base ? x.base : y.base;
    else if (has_steady_term(g, x.base, y.base, &steady, &varying))
        base = rewrite(g, op, varying, rewrite(g, op, steady, y.base, 0, depth), 0, depth);
    else if (has_steady_term(g, y.base, x.base, &steady, &varying))
        base = rewrite(g, op, varying, rewrite(g, op, steady, x.base, 0, depth), 0, depth);
    else
        base = ordered(g, op, x.base, y.base);
    return offset_by(g, base, x.offset + y.offset, wide);
}

static ref subtract(graph *g, bool wide, ref a, ref b)
{
    const sum x = algebra_split(g, a), y = algebra_split(g, b);
    const ref base = x.base == y.base ? 0
                     : !y.base        ? x.base
                                      : plain(g, OP_SUBTRACT + wide, x.base, y.base, 0);
    return offset_by(g, base, x.offset - y.offset, wide);
}

static ref scale(graph *g, bool wide, ref a, uint64_t factor)
{
    const operation op = OP_MULTIPLY + wide;
    sum x = algebra_split(g, a);
    const uint64_t offset = x.offset * factor;
    if (is_operation(g, x.base, op) && is_constant(g, node_at(g, x.base)->in[1])) {
        factor *= value_of(g, node_at(g, x.base)->in[1]);
        x.base = node_at(g, x.base)->in[0];
    }
    factor = cut(factor, wide);
    if (factor != 1)
        x.base = factor && x.base ? plain(g, op, x.base, graph_constant(g, factor), 0) : 0;
    return offset_by(g, x.base, offset, wide);
}

static ref multiply(graph *g, bool wide, ref a, ref b, int depth)
{
    if (is_constant(g, a) || is_constant(g, b))
        return is_constant(g, a) ? scale(g, wide, b, value_of(g, a))
                                 : scale(g, wide, a, value_of(g, b));
    const bool is_first = graph_level(g, a) > graph_level(g, b);
    const ref steady = is_first ? b : a;
    const sum varying = algebra_split(g, is_first ? a : b);
    const operation op = OP_MULTIPLY + wide;
    if (graph_level(g, a) == graph_level(g, b))
        return ordered(g, op, a, b);
    ref fixed = 0, moving = 0, product = 0;
    if (has_steady_term(g, varying.base, steady, &fixed, &moving)) {
        const ref fixed_product = rewrite(g, op, fixed, steady, 0, depth);
        product =
            rewrite(g, OP_ADD + wide, ordered(g, op, moving, steady), fixed_product, 0, depth);
    } else {
        product = ordered(g, op, varying.base, steady);
    }
    return rewrite(g, OP_ADD + wide, product, scale(g, wide, steady, varying.offset), 0, depth);
}

// An unsigned sum may wrap round, so its constant cannot move into the address.
static bool may_wrap(const graph *g, ref index)
{
    const sum i = algebra_split(g, index);
    return i.offset != 0 && !node_at(g, i.base)->is_natural;
}

static ref index_whole(graph *g, ref pointer, ref index, ref size)
{
    const sum p = algebra_split(g, pointer);
    return offset_by(g, plain(g, OP_INDEX_SIGNED, p.base, index, size), p.offset, true);
}

static ref index_into(graph *g, bool wide, ref pointer, ref index, uint64_t step, int depth)
{
    const sum p = algebra_split(g, pointer);
    if (wide && is_short_pointer(g, p.base))
        return index_into(g, false, pointer, rewrite(g, OP_NARROW, index, 0, 0, 0), step, depth);
    sum i = algebra_split(g, index);
    const uint64_t offset = p.offset + (wide ? i.offset : extended(i.offset)) * step;
    const node n = *node_at(g, i.base);
    const operation op = wide ? OP_INDEX_64 : OP_INDEX_SIGNED;
    const ref size = graph_constant(g, step);
    ref steady = 0, varying = 0, base = 0;
    if (!i.base) {
        base = p.base;
    } else if (is_operation(g, i.base, OP_WIDEN)) {
        base = rewrite(g, OP_INDEX_SIGNED, p.base, n.in[0], size, depth);
    } else if (is_operation(g, i.base, OP_MULTIPLY + wide) && is_constant(g, n.in[1]) &&
               value_of(g, n.in[1]) <= UINT16_MAX && step <= UINT16_MAX) {
        const ref larger = graph_constant(g, step * value_of(g, n.in[1]));
        base = rewrite(g, op, p.base, n.in[0], larger, depth);
    } else if (has_steady_term(g, i.base, p.base, &steady, &varying)) {
        base = rewrite(g, op, rewrite(g, op, p.base, steady, size, depth), varying, size, depth);
    } else {
        base = plain(g, op, p.base, i.base, size);
    }
    return offset_by(g, base, offset, true);
}

static ref widen(graph *g, ref a)
{
    const sum x = algebra_split(g, a);
    return offset_by(g, plain(g, OP_WIDEN, x.base, 0, 0), extended(x.offset), true);
}

// Arithmetic whose upper half is dropped is done in 32 bits.
static ref narrow(graph *g, ref a, int depth)
{
    const node n = *node_at(g, a);
    if (is_operation(g, a, OP_WIDEN))
        return n.in[0];
    if (n.kind != NODE_COMPUTE || (n.op != OP_ADD_64 && n.op != OP_SUBTRACT_64 &&
                                   n.op != OP_MULTIPLY_64 && n.op != OP_AND_64))
        return plain(g, OP_NARROW, a, 0, 0);
    const ref left = rewrite(g, OP_NARROW, n.in[0], 0, 0, depth);
    const ref right = rewrite(g, OP_NARROW, n.in[1], 0, 0, depth);
    return rewrite(g, n.op - 1, left, right, 0, depth);
}

static ref divide(graph *g, operation op, ref a, ref b)
{
    const bool wide = operation_is_wide(op);
    if (!is_constant(g, b)) {
        const node reciprocal = {.kind = NODE_RECIPROCAL, .op = op, .in = {b}, .words = 1};
        return plain(g, op, a, b, graph_share(g, reciprocal));
    }
    const uint64_t divisor = value_of(g, b);
    if (op == OP_FLOAT_DIVIDE)
        return plain(g, OP_FLOAT_MULTIPLY, a, fold(g, op, graph_constant(g, 0x3f800000), b, 0), 0);
    if (divisor == 1)
        return a;
    if (op > OP_DIVIDE_64 || !is_power_of_two(divisor))
        return plain(g, op, a, b, 0);
    const ref count = graph_constant(g, (uint64_t)__builtin_ctzll(divisor));
    return plain(g, OP_SHIFT_RIGHT + wide, a, count, 0);
}

// It shares the quotient with a division of the same numbers.
static ref take_remainder(graph *g, operation op, ref a, ref b, int depth)
{
    const bool wide = operation_is_wide(op), is_signed = op >= OP_REMAINDER_SIGNED;
    if (!is_signed && is_constant(g, b) && is_power_of_two(value_of(g, b)))
        return rewrite(g, OP_AND + wide, a, graph_constant(g, value_of(g, b) - 1), 0, depth);
    const ref quotient = divide(g, (is_signed ? OP_DIVIDE_SIGNED : OP_DIVIDE) + wide, a, b);
    return plain(g, OP_SUBTRACT + wide, a, ordered(g, OP_MULTIPLY + wide, quotient, b), 0);
}

// The hardware cuts the count down by itself.
static ref shift(graph *g, operation op, ref a, ref count)
{
    const bool wide = operation_is_wide(op);
    const unsigned mask = wide ? 63 : 31;
    if (is_operation(g, count, OP_AND + wide) && is_value(g, node_at(g, count)->in[1], mask))
        count = node_at(g, count)->in[0];
    if (op < OP_SHIFT_RIGHT && is_constant(g, count))
        return scale(g, wide, a, UINT64_C(1) << (value_of(g, count) & mask));
    return count ? plain(g, op, a, count, 0) : a;
}

static ref logic(graph *g, operation op, ref a, ref b)
{
    const bool is_and = op == OP_AND || op == OP_AND_64;
    if (a == b)
        return op == OP_XOR || op == OP_XOR_64 ? 0 : a;
    if (!a || !b)
        return is_and ? 0 : a | b;
    if (is_and && node_at(g, a)->is_truth && is_constant(g, b))
        return value_of(g, b) & 1 ? a : 0;
    return ordered(g, op, a, b);
}

static ref choose(graph *g, operation op, ref condition, ref yes, ref no)
{
    if (is_constant(g, condition) || yes == no)
        return condition ? yes : no;
    if (op == OP_SELECT && node_at(g, condition)->is_truth && is_value(g, yes, 1) && !no)
        return condition;
    return plain(g, op, condition, yes, no);
}

// A global id may not, as far as the compiler knows. That matters only where it is divided.
static bool fits_32_bits(const graph *g, ref r, bool is_divided)
{
    const node *n = node_at(g, r);
    if (!is_operation(g, r, OP_WIDEN))
        return n->kind == NODE_CONSTANT && n->is_natural;
    const node *inner = node_at(g, n->in[0]);
    return !is_divided || inner->kind != NODE_INPUT || inner->bytes != INPUT_GLOBAL_ID;
}

// The form of an operation on 64 bits that has 32, or else the operation itself.
static operation narrow_form(operation op)
{
    const bool is_paired = op >= OP_MOVE && op <= OP_FLOAT_UNORDERED_64;
    return is_paired ? op - op % 2 : op;
}

static bool can_be_narrow(const graph *g, operation op, ref a, ref b)
{
    const bool divides = op >= OP_DIVIDE && op <= OP_REMAINDER_SIGNED_64;
    const bool is_dear = divides && !(is_constant(g, b) && is_power_of_two(value_of(g, b)));
    return op != narrow_form(op) && op >= OP_DIVIDE && op <= OP_AT_MOST_SIGNED_64 &&
           op != OP_SHIFT_LEFT_64 && fits_32_bits(g, a, is_dear) && fits_32_bits(g, b, is_dear);
}

static operation without_sign(operation op)
{
    return op == OP_DIVIDE_SIGNED        ? OP_DIVIDE
           : op == OP_REMAINDER_SIGNED   ? OP_REMAINDER
           : op == OP_SHIFT_RIGHT_SIGNED ? OP_SHIFT_RIGHT
                                         : op;
}

static ref rewrite(graph *g, operation op, ref a, ref b, ref c, int depth)
{
    const bool wide = operation_is_wide(op);
    if (op == OP_MOVE || op == OP_MOVE_64)
        return a;
    if (is_constant(g, a) && is_constant(g, b) && is_constant(g, c))
        return fold(g, op, a, b, c);
    if (depth++ == DEEPEST_REWRITE)
        return plain(g, op, a, b, c);
    if (can_be_narrow(g, op, a, b)) {
        const ref left = rewrite(g, OP_NARROW, a, 0, 0, 0);
        const ref made = rewrite(g, op - 1, left, rewrite(g, OP_NARROW, b, 0, 0, 0), 0, depth);
        return wide ? rewrite(g, OP_WIDEN, made, 0, 0, 0) : made;
    }
    if (node_at(g, a)->is_natural && node_at(g, b)->is_natural)
        op = without_sign(op);
    switch (narrow_form(op)) {
    case OP_SELECT:
        return choose(g, op, a, b, c);
    case OP_ADD:
        return add(g, wide, a, b, depth);
    case OP_SUBTRACT:
        return subtract(g, wide, a, b);
    case OP_MULTIPLY:
        return multiply(g, wide, a, b, depth);
    case OP_DIVIDE:
    case OP_DIVIDE_SIGNED:
        return divide(g, op, a, b);
    case OP_FLOAT_DIVIDE:
        return wide ? plain(g, op, a, b, 0) : divide(g, op, a, b);
    case OP_REMAINDER:
    case OP_REMAINDER_SIGNED:
        return take_remainder(g, op, a, b, depth);
    case OP_AND:
    case OP_OR:
    case OP_XOR:
        return logic(g, op, a, b);
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
    case OP_SHIFT_RIGHT_SIGNED:
        return shift(g, op, a, b);
    case OP_UNEQUAL:
        return node_at(g, a)->is_truth && !b ? a : ordered(g, op, a, b);
    case OP_EQUAL:
    case OP_FLOAT_ADD:
    case OP_FLOAT_MULTIPLY:
        return ordered(g, op, a, b);
    case OP_FLOAT_MAD: // which is fused again later, whether or not the front end did so
        return ordered(g, OP_FLOAT_ADD + wide, rewrite(g, OP_FLOAT_MULTIPLY + wide, a, b, 0, 0), c);
    case OP_WIDEN:
    case OP_WIDEN_SIGNED:
        return widen(g, a);
    case OP_NARROW:
        return narrow(g, a, depth);
    case OP_INDEX:
        if (may_wrap(g, b))
            return index_whole(g, a, b, c);
        return index_into(g, false, a, b, value_of(g, c), depth);
    case OP_INDEX_SIGNED:
    case OP_INDEX_64:
        return index_into(g, op == OP_INDEX_64, a, b, value_of(g, c), depth);
    default:
        return plain(g, op, a, b, c);
    }
}

ref algebra_compute(graph *g, operation op, ref a, ref b, ref c)
{
    return rewrite(g, op, a, b, c, 0);
}
