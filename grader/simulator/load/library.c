// Translates calls of OpenCL.std, which holds most built-in functions.
#include <spirv/unified1/OpenCL.std.h>

#include "simulator/load/translate.h"

enum { FIRST_ARGUMENT = 5 }; // the word of an OpExtInst

static const value *argument(translation *t, statement s, unsigned index)
{
    return operand(t, s, FIRST_ARGUMENT + index);
}

void call_builtin(translation *t, const builtin *function, builtin_types types,
                  const value *const in[3], value *out, value *second)
{
    reg operands[3 * MOST_PARTS];
    reg results[2 * MOST_PARTS];
    size_t operand_count = 0;
    size_t result_count = 0;
    for (size_t i = 0; i < 3 && in[i]; i++) {
        types.in[i] = type_as_number(t->m, in[i]->type);
        operand_count = append_parts(operands, operand_count, in[i]);
    }
    value *const outs[] = {out, second};
    for (size_t i = 0; i < 2 && outs[i]; i++) {
        types.out[i] = type_as_number(t->m, outs[i]->type);
        outs[i]->parts = new_fresh_value(t, outs[i]->type)->parts;
        result_count = append_parts(results, result_count, outs[i]);
    }
    builtin_types *kept = pool_alloc(t->pool, sizeof *kept);
    *kept = types;
    instruction *made = emit(t, DO_BUILTIN, results, result_count, operands, operand_count);
    made->builtin.function = function;
    made->builtin.types = kept;
}

static bool has_second_result(uint32_t number)
{
    return number == OpenCLstd_Fract || number == OpenCLstd_Frexp || number == OpenCLstd_Lgamma_r ||
           number == OpenCLstd_Modf || number == OpenCLstd_Remquo || number == OpenCLstd_Sincos;
}

static void call_from_table(translation *t, statement s, value *result)
{
    const builtin *function = builtin_find(s[4]);
    const unsigned count = length_of(s) - FIRST_ARGUMENT - has_second_result(s[4]);
    if (!function || count < 1 || count > 3)
        loader_refuse(t->loader, FAULT_MACHINE,
                      "line %u calls a built-in function that the simulator lacks (number %u)",
                      t->line, s[4]);
    const value *in[3] = {0};
    for (unsigned i = 0; i < count; i++)
        in[i] = argument(t, s, i);
    const value *pointer = has_second_result(s[4]) ? argument(t, s, count) : NULL;
    value *second = pointer ? new_value(t, type_pointed_to(t->m, pointer->type)) : NULL;
    call_builtin(t, function, (builtin_types){0}, in, result, second);
    if (second)
        store_parts(t, pointer->parts[0], second, 1);
}

static reg multiply_24(translation *t, const reg in[3], bool is_signed, bool adds)
{
    check(t, is_signed ? OP_BEYOND_24_BITS_SIGNED : OP_BEYOND_24_BITS, in[0], in[1], ZERO);
    const reg product = compute_sized(t, OP_MULTIPLY, in[0], in[1]);
    return adds ? compute_sized(t, OP_ADD, product, in[2]) : product;
}

static reg signed_limit(translation *t, operation op, reg a, reg b, unsigned bits)
{
    return cut_to(t, compute_sized(t, op, sign_extend(t, a, bits), sign_extend(t, b, bits)), bits);
}

// One part of a function that the lanes' own operations can do, or ZERO for any other.
static reg direct_part(translation *t, uint32_t number, const reg in[3], number_type of)
{
    const bool wide = of.bits == 64;
    switch (number) {
    case OpenCLstd_Mad:
        return of.bits < 32 ? ZERO : compute(t, OP_FLOAT_MAD + wide, in[0], in[1], in[2]);
    case OpenCLstd_UMin:
        return compute_sized(t, OP_MINIMUM, in[0], in[1]);
    case OpenCLstd_UMax:
        return compute_sized(t, OP_MAXIMUM, in[0], in[1]);
    case OpenCLstd_SMin:
        return signed_limit(t, OP_MINIMUM_SIGNED, in[0], in[1], of.bits);
    case OpenCLstd_SMax:
        return signed_limit(t, OP_MAXIMUM_SIGNED, in[0], in[1], of.bits);
    case OpenCLstd_SMul24:
    case OpenCLstd_SMad24:
    case OpenCLstd_UMul24:
    case OpenCLstd_UMad24:
        if (is_wide(t, in[0]))
            return ZERO;
        return multiply_24(t, in, number == OpenCLstd_SMul24 || number == OpenCLstd_SMad24,
                           number == OpenCLstd_SMad24 || number == OpenCLstd_UMad24);
    case OpenCLstd_Bitselect: {
        const reg others = compute_sized(t, OP_XOR, in[2], constant(t, UINT64_MAX, wide));
        const reg kept = compute_sized(t, OP_AND, in[0], others);
        return compute_sized(t, OP_OR, kept, compute_sized(t, OP_AND, in[1], in[2]));
    }
    case OpenCLstd_Select: {
        // A vector's condition is its top bit.
        const reg least = constant(t, of.count > 1 ? UINT64_C(1) << (of.bits - 1) : 1, wide);
        const reg truth = compute_sized(t, OP_AT_MOST, least, in[2]);
        if (of.count > 1)
            check_top_bit(t, in[2], truth);
        return choose(t, truth, in[1], in[0]);
    }
    default:
        return ZERO;
    }
}

static void call_function(translation *t, statement s, value *result)
{
    const number_type of = type_as_number(t->m, result->type);
    for (size_t i = 0; i < result->count; i++) {
        reg in[3] = {0};
        for (unsigned k = 0; k < 3 && FIRST_ARGUMENT + k < length_of(s); k++) {
            const value *v = argument(t, s, k);
            in[k] = i < v->count ? v->parts[i] : part_of(t, v, 0);
        }
        result->parts[i] = direct_part(t, s[4], in, of);
        if (result->parts[i] == ZERO) {
            call_from_table(t, s, result);
            return;
        }
    }
}

static void shuffle(translation *t, statement s, value *result, unsigned sources)
{
    reg parts[2 * MOST_PARTS];
    size_t count = 0;
    for (unsigned i = 0; i < sources; i++) {
        type_as_number(t->m, argument(t, s, i)->type);
        count = append_parts(parts, count, argument(t, s, i));
    }
    const value *mask = argument(t, s, sources);
    for (size_t i = 0; i < result->count; i++) {
        const reg given = part_of(t, mask, i);
        const reg index =
            compute_sized(t, OP_AND, given, constant(t, count - 1, is_wide(t, given)));
        result->parts[i] = pick_part(t, parts, count, index, ZERO);
    }
}

// As many halves as `floats` has parts.
static value *new_halves(translation *t, const value *floats)
{
    static const type half = {TYPE_FLOAT, 2, 2, 1, 1, .depth = 0};
    const size_t count = type_as_number(t->m, floats->type).count;
    type *vector = pool_alloc(t->scratch, sizeof *vector);
    *vector = (type){TYPE_VECTOR, 2 * count, 2, count, count, .element = &half};
    return new_value(t, vector);
}

// The address that vload and vstore use. Their offset and pointer are arguments `first` and next.
static reg vector_address(translation *t, statement s, unsigned first, const value *stored)
{
    const bool is_padded = s[4] == OpenCLstd_Vloada_halfn || s[4] == OpenCLstd_Vstorea_halfn ||
                           s[4] == OpenCLstd_Vstorea_halfn_r;
    const number_type of = type_as_number(t->m, stored->type);
    const size_t step = (is_padded && of.count == 3 ? 4U : of.count) * of.bits / 8U;
    const value *offset = argument(t, s, first);
    const value *pointer = argument(t, s, first + 1);
    charge_for(t, pointer->type->space != SPACE_PRIVATE);
    return index_pointer(t, part_of(t, pointer, 0), part_of(t, offset, 0),
                         type_as_number(t->m, offset->type).bits, step);
}

static void load_vector(translation *t, statement s, value *result)
{
    value *stored = s[4] == OpenCLstd_Vloadn ? result : new_halves(t, result);
    load_parts(t, vector_address(t, s, 0, stored), stored, type_scalar(stored->type)->size);
    if (stored != result)
        call_builtin(t, &builtin_convert, (builtin_types){0}, (const value *[3]){stored}, result,
                     NULL);
}

static void store_vector(translation *t, statement s)
{
    const value *stored = argument(t, s, 0);
    if (s[4] != OpenCLstd_Vstoren) {
        const unsigned mode_word = FIRST_ARGUMENT + 3;
        const builtin_types types = {
            .rounding = length_of(s) > mode_word ? (rounding)(s[mode_word] % 4) : ROUND_TO_EVEN};
        value *halves = new_halves(t, stored);
        call_builtin(t, &builtin_convert, types, (const value *[3]){stored}, halves, NULL);
        stored = halves;
    }
    store_parts(t, vector_address(t, s, 1, stored), stored, type_scalar(stored->type)->size);
}

static void print(translation *t, statement s, value *result)
{
    const reg format = scalar_operand(t, s, FIRST_ARGUMENT);
    const uint32_t count = length_of(s) - FIRST_ARGUMENT - 1;
    number_type *types = pool_alloc(t->pool, count * sizeof *types);
    reg *operands = pool_alloc(t->scratch, (1 + count * MOST_PARTS) * sizeof *operands);
    operands[0] = format;
    size_t operand_count = 1;
    for (uint32_t i = 0; i < count; i++) {
        types[i] = type_as_number(t->m, argument(t, s, 1 + i)->type);
        operand_count = append_parts(operands, operand_count, argument(t, s, 1 + i));
    }
    const reg status = new_register(t, false);
    if (result->count == 1)
        result->parts[0] = status;
    instruction *made = emit(t, DO_PRINT, &status, 1, operands, operand_count);
    made->print.types = types;
    made->print.count = count;
}

void translate_library(translation *t, statement s)
{
    const uint32_t number = module_word(t->m, s, 4);
    value *result = result_of(t, s);
    if (number == OpenCLstd_Vloadn || number == OpenCLstd_Vload_half ||
        number == OpenCLstd_Vload_halfn || number == OpenCLstd_Vloada_halfn) {
        load_vector(t, s, result);
        return;
    }
    if (number >= OpenCLstd_Vstoren && number <= OpenCLstd_Vstorea_halfn_r) {
        store_vector(t, s);
        return;
    }
    if (number == OpenCLstd_Shuffle || number == OpenCLstd_Shuffle2)
        shuffle(t, s, result, number == OpenCLstd_Shuffle ? 1 : 2);
    else if (number == OpenCLstd_Printf)
        print(t, s, result);
    else if (number != OpenCLstd_Prefetch)
        call_function(t, s, result);
    charge_for(t, result->count);
}
