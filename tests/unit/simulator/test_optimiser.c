// What the optimiser leaves of small kernels: answers worked by hand, and spellings that must agree.
#include <math.h>

#include "probes/spirv/spirv.h"
#include "simulator/cost/optimiser.h"
#include "suite.h"

// A body has three lines: what comes first, what is looked at, and what comes last.
#define KERNEL_HEAD                                                                                \
    "kernel void k%zu(global float *x, global float *y, global const float *restrict z, "          \
    "global uint *u, uint n, float f) { local float tile[16][16], padded[16][17]; "                \
    "uint id = get_local_id(0); "

typedef struct {
    double plain, slow;         // for one visit to each block
    double loads, waits, moved; // of the middle line; the last are the loads that left a loop
    double depth;
    uint32_t registers;
    bool has_array_in_memory;
} summary;

static void add_block(summary *s, const code *c, const optimised *o, size_t number, uint32_t line)
{
    const block *b = &c->blocks.items[number];
    s->depth += o->blocks[number].depth;
    LIST_EACH(const work, w, o->blocks[number].work) {
        s->plain += w->line == line ? w->plain : 0;
        s->slow += w->line == line ? w->slow : 0;
    }
    for (uint32_t i = b->first; i < b->first + b->count; i++) {
        const optimised_access *a = &o->accesses[i];
        if (c->instructions.items[i].kind != DO_LOAD || c->instructions.items[i].line != line)
            continue;
        *(a->block == number ? &s->loads : &s->moved) += a->share;
        s->waits += a->waits;
    }
}

// All the bodies are compiled at once, which is what takes the time.
static void summarise(const char *const *bodies, size_t count, summary *summaries)
{
    LOCAL_POOL(p);
    const char *source = "";
    for (size_t i = 0; i < count; i++)
        source = text_format(p, "%s" KERNEL_HEAD "%s }\n", source, i, bodies[i]);
    const spirv_result built = spirv_compile(p, &(spirv_request){.source = source});
    ck_assert_msg(built.verdict == SPIRV_BUILT, "%s", built.log);
    fault f = {0};
    sim_program *program = sim_load(&built.module, 1, &f);
    ck_assert_msg(program, "%s", f.message);
    for (size_t i = 0; i < count; i++) {
        const sim_kernel *kernel = sim_find_kernel(program, text_format(p, "k%zu", i), &f);
        ck_assert_msg(kernel, "%s", f.message);
        const code *c = kernel->code;
        const optimised *o = optimise(p, kernel);
        summary *s = &summaries[i];
        *s = (summary){.registers = o->registers};
        for (size_t number = 0; number < c->blocks.count; number++)
            add_block(s, c, o, number, (uint32_t)(3 * i + 2));
        for (size_t v = 1; v < c->variables.count; v++)
            s->has_array_in_memory |=
                c->variables.items[v].space == SPACE_PRIVATE && o->is_in_memory[v];
    }
    sim_unload(program);
}

#define SUMMARISE(name, ...)                                                                       \
    static const char *const name##_bodies[] = {__VA_ARGS__};                                      \
    summary name[COUNT_OF(name##_bodies)];                                                         \
    summarise(name##_bodies, COUNT_OF(name##_bodies), name)

#define ASSERT_NEAR(a, b) ck_assert_double_eq_tol(a, b, 1e-9)

START_TEST(only_needed_instructions_stay)
{
    SUMMARISE(s, "float a = x[id];\n a = a * f + 1;\n y[id] = a;",
              "float a = x[id];\n float b = a * f; b = b + 1;\n y[id] = b;",
              "float a = x[id];\n float b = pow(a, f) / f; int c = 3 * 4 + 1;\n y[c] = a;",
              "float a = x[id];\n y[id] = a; y[id + 1] = a; y[2 + id] = a;\n",
              "float a = x[id];\n a = (a + f) * (f + a);\n y[id] = a;",
              "float a = x[id];\n if (a > f) a += 1;\n y[id] = a;", "y[n] = f;\n y[n + 1] = f;\n",
              "int i = n; y[i] = f;\n y[i + 1] = f;\n");
    ASSERT_NEAR(s[0].plain, 1);
    ASSERT_NEAR(s[1].plain, 1);
    ASSERT_NEAR(s[2].plain + s[2].slow, 0);
    ASSERT_NEAR(s[3].plain, 1 + 3); // one address and three stores
    ASSERT_NEAR(s[4].plain, 2);
    ASSERT_NEAR(s[5].plain, 2); // a comparison, and an addition under its predicate
    ASSERT_NEAR(s[6].plain, 3); // an unsigned sum may wrap round, so it needs an address of its own
    ASSERT_NEAR(s[7].plain, 1);
}
END_TEST

START_TEST(loops_unroll_and_lose_what_does_not_vary)
{
    SUMMARISE(s, "float a = x[id];\n for (int i = 0; i < 8; i++) a = a * a + f;\n y[id] = a;",
              "float a = x[id];\n for (uint i = 0; i < n; i++) a = a * a + f;\n y[id] = a;",
              "float a = x[id];\n while (a < f) a = a * a + f;\n y[id] = a;",
              "float a = x[id];\n for (int i = 0; i < 9999; i++) a = a * a + f;\n y[id] = a;",
              "\n for (uint i = 0; i < n; i++) y[i] = z[id];\n",
              "\n for (uint i = 0; i < n; i++) y[i] = x[id];\n",
              "float a = 0;\n for (uint i = 0; i < n; i++) a += x[id];\n y[id] = a;");
    ASSERT_NEAR(s[0].plain, 1);
    ASSERT_NEAR(s[1].plain, 1 + 3 / 16.0); // a step, a test and a branch in 16 turns
    ASSERT_NEAR(s[2].plain, 1 + 2);
    ASSERT_NEAR(s[3].plain, s[1].plain);
    ASSERT_NEAR(s[4].moved, 1);
    ASSERT_NEAR(s[5].loads, 1); // y may be x
    ASSERT_NEAR(s[6].moved, 1);
}
END_TEST

START_TEST(dear_arithmetic_has_its_price)
{
#define WITH(statement) "uint a = u[id]; float b = x[id];\n" statement "\n u[id] = a; y[id] = b;"
    SUMMARISE(s, WITH("a %= 16;"), WITH("a /= 10;"), WITH("a /= n;"), WITH("a = a / n + a % n;"),
              WITH("a = a / n + (a + 1) / n;"), WITH("b = native_sin(b);"), WITH("b = sin(b);"),
              WITH("b = pow(b, f);"), WITH("b *= 0.3;"), WITH("b /= 4;"), WITH("b *= sqrt(2.0f);"));
    ASSERT_NEAR(s[0].plain, 1);
    ASSERT_NEAR(s[0].slow, 0);
    ck_assert(0 < s[1].slow && s[1].slow < s[2].slow);
    ASSERT_NEAR(s[3].slow, s[2].slow);
    ck_assert(s[2].slow < s[4].slow && s[4].slow < 2 * s[2].slow); // one reciprocal serves both
    ck_assert(0 < s[5].slow && s[5].slow < s[6].slow && s[6].slow < s[7].slow);
    ck_assert(s[8].slow > 2);
    ASSERT_NEAR(s[9].plain + s[9].slow, 1);
    ASSERT_NEAR(s[10].plain + s[10].slow, 1);
}
END_TEST

START_TEST(a_private_array_needs_memory_only_for_an_index_that_is_not_known)
{
    SUMMARISE(
        s,
        "float a[4] = {0}; for (uint k = 0; k < n; k++)\n"
        "for (int i = 0; i < 4; i++) a[i] += f;\n y[id] = a[0] + a[3];",
        "float a[4] = {0}; for (uint k = 0; k < n; k++)\n a[k % 4] += f;\n y[id] = a[0];",
        "float a[999]; a[0] = f;\n y[id] = a[0];\n",
        "float a[64]; for (int i = 0; i < 64; i++) a[i] = x[i]; for (uint k = 0; k < n; k++)\n"
        "for (int i = 0; i < 64; i++) a[i] *= f;\n for (int i = 0; i < 64; i++) y[i] = a[i];");
    ck_assert(!s[0].has_array_in_memory && s[1].has_array_in_memory && s[2].has_array_in_memory);
    ASSERT_NEAR(s[0].loads, 0);
    ASSERT_NEAR(s[0].plain, 2 / 4.0); // two of the four sums are used
    ASSERT_NEAR(s[1].loads, 1);
    ck_assert(s[0].registers < 32 && s[3].registers >= 64 && s[3].registers < 96);
}
END_TEST

START_TEST(loads_repeat_and_overlap)
{
#define SUM_OF(term) "float a = 0;\n for (int i = 0; i < 16; i++) a += " term ";\n y[id] = a;"
    SUMMARISE(
        s, SUM_OF("tile[id][i]"), SUM_OF("padded[id][i]"), SUM_OF("tile[i][id]"),
        SUM_OF("x[16 * id + i]"), "\n y[id] = x[id] * x[id];\n",
        "\n for (int i = 0; i < 16; i++) id = u[id];\n u[0] = id;",
        "\n for (int i = 0; i < 16; i++) y[id + i] = x[id + i];\n",
        "\n for (int i = 0; i < 16; i++) y[id + i] = z[id + i];\n",
        "float a = tile[0][id]; barrier(CLK_LOCAL_MEM_FENCE);\n a += tile[0][id];\n y[id] = a;");
    for (int i = 0; i <= 4; i++)
        ASSERT_NEAR(s[i].loads, 1);
    ASSERT_NEAR(s[3].waits, 1 / 16.0);
    ASSERT_NEAR(s[5].waits, 1);
    ASSERT_NEAR(s[6].waits, 1); // each store may change the next load's cell
    ASSERT_NEAR(s[7].waits, 1 / 16.0);
    ASSERT_NEAR(s[8].loads, 1);
}
END_TEST

START_TEST(two_spellings_cost_the_same)
{
    SUMMARISE(s, "\n y[id * 8 + n] = x[id / 4];\n", "\n y[n + (id << 3)] = *(x + (id >> 2));\n",
              "\n u[id] = u[id] % 32;\n", "\n uint a = u[id]; u[id] = a & 31;\n",
              "\n int i = get_group_id(0) * get_local_size(0) + id; y[i] = f;\n",
              "\n uint g = get_group_id(0), w = get_local_size(0); y[id + w * g] = f;\n",
              "\n if (id < n) y[id] = f;\n", "\n bool in = n > id; if (!in) return; y[id] = f;\n",
              "\n y[id] = mad(x[id], f, f);\n", "\n float a = f * x[id]; a += f; y[id] = a;\n",
              "\n tile[id][n] = f;\n", "\n ((local float *)tile)[id * 16 + n] = f;\n",
              "\n u[id] = id % 8;\n", "\n u[id] = (int)get_local_id(0) % 8;\n",
              "\n tile[0][id + n] = f;\n", "\n tile[0][get_local_id(0) + (size_t)n] = f;\n",
              "\n y[id] = x[id] + f;\n", "\n float a[2] = {x[id], f}; y[id] = a[0] + a[1];\n");
    for (size_t i = 0; i < COUNT_OF(s); i += 2)
        ck_assert_msg(s[i].plain > 0 && s[i].plain == s[i + 1].plain && s[i].slow == s[i + 1].slow,
                      "%g slots, but %g for %s", s[i].plain, s[i + 1].plain, s_bodies[i + 1]);
}
END_TEST

START_TEST(a_pragma_decides_on_unrolling)
{
#define LOOP_AFTER(pragma, turns)                                                                  \
    "float a = x[id];\n _Pragma(\"" pragma "\") for (int i = 0; i < " turns                        \
    "; i++) a = a * a + f;\n y[id] = a;"
    SUMMARISE(s, LOOP_AFTER("unroll", "300"), LOOP_AFTER("unroll 1", "8"));
    ASSERT_NEAR(s[0].plain, 1);
    ASSERT_NEAR(s[1].plain, 1 + 3);
}
END_TEST

START_TEST(a_second_test_does_not_stop_unrolling)
{
#define LOOP_WHILE(test) "float a = 0; for (uint i = 0; " test "; i++)\n a += x[i];\n y[id] = a;"
    SUMMARISE(s, LOOP_WHILE("id == 0 && i < 16"), LOOP_WHILE("i < 16 && id == 0"),
              LOOP_WHILE("i < id && id + i < n"), LOOP_WHILE("i < n && a < f"),
              LOOP_WHILE("i < 64"));
    ASSERT_NEAR(s[0].waits, 1 / 16.0);
    ASSERT_NEAR(s[1].waits, 1 / 16.0);
    ASSERT_NEAR(s[2].waits, 1 / 4.0);
    ASSERT_NEAR(s[3].waits, 1);        // this test needs the load
    ASSERT_NEAR(s[4].waits, 1 / 16.0); // no more are in flight at once
}
END_TEST

START_TEST(a_store_that_is_covered_unread_is_dead)
{
    SUMMARISE(s, "float a = x[id]; y[id] = 0;\n for (int i = 0; i < 8; i++) y[id] += z[i];\n",
              "float a = x[id]; y[id] = 0;\n for (int i = 0; i < 8; i++) y[id] += x[i];\n");
    ASSERT_NEAR(s[0].plain, 2 + 1 / 8.0);
    ASSERT_NEAR(s[1].plain, 3); // x may be y, so each store stays
}
END_TEST

START_TEST(odd_control_flow_keeps_its_work)
{
    SUMMARISE(s,
              "float a = x[id]; int i = 0; if (n) goto in; for (; i < 4; i++) {\n a = sin(a);\n "
              "in:; } y[id] = a;",
              "float a = x[id]; for (int i = 0; i < 4; i++) { if (x[i] < 0) break;\n a = sin(a);\n "
              "} y[id] = a;",
              "float a = x[id]; for (;;) {\n a = sin(a);\n if (a < f) break; } y[id] = a;",
              "float a = x[id]; switch (n) { case 1: a = 0; case 2:\n a = sin(a);\n } y[id] = a;",
              "float a[2] = {0}, b[2] = {0}, *p = n ? a : b;\n p[1] = sin(f);\n y[id] = a[1];");
    for (size_t i = 0; i < COUNT_OF(s); i++)
        ck_assert_msg(s[i].slow > 0 && fabs(s[i].slow - s[1].slow) < 1e-9, "%s", s_bodies[i]);
}
END_TEST

START_TEST(a_chain_is_deeper_than_a_tree)
{
    SUMMARISE(s, "float4 a = vload4(id, x);\n f = a.x + a.y + a.z + a.w;\n *y = f;",
              "float4 a = vload4(id, x);\n f = (a.x + a.y) + (a.z + a.w);\n *y = f;");
    ASSERT_NEAR(s[0].plain, s[1].plain);
    ASSERT_NEAR(s[0].depth * 4, s[1].depth * 5); // the id and the address come first in both
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("simulator/optimiser");
    TCase *tests = tcase_create("kernels");
    tcase_set_timeout(tests, 60);
    tcase_add_test(tests, only_needed_instructions_stay);
    tcase_add_test(tests, loops_unroll_and_lose_what_does_not_vary);
    tcase_add_test(tests, dear_arithmetic_has_its_price);
    tcase_add_test(tests, a_private_array_needs_memory_only_for_an_index_that_is_not_known);
    tcase_add_test(tests, loads_repeat_and_overlap);
    tcase_add_test(tests, two_spellings_cost_the_same);
    tcase_add_test(tests, a_pragma_decides_on_unrolling);
    tcase_add_test(tests, a_second_test_does_not_stop_unrolling);
    tcase_add_test(tests, a_store_that_is_covered_unread_is_dead);
    tcase_add_test(tests, odd_control_flow_keeps_its_work);
    tcase_add_test(tests, a_chain_is_deeper_than_a_tree);
    suite_add_tcase(suite, tests);
    return suite;
}
