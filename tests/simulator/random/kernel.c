// Puts a kernel together: its grid, its input, and its statements.
#include <string.h>

#include "writer.h"

// fold_T mixes a value into a hash, number_T replaces a NaN, and finite_T an infinity too.
static const char prelude[] =
    "#pragma OPENCL FP_CONTRACT OFF\n"
    "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
    "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
    "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n"
    "#define PARAMETERS global const uchar *in, global void *scratch, uint id\n"
    "#define IN(T, section, shift) ((global const T *)(in + section * SECTION))[id + shift]\n"
    "#define TAME(T) static T number_##T(T x) { return x == x ? x : (T)3; } \\\n"
    "    static T finite_##T(T x) { return x - x == 0 ? x : (T)5; }\n"
    "#define TAME_ALL(T) TAME(T) TAME(T##2) TAME(T##3) TAME(T##4) TAME(T##8) TAME(T##16)\n"
    "TAME_ALL(float) TAME_ALL(double)\n"
    "#define FOLD(T, A, a, B, b) \\\n"
    "    static ulong fold_##T(ulong h, T x) { return fold_##B(fold_##A(h, x.a), x.b); }\n"
    "#define FOLD_ALL(T, bits) static ulong fold_##T(ulong h, T x) { return h * 31 + bits; } \\\n"
    "    FOLD(T##2, T, x, T, y) FOLD(T##3, T##2, xy, T, z) FOLD(T##4, T##2, lo, T##2, hi) \\\n"
    "    FOLD(T##8, T##4, lo, T##4, hi) FOLD(T##16, T##8, lo, T##8, hi)\n"
    "FOLD_ALL(char, x) FOLD_ALL(uchar, x) FOLD_ALL(short, x) FOLD_ALL(ushort, x)\n"
    "FOLD_ALL(int, x) FOLD_ALL(uint, x) FOLD_ALL(long, x) FOLD_ALL(ulong, x)\n"
    "FOLD_ALL(float, as_uint(number_float(x))) FOLD_ALL(double, as_ulong(number_double(x)))\n";

static const char find_id[] =
    "uint group = get_group_id(0) + get_num_groups(0) * get_group_id(1);\n"
    "uint id = group * GROUP + get_local_id(0) +\n"
    "    get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2));\n";

// Statements take their kinds from this list in turn, so that a few of them have every kind.
static statement_writer *const kinds[] = {
    write_operation, write_maths, write_operation, write_expression,    write_flow,
    write_operation, write_maths, write_operation, write_vector_memory, write_expression,
    write_operation, write_maths, write_operation, write_half_memory,   write_atomics,
    write_operation, write_maths, write_operation, write_expression,    write_flow,
    write_operation, write_maths, write_operation, write_expression,    write_work_item,
    write_operation, write_maths, write_operation, write_expression,    write_flow_with_barriers};

const char *claim_scratch(writer *w, size_t size)
{
    size_t offset = w->kernel->scratch_size;
    w->kernel->scratch_size += (size + WIDEST_TYPE - 1) / WIDEST_TYPE * WIDEST_TYPE;
    return text_format(w->pool, "(global void *)((global uchar *)scratch + %zu)", offset);
}

// Two groups, of part of a warp, of whole warps, or of both.
static void draw_grid(writer *w)
{
    static const size_t groups[][3] = {{64, 1, 1}, {32, 1, 1}, {33, 1, 1}, {50, 1, 1}, {19, 1, 1},
                                       {8, 8, 1},  {7, 6, 1},  {1, 40, 1}, {4, 4, 4},  {5, 3, 3}};
    random_kernel *k = w->kernel;
    memcpy(k->local, DRAW_FROM(w, groups), sizeof k->local);
    memcpy(k->global, k->local, sizeof k->global);
    k->dimensions = k->local[2] > 1 ? 3 : k->local[1] > 1 ? 2 : 1;
    k->global[k->dimensions > 1 && one_in(w, 2)] *= 2;
    for (unsigned d = 0; d < k->dimensions; d++)
        k->offset[d] = one_in(w, 3) ? draw_below(w, 1000) : 0;
    w->group_size = (unsigned)(k->local[0] * k->local[1] * k->local[2]);
    k->items = 2 * (size_t)w->group_size;
}

static void draw_input(writer *w)
{
    random_kernel *k = w->kernel;
    k->input_size = (size_t)ELEMENTS * SECTION;
    k->input = pool_alloc(w->pool, k->input_size);
    for (size_t at = 0; at < k->input_size;) {
        element e = (element)(at / SECTION);
        uint64_t value = draw_value(w, e);
        memcpy(k->input + at, &value, element_bytes(e));
        at += element_bytes(e);
    }
}

// Takes a copy of the writer, which has the seed.
static statement draw_statement(writer w, unsigned number)
{
    statement s = {.number = number};
    w.statement = &s;
    w.random += number;
    w.random = draw(&w);
    const char *body = kinds[number % COUNT_OF(kinds)](&w);
    const char *shared =
        s.shared_count ? text_format(w.pool, ", local %s *shared", type_name(w.pool, s.shared_type))
                       : "";
    text_list_add(w.pool, &w.definitions,
                  text_format(w.pool, "%s statement%u(PARAMETERS%s)\n{\n%s\n}\n",
                              type_name(w.pool, s.result), number, shared, body));
    s.source = text_join(w.pool, w.definitions, "\n");
    return s;
}

static const char *write_call(pool *p, const statement *s, size_t offset)
{
    const char *array = "", *argument = "";
    if (s->shared_count) {
        array = text_format(p, "local %s shared%u[%u];\n", type_name(p, s->shared_type), s->number,
                            s->shared_count);
        argument = text_format(p, ", shared%u", s->number);
    }
    return text_format(p, "%s((global %s *)(out + %zu))[id] = statement%u(in, scratch, id%s);",
                       array, type_name(p, s->result), offset, s->number, argument);
}

random_kernel kernel_generate(pool *p, uint64_t seed, unsigned first, unsigned end)
{
    random_kernel k = {.scratch_size = WIDEST_TYPE};
    writer w = {.pool = p, .random = seed, .kernel = &k};
    w.random = draw(&w);
    draw_grid(&w);
    draw_input(&w);
    text_list functions = {0}, calls = {0};
    for (unsigned number = first; number < end; number++) {
        statement s = draw_statement(w, number);
        LIST_APPEND(p, k.statements, s);
        text_list_add(p, &functions, s.source);
        text_list_add(p, &calls, write_call(p, &s, k.results_size));
        k.results_size += k.items * WIDEST_TYPE;
    }
    k.source = text_format(p,
                           "#define GROUP %u\n#define SECTION %d\n%s\n%s\n"
                           "kernel void " KERNEL_NAME
                           "(global const uchar *in, global uchar *out, global uchar *scratch)\n"
                           "{\n%s%s\n}\n",
                           w.group_size, SECTION, prelude, text_join(p, functions, "\n"), find_id,
                           text_join(p, calls, "\n"));
    return k;
}
