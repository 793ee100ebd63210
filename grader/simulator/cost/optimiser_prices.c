// What each node costs. The dear operations have their measured prices, and those that were not
// measured are made of the nearest that were.
#include "simulator/builtins/chapters.h"
#include "simulator/cost/gpu.h"
#include "simulator/cost/optimiser_graph.h"

#define SLOTS(name) (GPU_##name##_CYCLES / GPU_FLOAT_ADD_CYCLES)

enum { NUMBER_CONVERT = BUILTIN_COUNT, NUMBER_DOT, NUMBER_BITS = 16 };

static price plain(double slots)
{
    return (price){.plain = slots, .latency = slots * GPU_ARITHMETIC_LATENCY};
}

// A long routine has some instructions that overlap: as many as `pow` has.
static price slow(double slots)
{
    return (price){.slow = slots, .latency = slots * GPU_POW_LATENCY / SLOTS(POW)};
}

static double beyond(double whole, double part)
{
    return whole > part ? whole - part : 0;
}

static uint64_t number_of(const builtin *function)
{
    const builtin *const chapters[] = {math_builtins, integer_builtins, common_builtins,
                                       geometric_builtins};
    for (size_t i = 0; i < COUNT_OF(chapters); i++) {
        const uintptr_t place = ((uintptr_t)function - (uintptr_t)chapters[i]) / sizeof *function;
        if (place < BUILTIN_COUNT)
            return place;
    }
    return function == &builtin_dot ? NUMBER_DOT : NUMBER_CONVERT;
}

uint64_t price_key_of_builtin(const instruction *in)
{
    const builtin_types *t = in->builtin.types;
    const unsigned traits[] = {t->out[0].bits, t->out[0].is_float, t->is_to_signed, t->saturates,
                               t->rounding};
    uint64_t key = 0;
    for (size_t i = 0; i < COUNT_OF(traits); i++)
        key = key << 8 | traits[i];
    return key << NUMBER_BITS | number_of(in->builtin.function);
}

#define FAST(name) OpenCLstd_Native_##name : case OpenCLstd_Half_##name

// The slots for one float of a function that is slow, or else 0.
static double slots_of_slow(uint32_t number)
{
    switch (number) {
    case FAST(divide):
    case FAST(recip):
        return SLOTS(NATIVE_DIVIDE);
    case FAST(sqrt):
    case FAST(rsqrt):
    case OpenCLstd_Rsqrt:
        return SLOTS(NATIVE_SQRT);
    case FAST(exp):
    case FAST(exp2):
    case FAST(exp10):
    case OpenCLstd_Exp2:
        return SLOTS(NATIVE_EXP);
    case FAST(log):
    case FAST(log2):
    case FAST(log10):
        return SLOTS(NATIVE_LOG);
    case FAST(sin):
    case FAST(cos):
        return SLOTS(NATIVE_SIN);
    case FAST(tan):
        return 2 * SLOTS(NATIVE_SIN) + SLOTS(NATIVE_DIVIDE);
    case FAST(powr):
        return SLOTS(NATIVE_LOG) + SLOTS(NATIVE_EXP);
    case OpenCLstd_Sqrt:
        return SLOTS(SQRT);
    case OpenCLstd_Hypot:
    case OpenCLstd_Smoothstep:
        return SLOTS(SQRT) + SLOTS(FLOAT_DIVIDE);
    case OpenCLstd_Exp:
    case OpenCLstd_Exp10:
    case OpenCLstd_Ldexp:
    case OpenCLstd_Frexp:
    case OpenCLstd_Ilogb:
    case OpenCLstd_Logb:
    case OpenCLstd_Nextafter:
        return SLOTS(EXP);
    case OpenCLstd_Pow:
    case OpenCLstd_Pown:
    case OpenCLstd_Powr:
    case OpenCLstd_Rootn:
    case OpenCLstd_Lgamma:
    case OpenCLstd_Lgamma_r:
    case OpenCLstd_Tgamma:
        return SLOTS(POW);
    case OpenCLstd_Fmod:
    case OpenCLstd_Remainder:
    case OpenCLstd_Remquo:
        return SLOTS(FMOD);
    case OpenCLstd_Sin:
    case OpenCLstd_Cos:
    case OpenCLstd_Sincos:
    case OpenCLstd_Tan:
    case OpenCLstd_Atan2:
    case OpenCLstd_Atan2pi:
        return SLOTS(SIN);
    case OpenCLstd_Ceil:
    case OpenCLstd_Floor:
    case OpenCLstd_Rint:
    case OpenCLstd_Round:
    case OpenCLstd_Trunc:
    case OpenCLstd_Fract:
    case OpenCLstd_Modf:
    case OpenCLstd_Clz:
    case OpenCLstd_Ctz:
    case OpenCLstd_Popcount:
        return SLOTS(CONVERT);
    case OpenCLstd_Copysign:
    case OpenCLstd_Fabs:
    case OpenCLstd_Fdim:
    case OpenCLstd_Fma:
    case OpenCLstd_Fmax:
    case OpenCLstd_Fmin:
    case OpenCLstd_Maxmag:
    case OpenCLstd_Minmag:
    case OpenCLstd_Nan:
        return 0;
    default: // the other mathematical functions are polynomials, as the logarithm is
        return number < BUILTIN_COUNT && math_builtins[number].compute ? SLOTS(LOG) : 0;
    }
}

static double slots_of_quick(uint32_t number)
{
    switch (number) {
    case OpenCLstd_Fabs: // which an operand has for free
        return 0;
    case OpenCLstd_FClamp:
    case OpenCLstd_SClamp:
    case OpenCLstd_UClamp:
    case OpenCLstd_Mix:
    case OpenCLstd_Fdim:
    case OpenCLstd_Sign:
    case OpenCLstd_Cross:
    case OpenCLstd_Distance:
    case OpenCLstd_Fast_distance:
    case OpenCLstd_Normalize:
    case OpenCLstd_Fast_normalize:
        return 2;
    default:
        return 1;
    }
}

static double slots_for_double(uint32_t number, double for_float)
{
    if (for_float == 0)
        return slots_of_quick(number) * SLOTS(DOUBLE_FMA);
    if (number == OpenCLstd_Sqrt || number == OpenCLstd_Rsqrt)
        return SLOTS(DOUBLE_SQRT);
    if (for_float <= SLOTS(CONVERT))
        return SLOTS(DOUBLE_CONVERT);
    return for_float >= SLOTS(POW) ? SLOTS(DOUBLE_POW) : SLOTS(DOUBLE_EXP) + for_float - SLOTS(EXP);
}

// The parts of a vector do not wait for each other.
static price price_of_builtin(const graph *g, const node *n)
{
    const builtin_types *t = g->code->instructions.items[n->origin].builtin.types;
    const uint32_t number = (uint32_t)(n->value % (1U << NUMBER_BITS));
    const bool has_double =
        (t->in[0].is_float && t->in[0].bits == 64) || (t->out[0].is_float && t->out[0].bits == 64);
    // With a known base, a power needs no logarithm, which it takes to twice a float's precision.
    const bool has_known_base = (number == OpenCLstd_Pow || number == OpenCLstd_Powr) &&
                                t->in[0].count == 1 &&
                                node_at(g, node_at(g, n->in[0])->in[0])->is_known;
    const double for_float =
        slots_of_slow(number) - (has_known_base && !has_double ? 2 * SLOTS(LOG) : 0);
    price p = for_float > 0 ? slow(for_float) : plain(slots_of_quick(number));
    if (number == NUMBER_CONVERT && (t->in[0].is_float || t->out[0].is_float))
        p = slow(has_double ? SLOTS(DOUBLE_CONVERT) : SLOTS(CONVERT));
    else if (has_double)
        p = slow(slots_for_double(number, for_float));
    const unsigned parts = t->in[0].count > t->out[0].count ? t->in[0].count : t->out[0].count;
    p.plain *= parts;
    p.slow *= parts;
    if (number < BUILTIN_COUNT && geometric_builtins[number].compute && number != OpenCLstd_Cross)
        p.slow += has_double ? SLOTS(DOUBLE_SQRT) : SLOTS(SQRT);
    return p;
}

// Indices are small, so a division of 64 bits takes the compiler's short way.
static price price_of_division(const graph *g, const node *n)
{
    const node *divisor = node_at(g, n->in[1]);
    const bool wide = operation_is_wide(n->op);
    const double for_sign = n->op == OP_DIVIDE ? beyond(SLOTS(INT_DIVIDE), SLOTS(UINT_DIVIDE)) : 0;
    if (divisor->kind != NODE_CONSTANT)
        return slow(wide ? SLOTS(LONG_DIVIDE_SMALL) : SLOTS(INT_DIVIDE_INVARIANT) - for_sign);
    if (is_power_of_two(divisor->value)) // a shift, which rounds the other way below 0
        return plain(wide ? 6 : 3);
    return slow(wide ? SLOTS(LONG_DIVIDE_CONSTANT) : SLOTS(INT_DIVIDE_CONSTANT) - for_sign / 2);
}

static price price_of_reciprocal(const node *n)
{
    if (n->op == OP_FLOAT_DIVIDE)
        return slow(SLOTS(NATIVE_DIVIDE));
    return slow(operation_is_wide(n->op) ? 0
                                         : beyond(SLOTS(INT_DIVIDE), SLOTS(INT_DIVIDE_INVARIANT)));
}

static bool is_long_quotient(const graph *g, ref r)
{
    return is_operation(g, r, OP_DIVIDE_64) || is_operation(g, r, OP_DIVIDE_SIGNED_64);
}

// A remainder's product comes with its division.
static double slots_of_long_product(const graph *g, ref a, ref b)
{
    const int widened = is_operation(g, a, OP_WIDEN) + is_operation(g, b, OP_WIDEN);
    if (is_long_quotient(g, a) || is_long_quotient(g, b))
        return 0;
    if (widened + is_constant(g, b) == 2)
        return 1;
    return is_constant(g, b) ? SLOTS(LONG_ADD) : SLOTS(LONG_MULTIPLY) / (1 + widened);
}

// An operand can be negated for free.
static bool is_negation(const graph *g, const node *n)
{
    const node *mask = node_at(g, n->in[1]);
    return mask->kind == NODE_CONSTANT && (n->is_truth || mask->value == UINT32_C(1) << 31);
}

// The units for 32-bit integers and floats work side by side, so each such instruction is one slot.
static price price_of_operation(const graph *g, const node *n)
{
    switch (n->op) {
    case OP_WIDEN:
    case OP_WIDEN_SIGNED:
    case OP_NARROW:
        return plain(0);
    case OP_XOR:
        return plain(is_negation(g, n) && !n->has_absorbed ? 0 : 1);
    case OP_INDEX:
    case OP_INDEX_SIGNED:
        return plain(1);
    case OP_MULTIPLY_64:
        return plain(slots_of_long_product(g, n->in[0], n->in[1]));
    case OP_DIVIDE:
    case OP_DIVIDE_64:
    case OP_DIVIDE_SIGNED:
    case OP_DIVIDE_SIGNED_64:
        return price_of_division(g, n);
    case OP_FLOAT_DIVIDE:
        return slow(1 + beyond(SLOTS(FLOAT_DIVIDE), SLOTS(NATIVE_DIVIDE) + 1));
    case OP_FLOAT_DIVIDE_64:
        return slow(SLOTS(DOUBLE_DIVIDE));
    case OP_FLOAT_WIDEN:
    case OP_FLOAT_NARROW:
        return slow(SLOTS(DOUBLE_CONVERT));
    case OP_FLOAT_OF_UINT:
    case OP_FLOAT_OF_INT:
    case OP_INT_OF_FLOAT:
        return slow(SLOTS(CONVERT));
    case OP_INDEX_64:
        return plain(2);
    default: // an operation on 64 bits follows the same on 32
        if (n->op % 2 == 0)
            return plain(1);
        return n->op >= OP_FLOAT_ADD ? slow(SLOTS(DOUBLE_FMA)) : plain(2);
    }
}

// A global id is made of a group's id and a local one. Arguments and sizes are free operands.
static price price_of_input(input_kind kind)
{
    return plain(kind == INPUT_GLOBAL_ID ? 4 : kind == INPUT_LOCAL_ID || kind == INPUT_GROUP_ID);
}

price price_of(const graph *g, const node *n)
{
    if (n->is_known || n->is_absorbed)
        return plain(0);
    switch (n->kind) {
    case NODE_INPUT:
        return price_of_input((input_kind)n->bytes);
    case NODE_COMPUTE:
        return price_of_operation(g, n);
    case NODE_RECIPROCAL:
        return price_of_reciprocal(n);
    case NODE_BUILTIN:
        return price_of_builtin(g, n);
    case NODE_BRANCH:
        return (price){.plain = 1, .latency = beyond(GPU_LOOP_LATENCY, 2 * GPU_ARITHMETIC_LATENCY)};
    default:
        return (price){.plain = n->kind == NODE_LOAD || n->kind >= NODE_STORE};
    }
}
