// Types, and random choices of them and of their values.
#include <float.h>
#include <math.h>
#include <string.h>

#include "writer.h"

unsigned element_bytes(element e)
{
    return is_real(e) ? 4U << (e - FLOAT) : 1U << (e / 2);
}

bool is_real(element e)
{
    return e >= FLOAT;
}

size_t type_bytes(type t)
{
    return (size_t)element_bytes(t.element) * (t.count == 3 ? 4 : t.count);
}

const char *type_name(pool *p, type t)
{
    static const char *const names[] = {"char", "uchar", "short", "ushort", "int",
                                        "uint", "long",  "ulong", "float",  "double"};
    return t.count == 1 ? names[t.element] : text_format(p, "%s%u", names[t.element], t.count);
}

// SplitMix64.
uint64_t draw(writer *w)
{
    uint64_t x = w->random += 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

unsigned draw_below(writer *w, size_t limit)
{
    return (unsigned)(draw(w) % limit);
}

bool one_in(writer *w, unsigned chances)
{
    return draw_below(w, chances) == 0;
}

unsigned draw_count(writer *w)
{
    static const unsigned counts[] = {1, 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 8, 16};
    return DRAW_FROM(w, counts);
}

type draw_type(writer *w)
{
    element e = one_in(w, 8) ? FLOAT : (element)draw_below(w, ELEMENTS);
    return (type){e, draw_count(w)};
}

type draw_small_type(writer *w)
{
    type t = draw_type(w);
    return (type){t.element, t.count > 4 ? 1 : t.count};
}

static uint64_t draw_integer(writer *w, unsigned bits)
{
    uint64_t nudge = (uint64_t)draw_below(w, 3) - 1;
    uint64_t value = draw(w);
    switch (draw_below(w, 8)) {
    case 0:
        return nudge;
    case 1:
        return (UINT64_C(1) << (bits - 1)) + nudge;
    case 2:
        return (UINT64_C(1) << value % bits) + nudge;
    case 3:
        return value % 41 - 20;
    case 4:
        return value >> (63 - draw_below(w, bits));
    default:
        return value;
    }
}

static double draw_real(writer *w, element e)
{
    // Among them the ends of half, of float and of the integers, and ties between their values.
    static const double edges[] = {0,
                                   0,
                                   1,
                                   1,
                                   2,
                                   0.5,
                                   INFINITY,
                                   NAN,
                                   FLT_MAX,
                                   FLT_MIN,
                                   0x1p-149,
                                   DBL_MAX,
                                   DBL_MIN,
                                   0x1p-1074,
                                   65504,
                                   65520,
                                   0x1p-14,
                                   0x1p-24,
                                   0x1p-25,
                                   127.5,
                                   255.5,
                                   32767.5,
                                   65535.5,
                                   0x1p23,
                                   0x1p31,
                                   0x1p32,
                                   0x1p31 - .5,
                                   0x1p52,
                                   0x1p63,
                                   0x1p64,
                                   M_PI,
                                   0x1.002p0,
                                   0x1.000001p0,
                                   0x1.fffffep-2};
    double sign = one_in(w, 2) ? 1 : -1;
    double fraction = ldexp((double)(draw(w) >> 11), -53);
    int widest = e == FLOAT ? 150 : 1075;
    switch (draw_below(w, 8)) {
    case 0:
        return sign * DRAW_FROM(w, edges);
    case 1:
        return sign * draw_below(w, 40) / 4;
    case 2:
        return sign * ldexp(fraction, (int)draw_below(w, 2 * (size_t)widest - 21) - widest);
    case 3:
        return sign * ldexp(fraction, (int)draw_below(w, 96) - 28);
    case 4:
        return sign * fraction;
    default:
        return sign * ldexp(fraction, (int)draw_below(w, 8));
    }
}

uint64_t draw_value(writer *w, element e)
{
    unsigned bits = 8 * element_bytes(e);
    if (!is_real(e))
        return draw_integer(w, bits) & UINT64_MAX >> (64 - bits);
    double wide = draw_real(w, e);
    float narrow = (float)wide;
    uint64_t value = 0;
    memcpy(&value, e == FLOAT ? (void *)&narrow : (void *)&wide, bits / 8);
    return value;
}

const char *draw_literal(writer *w, element e)
{
    const char *name = type_name(w->pool, (type){e, 1});
    if (!is_real(e))
        return text_format(w->pool, "(%s)%#llxUL", name, (unsigned long long)draw_value(w, e));
    double value = draw_real(w, e);
    if (!isfinite(value)) // PoCL 3.1's NAN is no constant expression
        return text_format(w->pool, "(%s)%s", name, isnan(value) ? "(0.0f / 0.0f)" : "INFINITY");
    if (e == FLOAT && fabs(value) > FLT_MAX)
        return "FLT_MAX";
    return e == FLOAT ? text_format(w->pool, "(%af)", (float)value)
                      : text_format(w->pool, "(%a)", value);
}
