// Lab 05, shift semantics: the inputs and the right answer of every case in lab.ini.
//
// Every recipe takes the parameter n. A kernel's case adds `local` and `global`. With no `local`
// the device chooses. With no `global` the grid is n rounded up.
#include <stdbool.h>

#include "reference.h"

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

static void describe_launch(ref_case *c, const char *arguments)
{
    const size_t n = ref_param(c, "n");
    const size_t local = ref_param_or(c, "local", 0);
    const size_t global = ref_param_or(c, "global", local ? ref_round_up(n, local) : n);

    ref_uint(c, "n", (uint32_t)n);
    ref_launch(c, arguments, (ref_grid){.global = {global}, .local = {local}});
}

// ---- Ways to shift, right and wrong ----

// One way to treat a count. The steps apply in this order, and a step of 0 is left out.
typedef struct {
    const char *diagnosis;
    const char *message;
    uint32_t narrow;    // only the count modulo this is looked at
    uint32_t limit;     // a count from here up gives 0
    uint32_t negative;  // unless it is from here up, and so negative as a signed number
    uint32_t clamp;     // a larger count becomes this one
    uint32_t wrap;      // the shift takes its count modulo this
    bool zero_fill;     // a byte is shifted as if it had no sign
    bool negate_result; // the result is multiplied by -1
} shift_rule;

typedef enum { LEFT, RIGHT } direction;

// Shifts one bit at a time, since C leaves large counts undefined. Returns the low 32 bits.
static uint32_t shift(shift_rule rule, direction way, int64_t value, uint32_t count)
{
    count = rule.narrow ? count % rule.narrow : count;
    if (rule.limit && count >= rule.limit && !(rule.negative && count >= rule.negative))
        return 0;
    count = rule.clamp && count > rule.clamp ? rule.clamp : count;
    count = rule.wrap ? count % rule.wrap : count;
    value = rule.zero_fill ? (uint8_t)value : value;

    for (uint32_t step = 0; step < count && step < 32; step++)
        value = way == LEFT ? (uint32_t)(value * 2) : (value - (value < 0)) / 2;
    return (uint32_t)(rule.negate_result ? -value : value);
}

static const shift_rule right_answer = {.diagnosis = NULL};

static const shift_rule word_mistakes[] = {
    {"shift-count-wrapped", "Counts from 32 up were taken modulo 32: 33 shifted by 1.", .wrap = 32},
    {"shift-count-wrapped", "Counts from 32 up became 32, which wraps to 0: no shift at all.",
     .clamp = 32, .wrap = 32},
    {"shift-limit-off-by-one", "Only a count of exactly 32 is wrong: it shifted by 0.", .limit = 33,
     .wrap = 32},
    {"shift-limit-off-by-one", "Only a count of exactly 31 is wrong: it gave 0.", .limit = 31},
    {"shift-count-wrapped-at-64", "Counts up to 63 are right, but 64 shifted by 0 and 65 by 1.",
     .wrap = 64},
    {"shift-count-wrapped-at-64", "Only a count of exactly 64 is wrong: it shifted by 0.",
     .limit = 65, .wrap = 64},
    {"shift-count-clamped", "Counts from 32 up shifted by 31, which keeps one bit.", .clamp = 31},
    {"shift-count-wrong-type", "Counts from 2147483648 up passed for negative, and so for small.",
     .limit = 32, .negative = 1U << 31, .wrap = 32},
    {"shift-count-wrong-type", "Only the count's low byte was used: 256 shifted by 0.",
     .narrow = 256},
};

static const shift_rule left_lane_mistakes[] = {
    {"shift-count-wrapped", "Counts from 8 up were taken modulo 8: 9 shifted by 1.", .wrap = 8},
    {"shift-count-wrapped", "Each lane was promoted to int, so 33 shifted by 1.", .wrap = 32},
    {"shift-count-wrapped", "Counts from 8 up became 8, which wraps to 0: no shift at all.",
     .clamp = 8, .wrap = 8},
    {"vector-not-promoted", "Counts from 32 up are right, but 8 to 31 were taken modulo 8.",
     .limit = 32, .wrap = 8},
    {"shift-limit-off-by-one", "Only a count of exactly 8 is wrong: it shifted by 0.", .limit = 9,
     .wrap = 8},
    {"shift-limit-off-by-one", "Only a count of exactly 7 is wrong: it gave 0.", .limit = 7},
    {"shift-count-clamped", "Counts from 8 up shifted by 7, which keeps one bit.", .clamp = 7},
    {"shift-count-wrong-type", "Counts from 128 up passed for negative, and so for small.",
     .limit = 8, .negative = 128, .wrap = 8},
    {"vector-true-is-minus-one", "Every result is the right one times -1.", .negate_result = true},
};

static const shift_rule right_lane_mistakes[] = {
    {"shift-count-wrapped", "Counts from 8 up were taken modulo 8: 9 shifted by 1.", .wrap = 8},
    {"shift-count-wrapped", "Each lane was promoted to int, so 33 shifted by 1.", .wrap = 32},
    {"shift-count-wrapped", "Counts from 8 up became 8, which wraps to 0: no shift at all.",
     .clamp = 8, .wrap = 8},
    {"vector-not-promoted", "Counts from 31 up are right, but 8 to 30 were taken modulo 8.",
     .clamp = 31, .wrap = 8},
    {"sign-fill-lost", "Negative values with a count from 8 up gave 0, not -1.", .limit = 8},
    {"sign-fill-lost", "Negative values were filled with zeros.", .zero_fill = true},
    {"sign-fill-lost", "Negative values were filled with zeros.", .clamp = 7, .zero_fill = true},
};

static const shift_rule sieve_mistakes[] = {
    {"shift-count-wrapped", "The shift was 32 bits wide, so offset 33 set bit 1.", .wrap = 32},
    {"shift-limit-off-by-one", "An offset of exactly 32 set bit 0.", .limit = 33, .wrap = 32},
    {"shift-limit-off-by-one", "An offset of exactly 31 set no bit.", .limit = 31},
    {"shift-count-clamped", "Offsets from 32 up set bit 31.", .clamp = 31},
};

// ---- shift_left ----

// The counts that tell the mistakes apart come first, then every small count, then any at all.
static uint32_t draw_word_count(ref_case *c, size_t i)
{
    static const uint32_t edges[] = {1,  0,   31,  32,  33,    63,       64,
                                     65, 255, 256, 257, 65536, 1U << 31, UINT32_MAX};
    if (i < LENGTH(edges))
        return edges[i];
    if (i % 2 == 0)
        return (uint32_t)(i / 2 % 72);
    const uint32_t bits = ref_random(c);
    return bits >> ref_random_int(c, 0, 31);
}

static void make_shift_left(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    uint32_t *value = ref_input(c, "value", OCL_UINT, n);
    uint32_t *count = ref_input(c, "count", OCL_UINT, n);
    uint32_t *out = ref_expect(c, "out", OCL_UINT, n);

    for (size_t i = 0; i < n; i++) {
        // An odd value keeps a bit under every count up to 31, so no mistake hides behind a 0.
        value[i] = ref_random(c) | (i < 16 || i % 2 == 0);
        count[i] = draw_word_count(c, i);
        out[i] = shift(right_answer, LEFT, value[i], count[i]);
    }
    for (size_t m = 0; m < LENGTH(word_mistakes); m++) {
        const shift_rule rule = word_mistakes[m];
        uint32_t *wrong = ref_suspect(c, "out", rule.diagnosis, rule.message);
        for (size_t i = 0; i < n; i++)
            wrong[i] = shift(rule, LEFT, value[i], count[i]);
    }
    describe_launch(c, "value count out n");
    ref_work(c, "shift_left", n, 0);
}

// ---- shift_left4 and shift_right4 ----

enum { LANES = 4 };

// After a first vector of ordinary counts, each edge comes in every lane. Its values are odd, and
// their top two bits take all four patterns, so that each mistake shows whatever the seed.
static void draw_lanes(ref_case *c, uint8_t *value, uint8_t *count, size_t length)
{
    static const uint8_t edges[] = {0, 6, 7, 8, 9, 16, 31, 32, 33, 63, 64, 65, 127, 128, 255};

    for (size_t i = 0; i < length; i++) {
        const size_t vector = i / LANES;
        const size_t lane = i % LANES;
        value[i] = (uint8_t)ref_random(c);
        count[i] = (uint8_t)ref_random_int(c, 0, ref_random(c) % 2 ? 11 : 255);
        if (vector == 0) {
            count[i] = (uint8_t)(lane + 1);
        } else if (vector <= LENGTH(edges)) {
            count[i] = edges[(vector + lane) % LENGTH(edges)];
            value[i] = (uint8_t)(lane << 6 | (value[i] & 0x3fU) | 1);
        }
    }
}

typedef struct {
    direction way;
    const uint8_t *value; // signed for a shift to the right
    const uint8_t *count;
    size_t length;
} lane_inputs;

static void shift_lanes(uint8_t *out, shift_rule rule, lane_inputs in)
{
    for (size_t i = 0; i < in.length; i++) {
        const int value = in.way == RIGHT && in.value[i] > 127 ? in.value[i] - 256 : in.value[i];
        out[i] = (uint8_t)shift(rule, in.way, value, in.count[i]);
    }
}

static void make_lanes(ref_case *c, direction way, const shift_rule *mistakes, size_t mistake_count)
{
    const size_t length = ref_param(c, "n") * LANES;
    const ocl_type type = way == LEFT ? OCL_UCHAR : OCL_CHAR;
    uint8_t *value = ref_input(c, "value", type, length);
    uint8_t *count = ref_input(c, "count", OCL_UCHAR, length);
    const lane_inputs in = {way, value, count, length};

    draw_lanes(c, value, count, length);
    shift_lanes(ref_expect(c, "out", type, length), right_answer, in);
    for (const shift_rule *rule = mistakes; rule < mistakes + mistake_count; rule++)
        shift_lanes(ref_suspect(c, "out", rule->diagnosis, rule->message), *rule, in);
    describe_launch(c, "value count out n");
}

static void make_shift_left4(ref_case *c)
{
    make_lanes(c, LEFT, left_lane_mistakes, LENGTH(left_lane_mistakes));
}

static void make_shift_right4(ref_case *c)
{
    make_lanes(c, RIGHT, right_lane_mistakes, LENGTH(right_lane_mistakes));
}

// ---- The sieve ----

static const uint32_t primes[] = {37, 41, 43, 47, 53, 59, 61};
static const char *const sieve_kernels[] = {"sieve_compare", "sieve_wide", "sieve_table"};

// The answer comes from the definition, by marking every multiple, and uses no offsets.
static void mark_multiples(uint32_t *mask, uint32_t first, size_t n)
{
    for (size_t k = 0; k < LENGTH(primes); k++)
        for (uint64_t x = first - first % primes[k]; x < first + 32 * (uint64_t)n; x += primes[k])
            if (x >= first)
                mask[(x - first) / 32] |= 1U << (x - first) % 32;
}

static uint32_t faulty_word(shift_rule rule, uint32_t start)
{
    uint32_t word = 0;
    for (size_t k = 0; k < LENGTH(primes); k++)
        word |= shift(rule, LEFT, 1, (primes[k] - start % primes[k]) % primes[k]);
    return word;
}

// Suspects are slow to make, and the small cases are enough to name a mistake.
static void expect_mask(ref_case *c, const char *name, uint32_t first)
{
    const size_t n = ref_param(c, "n");

    mark_multiples(ref_expect(c, name, OCL_UINT, n), first, n);
    for (size_t m = 0; m < LENGTH(sieve_mistakes) && n < 100000; m++) {
        const shift_rule rule = sieve_mistakes[m];
        uint32_t *wrong = ref_suspect(c, name, rule.diagnosis, rule.message);
        for (size_t w = 0; w < n; w++)
            wrong[w] = faulty_word(rule, first + 32 * (uint32_t)w);
    }
}

// Any 61 words in a row hold every offset of every prime. A lone word gets an offset of 5 for 37
// and of 40 for 61, so that it has a bit to set and one to leave out.
static uint32_t draw_first(ref_case *c)
{
    const uint32_t first = 37 * 61 * (uint32_t)ref_random_int(c, 1, 900000) + 143;
    ref_uint(c, "first", first);
    return first;
}

static void make_mask(ref_case *c)
{
    expect_mask(c, "mask", draw_first(c));
    describe_launch(c, "first mask n");
}

// Real times differ from run to run, so the grader sets the device's clock to times drawn here.
// No clock of the host's can come near a kernel that takes days by the device's.
static void expect_times(ref_case *c)
{
    const bool takes_days = ref_param_or(c, "days", 0) != 0;
    double *ms = ref_expect(c, "ms", OCL_DOUBLE, LENGTH(sieve_kernels));
    double *tolerance = ref_tolerance(c, "ms");

    for (size_t way = 0; way < LENGTH(sieve_kernels); way++) {
        const double ns = ref_random_int(c, 1000000, 9000000) * (takes_days ? 2e8 : 1);
        ref_simulate(c, "duration %s %.0f %.0f", sieve_kernels[way], ns, ns);
        ms[way] = ns / 1e6;
        tolerance[way] = takes_days ? 30000 : 1e-5; // room for a time that passed through a float
    }
    double *in_ns = ref_suspect(c, "ms", "time-in-wrong-unit", "The times are in nanoseconds.");
    double *in_s = ref_suspect(c, "ms", "time-in-wrong-unit", "The times are in seconds.");
    double *submitted = ref_suspect(c, "ms", "wrong-timestamps",
                                    "The times begin when the launch was submitted, not started.");
    double *enqueued = ref_suspect(c, "ms", "wrong-timestamps",
                                   "The times begin when the launch was enqueued, not started.");
    for (size_t way = 0; way < LENGTH(sieve_kernels); way++) {
        in_ns[way] *= 1e6;
        in_s[way] /= 1e3;
        submitted[way] += 0.02; // the simulated clock's waits, in milliseconds
        enqueued[way] += 0.03;
    }
    if (takes_days) {
        double *brief = ref_suspect(c, "ms", "launch-not-timed",
                                    "The grader made the kernels run for days by the device's "
                                    "clock, and the times are under half a minute.");
        for (size_t way = 0; way < LENGTH(sieve_kernels); way++)
            brief[way] = 0;
    }
}

// Further parameters: `repeats`, how often each kernel is timed, and days=1 for long times.
static void make_sieve(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const uint32_t first = draw_first(c);

    ref_uint(c, "n", (uint32_t)n);
    ref_uint(c, "repeats", (uint32_t)ref_param_or(c, "repeats", 5));
    for (size_t way = 0; way < LENGTH(sieve_kernels); way++) {
        expect_mask(c, sieve_kernels[way], first);
        ref_work(c, sieve_kernels[way], n, 0);
    }
    expect_times(c);
}

int main(int argc, char **argv)
{
    static const ref_recipe recipes[] = {
        {"shift_left", make_shift_left},
        {"shift_left4", make_shift_left4},
        {"shift_right4", make_shift_right4},
        {"mask", make_mask},
        {"sieve", make_sieve},
    };
    return ref_main(argc, argv, recipes, LENGTH(recipes));
}

// ---- Stand-ins: what the grader runs in place of a wrong kernel, to judge host.c ----

static void stand_in_shift_left(const ref_group *g)
{
    const size_t n = ref_size_arg(g, "n");
    for (size_t i = g->first[0]; i < g->end[0] && i < n; i++) {
        const int64_t value = ref_read(g, "value", i);
        const uint32_t count = (uint32_t)ref_read(g, "count", i);
        ref_write(g, "out", i, shift(right_answer, LEFT, value, count));
    }
}

static void stand_in_sieve(const ref_group *g)
{
    const size_t n = ref_size_arg(g, "n");
    const size_t first = ref_size_arg(g, "first");
    for (size_t w = g->first[0]; w < g->end[0] && w < n; w++) {
        uint32_t word = 0;
        mark_multiples(&word, (uint32_t)(first + 32 * w), 1);
        ref_write(g, "mask", w, word);
    }
}

const ref_stand_in ref_stand_ins[] = {
    {"shift_left", "global const uint *value, global const uint *count, global uint *out, uint n",
     1, stand_in_shift_left},
    {"sieve_compare", "uint first, global uint *mask, uint n", 1, stand_in_sieve},
    {"sieve_wide", "uint first, global uint *mask, uint n", 1, stand_in_sieve},
    {"sieve_table", "uint first, global uint *mask, uint n", 1, stand_in_sieve},
    {0},
};
