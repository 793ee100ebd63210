// Statements on vload and vstore, half storage, atomic functions and the work-item's place.
#include "writer.h"

enum { ROW = 48 }; // elements of one work-item: room for two of the longest vector, and a shift

// Declares `row`, this work-item's own elements in any space, and returns the name of the space.
static const char *declare_row(writer *w, element e, text_list *lines)
{
    const char *space = "private";
    const char *start = "$T cells[48] __attribute__((aligned(32))), *row = cells;";
    type t = {e, 1};
    if (one_in(w, 3)) {
        space = "global";
        start = text_format(w->pool, "global $T *row = (global $T *)%s + id * %d;",
                            claim_scratch(w, w->kernel->items * ROW * type_bytes(t)), ROW);
    } else if (type_bytes(t) <= 2 && one_in(w, 2)) {
        space = "local";
        w->statement->shared_type = (type){e, 16};
        w->statement->shared_count = w->group_size * ROW / 16;
        start = text_format(w->pool, "local $T *row = (local $T *)shared + id %% GROUP * %d;", ROW);
    }
    text_list_add(w->pool, lines, expand(w, t, start));
    text_list_add(w->pool, lines,
                  text_format(w->pool, "for (int i = 0; i < %d; i++) row[i] = i * 257 + id;", ROW));
    return space;
}

const char *write_vector_memory(writer *w)
{
    type t = draw_type(w);
    t.count = t.count == 1 ? 3 : t.count;
    w->statement->result = t;
    if (one_in(w, 4)) {
        const char *table = new_name(w, "table");
        const char *values = expand(w, t, "{$k, $k, $k, $k, $k, [40] = $k}");
        text_list_add(w->pool, &w->definitions,
                      text_format(w->pool, "constant %s %s[] = %s;",
                                  type_name(w->pool, (type){t.element, 1}), table, values));
        return expand(w, t, text_format(w->pool, "return vload$n(@D %% 2, %s + @D %% 8);", table));
    }
    text_list lines = {0};
    declare_row(w, t.element, &lines);
    text_list_add(w->pool, &lines,
                  expand(w, t,
                         "vstore$n(@T, @D % 2, row + @D % 4);\n"
                         "return vload$n(@D % 2, row + @D % 4);"));
    return text_join(w->pool, lines, "\n");
}

const char *write_half_memory(writer *w)
{
    type t = w->statement->result = (type){FLOAT, draw_count(w)};
    const char *aligned = t.count > 1 && one_in(w, 2) ? "a" : "";
    if (one_in(w, 4))
        return expand(
            w, t,
            text_format(w->pool,
                        "return vload%s_half$n(@D %% 500, (global const half *)(in + %d));",
                        aligned, USHORT * SECTION));
    text_list lines = {0};
    const char *space = declare_row(w, USHORT, &lines);
    const char *pattern = text_format(w->pool,
                                      "vstore%s_half$n$r(@R, id %% 3, (%s half *)row);\n"
                                      "return vload%s_half$n(id %% 4 %% 3, (%s half *)row);",
                                      aligned, space, aligned, space);
    text_list_add(w->pool, &lines, expand(w, t, pattern));
    return text_join(w->pool, lines, "\n");
}

// Whatever their order, these leave the same in the group's four cells, and in `own`.
static const char *const atomic_updates[] = {
    "ATOMIC(add)(cell, @T >> 8);",
    "ATOMIC(sub)(cell, @T >> 8);",
    "ATOMIC(inc)(cell);",
    "ATOMIC(dec)(cell);",
    "ATOMIC(min)(cell, @T);",
    "ATOMIC(max)(cell, @T);",
    "ATOMIC(and)(cell, @T | @T | @T);",
    "ATOMIC(or)(cell, @T & @T & @T);",
    "ATOMIC(xor)(cell, @T);",
    "ATOMIC(xor)(cells + 3, ATOMIC(inc)(cells + id % 3));",
    "for ($T x = @T, a = 0, b; (b = ATOMIC(cmpxchg)(cell, a, a ^ x)) != a;) a = b;",
    "{ own = ATOMIC(xchg)(mine, @T); own ^= ATOMIC(max)(mine, @T) >> 1; }",
    "{ own = ATOMIC(cmpxchg)(mine, @T & 1, @T); own ^= ATOMIC(or)(mine, @T) >> 1; }",
};

const char *write_atomics(writer *w)
{
    static const element elements[] = {INT, INT, UINT, UINT, LONG, ULONG};
    type t = w->statement->result = (type){DRAW_FROM(w, elements), 1};
    unsigned cells = 4 + w->group_size;
    bool is_local = one_in(w, 2);
    const char *start = "shared";
    if (is_local) {
        w->statement->shared_type = t;
        w->statement->shared_count = cells;
    } else {
        size_t size = w->kernel->items / w->group_size * cells * type_bytes(t);
        start = text_format(w->pool, "(global $T *)%s + id / GROUP * %u", claim_scratch(w, size),
                            cells);
    }
    const char *fence = is_local ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE";
    const char *pattern = text_format(
        w->pool,
        "volatile %s $T *cells = %s, *cell = cells + @D %% 4, *mine = cells + 4 + id %% GROUP;\n"
        "$T own = 0;\n"
        "*mine = @T & 1;\n"
        "for (uint i = id %% GROUP; i < 4; i += GROUP) cells[i] = @T >> 2;\n"
        "barrier(%s);\n"
        "if (@D %% 4) %s\n"
        "barrier(%s);\n"
        "return cells[id %% 4] ^ *mine ^ own;",
        is_local ? "local" : "global", start, fence, DRAW_FROM(w, atomic_updates), fence);
    return text_format(w->pool, "#undef ATOMIC\n#define ATOMIC(name) %s_##name\n%s",
                       type_bytes(t) == 4 ? "atomic" : "atom", expand(w, t, pattern));
}

const char *write_work_item(writer *w)
{
    w->statement->result = (type){ULONG, 8};
    return expand(w, w->statement->result,
                  "uint d = @D % 3;\n"
                  "return (ulong8)(get_work_dim(), get_global_size(d), get_global_id(d),\n"
                  "    get_local_size(d), get_local_id(d), get_num_groups(d), get_group_id(d),\n"
                  "    get_global_offset(d));");
}
