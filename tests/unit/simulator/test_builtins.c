// The table of built-in functions, the integer ones, and conversions.
#include <fenv.h>

#include "simulator/calls.h"

#define F(name) #name, OpenCLstd_##name
#define MINUS(n) (0 - (uint64_t)(n))
#define LOWEST (UINT64_C(1) << 63)

START_TEST(every_function_is_there_but_those_of_the_loader)
{
    for (uint32_t n = 0; n < 300; n++) {
        const bool is_expected = (n <= OpenCLstd_Fast_normalize && n != OpenCLstd_Mad) ||
                                 (n >= OpenCLstd_SAbs && n <= OpenCLstd_Popcount) ||
                                 (n >= OpenCLstd_UAbs && n <= OpenCLstd_UMad_hi);
        ck_assert_msg((builtin_find(n) != NULL) == is_expected, "function %u", n);
    }
    ck_assert_ptr_null(builtin_find(UINT32_MAX));
}
END_TEST

static number_type random_type(uint8_t count)
{
    return (number_type){random_below(2), (uint8_t)(8 << random_below(4)), count};
}

// The sanitizers also watch these calls, most of which have types that OpenCL C does not allow.
START_TEST(a_vector_gets_what_its_parts_would_whatever_the_types)
{
    for (int round = 0; round < 20000; round++) {
        const uint32_t number = (uint32_t)random_below(OpenCLstd_UMad_hi + 1);
        const builtin *function = builtin_find(number) ? builtin_find(number) : &builtin_convert;
        const uint8_t count = (uint8_t)(1 + random_below(16));
        builtin_types types = {.is_from_signed = random_below(2),
                               .is_to_signed = random_below(2),
                               .saturates = random_below(2),
                               .rounding = random_below(4)};
        builtin_call call = {.types = &types};
        for (int n = 0; n < 3; n++) {
            types.in[n] = random_below(8) ? random_type(count) : (number_type){0};
            for (int i = 0; i < 16; i++)
                call.in[n][i] = types.in[n].bits ? random_pattern(types.in[n].bits) : 0;
        }
        types.out[0] = random_type(count);
        types.out[1] = random_type(count);
        function->compute(&call);
        if (function->mixes_parts)
            continue;
        const size_t i = random_below(count);
        types.out[0].count = 1;
        const results alone =
            call_with(function, &types, call.in[0][i], call.in[1][i], call.in[2][i]);
        if (alone.first != cut(call.out[0][i], types.out[0].bits) ||
            alone.second != cut(call.out[1][i], types.out[1].bits))
            ck_abort_msg("part %zu of function %u", i, number);
    }
}
END_TEST

// clang-format off
static const struct {
    const char *name;
    uint32_t number;
    unsigned bits;
    uint64_t in[3], result;
} integers[] = {
    {F(SAbs), 8, {MINUS(128)}, 128}, {F(SAbs), 64, {LOWEST}, LOWEST}, {F(SAbs), 32, {MINUS(3)}, 3},
    {F(UAbs), 8, {200}, 200}, {F(SAbs_diff), 64, {LOWEST, INT64_MAX}, UINT64_MAX},
    {F(UAbs_diff), 16, {1, 65535}, 65534},
    {F(SAdd_sat), 8, {100, 100}, 127}, {F(SAdd_sat), 64, {LOWEST, MINUS(1)}, LOWEST},
    {F(UAdd_sat), 64, {UINT64_MAX, 2}, UINT64_MAX}, {F(UAdd_sat), 32, {1, 2}, 3},
    {F(SSub_sat), 16, {0, 0x8000}, 0x7fff}, {F(USub_sat), 32, {1, 2}, 0},
    {F(SHadd), 32, {MINUS(2), 1}, MINUS(1)}, {F(SRhadd), 32, {MINUS(2), 1}, 0},
    {F(UHadd), 64, {UINT64_MAX, 2}, LOWEST}, {F(URhadd), 8, {255, 254}, 255},
    {F(SClamp), 8, {MINUS(9), MINUS(2), 5}, MINUS(2)}, {F(UClamp), 8, {200, 2, 5}, 5},
    {F(SMax), 16, {MINUS(1), 1}, 1}, {F(UMax), 16, {65535, 1}, 65535},
    {F(SMin), 64, {MINUS(1), 1}, MINUS(1)}, {F(UMin), 64, {UINT64_MAX, 1}, 1},
    {F(SMul_hi), 64, {LOWEST, LOWEST}, LOWEST / 2}, {F(SMul_hi), 32, {MINUS(1), 1}, MINUS(1)},
    {F(UMul_hi), 64, {UINT64_MAX, UINT64_MAX}, UINT64_MAX - 1},
    {F(UMul_hi), 32, {0xd2511f53, 0x10000}, 0xd251},
    {F(SMad_hi), 8, {MINUS(128), 4, 1}, MINUS(1)}, {F(UMad_hi), 8, {128, 4, 255}, 1},
    {F(SMad_sat), 64, {LOWEST, MINUS(1), MINUS(5)}, INT64_MAX - 4},
    {F(SMad_sat), 16, {300, MINUS(300), 0}, 0x8000},
    {F(UMad_sat), 64, {UINT64_MAX, UINT64_MAX, UINT64_MAX}, UINT64_MAX}, {F(UMad_sat), 8, {3, 4, 5}, 17},
    {F(Clz), 8, {0}, 8}, {F(Clz), 16, {1}, 15}, {F(Clz), 64, {LOWEST}, 0}, {F(Ctz), 32, {8}, 3},
    {F(Popcount), 16, {MINUS(1)}, 16},
    {F(Rotate), 8, {0x81, 9}, 3}, {F(Rotate), 32, {1, MINUS(1)}, 0x80000000}, {F(Rotate), 64, {5, 64}, 5},
    {F(S_Upsample), 16, {0xff, 1}, 0xff01}, {F(U_Upsample), 64, {1, 2}, 0x100000002},
};
// clang-format on

START_TEST(integer_functions_hold_at_the_ends_of_their_types)
{
    for (size_t i = 0; i < COUNT_OF(integers); i++) {
        const unsigned bits = integers[i].bits;
        const number_type type = integer_type(bits);
        const builtin_types types = {.in = {type, type, type}, .out = {type}};
        const uint64_t *in = integers[i].in;
        const results got = call_with(builtin_find(integers[i].number), &types, cut(in[0], bits),
                                      cut(in[1], bits), cut(in[2], bits));
        ck_assert_msg(got.first == cut(integers[i].result, bits), "%s in %u bits gave %llx",
                      integers[i].name, bits, (unsigned long long)got.first);
    }
}
END_TEST

static uint64_t convert(uint64_t pattern, number_type from, number_type to, rounding mode)
{
    const builtin_types types = {.in = {from}, .out = {to}, .rounding = mode};
    return call_with(&builtin_convert, &types, pattern, 0, 0).first;
}

// A long double holds every number of every type.
static long double value_of(uint64_t pattern, number_type type, bool is_signed)
{
    if (type.is_float)
        return decoded(pattern, type);
    return (long double)pattern -
           (is_signed && pattern >> (type.bits - 1) ? ldexpl(1, type.bits) : 0);
}

static long double as_the_processor_converts(long double exact, const builtin_types *types)
{
    static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
    const number_type to = types->out[0];
    // Volatile keeps the arithmetic between the two changes of mode.
    volatile long double value = exact;
    fesetround(modes[types->rounding]);
    value = !to.is_float    ? nearbyintl(value)
            : to.bits == 32 ? (float)value
                            : (long double)(double)value;
    fesetround(FE_TONEAREST);
    if (to.is_float)
        return value;
    const long double span = ldexpl(1, to.bits), least = types->is_to_signed ? -span / 2 : 0;
    if (types->saturates || types->in[0].is_float)
        return isnan(value) ? 0 : fminl(fmaxl(value, least), least + span - 1);
    const long double rest = fmodl(value, span);
    return rest < least ? rest + span : rest >= least + span ? rest - span : rest;
}

START_TEST(conversions_agree_with_the_processor_in_every_mode)
{
    const number_type all[] = {integer_type(8),  integer_type(16), integer_type(32),
                               integer_type(64), real_type(32),    real_type(64)};
    for (int round = 0; round < 100000; round++) {
        const number_type from = all[random_below(6)], to = all[random_below(6)];
        const builtin_types types = {
            {from}, {to}, random_below(2), random_below(2), random_below(2), random_below(4)};
        uint64_t pattern = random_pattern(from.bits);
        if (from.is_float && random_below(2))
            pattern = encoded((double)(int64_t)random_pattern(64) / 4, from);
        const long double given = value_of(pattern, from, types.is_from_signed);
        const long double expected = as_the_processor_converts(given, &types);
        const long double got = value_of(call_with(&builtin_convert, &types, pattern, 0, 0).first,
                                         to, types.is_to_signed);
        if (to.is_float ? !is_same((double)got, (double)expected) : got != expected)
            ck_abort_msg("%La became %La and not %La, in %u bits and mode %d", given, got, expected,
                         to.bits, types.rounding);
    }
}
END_TEST

static double from_half(uint64_t half)
{
    return decoded(convert(half, real_type(16), real_type(32), ROUND_TO_EVEN), real_type(32));
}

static uint64_t to_half(double value, rounding mode)
{
    return convert(encoded(value, real_type(64)), real_type(64), real_type(16), mode);
}

START_TEST(halves_have_their_values)
{
    ck_assert(from_half(0x3c00) == 1 && from_half(0xc100) == -2.5 && from_half(0x7bff) == 65504);
    ck_assert(from_half(1) == 0x1p-24 && is_same(from_half(0x8000), -0.0));
    ck_assert(from_half(0xfc00) == -INF && isnan(from_half(0x7c01)));
    ck_assert_uint_eq(to_half(NO_NUMBER, ROUND_TO_ZERO), 0x7e00);
    ck_assert_uint_eq(to_half(INF, ROUND_TO_ZERO), 0x7c00);
    ck_assert_uint_eq(to_half(1e9, ROUND_TO_ZERO), 0x7bff);
    ck_assert_uint_eq(to_half(-1e9, ROUND_UP), 0xfbff);
    ck_assert_uint_eq(to_half(-1e-300, ROUND_DOWN), 0x8001);
}
END_TEST

START_TEST(between_any_two_halves_each_mode_takes_its_side)
{
    for (uint64_t low = 0; low < 0x7c00; low++) {
        const uint64_t high = low + 1;
        const double middle = (from_half(low) + fmin(from_half(high), 65536)) / 2;
        const bool holds = to_half(from_half(low), ROUND_UP) == low &&
                           to_half(middle, ROUND_TO_EVEN) == low + low % 2 &&
                           to_half(nextafter(middle, 0), ROUND_TO_EVEN) == low &&
                           to_half(nextafter(middle, INF), ROUND_TO_EVEN) == high &&
                           to_half(middle, ROUND_UP) == high &&
                           to_half(middle, ROUND_DOWN) == low &&
                           to_half(-middle, ROUND_DOWN) == (high | 0x8000) &&
                           to_half(-middle, ROUND_TO_ZERO) == (low | 0x8000);
        if (!holds)
            ck_abort_msg("after the half %x", (unsigned)low);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("simulator/builtins");
    TCase *tests = fixture_case(suite);
    tcase_add_test(tests, every_function_is_there_but_those_of_the_loader);
    tcase_add_test(tests, a_vector_gets_what_its_parts_would_whatever_the_types);
    tcase_add_test(tests, integer_functions_hold_at_the_ends_of_their_types);
    tcase_add_test(tests, conversions_agree_with_the_processor_in_every_mode);
    tcase_add_test(tests, halves_have_their_values);
    tcase_add_test(tests, between_any_two_halves_each_mode_takes_its_side);
    return suite;
}
