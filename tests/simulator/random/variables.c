// Variables of any shape: numbers, arrays, structs, unions, and pointers into them.
#include "writer.h"

struct shape {
    enum { NUMBER, ARRAY, STRUCT } kind;
    type type;
    const char *name; // of its type
    unsigned count;   // of an array's elements, or of a struct's members
    const shape *parts[4];
    size_t most_bytes;
};

const char *shape_name(const shape *s)
{
    return s->name;
}

size_t shape_bytes(const shape *s)
{
    return s->most_bytes;
}

static shape *draw_shape(writer *w, unsigned depth);

static shape *draw_struct_of_depth(writer *w, unsigned depth)
{
    shape *s = pool_alloc(w->pool, sizeof *s);
    *s = (shape){.kind = STRUCT, .name = new_name(w, "record"), .count = 1 + draw_below(w, 3)};
    const char *members = "";
    for (unsigned i = 0; i < s->count; i++) {
        s->parts[i] = draw_shape(w, depth);
        s->most_bytes += s->parts[i]->most_bytes + 64; // with any padding
        members = text_format(w->pool, "%s %s m%u;", members, s->parts[i]->name, i);
    }
    text_list_add(w->pool, &w->definitions,
                  text_format(w->pool, "typedef struct {%s } %s;", members, s->name));
    return s;
}

shape *draw_struct(writer *w)
{
    return draw_struct_of_depth(w, 1);
}

static shape *draw_shape(writer *w, unsigned depth)
{
    if (depth > 0 && one_in(w, 5))
        return draw_struct_of_depth(w, depth - 1);
    shape *s = pool_alloc(w->pool, sizeof *s);
    if (depth == 0 || !one_in(w, 3)) {
        type t = one_in(w, 12) ? draw_type(w) : draw_small_type(w);
        t.count = type_bytes(t) > 32 ? 1 : t.count;
        *s = (shape){NUMBER, t, type_name(w->pool, t), .most_bytes = type_bytes(t)};
        return s;
    }
    *s = (shape){.kind = ARRAY, .name = new_name(w, "array"), .count = 2 + draw_below(w, 3)};
    s->parts[0] = draw_shape(w, depth - 1);
    s->most_bytes = s->count * s->parts[0]->most_bytes;
    text_list_add(w->pool, &w->definitions,
                  text_format(w->pool, "typedef %s %s[%u];", s->parts[0]->name, s->name, s->count));
    return s;
}

static const char *draw_initialiser(writer *w, const shape *s, bool is_constant)
{
    if (s->kind == NUMBER)
        return expand_to_depth(w, s->type, 0, is_constant ? "($T)($k)" : "@T");
    text_list parts = {0};
    unsigned count = one_in(w, 3) ? 1 : s->count; // the rest is zero
    for (unsigned i = 0; i < count; i++)
        text_list_add(w->pool, &parts,
                      draw_initialiser(w, s->parts[s->kind == ARRAY ? 0 : i], is_constant));
    return text_format(w->pool, "{%s}", text_join(w->pool, parts, ", "));
}

const char *shape_initialiser(writer *w, const shape *s)
{
    return draw_initialiser(w, s, one_in(w, 4));
}

// Two ways to name the same numbers: at random, and each in turn within some loops.
typedef struct {
    const char *pattern, *loops, *each;
    bool is_constant;
} path;

static void add_places(writer *w, const shape *s, path to, text_list *folds)
{
    pool *p = w->pool;
    if (s->kind == NUMBER) {
        LIST_APPEND(p, w->places, ((place){s->type, to.pattern, to.is_constant}));
        text_list_add(p, folds,
                      text_format(p, "%shash = fold_%s(hash, %s);", to.loops, s->name, to.each));
    } else if (s->kind == ARRAY) {
        const char *i = new_name(w, "i");
        // An index does not read a place, which might need an index again.
        to.pattern = one_in(w, 4) ? text_format(p, "%s[%u]", to.pattern, draw_below(w, s->count))
                                  : text_format(p, "%s[(hash >> %u) %% %u]", to.pattern,
                                                draw_below(w, 32), s->count);
        to.loops =
            text_format(p, "%sfor (int %s = 0; %s < %u; %s++) ", to.loops, i, i, s->count, i);
        to.each = text_format(p, "%s[%s]", to.each, i);
        add_places(w, s->parts[0], to, folds);
    } else {
        for (unsigned i = 0; i < s->count; i++)
            add_places(w, s->parts[i],
                       (path){text_format(p, "%s.m%u", to.pattern, i), to.loops,
                              text_format(p, "%s.m%u", to.each, i), to.is_constant},
                       folds);
    }
}

void add_variable(writer *w, const shape *s, const char *name, text_list *folds)
{
    add_places(w, s, (path){name, "", name, false}, folds);
}

static const char *declare_variable(writer *w, text_list *folds)
{
    const shape *s = draw_shape(w, 2);
    const char *name = new_name(w, "v");
    if (one_in(w, 8)) {
        text_list_add(w->pool, &w->definitions,
                      text_format(w->pool, "constant %s %s = %s;", s->name, name,
                                  draw_initialiser(w, s, true)));
        add_places(w, s, (path){name, "", name, true}, folds);
        return "";
    }
    const char *text = text_format(w->pool, "%s %s = %s;", s->name, name, shape_initialiser(w, s));
    add_variable(w, s, name, folds);
    return text;
}

static const char *declare_union(writer *w, text_list *folds)
{
    pool *p = w->pool;
    const char *name = new_name(w, "u");
    const char *start = expand_to_depth(w, (type){ULONG, 1}, 0, "@T");
    LIST_APPEND(p, w->places, ((place){{ULONG, 1}, text_format(p, "%s.whole", name), false}));
    LIST_APPEND(p, w->places, ((place){{SHORT, 4}, text_format(p, "%s.parts", name), false}));
    LIST_APPEND(p, w->places,
                ((place){{UCHAR, 1}, text_format(p, "%s.bytes[hash %% 8]", name), false}));
    text_list_add(p, folds, text_format(p, "hash = fold_ulong(hash, %s.whole);", name));
    return text_format(p, "union { ulong whole; short4 parts; uchar bytes[8]; } %s = {%s};", name,
                       start);
}

// It points to a place or to a variable of its own, and lanes differ in which.
static const char *declare_pointer(writer *w, text_list *folds)
{
    pool *p = w->pool;
    place target = w->places.items[draw_below(w, w->places.count)];
    if (target.is_constant || target.pattern[0] == 'u') // a union is read only through its name
        return "";
    const char *own = new_name(w, "v"), *name = new_name(w, "p");
    const char *forms[] = {
        text_format(p, "$T %s = @T, *%s = @C < @C ? &%s : &%s;", own, name, own, target.pattern),
        text_format(p, "$T %s = @T, *%ss[2] = {&%s, &%s}, *%s = %ss[@D %% 2];", own, name, own,
                    target.pattern, name, name),
        text_format(p, "$T %s = @T, *%s = 0; if (@C < @C) %s = &%s + 1; %s = %s ? %s - 1 : &%s;",
                    own, name, name, target.pattern, name, name, name, own)};
    const char *text = expand_to_depth(w, target.type, 0, DRAW_FROM(w, forms));
    LIST_APPEND(p, w->places, ((place){target.type, text_format(p, "(*%s)", name), false}));
    text_list_add(p, folds,
                  text_format(p, "hash = fold_%s(hash, %s) + (%s == &%s);",
                              type_name(p, target.type), own, name, own));
    return text;
}

const char *declare_variables(writer *w, text_list *folds)
{
    text_list lines = {0};
    for (unsigned left = 2 + draw_below(w, 2); left > 0; left--)
        text_list_add(w->pool, &lines, declare_variable(w, folds));
    if (one_in(w, 4))
        text_list_add(w->pool, &lines, declare_union(w, folds));
    if (one_in(w, 2))
        text_list_add(w->pool, &lines, declare_pointer(w, folds));
    return text_join(w->pool, lines, "\n");
}
