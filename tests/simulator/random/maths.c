// The functions that may be off by some units in the last place, and those with a second result.
#include "writer.h"

// Arguments for the functions that the specification bounds loosely or not at all.
#define TAME "(convert_$T(@U % 4000) / 64 + 0.25f)"
#define WHOLE "convert_$T(@B)"

// PoCL 3.1 is thousands of units off in the other parts of a float vector that has a huge angle.
#define ANGLE "(vec_step($T) > 1 && sizeof($E) == 4 ? clamp(#T, ($E)-4e6, ($E)4e6) : @T)"

enum { HALF_ULPS = 8192 };

typedef enum {
    FOR_ALL,
    FOR_FLOATS,
    FOR_POINTS,
    FOR_FLOAT_POINTS,
    NO_DOUBLE_VECTORS // PoCL 3.1 gets their exponents wrong, as 0 for frexp(-2), or never returns
} domain;

// The errors are those of section 7.4. Where it has none, they are those of OpenCL 3.0.
// Adding zero hides the sign of a zero, where PoCL 3.1 does not follow section 7.5.1.
static const struct {
    unsigned ulps;
    domain domain;
    const char *body;
} functions[] = {
    {3, FOR_FLOATS, "return @T / @T;"},
    {3, FOR_FLOATS, "return sqrt(@T);"},
    {4, FOR_ALL, "return acos(@T);"},
    {4, FOR_ALL, "return acosh(@T);"},
    {5, FOR_ALL, "return acospi(@T);"},
    {4, FOR_ALL, "return asin(@T);"},
    {4, FOR_ALL, "return asinh(@T);"},
    {5, FOR_ALL, "return asinpi(@T);"},
    {5, FOR_ALL, "return atan(@T);"},
    {6, FOR_ALL, "return atan2(@T, @T);"},
    {5, FOR_ALL, "return atanh(@T);"},
    {5, FOR_ALL, "return atanpi(@T) + 0;"},
    {6, FOR_ALL, "return atan2pi(@T, @T);"},
    {2, FOR_ALL, "return cbrt(@T);"},
    {4, FOR_ALL, "return cos(" ANGLE ");"},
    {4, FOR_ALL, "return cosh(@T);"},
    {4, FOR_ALL, "return cospi(@T) + 0;"},
    {16, FOR_ALL, "return erf(@T);"},
    {16, FOR_ALL, "return erfc(@T);"},
    {3, FOR_ALL, "return exp(@T);"},
    {3, FOR_ALL, "return exp2(@T);"},
    {3, FOR_ALL, "return exp10(@T);"},
    {3, FOR_ALL, "return expm1(@T);"},
    {4, FOR_ALL, "return hypot(@T, @T);"},
    {3, FOR_ALL, "return log(@T);"},
    {3, FOR_ALL, "return log2(@T);"},
    {3, FOR_ALL, "return log10(@T);"},
    {2, FOR_ALL, "return log1p(@T);"},
    {16, NO_DOUBLE_VECTORS, "return pow(@T, @T);"},
    {16, NO_DOUBLE_VECTORS, "return pown(@T, @I % 40);"},
    {16, NO_DOUBLE_VECTORS, "return powr(@T, @T);"},
    {16, NO_DOUBLE_VECTORS, "return rootn(@T, @I % 40);"},
    {2, FOR_ALL, "return rsqrt(@T);"},
    {4, FOR_ALL, "return sin(" ANGLE ");"},
    {4, FOR_ALL, "return sinh(@T);"},
    {4, FOR_ALL, "return sinpi(@T) + 0;"},
    {5, FOR_ALL, "return tan(" ANGLE ");"},
    {5, FOR_ALL, "return tanh(@T);"},
    {6, FOR_ALL, "return tanpi(@T) + 0;"},
    {16, FOR_ALL, "return tgamma(@T) + 0;"},
    {16, FOR_ALL, "return lgamma(" TAME " + 3);"},
    {2, FOR_ALL, "return degrees(@T);"},
    {2, FOR_ALL, "return radians(@T);"},
    {16, FOR_ALL, "return smoothstep(($T)-100, ($T)100, " WHOLE ");"},
    {1, FOR_ALL, "return ldexp(@T, @I % 300);"}, // PoCL 3.1 rounds a denormal result twice
    {1, FOR_ALL, "return ldexp(@T, @C);"},
    {0, FOR_ALL, "return nan(@U);"},

    {4, FOR_ALL, "$T c; return sincos(" ANGLE ", &c);"},
    {4, FOR_ALL, "$T c; sincos(" ANGLE ", &c); return c;"},
    {0, FOR_ALL, "$T whole; return fract(@T, &whole) + 0;"},
    {0, FOR_ALL, "$T whole; fract(@T, &whole); return whole;"},
    {0, FOR_ALL, "$T whole; return modf(@T, &whole);"},
    {0, FOR_ALL, "$T whole[2]; modf(@T, whole + id % 2); return whole[id % 2];"},
    {0, FOR_ALL, "$I e; return frexp(@T, &e);"},
    {0, NO_DOUBLE_VECTORS, "$I e; frexp(@T, &e); return convert_$T(e);"},
    {0, NO_DOUBLE_VECTORS, "$I q; return remquo(@T, @T, &q);"},
    {0, NO_DOUBLE_VECTORS,
     "$I q; remquo(finite_$T(@T), " TAME ", &q); return convert_$T(q % 128);"},
    {0, FOR_ALL, "$I s; lgamma_r(" WHOLE " / 4 + 0.125f, &s); return convert_$T(s);"},

    {4, FOR_POINTS, "return length(" WHOLE ");"},
    {8, FOR_POINTS, "return distance(" WHOLE ", " WHOLE ");"},
    {6, FOR_POINTS, "return normalize(" WHOLE ");"},
    {HALF_ULPS, FOR_FLOAT_POINTS, "return fast_length(" WHOLE ");"},
    {HALF_ULPS, FOR_FLOAT_POINTS, "return fast_distance(" WHOLE ", " WHOLE ");"},
    {HALF_ULPS, FOR_FLOAT_POINTS, "return fast_normalize(" WHOLE ");"},
};

// Each comes as half_NAME and as native_NAME.
static const char *const rough_calls[] = {"cos(" TAME ")",
                                          "sin(" TAME ")",
                                          "tan(" TAME ")",
                                          "exp(" TAME ")",
                                          "exp2(" TAME ")",
                                          "exp10(" TAME " / 2)",
                                          "log(" TAME ")",
                                          "log2(" TAME ")",
                                          "log10(" TAME ")",
                                          "recip(" TAME ")",
                                          "rsqrt(" TAME ")",
                                          "sqrt(" TAME ")",
                                          "divide(" TAME ", " TAME ")",
                                          "powr(" TAME ", " TAME " / 8)"};

const char *write_maths(writer *w)
{
    statement *s = w->statement;
    s->result = (type){FLOAT, draw_count(w)};
    if (one_in(w, 6)) {
        s->ulps = HALF_ULPS;
        const char *kind = one_in(w, 2) ? "half" : "native";
        const char *call = DRAW_FROM(w, rough_calls);
        return expand(w, s->result, text_format(w->pool, "return %s_%s;", kind, call));
    }
    unsigned i = draw_below(w, COUNT_OF(functions));
    domain d = functions[i].domain;
    if ((d == FOR_ALL || d == FOR_POINTS) && one_in(w, 2))
        s->result.element = DOUBLE;
    if (d == NO_DOUBLE_VECTORS && one_in(w, 2))
        s->result = (type){DOUBLE, 1};
    if (d == FOR_POINTS || d == FOR_FLOAT_POINTS)
        s->result.count = 1 + draw_below(w, 4);
    s->ulps = functions[i].ulps;
    return expand(w, s->result, functions[i].body);
}
