// The watcher of races remembers little, so that it is fast. Here it must agree with a model that
// compares every pair of accesses, on seeded scripts.
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "probes/spirv/spirv.h"
#include "simulator/simulator.h"
#include "suite.h"

enum { GROUP = 40, ITEMS = 3 * GROUP, ROUNDS = 6, BYTES = 24, MOST_DEEDS = 9, SCRIPTS = 3000 };
enum { NOTHING, READ, WRITE, ATOMIC };
enum { NO_BARRIER, FENCING_BARRIER, OTHER_BARRIER };

typedef struct {
    unsigned char kind, offset, size, value;
} deed;

typedef struct {
    deed deeds[ROUNDS][ITEMS];
    unsigned char barriers[ROUNDS];
} script;

static unsigned seed;

static unsigned below(unsigned limit)
{
    return (unsigned)rand_r(&seed) % limit;
}

// Few work-items act, and mostly in one group, or nearly every script would race. Some scripts
// only write, and then often the same value.
static script random_script(void)
{
    script s = {0};
    const unsigned span = below(3) == 0 ? ITEMS : GROUP;
    const unsigned actors[] = {below(span), below(span), below(span), below(span)};
    const bool only_writes = below(3) == 0;
    for (unsigned n = 2 + below(MOST_DEEDS - 1); n > 0; n--) {
        const unsigned kind =
            only_writes ? WRITE : (unsigned[]){READ, READ, READ, WRITE, WRITE, ATOMIC}[below(6)];
        const unsigned size = kind == ATOMIC ? 4 : (unsigned[]){1, 4, 4, 8}[below(4)];
        s.deeds[below(ROUNDS)][actors[below(4)]] =
            (deed){kind, below(BYTES / size) * size, size, only_writes ? below(4) / 3 : n};
    }
    for (unsigned round = 0; round < ROUNDS; round++)
        s.barriers[round] = below(3);
    return s;
}

static bool conflict(const script *s, unsigned earlier, unsigned later, bool is_local)
{
    const deed a = s->deeds[earlier / ITEMS][earlier % ITEMS];
    const deed b = s->deeds[later / ITEMS][later % ITEMS];
    if (!b.kind || (a.kind == b.kind && a.kind != WRITE) || a.offset >= b.offset + b.size ||
        b.offset >= a.offset + a.size || earlier % ITEMS == later % ITEMS)
        return false;
    if (a.kind == b.kind && a.value == b.value)
        return false;
    if (earlier % ITEMS / GROUP != later % ITEMS / GROUP)
        return !is_local;
    return !memchr(s->barriers + earlier / ITEMS, FENCING_BARRIER, later / ITEMS - earlier / ITEMS);
}

static bool model_races(const script *s, bool is_local)
{
    for (unsigned a = 0; a < ROUNDS * ITEMS; a++)
        for (unsigned b = a + 1; s->deeds[a / ITEMS][a % ITEMS].kind && b < ROUNDS * ITEMS; b++)
            if (conflict(s, a, b, is_local))
                return true;
    return false;
}

static void note(void *context, const sim_finding *finding)
{
    ck_assert_msg(text_starts(finding->id, "race-"), "%s", finding->message);
    *(bool *)context = true;
}

static bool simulator_races(const sim_kernel *kernel, script *s)
{
    unsigned char cells[BYTES] = {0};
    const uint32_t rounds = ROUNDS;
    sim_memory memories[] = {{.data = (unsigned char *)s->deeds, .size = sizeof s->deeds},
                             {.data = s->barriers, .size = ROUNDS},
                             {.data = cells, .size = BYTES}};
    const sim_argument arguments[] = {{.memory = &memories[0], .size = sizeof s->deeds},
                                      {.memory = &memories[1], .size = ROUNDS},
                                      {.value = &rounds},
                                      {.memory = &memories[2], .size = BYTES}};
    bool has_raced = false;
    simulator *sim = sim_new((sim_listener){.context = &has_raced, .found = note});
    const sim_launch launch = {.kernel = kernel,
                               .arguments = arguments,
                               .dimensions = 1,
                               .global = {ITEMS},
                               .local = {GROUP},
                               .warp_width = below(2) ? 32 : 64,
                               .backwards = below(2)};
    ck_assert_int_eq(sim_run(sim, &launch).ending, SIM_FINISHED);
    sim_free(sim);
    return has_raced;
}

START_TEST(a_script_races_exactly_when_a_pair_of_its_accesses_does)
{
    const bool is_local = _i == 1;
    pool *p = pool_new();
    fault f = {0};
    bytes source = {0};
    ck_assert(file_read(p, "tests/unit/simulator/scripted.cl", MIB, &source, &f));
    const spirv_result built = spirv_compile(p, &(spirv_request){.source = source.data});
    ck_assert_msg(built.verdict == SPIRV_BUILT, "%s", built.log);
    sim_program *program = sim_load(&built.module, 1, &f);
    ck_assert_msg(program, "%s", f.message);
    const sim_kernel *kernel = sim_find_kernel(program, is_local ? "in_local" : "in_global", &f);
    ck_assert_msg(kernel, "%s", f.message);

    int racing = 0;
    for (unsigned number = 1; number <= SCRIPTS; number++) {
        seed = number;
        script s = random_script();
        const bool expected = model_races(&s, is_local);
        if (simulator_races(kernel, &s) != expected)
            ck_abort_msg("script %u %s", number, expected ? "races unseen" : "is falsely blamed");
        racing += expected;
    }
    ck_assert_int_gt(racing, SCRIPTS / 5);
    ck_assert_int_lt(racing, SCRIPTS * 4 / 5);
    sim_unload(program);
    pool_free(p);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("simulator/races");
    TCase *tests = tcase_create("scripts");
    tcase_add_loop_test(tests, a_script_races_exactly_when_a_pair_of_its_accesses_does, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
