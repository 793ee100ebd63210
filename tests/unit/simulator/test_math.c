// The math, common and geometric functions.
#include "simulator/calls.h"

#define F(name) #name, OpenCLstd_##name

static builtin_types types_of(uint32_t number, unsigned bits)
{
    const number_type real = real_type(bits), integer = integer_type(32);
    builtin_types types = {.in = {real, real, real}, .out = {real, real}};
    if (number == OpenCLstd_Ldexp || number == OpenCLstd_Pown || number == OpenCLstd_Rootn)
        types.in[1] = integer;
    if (number == OpenCLstd_Frexp || number == OpenCLstd_Lgamma_r || number == OpenCLstd_Remquo)
        types.out[1] = integer;
    if (number == OpenCLstd_Ilogb)
        types.out[0] = integer;
    return types;
}

static double evaluate(uint32_t number, unsigned bits, const double in[3], double *second)
{
    const builtin_types t = types_of(number, bits);
    const results got = call_with(builtin_find(number), &t, encoded(in[0], t.in[0]),
                                  encoded(in[1], t.in[1]), encoded(in[2], t.in[2]));
    *second = decoded(got.second, t.out[1]);
    return decoded(got.first, t.out[0]);
}

// clang-format off
static const struct {
    const char *name;
    uint32_t number;
    double in[3], result, second;
} exact[] = {
    {F(Acospi), {1}, 0, 0}, {F(Acospi), {-1}, 1, 0}, {F(Acospi), {2}, NO_NUMBER, 0},
    {F(Asinpi), {-0.0}, -0.0, 0}, {F(Atanpi), {-INF}, -0.5, 0},
    {F(Atan2pi), {-0.0, -0.0}, -1, 0}, {F(Atan2pi), {INF, -INF}, 0.75, 0},
    {F(Atan2pi), {-INF, INF}, -0.25, 0}, {F(Cbrt), {-27}, -3, 0},
    {F(Sinpi), {3}, 0, 0}, {F(Sinpi), {-3}, -0.0, 0}, {F(Sinpi), {-0.0}, -0.0, 0},
    {F(Sinpi), {1.5}, -1, 0}, {F(Sinpi), {INF}, NO_NUMBER, 0},
    {F(Cospi), {-1.5}, 0, 0}, {F(Cospi), {7}, -1, 0}, {F(Cospi), {0x1p100}, 1, 0},
    {F(Tanpi), {1}, -0.0, 0}, {F(Tanpi), {-1}, 0, 0}, {F(Tanpi), {-2}, -0.0, 0},
    {F(Tanpi), {2.5}, INF, 0}, {F(Tanpi), {-0.5}, -INF, 0},
    {F(Ceil), {-0.5}, -0.0, 0}, {F(Floor), {-0.5}, -1, 0}, {F(Trunc), {-1.5}, -1, 0},
    {F(Rint), {2.5}, 2, 0}, {F(Round), {2.5}, 3, 0},
    {F(Fabs), {-0.0}, 0, 0}, {F(Copysign), {2, -0.0}, -2, 0},
    {F(Exp10), {3}, 1000, 0}, {F(Exp10), {-INF}, 0, 0},
    {F(Fdim), {1, 3}, 0, 0}, {F(Fdim), {3, NO_NUMBER}, NO_NUMBER, 0},
    {F(Fmax), {NO_NUMBER, -1}, -1, 0}, {F(Fmax), {-1, NO_NUMBER}, -1, 0}, {F(Fmax), {1, 2}, 2, 0},
    {F(Fmin), {NO_NUMBER, 1}, 1, 0}, {F(Fmin), {1, NO_NUMBER}, 1, 0}, {F(Fmin), {2, 1}, 1, 0},
    {F(Maxmag), {-3, 2}, -3, 0}, {F(Maxmag), {-2, 2}, 2, 0},
    {F(Minmag), {-3, 2}, 2, 0}, {F(Minmag), {2, -2}, -2, 0},
    {F(Fma), {2, 3, 4}, 10, 0}, {F(Fmod), {-7, 2}, -1, 0}, {F(Remainder), {7, 2}, -1, 0},
    {F(Fract), {-1.25}, 0.75, -2}, {F(Fract), {-INF}, -0.0, -INF}, {F(Fract), {-0.0}, -0.0, -0.0},
    {F(Fract), {NO_NUMBER}, NO_NUMBER, NO_NUMBER},
    {F(Frexp), {-0.09375}, -0.75, -3}, {F(Frexp), {INF}, INF, 0},
    {F(Modf), {-3}, -0.0, -3}, {F(Modf), {INF}, 0, INF}, {F(Modf), {2.5}, 0.5, 2},
    {F(Hypot), {NO_NUMBER, -INF}, INF, 0},
    {F(Ilogb), {0}, INT32_MIN, 0}, {F(Ilogb), {NO_NUMBER}, INT32_MAX, 0},
    {F(Ilogb), {0x1p-140}, -140, 0}, {F(Logb), {0x1p-140}, -140, 0},
    {F(Ldexp), {3, -2}, 0.75, 0}, {F(Ldexp), {1, INT32_MAX}, INF, 0},
    {F(Lgamma), {2}, 0, 0}, {F(Lgamma_r), {1}, 0, 1}, {F(Lgamma_r), {-2}, INF, 0},
    {F(Nextafter), {0, -0.0}, -0.0, 0},
    {F(Pow), {NO_NUMBER, 0}, 1, 0}, {F(Pown), {-2, -3}, -0.125, 0}, {F(Pown), {-0.0, -1}, -INF, 0},
    {F(Pown), {-1, INT32_MAX}, -1, 0},
    {F(Powr), {-2, 2}, NO_NUMBER, 0}, {F(Powr), {0, 0}, NO_NUMBER, 0}, {F(Powr), {-0.0, -1}, INF, 0},
    {F(Powr), {1, INF}, NO_NUMBER, 0}, {F(Powr), {INF, 0}, NO_NUMBER, 0},
    {F(Powr), {1, NO_NUMBER}, NO_NUMBER, 0}, {F(Native_powr), {4, 1.5}, 8, 0},
    {F(Rootn), {-8, 3}, -2, 0}, {F(Rootn), {-4, 2}, NO_NUMBER, 0}, {F(Rootn), {4, 0}, NO_NUMBER, 0},
    {F(Rootn), {-0.0, -3}, -INF, 0}, {F(Rootn), {-0.0, 2}, 0, 0},
    {F(Remquo), {201, 2}, 1, 100}, {F(Remquo), {-1003, 4}, 1, -123}, {F(Remquo), {5, INF}, 5, 0},
    {F(Remquo), {5, 0}, NO_NUMBER, 0},
    {F(Sincos), {-0.0}, -0.0, 1}, {F(Half_divide), {1, 4}, 0.25, 0}, {F(Native_recip), {-0.0}, -INF, 0},
    {F(FClamp), {5, 1, 3}, 3, 0}, {F(FClamp), {NO_NUMBER, 1, 3}, 1, 0}, {F(Mix), {2, 6, 0.25}, 3, 0},
    {F(FMax_common), {1, 2}, 2, 0}, {F(FMin_common), {1, 2}, 1, 0},
    {F(Step), {2, 1}, 0, 0}, {F(Step), {2, 2}, 1, 0},
    {F(Smoothstep), {0, 4, 1}, 0.15625, 0}, {F(Smoothstep), {0, 4, 9}, 1, 0},
    {F(Sign), {-7}, -1, 0}, {F(Sign), {-0.0}, -0.0, 0}, {F(Sign), {NO_NUMBER}, 0, 0},
};
// clang-format on

START_TEST(exact_and_special_values_are_as_specified)
{
    for (size_t i = 0; i < COUNT_OF(exact); i++)
        for (unsigned bits = 32; bits <= 64; bits *= 2) {
            double second;
            const double result = evaluate(exact[i].number, bits, exact[i].in, &second);
            ck_assert_msg(is_same(result, exact[i].result) && is_same(second, exact[i].second),
                          "%s(%g, %g) in %u bits gave %g and %g", exact[i].name, exact[i].in[0],
                          exact[i].in[1], bits, result, second);
        }
}
END_TEST

START_TEST(the_last_place_is_that_of_the_type)
{
    double second;
    ck_assert(evaluate(OpenCLstd_Fract, 32, (double[3]){-1e-30}, &second) == 0x1.fffffep-1);
    ck_assert(evaluate(OpenCLstd_Fract, 64, (double[3]){-1e-30}, &second) == 1 - 0x1p-53);
    ck_assert(evaluate(OpenCLstd_Nextafter, 32, (double[3]){0, -1}, &second) == -0x1p-149);
    ck_assert(evaluate(OpenCLstd_Nextafter, 32, (double[3]){-1, 0}, &second) == -1 + 0x1p-24);
    ck_assert(evaluate(OpenCLstd_Nextafter, 64, (double[3]){INF, 0}, &second) == DBL_MAX);
    // The product lies halfway between two floats, and a double would lose the addend.
    const double tie[] = {1 + 0x1p-12, 1 + 0x1p-12, 0x1p-100};
    ck_assert(evaluate(OpenCLstd_Fma, 32, tie, &second) == 1 + 0x1p-11 + 0x1p-23);
}
END_TEST

START_TEST(a_nan_has_the_same_bits_on_every_processor)
{
    const builtin_types t = types_of(OpenCLstd_Sqrt, 32);
    ck_assert_uint_eq(call_with(builtin_find(OpenCLstd_Sqrt), &t, 0xbf800000, 0, 0).first,
                      0x7fc00000);
    ck_assert_uint_eq(call_with(builtin_find(OpenCLstd_Nan), &t, 5, 0, 0).first, 0x7fc00005);
}
END_TEST

static long double true_sinpi(long double x)
{
    const long double whole = rintl(x);
    return sinl(M_PIl * (x - whole)) * (fmodl(whole, 2) == 0 ? 1 : -1);
}

static long double true_cospi(long double x)
{
    return true_sinpi(0.5L - fabsl(fmodl(x, 2)));
}

// Each row has the error that the specification allows, in ulp.
// clang-format off
#define BOUNDS(X) \
    X(Acos, 4, acosl(x)) X(Acosh, 4, acoshl(x)) X(Acospi, 5, acosl(x) / M_PIl) \
    X(Asin, 4, asinl(x)) X(Asinh, 4, asinhl(x)) X(Asinpi, 5, asinl(x) / M_PIl) \
    X(Atan, 5, atanl(x)) X(Atanh, 5, atanhl(x)) X(Atanpi, 5, atanl(x) / M_PIl) \
    X(Atan2, 6, atan2l(x, y)) X(Atan2pi, 6, atan2l(x, y) / M_PIl) X(Cbrt, 2, cbrtl(x)) \
    X(Cos, 4, cosl(x)) X(Cosh, 4, coshl(x)) X(Cospi, 4, true_cospi(x)) \
    X(Sin, 4, sinl(x)) X(Sinh, 4, sinhl(x)) X(Sinpi, 4, true_sinpi(x)) X(Sincos, 4, sinl(x)) \
    X(Tan, 5, tanl(x)) X(Tanh, 5, tanhl(x)) \
    X(Tanpi, 6, true_cospi(x) == 0 ? 0.5L / (1 - fmodl(fabsl(x), 2)) / copysignl(0, x) \
                                   : true_sinpi(x) / true_cospi(x)) \
    X(Erf, 16, erfl(x)) X(Erfc, 16, erfcl(x)) X(Tgamma, 16, tgammal(x)) \
    X(Exp, 3, expl(x)) X(Exp2, 3, exp2l(x)) X(Exp10, 3, exp10l(x)) X(Expm1, 3, expm1l(x)) \
    X(Log, 3, logl(x)) X(Log2, 3, log2l(x)) X(Log10, 3, log10l(x)) X(Log1p, 2, log1pl(x)) \
    X(Hypot, 4, hypotl(x, y)) X(Pow, 16, powl(x, y)) \
    X(Sqrt, 0.501, sqrtl(x)) X(Rsqrt, 2, 1 / sqrtl(x)) \
    X(Degrees, 2, x * 180 / M_PIl) X(Radians, 2, x * M_PIl / 180) \
    X(Native_exp, 3, expl(x)) X(Half_log2, 3, log2l(x))
#define DEFINE_TRUTH(name, ulp, expression) \
    static long double truth_##name(long double x, long double y) { (void)y; return expression; }
#define BOUND_ROW(name, ulp, expression) {#name, OpenCLstd_##name, ulp, truth_##name},
// clang-format on

BOUNDS(DEFINE_TRUTH)

static const struct {
    const char *name;
    uint32_t number;
    double ulp;
    long double (*truth)(long double x, long double y);
} bounds[] = {BOUNDS(BOUND_ROW)};

static double random_real(unsigned bits)
{
    const double moderate = ldexp((double)(int64_t)random_bits(), (int)random_below(14) - 68);
    const number_type type = real_type(bits);
    return decoded(random_below(2) ? random_pattern(bits) : encoded(moderate, type), type);
}

static bool is_within(double result, long double truth, unsigned bits, double ulp)
{
    const double nearest = bits == 32 ? (double)(float)truth : (double)truth;
    if (!isfinite(nearest))
        return is_same(result, nearest);
    const int lowest = bits == 32 ? -126 : -1022, exponent = ilogbl(truth);
    const int last_place = (exponent > lowest ? exponent : lowest) - (bits == 32 ? 23 : 52);
    return fabsl(result - truth) <= ldexpl(ulp, last_place);
}

START_TEST(errors_are_within_the_specification)
{
    for (size_t i = 0; i < COUNT_OF(bounds); i++)
        for (int round = 0; round < 4000; round++) {
            const unsigned bits = round % 2 ? 32 : 64;
            const double in[3] = {random_real(bits), random_real(bits)};
            if (isnan(in[0]) || isnan(in[1]))
                continue;
            double second;
            const double result = evaluate(bounds[i].number, bits, in, &second);
            if (!is_within(result, bounds[i].truth(in[0], in[1]), bits, bounds[i].ulp))
                ck_abort_msg("%s(%a, %a) in %u bits gave %a", bounds[i].name, in[0], in[1], bits,
                             result);
        }
}
END_TEST

START_TEST(a_root_of_a_large_number_is_as_exact_as_any)
{
    for (int round = 0; round < 2000; round++) {
        const double x = random_real(64);
        double second;
        const double root = evaluate(OpenCLstd_Rootn, 64, (double[3]){x, 3}, &second);
        if (!is_within(root, cbrtl(x), 64, 16))
            ck_abort_msg("rootn(%a, 3) gave %a", x, root);
    }
}
END_TEST

// clang-format off
static const struct {
    const char *name;
    uint32_t number; // 0 for dot
    uint8_t count, result_count;
    double a[4], b[4], result[4];
} geometry[] = {
    {"Dot", 0, 4, 1, {1, 2, 3, 4}, {5, 6, 7, 8}, {70}},
    {F(Cross), 4, 4, {1, 2, 3, 9}, {4, 5, 6, 9}, {-3, 6, -3, 0}},
    {F(Length), 3, 1, {2, -3, 6, 9}, {0}, {7}},
    {F(Length), 2, 1, {0x3p1000, 0x4p1000}, {0}, {0x5p1000}},
    {F(Length), 2, 1, {0x3p-1070, 0x4p-1070}, {0}, {0x5p-1070}},
    {F(Fast_length), 1, 1, {-2}, {0}, {2}},
    {F(Distance), 2, 1, {4, 6}, {1, 2}, {5}},
    {F(Normalize), 2, 2, {0x3p-1070, -0x4p-1070}, {0}, {0.6, -0.8}},
    {F(Normalize), 2, 2, {0, -0.0}, {0}, {0, -0.0}},
    {F(Normalize), 2, 2, {-INF, -5}, {0}, {-1, -0.0}},
    {F(Normalize), 2, 2, {INF, NO_NUMBER}, {0}, {NO_NUMBER, NO_NUMBER}},
};
// clang-format on

START_TEST(geometry_holds_at_every_scale)
{
    const number_type in = {true, 64, geometry[_i].count};
    const builtin_types types = {.in = {in, in}, .out = {{true, 64, geometry[_i].result_count}}};
    const builtin *function =
        geometry[_i].number ? builtin_find(geometry[_i].number) : &builtin_dot;
    builtin_call call = {.types = &types};
    memcpy(call.in[0], geometry[_i].a, sizeof geometry[_i].a);
    memcpy(call.in[1], geometry[_i].b, sizeof geometry[_i].b);
    function->compute(&call);
    ck_assert(function->mixes_parts);
    for (unsigned i = 0; i < types.out[0].count; i++)
        ck_assert_msg(is_same(decoded(call.out[0][i], in), geometry[_i].result[i]),
                      "part %u of %s is %g", i, geometry[_i].name, decoded(call.out[0][i], in));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("simulator/math");
    TCase *tests = fixture_case(suite);
    tcase_add_test(tests, exact_and_special_values_are_as_specified);
    tcase_add_test(tests, the_last_place_is_that_of_the_type);
    tcase_add_test(tests, a_nan_has_the_same_bits_on_every_processor);
    tcase_add_test(tests, errors_are_within_the_specification);
    tcase_add_test(tests, a_root_of_a_large_number_is_as_exact_as_any);
    add_table_test(tests, geometry_holds_at_every_scale, geometry);
    return suite;
}
