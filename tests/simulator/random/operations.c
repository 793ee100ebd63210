// The operators and built-in functions whose results are exact, with operands kept where they are
// defined. Adding zero hides the sign of a zero where that is open. writer.h explains the patterns.
#include "writer.h"

#define ONLY(element) (1U << (element))

enum {
    SIGNED = ONLY(CHAR) | ONLY(SHORT) | ONLY(INT) | ONLY(LONG),
    UNSIGNED = SIGNED << 1,
    INTEGER = SIGNED | UNSIGNED,
    REAL = ONLY(FLOAT) | ONLY(DOUBLE),
    ANY = INTEGER | REAL,
    BYTE = ONLY(CHAR) | ONLY(UCHAR),
    PROMOTED = BYTE | ONLY(SHORT) | ONLY(USHORT),
    TRUTH = ONLY(INT) | ONLY(LONG), // what a test of reals gives
};

// Sets of counts.
enum {
    SCALAR = 1 << 1,
    POWER = 1 << 2 | 1 << 4 | 1 << 8 | 1 << 16,
    VECTOR = POWER | 1 << 3,
    ALL = SCALAR | VECTOR,
    CROSSED = 1 << 3 | 1 << 4
};

static const struct {
    unsigned elements, counts;
    const char *pattern;
} operations[] = {
    // Arithmetic. Signed results can reach the ends of their range, and never pass them.
    {UNSIGNED | REAL, ALL, "@T + @T"},
    {UNSIGNED | REAL, ALL, "@T - @T"},
    {UNSIGNED | REAL, ALL, "-@T"},
    {UNSIGNED | REAL, VECTOR, "@T * @T"},
    {UNSIGNED | REAL, VECTOR, "@E * @T - @E"},
    {ANY & ~(ONLY(USHORT) | TRUTH), SCALAR, "@T * @T"},
    {PROMOTED, SCALAR, "@T + @T - @K"},
    {SIGNED, ALL, "(@T >> 1) + (@T >> 1)"},
    {SIGNED, ALL, "(@T >> 1) - (@T >> 1)"},
    {SIGNED, ALL, "(@T >> $h) * (@T >> $h)"},
    {SIGNED, ALL, "-(@T | ($T)1)"},
    {INTEGER, ALL, "(@T >> 1) / (@T | ($T)1)"},
    {INTEGER, ALL, "(@T >> 1) % (@T | ($T)1)"},
    {INTEGER, ALL, "@T / ((@T & ($T)~1) | ($T)2)"},
    {INTEGER, ALL, "@T % ((@T & ($T)62) | ($T)2)"},
    {ONLY(DOUBLE), ALL, "@T / @T"},
    {ONLY(DOUBLE), ALL, "sqrt(@T)"},

    // Bits
    {INTEGER, ALL, "@T & @T"},
    {INTEGER, ALL, "@T | @T"},
    {INTEGER, ALL, "@T ^ @T"},
    {INTEGER, ALL, "~@T"},
    {INTEGER, ALL, "@T << @T"},
    {INTEGER, ALL, "@T >> @T"},
    {INTEGER, ALL, "@T << @E"},
    {INTEGER, SCALAR, "@T >> @A"},

    // Comparisons and choices
    {SIGNED, ALL, "@K < @K"},
    {SIGNED, ALL, "@K <= @K"},
    {SIGNED, ALL, "@K > @K"},
    {SIGNED, ALL, "@K >= @K"},
    {SIGNED, ALL, "@K == @K"},
    {SIGNED, ALL, "@K != @K"},
    {SIGNED, ALL, "@T && @T"},
    {SIGNED, ALL, "@U || @U"},
    {SIGNED, ALL, "!@U"},
    {INTEGER, SCALAR, "(@R < @R && @A > @A) || !@R"},
    {INTEGER, SCALAR, "(bool)@K"},
    {ANY, ALL, "@C < @C ? @T : @T"},
    {ANY, VECTOR, "@K < @K ? @T : @T"},
    {ANY, ALL, "((void)@A, @T)"},
    {ANY, ALL, "select(@T, @T, @S)"},
    {ANY, ALL, "select(@T, @T, @U)"},
    {INTEGER, ALL, "bitselect(@T, @T, @T)"},
    {REAL, ALL, "bitselect(#T, #T, #T)"},
    {SIGNED, SCALAR, "any(@V)"},
    {SIGNED, SCALAR, "all(@V)"},
    {SIGNED, SCALAR, "any(@T) + 2 * all(@T)"},
    {TRUTH, ALL, "isequal(@F, @F)"},
    {TRUTH, ALL, "isnotequal(@F, @F)"},
    {TRUTH, ALL, "isgreater(@F, @F)"},
    {TRUTH, ALL, "isgreaterequal(@F, @F)"},
    {TRUTH, ALL, "isless(@F, @F)"},
    {TRUTH, ALL, "islessequal(@F, @F)"},
    {TRUTH, ALL, "islessgreater(@F, @F)"},
    {TRUTH, ALL, "isordered(@F, @F)"},
    {TRUTH, ALL, "isunordered(@F, @F)"},
    {TRUTH, ALL, "isfinite(@F)"},
    {TRUTH, ALL, "isinf(@F)"},
    {TRUTH, ALL, "isnan(@F)"},
    {TRUTH, ALL, "isnormal(@F)"},
    {TRUTH, ALL, "signbit(#F)"},

    // Vectors
    {ANY, ALL, "@V$s"},
    {ANY, ALL, "@V$s"},
    {ANY, VECTOR, "($T)($l)"},
    {ANY, VECTOR, "($T)(@E)"},
    {ANY, POWER, "shuffle(@P, @U)"},
    {ANY, POWER, "shuffle2(@P, @P, @U)"},
    {INTEGER, SCALAR, "vec_step($V) + sizeof($V)"},

    // Conversions
    {ANY, SCALAR, "@A"},
    {REAL, SCALAR, "@R"},
    {INTEGER, SCALAR, "fmod(fabs(finite_$R(@R)), 127)"},
    {SIGNED, SCALAR, "fmod(finite_$R(@R), 128)"},
    {ANY, ALL, "convert_$T$r(@A)"},
    {REAL, ALL, "convert_$T$r(@A)"},
    {REAL, ALL, "convert_$T$r(@R)"},
    {INTEGER, ALL, "convert_$T_sat$r(@A)"},
    {INTEGER, ALL, "convert_$T_sat$r(@R)"},
    {INTEGER, ALL, "convert_$T_sat$r(@R)"},
    {SIGNED, ALL, "convert_$T$r(clamp(#R, ($R)-128, ($R)127))"},
    {INTEGER, ALL, "as_$T(#K)"},
    {INTEGER, ALL, "as_$T(@Z)"},
    {REAL, ALL, "number_$T(as_$T(@Z))"}, // a signalling NaN may be treated in two ways

    // Integer functions
    {UNSIGNED, ALL, "abs(@S)"},
    {UNSIGNED, ALL, "abs(@T)"},
    {UNSIGNED, ALL,
     "abs_diff(@S | ($S)1, @S | ($S)1)"}, // PoCL 3.1 negates it for a literal LONG_MIN
    {UNSIGNED, ALL, "abs_diff(@T, @T)"},
    {INTEGER, ALL, "add_sat(@T, @T)"},
    {INTEGER, ALL, "sub_sat(@T, @T)"},
    {INTEGER, ALL, "hadd(@T, @T)"},
    {INTEGER, ALL, "rhadd(@T, @T)"},
    {INTEGER, ALL, "clamp(@T, min(@T, ($T)9), max(@T, ($T)9))"},
    {INTEGER, ALL, "clamp(@T, min(@E, ($E)9), max(@E, ($E)9))"},
    {INTEGER, ALL, "clz(@T)"},
    {INTEGER, ALL, "popcount(@T)"},
    {INTEGER, ALL, "mul_hi(@T, @T)"},
    {UNSIGNED, ALL, "mad_hi(@T, @T, @T)"},
    {SIGNED, ALL, "mad_hi(@T, @T, ($T)(@T >> 2))"},
    {INTEGER, ALL, "mad_sat(@T, @T, @T)"},
    {INTEGER, ALL, "max(@T, @T)"},
    {INTEGER, ALL, "min(@T, @T)"},
    {INTEGER, ALL, "max(@T, @E)"},
    {INTEGER, ALL, "rotate(@T, @T)"},
    {INTEGER & ~BYTE, ALL, "upsample(@H, @G)"},
    {ONLY(UINT), ALL, "mul24(@T >> 8, @T >> 8)"},
    {ONLY(UINT), ALL, "mad24(@T >> 8, @T >> 8, @T)"},
    {ONLY(INT), ALL, "mul24(@T >> 8, @T >> 24)"},
    {ONLY(INT), ALL, "mad24(@T >> 24, @T >> 8, @T >> 2)"},

    // Real functions
    {REAL, ALL, "ceil(@T)"},
    {REAL, ALL, "floor(@T)"},
    {REAL, ALL, "trunc(@T)"},
    {REAL, ALL, "rint(@T)"},
    {REAL, ALL, "round(@T)"},
    {REAL, ALL, "fabs(@T)"},
    {REAL, ALL, "copysign(@T, #T)"},
    {REAL, ALL, "fdim(@T, @T)"},
    {REAL, ALL, "fma(@T, @T, @T)"},
    {REAL, ALL, "fmax(@T, @T) + 0"},
    {REAL, ALL, "fmin(@T, @T) + 0"},
    {REAL, ALL, "fmin(@T, @E) + 0"},
    {REAL, ALL, "maxmag(@T, @T) + 0"},
    {REAL, ALL, "minmag(@T, @T) + 0"},
    {REAL, ALL, "max(finite_$T(@T), finite_$T(@T)) + 0"},
    {REAL, ALL, "min(finite_$T(@T), finite_$E(@E)) + 0"},
    {REAL, ALL, "clamp(@T, -fabs(#T), fabs(#T)) + 0"},
    {REAL, SCALAR, "fmod(@T, @T)"},
    {REAL, SCALAR, "remainder(@T, @T)"},
    // PoCL 3.1 may never return from these on vectors of doubles.
    {ONLY(FLOAT), VECTOR, "fmod(@T, @T)"},
    {ONLY(FLOAT), VECTOR, "remainder(@T, @T)"},
    {REAL, ALL, "nextafter(@T, @T)"},
    {REAL, ALL, "ldexp(@T, @I & 255)"},
    {REAL, ALL, "logb(@T)"},
    {REAL, ALL, "sign(@T)"},
    {REAL, ALL, "step(#T, #T)"},
    {REAL, ALL, "step(#E, #T)"},
    {ONLY(INT), ALL, "ilogb(nextafter(fabs(finite_$R(@R)), ($R)1))"},

    // These may round as they like, so they get small whole numbers.
    {REAL, ALL, "mad(convert_$T(@B), convert_$T(@B), convert_$T(@B)) + 0"},
    {REAL, ALL, "mix(convert_$T(@B), convert_$T(@B), ($T)((@D & 7) * 0.125f)) + 0"},
    {REAL, SCALAR, "dot(rint(clamp(@Q, ($E)-99, ($E)99)), rint(clamp(@Q, ($E)-99, ($E)99))) + 0"},
    {REAL, CROSSED, "cross(convert_$T(@B), convert_$T(@B)) + 0"},
};

const char *draw_operation(writer *w, type t)
{
    for (;;) {
        unsigned i = draw_below(w, COUNT_OF(operations));
        if (operations[i].elements >> t.element & operations[i].counts >> t.count & 1)
            return operations[i].pattern;
    }
}
