// Turns patterns into expressions.
#include <stdlib.h>
#include <string.h>

#include "writer.h"

static element integer_of(unsigned size, bool is_unsigned)
{
    return (element)(2 * __builtin_ctz(size) + is_unsigned);
}

static type draw_same_size(writer *w, type t)
{
    for (;;) {
        type other = draw_type(w);
        // The fourth part of a 3-vector is undefined.
        if (!is_real(other.element) && type_bytes(other) == type_bytes(t) &&
            (other.count != 3 || t.count == 3))
            return other;
    }
}

static type draw_related(writer *w, type t, char letter)
{
    static const unsigned vectors[] = {2, 3, 4, 8, 16};
    unsigned size = element_bytes(t.element);
    element real = size == 4 ? FLOAT : DOUBLE;
    switch (letter) {
    case 'T':
        return t;
    case 'E':
        return (type){t.element, 1};
    case 'V':
        return (type){t.element, DRAW_FROM(w, vectors)};
    case 'S':
    case 'U':
        return (type){integer_of(size, letter == 'U'), t.count};
    case 'F':
        return (type){real, t.count};
    case 'K':
        return (type){size >= 4 && one_in(w, 2) ? real : integer_of(size, one_in(w, 2)), t.count};
    case 'A':
        return (type){(element)draw_below(w, FLOAT), t.count};
    case 'R':
        return (type){one_in(w, 2) ? FLOAT : DOUBLE, t.count};
    case 'I':
        return (type){INT, t.count};
    case 'B':
        return (type){CHAR, t.count};
    case 'H':
    case 'G':
        return (type){integer_of(size / 2, letter == 'G' || t.element % 2 == 1), t.count};
    case 'Z':
        return draw_same_size(w, t);
    case 'C':
        return (type){INT, 1};
    case 'D':
        return (type){UINT, 1};
    case 'P':
        return (type){t.element, 2U << draw_below(w, 4)};
    case 'Q':
        return (type){t.element, 2 + draw_below(w, 3)};
    default:
        abort();
    }
}

const char *draw_swizzle(writer *w, unsigned from, unsigned count, bool may_repeat)
{
    static const char *const halves[] = {".lo", ".hi", ".even", ".odd"};
    if (from == 2 * count && one_in(w, 2))
        return DRAW_FROM(w, halves);
    bool is_named = from <= 4 && count <= 4 && one_in(w, 2);
    char parts[17] = "";
    for (unsigned i = 0; i < count;) {
        char part = (is_named ? "xyzw" : "0123456789abcdef")[draw_below(w, from)];
        if (may_repeat || !strchr(parts, part))
            parts[i++] = part;
    }
    return text_format(w->pool, ".%s%s", is_named ? "" : "s", parts);
}

static const char *read_input(writer *w, type t)
{
    input_read read = {t, draw_below(w, MOST_ITEMS)};
    LIST_APPEND(w->pool, w->statement->reads, read);
    return text_format(w->pool, "IN(%s, %d, %u)", type_name(w->pool, t), t.element, read.shift);
}

static const char *read_place(writer *w, type t)
{
    place from = w->places.items[draw_below(w, w->places.count)];
    for (int tries = 0; tries < 3 && from.type.element != t.element; tries++)
        from = w->places.items[draw_below(w, w->places.count)];
    const char *text = expand(w, from.type, from.pattern);
    if (from.type.count != t.count && from.type.count > 1)
        text = text_format(w->pool, "%s%s", text, draw_swizzle(w, from.type.count, t.count, true));
    else if (from.type.count != t.count)
        text = text_format(w->pool, "((%s)(%s))",
                           type_name(w->pool, (type){from.type.element, t.count}), text);
    if (from.type.element == t.element)
        return text;
    bool saturates = is_real(from.type.element) && !is_real(t.element);
    return text_format(w->pool, "convert_%s%s(%s)", type_name(w->pool, t), saturates ? "_sat" : "",
                       text);
}

static const char *draw_expression(writer *w, type t)
{
    if (w->depth > 0 && !one_in(w, 5)) {
        const char *pattern = text_format(w->pool, "(($T)(%s))", draw_operation(w, t));
        return expand_to_depth(w, t, w->depth - 1, pattern);
    }
    if (one_in(w, 8))
        return expand(w, t, "(($T)($k))");
    return w->places.count > 0 && !one_in(w, 3) ? read_place(w, t) : read_input(w, t);
}

// Scalars and shorter vectors, as between the brackets of a vector's literal.
static const char *draw_parts(writer *w, type t)
{
    text_list parts = {0};
    for (unsigned left = t.count; left > 0;) {
        unsigned count = draw_count(w);
        if (count > left || (count == t.count && count > 1))
            continue;
        text_list_add(w->pool, &parts, expand_to_depth(w, (type){t.element, count}, 0, "@T"));
        left -= count;
    }
    return text_join(w->pool, parts, ", ");
}

typedef struct {
    type types['Z' - 'A' + 1];
} bindings;

static type bound_type(writer *w, bindings *b, type t, char letter)
{
    type *bound = &b->types[letter - 'A'];
    if (bound->count == 0)
        *bound = draw_related(w, t, letter);
    return *bound;
}

static const char *expand_word(writer *w, bindings *b, type t, char letter)
{
    static const char *const roundings[] = {"", "_rte", "_rtz", "_rtp", "_rtn"};
    switch (letter) {
    case 'n':
        return t.count == 1 ? "" : text_format(w->pool, "%u", t.count);
    case 'b':
        return text_format(w->pool, "%u", 8 * element_bytes(t.element));
    case 'h':
        return text_format(w->pool, "%u", 4 * element_bytes(t.element));
    case 'r':
        return DRAW_FROM(w, roundings);
    case 's':
        return draw_swizzle(w, bound_type(w, b, t, 'V').count, t.count, true);
    case 'k':
        return draw_literal(w, t.element);
    case 'l':
        return draw_parts(w, t);
    default:
        return type_name(w->pool, bound_type(w, b, t, letter));
    }
}

const char *expand(writer *w, type t, const char *pattern)
{
    bindings b = {0};
    text_list pieces = {0};
    for (;;) {
        size_t plain = strcspn(pattern, "$@#");
        text_list_add(w->pool, &pieces, text_copy(w->pool, pattern, plain));
        pattern += plain;
        if (!*pattern)
            return text_join(w->pool, pieces, "");
        const char *piece = NULL;
        if (*pattern == '$') {
            piece = expand_word(w, &b, t, pattern[1]);
        } else {
            type wanted = bound_type(w, &b, t, pattern[1]);
            piece = draw_expression(w, wanted);
            if (*pattern == '#' && is_real(wanted.element))
                piece = text_format(w->pool, "number_%s(%s)", type_name(w->pool, wanted), piece);
        }
        text_list_add(w->pool, &pieces, piece);
        pattern += 2;
    }
}

const char *expand_to_depth(writer *w, type t, unsigned depth, const char *pattern)
{
    unsigned outer = w->depth;
    w->depth = depth;
    const char *text = expand(w, t, pattern);
    w->depth = outer;
    return text;
}

const char *new_name(writer *w, const char *stem)
{
    return text_format(w->pool, "%s%u_%u", stem, w->statement->number, w->names++);
}

// One operation on inputs alone, so that its failure needs no shrinking.
const char *write_operation(writer *w)
{
    type t = w->statement->result = draw_type(w);
    return expand_to_depth(w, t, 0, text_format(w->pool, "return %s;", draw_operation(w, t)));
}

const char *write_expression(writer *w)
{
    type t = w->statement->result = draw_type(w);
    return expand_to_depth(w, t, 2, text_format(w->pool, "return %s;", draw_operation(w, t)));
}
