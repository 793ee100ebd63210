// printf, on a warp that is set up by hand.
#include "simulator/calls.h"
#include "simulator/run/findings.h"

enum { RESULT, FORMAT, FIRST_PART, REGISTERS = FIRST_PART + 4 };
enum { FORMAT_OBJECT = 1, WORD_OBJECT, ENDLESS_OBJECT, OBJECTS };

#define AT(object, offset) (((uint64_t)(object) << OFFSET_BITS) + (uint64_t)(offset))

typedef struct {
    const char *format;
    number_type types[2];
    uint64_t parts[4];
    const char *printed;
    int result;
} example;

// Each lane gets the example's parts plus its own number. Returns what the last lane's call does.
static int print(const example *e, lane_mask active, FILE *output)
{
    static lanes registers[REGISTERS];
    register_info infos[REGISTERS] = {0};
    reg result = RESULT, operands[REGISTERS];
    for (reg n = FORMAT; n < REGISTERS; n++) {
        infos[n].is_wide = true;
        operands[n - FORMAT] = n;
        for (unsigned lane = 0; lane < SIM_WIDEST_WARP; lane++)
            registers[n].u64[lane] =
                n == FORMAT ? AT(FORMAT_OBJECT, 0) : e->parts[n - FIRST_PART] + lane;
    }
    const char *const texts[OBJECTS] = {NULL, e->format, "word", "endless"};
    sim_memory memories[OBJECTS];
    object objects[OBJECTS] = {0};
    for (int n = FORMAT_OBJECT; n < OBJECTS; n++) {
        const size_t size = strlen(texts[n]) + (n != ENDLESS_OBJECT);
        memories[n] = (sim_memory){.data = (unsigned char *)text_format(p, "%s", texts[n]), size};
        objects[n] = (object){.space = SPACE_CONSTANT, .memory = &memories[n], .size = size};
    }
    const code kernel = {.registers = {infos, REGISTERS}, .variables = {.count = OBJECTS}};
    simulator sim = {.listener.output = output};
    warp w = {.registers = registers};
    run r = {.sim = &sim, .code = &kernel, .objects = objects, .warp = &w, .active = active};
    const instruction in = {
        .kind = DO_PRINT,
        .result_count = 1,
        .results = &result,
        .operand_count = (uint16_t)(1 + e->types[0].count + e->types[1].count),
        .operands = operands,
        .print = {e->types, (uint32_t)(e->types[0].count > 0) + (e->types[1].count > 0)},
    };
    print_run(&r, &in);
    return registers[RESULT].s32[63 - __builtin_clzll(active)];
}

static const char *printed(const example *e, lane_mask active, int *result)
{
    char *text;
    size_t size;
    FILE *output = open_memstream(&text, &size);
    *result = print(e, active, output);
    fclose(output);
    const char *kept = text_format(p, "%s", text);
    free(text);
    return kept;
}

// clang-format off
#define INT {false, 32, 1}
#define LONG {false, 64, 1}
#define FLOAT_1 {true, 32, 1}
static const example examples[] = {
    {"100%% plain\n", {{0}}, {0}, "100% plain\n", 0},
    {"%d %u", {INT, INT}, {0xffffffff, 0xffffffff}, "-1 4294967295", 0},
    {"[%+05d][%-4x]", {INT, INT}, {42, 255}, "[+0042][ff  ]", 0},
    {"%#o %.3X", {INT, INT}, {8, 10}, "010 00A", 0},
    {"%hhd %hu", {INT, INT}, {0x180, 0x10001}, "-128 1", 0},
    {"%ld %lu", {LONG, LONG}, {UINT64_MAX - 1, UINT64_MAX}, "-2 18446744073709551615", 0},
    {"%d %zu", {LONG, LONG}, {7, 8}, "7 8", 0},
    {"%f %.1e", {FLOAT_1, {true, 64, 1}}, {0x3fc00000, 0xc059000000000000}, "1.500000 -1.0e+02", 0},
    {"%g %a", {FLOAT_1, FLOAT_1}, {0x3e800000, 0x40400000}, "0.25 0x1.8p+1", 0},
    {"%f %F", {FLOAT_1, FLOAT_1}, {0xffc00000, 0xff800000}, "nan -INF", 0},
    {"%#v4hhx", {{false, 8, 4}}, {0xfa, 0xfb, 0xfc, 0xfd}, "0xfa,0xfb,0xfc,0xfd", 0},
    {"%v3hd %c", {{false, 16, 3}, INT}, {1, 0xffff, 3, 'z'}, "1,-1,3 z", 0},
    {"%5.2v2hlf", {{true, 32, 2}}, {0x3f800000, 0x40000000}, " 1.00, 2.00", 0},
    {"[%6s][%-4.2s]", {LONG, LONG}, {AT(WORD_OBJECT, 0), AT(WORD_OBJECT, 1)}, "[  word][or  ]", 0},
    {"%p", {LONG}, {AT(WORD_OBJECT, 4)}, "0x2000000000004", 0},
    {"%d", {INT, INT}, {1, 2}, "1", 0},

    {"%d and %d", {INT}, {1}, "1 and %d", -1},
    {"%d %d", {FLOAT_1, INT}, {0, 2}, "%d 2", -1},
    {"%f", {INT}, {1}, "%f", -1},
    {"%v4d %d", {{false, 32, 2}, INT}, {1, 2, 3}, "%v4d 3", -1},
    {"%n %", {LONG}, {AT(WORD_OBJECT, 0)}, "%n %", -1},
    {"%99999999999d", {INT}, {1}, "%99999999999d", -1},
    {"%s %s", {LONG, LONG}, {0, AT(ENDLESS_OBJECT, 0)}, "%s %s", -1},
    {"%s %s", {LONG, LONG}, {AT(WORD_OBJECT, 5), AT(WORD_OBJECT, -1)}, "%s %s", -1},
};
// clang-format on

START_TEST(a_format_prints_as_specified_or_as_written)
{
    const example *e = &examples[_i];
    int result;
    ck_assert_str_eq(printed(e, 1, &result), e->printed);
    ck_assert_int_eq(result, e->result);
    ck_assert_int_eq(print(e, 1, NULL), e->result);
}
END_TEST

START_TEST(active_lanes_print_in_order)
{
    int result;
    const example e = {.format = "%d;", .types = {INT}, .parts = {100}};
    ck_assert_str_eq(printed(&e, lane_bit(63) | lane_bit(5) | 1, &result), "100;105;163;");
}
END_TEST

START_TEST(any_format_keeps_the_text_before_it_and_stays_in_bounds)
{
    for (int round = 0; round < 5000; round++) {
        example e = examples[random_below(COUNT_OF(examples))];
        e.format = text_format(p, "start%s", random_text("%%%%%-+ #0.124vhlzdxfgcspn*$", 12));
        int result;
        const char *text = printed(&e, 1, &result);
        if (!text_after(text, "start") || result != print(&e, 1, NULL))
            ck_abort_msg("%s printed %s", e.format, text);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("simulator/print");
    TCase *tests = fixture_case(suite);
    add_table_test(tests, a_format_prints_as_specified_or_as_written, examples);
    tcase_add_test(tests, active_lanes_print_in_order);
    tcase_add_test(tests, any_format_keeps_the_text_before_it_and_stays_in_bounds);
    return suite;
}
