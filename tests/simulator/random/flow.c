// Functions of assignments, branches, loops, jumps, calls and barriers. Each keeps a hash of the
// path that it took, and at its end mixes in all its variables.
#include "writer.h"

typedef struct {
    text_list counters; // declared at the top, so that a jump may enter a loop
    const shape *record;
    const char *helper; // that it may call, or NULL
    bool has_barriers;
} function;

// What may be written at some point of a function.
typedef struct {
    function *function;
    unsigned depth;
    bool may_break, may_continue, may_return;
    bool is_uniform;   // the whole group comes here, so it may hold a barrier
    const char *label; // further down, or NULL
} context;

static const type uint_type = {UINT, 1};

static const char *write_block(writer *w, context c);

static const char *draw_condition(writer *w)
{
    static const char *const conditions[] = {
        "@D % 2",        "@D % 4 == 1",           "@A < @A",         "@R < @R || @C > 0",
        "hash >> 9 & 1", "id % 8 < 5 && @A > @A", "id % GROUP < 32", "!(hash % 3)"};
    return expand_to_depth(w, uint_type, one_in(w, 4), DRAW_FROM(w, conditions));
}

static const char *write_assignment(writer *w)
{
    static const char *const wrapping[] = {"+= @T", "-= @T", "++", "--"};
    static const char *const bitwise[] = {"^= @T", "|= @T", "&= @T", "<<= @T", ">>= @T"};
    place to = w->places.items[draw_below(w, w->places.count)];
    if (to.is_constant)
        return expand(w, uint_type, "hash += @T;");
    const char *swizzle = "", *change = "= @T";
    if (to.type.count > 1 && one_in(w, 2)) {
        unsigned count = 1 + draw_below(w, to.type.count < 4 ? to.type.count : 4);
        swizzle = draw_swizzle(w, to.type.count, count, false);
        to.type.count = count;
    }
    if (is_real(to.type.element))
        change = one_in(w, 3) ? "*= @T" : change;
    else if (one_in(w, 3))
        change = DRAW_FROM(w, bitwise);
    else if (to.type.element % 2 == 1 && one_in(w, 2))
        change = DRAW_FROM(w, wrapping);
    // An assignment must not overlap its source in part, as members of a union may.
    const char *pattern = text_format(w->pool, "%s%s %s%s;", to.pattern, swizzle, change,
                                      to.pattern[0] == 'u' && change[0] == '=' ? " | ($T)0" : "");
    return expand_to_depth(w, to.type, 1, pattern);
}

static const char *write_jump(writer *w, context c)
{
    const char *jumps[4];
    size_t count = 0;
    if (c.may_break)
        jumps[count++] = "break";
    if (c.may_continue)
        jumps[count++] = "continue";
    if (c.label)
        jumps[count++] = text_format(w->pool, "goto %s", c.label);
    if (c.may_return && (count == 0 || one_in(w, 2)))
        jumps[count++] = "return hash";
    if (count == 0)
        return write_assignment(w);
    const char *jump = jumps[draw_below(w, count)];
    return text_format(w->pool, "if (%s) { hash ^= 85; %s; }", draw_condition(w), jump);
}

static const char *new_counter(writer *w, context c)
{
    const char *name = new_name(w, "n");
    text_list_add(w->pool, &c.function->counters, text_format(w->pool, "uint %s = 0;", name));
    return name;
}

static const char *write_if(writer *w, context c)
{
    const char *condition = draw_condition(w);
    const char *text = text_format(w->pool, "if (%s) %s", condition, write_block(w, c));
    return one_in(w, 2) ? text : text_format(w->pool, "%s else %s", text, write_block(w, c));
}

static const char *write_loop(writer *w, context c)
{
    pool *p = w->pool;
    const char *n = new_counter(w, c);
    const char *limit = expand_to_depth(w, uint_type, 0, "@T % 5");
    if (one_in(w, 6)) {
        const char *again = new_name(w, "again");
        return text_format(p, "%s: %s if (%s++ < %s) goto %s;", again, write_block(w, c), n, limit,
                           again);
    }
    c.may_break = c.may_continue = true;
    const char *body = write_block(w, c);
    // PoCL 3.1's compiler overflows its stack on a loop with two ways in, beside a barrier.
    switch (draw_below(w, c.function->has_barriers ? 4 : 5)) {
    case 0:
        return text_format(p, "%s = 0; while (%s++ < %s) %s", n, n, limit, body);
    case 1:
        return text_format(p, "%s = 0; do %s while (++%s < %s);", n, body, n, limit);
    case 2:
        return text_format(p, "for (%s = 0;;) { if (++%s > %s) break; %s }", n, n, limit, body);
    case 4:
        return text_format(p, "if (%s) goto in_%s;\nfor (; %s < %s; %s++) { hash *= 3; in_%s: %s }",
                           draw_condition(w), n, n, limit, n, n, body);
    default:
        return text_format(p, "for (%s = 0; %s < %s; %s++) %s", n, n, limit, n, body);
    }
}

static const char *write_switch(writer *w, context c)
{
    static const char *const selectors[] = {"@C % 4", "@D % 6", "(long)@C % 4 * 0x100000001",
                                            "(char)(@C % 4)"};
    static const char *const labels[] = {"case 0", "case -1: case 3", "default", "case 1",
                                         "case 2"};
    unsigned selector = draw_below(w, COUNT_OF(selectors));
    const char *text = expand_to_depth(w, uint_type, 0, selectors[selector]);
    text = text_format(w->pool, "switch (%s) {\n%s", text,
                       selector == 2 ? "case 0x100000001: hash++;\n" : "");
    c.may_break = true;
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        if (one_in(w, 2))
            continue;
        const char *ending = one_in(w, 3) ? "" : " break;";
        text = text_format(w->pool, "%s%s: %s%s\n", text, labels[i], write_block(w, c), ending);
    }
    return text_format(w->pool, "%s}", text);
}

static const char *write_labelled(writer *w, context c)
{
    c.label = new_name(w, "past");
    return text_format(w->pool, "%s\n%s:;", write_block(w, c), c.label);
}

// Moves whole structs: by assignment, through global memory, and into and out of a function.
static const char *write_struct_move(writer *w, context c)
{
    const function *f = c.function;
    const char *name = shape_name(f->record);
    if (f->helper && !one_in(w, 3))
        return text_format(w->pool, "hash = %s(in, scratch, id, hash, pass_%s(second), &%s);",
                           f->helper, name, one_in(w, 2) ? "first" : "second");
    if (one_in(w, 2))
        return text_format(w->pool, "{ %s old = first; first = second; second = old; }", name);
    const char *memory = claim_scratch(w, w->kernel->items * shape_bytes(f->record));
    return text_format(w->pool, "{ global %s *kept = %s; kept[id] = first; second = kept[id]; }",
                       name, memory);
}

static const char *write_exchange(writer *w)
{
    return expand_to_depth(w, w->statement->shared_type, 1,
                           "shared[GROUP - 1 - id % GROUP] = @T;\n"
                           "barrier(CLK_LOCAL_MEM_FENCE);\n"
                           "hash = fold_$T(hash, shared[@D % GROUP]);\n"
                           "barrier(CLK_LOCAL_MEM_FENCE);");
}

static const char *write_uniform(writer *w, context c)
{
    if (c.depth == 0 || one_in(w, 2))
        return write_exchange(w);
    c.depth--;
    const char *body = write_block(w, c);
    return text_format(w->pool,
                       "for (uint turn = 0; turn < get_group_id(0) + 2; turn++) {\n%s\n%s\n}", body,
                       write_exchange(w));
}

static const char *write_step(writer *w, context c)
{
    if (c.is_uniform && one_in(w, 4))
        return write_uniform(w, c);
    unsigned choice = draw_below(w, c.depth > 0 ? 14 : 6);
    c.is_uniform = false;
    c.depth -= c.depth > 0;
    if (choice < 3)
        return write_assignment(w);
    if (choice < 5)
        return write_jump(w, c);
    if (choice < 6)
        return write_struct_move(w, c);
    if (choice < 9)
        return write_if(w, c);
    if (choice < 12)
        return write_loop(w, c);
    return choice == 12 ? write_switch(w, c) : write_labelled(w, c);
}

static const char *write_block(writer *w, context c)
{
    const char *text = text_format(w->pool, "{\nhash = hash * 1000003 + %u;", draw_below(w, 1000));
    for (unsigned left = 1 + draw_below(w, 2); left > 0; left--)
        text = text_format(w->pool, "%s\n%s", text, write_step(w, c));
    return text_format(w->pool, "%s\n}", text);
}

// The function already has `hash`, and the structs `first` and `second`.
static const char *write_body(writer *w, context c)
{
    text_list folds = {0}, steps = {0};
    w->places = (place_list){0};
    add_variable(w, c.function->record, "first", &folds);
    add_variable(w, c.function->record, "second", &folds);
    const char *variables = declare_variables(w, &folds);
    for (int i = 0; i < 2; i++) {
        text_list_add(w->pool, &steps, write_block(w, c));
        if (c.is_uniform && i == 0)
            text_list_add(w->pool, &steps, write_uniform(w, c));
    }
    if (c.function->helper)
        text_list_add(w->pool, &steps, write_struct_move(w, c));
    w->places = (place_list){0};
    return text_format(w->pool, "%s\n%s\n%s\n%s", variables,
                       text_join(w->pool, c.function->counters, " "),
                       text_join(w->pool, steps, "\n"), text_join(w->pool, folds, "\n"));
}

static const char *define_helper(writer *w, const shape *record)
{
    function f = {.record = record};
    const char *name = new_name(w, "helper"), *r = shape_name(record);
    const char *body = write_body(w, (context){&f, .depth = 1, .may_return = true});
    text_list_add(w->pool, &w->definitions,
                  text_format(w->pool,
                              "%s pass_%s(%s x) { return x; }\n"
                              "ulong %s(PARAMETERS, ulong hash, %s first, %s *other)\n"
                              "{\n%s second = *other;\n%s\n*other = first;\nreturn hash;\n}",
                              r, r, r, name, r, r, r, body));
    return name;
}

static const char *write_function(writer *w, bool has_barriers)
{
    function f = {.record = draw_struct(w), .has_barriers = has_barriers};
    f.helper = one_in(w, 2) ? define_helper(w, f.record) : NULL;
    w->statement->result = (type){ULONG, 1};
    const char *first = shape_initialiser(w, f.record);
    const char *second = shape_initialiser(w, f.record);
    context c = {&f, .depth = has_barriers ? 2 : 3, .may_return = !has_barriers,
                 .is_uniform = has_barriers};
    return text_format(w->pool,
                       "ulong hash = id * 0x9e3779b97f4a7c15UL;\n"
                       "%s first = %s, second = %s;\n%s\nreturn hash;",
                       shape_name(f.record), first, second, write_body(w, c));
}

const char *write_flow(writer *w)
{
    return write_function(w, false);
}

const char *write_flow_with_barriers(writer *w)
{
    w->statement->shared_type = draw_small_type(w);
    w->statement->shared_count = w->group_size;
    return write_function(w, true);
}
