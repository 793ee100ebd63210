#include <math.h>
#include <stdio.h>
#include <string.h>

#include "runs.h"

static uint64_t bits_at(const unsigned char *value, element e, unsigned part)
{
    uint64_t bits = 0;
    memcpy(&bits, value + (size_t)part * element_bytes(e), element_bytes(e));
    return bits;
}

static double real_of(uint64_t bits, element e)
{
    float narrow = 0;
    double wide = 0;
    memcpy(&narrow, &bits, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return e == FLOAT ? narrow : wide;
}

// Reals of one sign are in the order of their bits. Zeros must agree in sign, and NaNs need not.
static bool agree(uint64_t a, uint64_t b, element e, unsigned ulps)
{
    if (!is_real(e))
        return a == b;
    if (isnan(real_of(a, e)) || isnan(real_of(b, e)))
        return isnan(real_of(a, e)) && isnan(real_of(b, e));
    uint64_t sign = UINT64_C(1) << (8 * element_bytes(e) - 1);
    if ((a ^ b) & sign)
        return a != (b ^ sign) && (a & ~sign) + (b & ~sign) <= ulps;
    return (a > b ? a - b : b - a) <= ulps;
}

static const char *show(pool *p, const unsigned char *value, type t, unsigned part)
{
    uint64_t bits = bits_at(value, t.element, part);
    if (!is_real(t.element))
        return text_format(p, "%#llx", (unsigned long long)bits);
    return text_format(p, "%a (%g)", real_of(bits, t.element), real_of(bits, t.element));
}

// Those of a short statement. Vectors of the result's length show only the part that differs.
static void print_inputs(pool *p, const random_kernel *k, const statement *s, size_t item,
                         unsigned wrong_part)
{
    for (size_t i = 0; i < s->reads.count && s->reads.count <= 8; i++) {
        type t = s->reads.items[i].type;
        unsigned shift = s->reads.items[i].shift;
        const unsigned char *value =
            k->input + (size_t)t.element * SECTION + (item + shift) * type_bytes(t);
        printf("    IN(%s, %d, %u):", type_name(p, t), t.element, shift);
        for (unsigned part = 0; part < t.count; part++)
            if (t.count != s->result.count || part == wrong_part)
                printf(" .s%x = %s", part, show(p, value, t, part));
        printf("\n");
    }
}

static bool statement_agrees(pool *p, const random_kernel *k, const statement *s,
                             const unsigned char *simulated, const unsigned char *expected)
{
    type t = s->result;
    for (size_t item = 0; item < k->items; item++) {
        const unsigned char *a = simulated + item * type_bytes(t);
        const unsigned char *b = expected + item * type_bytes(t);
        for (unsigned part = 0; part < t.count; part++) {
            if (agree(bits_at(a, t.element, part), bits_at(b, t.element, part), t.element, s->ulps))
                continue;
            printf("Statement %u, work-item %zu, part %u: the simulator has %s, the device %s.\n",
                   s->number, item, part, show(p, a, t, part), show(p, b, t, part));
            print_inputs(p, k, s, item, part);
            printf("%s\n", s->source);
            return false;
        }
    }
    return true;
}

unsigned compare_results(pool *p, const random_kernel *k, const unsigned char *simulated,
                         const unsigned char *expected)
{
    unsigned differing = 0;
    for (size_t i = 0; i < k->statements.count; i++) {
        size_t start = i * k->items * WIDEST_TYPE;
        differing +=
            !statement_agrees(p, k, &k->statements.items[i], simulated + start, expected + start);
    }
    return differing;
}
