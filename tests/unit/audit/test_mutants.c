// Making mutants, sampling them, and reading equivalent.ini.
#include "audit/audit.h"
#include "base/fixture.h"

static const char *in_function(const char *name, const char *body)
{
    return text_format(p, "void %s(int n)\n{\n// SOLUTION BEGIN\n%s\n// SOLUTION END\n}\n", name,
                       body);
}

static const mutant *named(const char *source, const char *name)
{
    mutant_list made = mutants_make(p, "k.cl", source);
    for (size_t i = 0; i < made.count; i++)
        if (text_equal(made.items[i].name, name))
            return &made.items[i];
    ck_abort_msg("there is no %s", name);
    return NULL;
}

static const struct {
    const char *rule, *before, *after;
} changes[] = {
    {"drop-barrier:1", "barrier(A | B);", "(void)0;"},
    {"change-fence:1", "barrier(CLK_LOCAL_MEM_FENCE);", "barrier(CLK_GLOBAL_MEM_FENCE);"},
    {"drop-guard:1", "if (g(i) < n) x();", "if (1) x();"},
    {"drop-guard:1", "if (i >= n) { return; }", "if (0) { return; }"},
    {"drop-guard:1", "if (error) return;", "if (1) return;"},
    {"drop-guard:1", "x = g(a, b) && c[i] ? y : 0;", "x = 1 ? y : 0;"},
    {"drop-guard:2", "g(a ? 1 : b ? 2 : 3);", "g(a ? 1 : 1 ? 2 : 3);"},
    {"drop-wait:1", "CHECK(clFinish(q));", "CHECK(CL_SUCCESS);"},
    {"drop-wait:1", "read(q, CL_TRUE);", "read(q, CL_FALSE);"},
    {"drop-unmap:1", "clEnqueueUnmapMemObject(q,\n g(b));", "CL_SUCCESS;"},
    {"drop-free:1", "free(p);", "(void)0;"},
    {"drop-release:1", "clReleaseEvent(e);", "CL_SUCCESS;"},
    {"move-boundary:1", "x = a->b << 1 < n;", "x = a->b << 1 <= n;"},
    {"move-boundary:2", "x = a < b || a >= n;", "x = a < b || a > n;"},
    {"off-by-one:1", "for (int k = 0;;);", "for (int k = 1;;);"},
    {"off-by-one:1", "x = y + 1.5f - 9;", "x = y + 1.5f - 10;"},
    {"next-element:1", "int a[2] = {0}; a[i & 1] += b[i];",
     "int a[2] = {0}; a[(i & 1) + 1] += b[i];"},
    {"swap-id:1", "i = get_local_id(0);", "i = get_global_id(0);"},
    {"swap-size:1", "i = get_global_size(0);", "i = get_local_size(0);"},
    {"swap-dimension:1", "i = get_group_id(1);", "i = get_group_id(0);"},
    {"plain-atomic:1", "atomic_inc(&a[i]);", "(*(&a[i]))++;"},
    {"plain-atomic:1", "atomic_or(a, g(x, y));", "((*(a)) |= (g(x, y)));"},
};

START_TEST(each_rule_makes_its_change)
{
    const mutant *m =
        named(in_function("f", changes[_i].before), text_format(p, "k.cl:f:%s", changes[_i].rule));
    ck_assert_str_eq(m->text, in_function("f", changes[_i].after));
}
END_TEST

static const char *const untouched[] = {
    "// if (i < n)",
    "//> if (i < n)",
    "/* if (i < n)\n a < b */",
    "g(\"\\\" i < n\");",
    "g('<', '\\'', '?');",
    "#define A(i) \\\n i < n",
    "assert(g(i) < n);",
    "while (0) free(p);",
    "// SOLUTION END\nif (i < n) x();\n// SOLUTION BEGIN",
};

START_TEST(only_fenced_code_is_changed)
{
    ck_assert_uint_eq(mutants_make(p, "k.cl", in_function("f", untouched[_i])).count, 0);
}
END_TEST

START_TEST(a_name_survives_edits_elsewhere)
{
    const char *mine = in_function("f", "x = a < b;");
    const char *longer = text_format(p, "%s%s", in_function("g", "y = c < d;"), mine);
    ck_assert_str_eq(named(mine, "k.cl:f:move-boundary:1")->diff,
                     "k.cl:4\n-x = a < b;\n+x = a <= b;\n");
    ck_assert_str_eq(named(longer, "k.cl:f:move-boundary:1")->diff,
                     "k.cl:10\n-x = a < b;\n+x = a <= b;\n");
}
END_TEST

START_TEST(broken_code_gives_mutants_with_distinct_names)
{
    for (size_t round = 0; round < 1000; round++) {
        const char *body = corrupted(changes[random_below(COUNT_OF(changes))].before);
        mutant_list made = mutants_make(p, "k.cl", corrupted(in_function("f", body)));
        for (size_t i = 0; i < made.count; i++)
            for (size_t other = 0; other < i; other++)
                ck_assert_str_ne(made.items[i].name, made.items[other].name);
    }
}
END_TEST

static const char *sampled(size_t size, uint64_t seed)
{
    static const mutant some = {0};
    variant_list all = {0};
    for (int i = 0; i < 30; i++) {
        variant v = {.name = text_format(p, "%d", i), .mutant = i > 0 ? &some : NULL};
        LIST_APPEND(p, all, v);
    }
    variant_list kept = variants_sample(p, all, size, seed);
    ck_assert_uint_eq(kept.count, size < 30 ? size + 1 : 30);
    ck_assert_str_eq(kept.items[0].name, "0");
    const char *names = "";
    for (size_t i = 0; i < kept.count; i++)
        names = text_format(p, "%s %s", names, kept.items[i].name);
    return names;
}

START_TEST(the_seed_chooses_the_sample)
{
    ck_assert_str_eq(sampled(5, 1), sampled(5, 1));
    ck_assert_str_ne(sampled(5, 1), sampled(5, 2));
    ck_assert_str_eq(sampled(99, 1), sampled(99, 2));
}
END_TEST

#define HEADER "[equivalent]\nformat = 1\n"
#define ENTRY "[mutant]\nname = a:b:c:1\nreason = Same.\n"

static const struct {
    const char *text, *problem;
} bad_records[] = {
    {ENTRY, ":1: expected the section [equivalent]"},
    {"[equivalent]\nformat = 2\n", ":2: this clkit reads only format 1"},
    {HEADER "[mutant]\nname = a\n", "needs a value for 'reason'"},
    {HEADER ENTRY "why = No.\n", ":6: unknown key 'why'"},
    {HEADER ENTRY ENTRY, ":7: a:b:c:1 is already listed"},
};

START_TEST(a_bad_record_is_refused)
{
    text_list names = {0};
    put_file(EQUIVALENTS_FILE, bytes_of(bad_records[_i].text));
    ck_assert(!equivalents_read(p, scratch, &names, &f));
    assert_has(f.message, bad_records[_i].problem);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("audit/mutants");
    TCase *tests = fixture_case(suite);
    tcase_set_timeout(tests, 60);
    add_table_test(tests, each_rule_makes_its_change, changes);
    add_table_test(tests, only_fenced_code_is_changed, untouched);
    tcase_add_test(tests, a_name_survives_edits_elsewhere);
    tcase_add_test(tests, broken_code_gives_mutants_with_distinct_names);
    tcase_add_test(tests, the_seed_chooses_the_sample);
    add_table_test(tests, a_bad_record_is_refused, bad_records);
    return suite;
}
