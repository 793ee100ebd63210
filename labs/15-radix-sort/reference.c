// Lab 15: seeded inputs, the CPU's answers, and what known mistakes would give.
//
// Parameters: n pairs; for a kernel, groups of `local` and a `shift`. ties=1 draws the keys from a
// few values, balanced=1 makes half of them negative, and backwards=1 makes the simulator run each
// group from its last work-item.
#include <stdbool.h>
#include <stdlib.h>

#include "reference.h"

enum { DIGITS = 4 };

// How to sort: by `bits` bits of the keys from `shift` up.
typedef struct {
    size_t shift;
    size_t bits;
    bool as_unsigned;   // a mistake: negative keys come last
    size_t reverse_run; // a mistake: ties within each run of this many keys are turned round
} ordering;

typedef struct {
    const int32_t *keys;
    const uint32_t *values;
    size_t n;
} pairs;

typedef struct {
    uint64_t field;
    size_t tie;
    size_t index;
} entry;

static uint64_t field_of(int32_t key, ordering by)
{
    const uint64_t number = by.as_unsigned ? (uint32_t)key : (uint64_t)((int64_t)key - INT32_MIN);
    return (number >> by.shift) % (UINT64_C(1) << by.bits);
}

static int compare_entries(const void *left, const void *right)
{
    const entry *a = left;
    const entry *b = right;
    if (a->field != b->field)
        return a->field < b->field ? -1 : 1;
    return (a->tie > b->tie) - (a->tie < b->tie);
}

// Either output may be NULL.
static void sort_into(pairs p, ordering by, int32_t *keys, uint32_t *values)
{
    entry *entries = calloc(p.n, sizeof *entries);
    if (!entries)
        abort();
    const size_t run = by.reverse_run ? by.reverse_run : 1;
    for (size_t i = 0; i < p.n; i++)
        entries[i] = (entry){field_of(p.keys[i], by), i / run * run + (run - 1 - i % run), i};
    qsort(entries, p.n, sizeof *entries, compare_entries);
    for (size_t i = 0; i < p.n; i++) {
        if (keys)
            keys[i] = p.keys[entries[i].index];
        if (values)
            values[i] = p.values[entries[i].index];
    }
    free(entries);
}

// An output for the sorted keys, which may be NULL, and one for the values.
typedef struct {
    const char *keys;
    const char *values;
} outputs;

static void expect_order(ref_case *c, pairs p, outputs out, ordering by)
{
    int32_t *keys = out.keys ? ref_expect(c, out.keys, OCL_INT, p.n) : NULL;
    sort_into(p, by, keys, ref_expect(c, out.values, OCL_UINT, p.n));
}

static void suspect_order(ref_case *c, pairs p, outputs out, ordering by, const char *diagnosis,
                          const char *message)
{
    int32_t *keys = out.keys ? ref_suspect(c, out.keys, diagnosis, message) : NULL;
    sort_into(p, by, keys, ref_suspect(c, out.values, diagnosis, message));
}

// ---- Keys ----

// Philox2x32-10 works on a pair of words, which this keeps as the halves of one number.
static int32_t philox(uint32_t counter, uint32_t seed)
{
    uint64_t state = (uint64_t)counter << 32;
    for (uint32_t round = 0; round < 10; round++) {
        const uint32_t flips = (uint32_t)state ^ (seed + round * 0x9e3779b9U);
        state = ((state >> 32) * 0xd256d193U) ^ ((uint64_t)flips << 32);
    }
    return (int32_t)(state >> 32);
}

// Gives each second key the other sign than the one before, and the same next bit. A scatter that
// ignores signs then still fills every place once, and its output can be recognised.
static void balance_signs(int32_t *keys, size_t n)
{
    for (size_t i = 1; i < n; i += 2)
        keys[i] = (keys[i] & 0x3fffffff) | ((keys[i - 1] ^ INT32_MIN) & ~0x3fffffff);
}

// An earlier key, or now and then one that differs from it in a single bit, so that every bit counts.
static int32_t repeat_key(ref_case *c, const int32_t *keys, size_t count)
{
    const uint32_t key = (uint32_t)keys[ref_random(c) % count];
    const uint32_t bit = ref_random(c) % 128;
    return (int32_t)(bit < 32 ? key ^ (1U << bit) : key);
}

// With ties=1, about half the keys equal an earlier one. The ends of the range are there too.
static const int32_t *make_random_keys(ref_case *c, size_t n)
{
    const bool ties = ref_param_or(c, "ties", 0);
    int32_t *keys = ref_input(c, "keys", OCL_INT, n);
    for (size_t i = 0; i < n; i++) {
        const bool repeats = ties && i > 0 && ref_random(c) % 3 != 0;
        keys[i] = repeats ? repeat_key(c, keys, i) : (int32_t)ref_random(c);
    }
    if (n > 8) {
        keys[n / 3] = INT32_MAX;
        keys[n / 2] = INT32_MIN;
    }
    if (ref_param_or(c, "balanced", 0))
        balance_signs(keys, n);
    return keys;
}

// Values are random, so that sorting by them as well cannot pass for a stable sort.
static pairs make_pairs(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    uint32_t *values = ref_input(c, "values", OCL_UINT, n);
    for (size_t i = 0; i < n; i++)
        values[i] = ref_random(c);
    return (pairs){make_random_keys(c, n), values, n};
}

static void generate(ref_case *c, int32_t *keys, uint32_t *values, size_t n)
{
    const uint32_t seed = ref_random(c);
    ref_uint(c, "seed", seed);
    for (uint32_t i = 0; i < n; i++) {
        keys[i] = philox(i, seed);
        values[i] = i;
    }
}

// ---- Kernels ----

static size_t count_groups(const ref_case *c)
{
    const size_t local = ref_param(c, "local");
    return ref_round_up(ref_param(c, "n"), local) / local;
}

static void launch(ref_case *c, const char *arguments)
{
    const size_t local = ref_param(c, "local");
    ref_uint(c, "n", (uint32_t)ref_param(c, "n"));
    if (ref_param_or(c, "backwards", 0))
        ref_backwards(c);
    ref_launch(c, arguments, (ref_grid){.global = {count_groups(c) * local}, .local = {local}});
}

static ordering one_digit(ref_case *c)
{
    const size_t shift = ref_param(c, "shift");
    ref_uint(c, "shift", (uint32_t)shift);
    return (ordering){.shift = shift, .bits = 2};
}

static void make_make_keys(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    int32_t *keys = ref_expect(c, "keys", OCL_INT, n);
    generate(c, keys, ref_expect(c, "values", OCL_UINT, n), n);
    launch(c, "keys values seed n");
}

static void add_up_digits(const ref_case *c, const int32_t *keys, ordering by, uint32_t *counts)
{
    const size_t n = ref_param(c, "n");
    const size_t local = ref_param(c, "local");
    const size_t groups = count_groups(c);
    for (size_t cell = 0; cell < DIGITS * groups; cell++)
        counts[cell] = 0;
    for (size_t i = 0; i < n; i++)
        counts[field_of(keys[i], by) * groups + i / local]++;
}

static void make_count_digits(ref_case *c)
{
    const size_t groups = count_groups(c);
    const int32_t *keys = make_random_keys(c, ref_param(c, "n"));
    ordering by = one_digit(c);
    uint32_t *counts = ref_expect(c, "counts", OCL_UINT, DIGITS * groups);
    add_up_digits(c, keys, by, counts);

    uint32_t *turned = ref_suspect(c, "counts", "counts-by-group",
                                   "The counts are right, but each group's four lie together.");
    for (size_t cell = 0; cell < DIGITS * groups; cell++)
        turned[cell] = counts[cell % DIGITS * groups + cell / DIGITS];
    by.as_unsigned = true;
    add_up_digits(c, keys, by,
                  ref_suspect(c, "counts", "sign-ignored",
                              "The negative keys are counted under the two highest digits."));
    launch(c, "keys counts shift n");
}

static void make_starts(ref_case *c, pairs p, ordering by)
{
    const size_t cells = DIGITS * count_groups(c);
    uint32_t *starts = ref_input(c, "starts", OCL_UINT, cells);
    add_up_digits(c, p.keys, by, starts);
    for (size_t cell = cells, end = p.n; cell-- > 0; starts[cell] = (uint32_t)end)
        end -= starts[cell];
}

static void make_scatter(ref_case *c)
{
    const outputs out = {"keys_out", "values_out"};
    const pairs p = make_pairs(c);
    ordering by = one_digit(c);
    make_starts(c, p, by);
    expect_order(c, p, out, by);

    int32_t *distances =
        ref_suspect(c, out.keys, "keys-changed",
                    "The keys are in their places, but each has its top bit flipped.");
    for (size_t i = 0; i < p.n; i++)
        distances[i] ^= INT32_MIN;

    ordering no_sign = by;
    no_sign.as_unsigned = true;
    suspect_order(c, p, out, no_sign, "sign-ignored", "The negative keys come after the others.");
    by.reverse_run = ref_param(c, "local");
    suspect_order(c, p, out, by, "unstable-scatter",
                  ref_param_or(c, "backwards", 0)
                      ? "This case runs each group from its last work-item, and the group's keys "
                        "with equal digits came out in that order."
                      : "In each group, the keys with equal digits came out in reverse order.");
    ref_local(c, "scratch", 2 * ref_param(c, "local") * sizeof(uint32_t[4]));
    launch(c, "keys values starts keys_out values_out scratch shift n");
}

// ---- Tasks ----

static void expect_sorted(ref_case *c, pairs p, outputs out)
{
    expect_order(c, p, out, (ordering){.bits = 32});
    suspect_order(c, p, out, (ordering){.bits = 32, .as_unsigned = true}, "sign-ignored",
                  "The keys are in order, but for the negative ones, which come last.");
    suspect_order(c, p, out, (ordering){.bits = 30}, "last-pass-lost",
                  "The pairs are sorted by the low 30 bits, as they are before the last pass.");
    suspect_order(c, p, out, (ordering){.shift = 30, .bits = 2}, "buffers-not-swapped",
                  "The pairs are sorted by their top digit alone, as if the last pass had read "
                  "the unsorted input.");
    suspect_order(c, p, out, (ordering){.bits = 0}, "buffers-not-swapped",
                  "The pairs are still in their first order, as if no pass had written to the "
                  "buffer that was read back.");
}

static void make_sort(ref_case *c)
{
    expect_sorted(c, make_pairs(c), (outputs){"keys", "values"});
}

static void make_shuffle(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    int32_t *keys = calloc(n, sizeof *keys);
    uint32_t *values = calloc(n, sizeof *values);
    if (!keys || !values)
        abort();
    ref_uint(c, "n", (uint32_t)n);
    generate(c, keys, values, n);
    expect_sorted(c, (pairs){keys, values, n}, (outputs){NULL, "order"});
    free(keys);
    free(values);
}

int main(int argc, char **argv)
{
    static const ref_recipe recipes[] = {
        {"make_keys", make_make_keys}, {"count_digits", make_count_digits},
        {"scatter", make_scatter},     {"sort", make_sort},
        {"shuffle", make_shuffle},
    };
    return ref_main(argc, argv, recipes, sizeof recipes / sizeof recipes[0]);
}

// ---- Stand-ins: what the grader runs in place of a wrong kernel, to judge host.c ----

// What every contract asks of the host. Returns where this group's elements end.
static size_t end_of_elements(const ref_group *g)
{
    const size_t n = ref_size_arg(g, "n");
    ref_require_power_of_two(g);
    ref_require(g, g->size[0] >= 4, "the local size is at least 4");
    ref_assume(g, g->first[0] < n);
    return g->end[0] < n ? g->end[0] : n;
}

static size_t digit_of(const ref_group *g, int64_t key)
{
    const size_t shift = ref_size_arg(g, "shift");
    ref_require(g, shift <= 30 && shift % 2 == 0, "shift is one of 0, 2, ..., 30");
    return field_of((int32_t)key, (ordering){.shift = shift, .bits = 2});
}

static void stand_in_make_keys(const ref_group *g)
{
    const uint32_t seed = (uint32_t)ref_size_arg(g, "seed");
    for (size_t i = g->first[0], end = end_of_elements(g); i < end; i++) {
        ref_write(g, "keys", i, philox((uint32_t)i, seed));
        ref_write(g, "values", i, (int64_t)i);
    }
}

static void stand_in_count_digits(const ref_group *g)
{
    int64_t counts[DIGITS] = {0};
    for (size_t i = g->first[0], end = end_of_elements(g); i < end; i++)
        counts[digit_of(g, ref_read(g, "keys", i))]++;
    for (size_t digit = 0; digit < DIGITS; digit++)
        ref_write(g, "counts", digit * g->count[0] + g->id[0], counts[digit]);
}

// This kernel is given, so its stand-in serves only while kernel.cl does not compile.
static void stand_in_scan_counts(const ref_group *g)
{
    const size_t length = g->id[0] == 0 ? ref_size_arg(g, "length") : 0;
    int64_t sum = 0;
    for (size_t cell = 0; cell < length; cell++) {
        ref_write(g, "starts", cell, sum);
        sum += ref_read(g, "counts", cell);
    }
}

static void stand_in_scatter(const ref_group *g)
{
    const size_t end = end_of_elements(g);
    ref_use_local(g, "scratch", 2 * g->size[0]);
    size_t next[DIGITS];
    for (size_t digit = 0; digit < DIGITS; digit++)
        next[digit] = (size_t)ref_read(g, "starts", digit * g->count[0] + g->id[0]);
    for (size_t i = g->first[0]; i < end; i++) {
        const int64_t key = ref_read(g, "keys", i);
        const size_t place = next[digit_of(g, key)]++;
        ref_write(g, "keys_out", place, key);
        ref_write(g, "values_out", place, ref_read(g, "values", i));
    }
}

const ref_stand_in ref_stand_ins[] = {
    {"make_keys", "global int *keys, global uint *values, uint seed, uint n", 1,
     stand_in_make_keys},
    {"count_digits", "global const int *keys, global uint *counts, uint shift, uint n", 1,
     stand_in_count_digits},
    {"scan_counts", "global const uint *counts, global uint *starts, uint length", 1,
     stand_in_scan_counts},
    {"scatter",
     "global const int *keys, global const uint *values, global const uint *starts, global int "
     "*keys_out, global uint *values_out, local uint4 *scratch, uint shift, uint n",
     1, stand_in_scatter},
    {0},
};
