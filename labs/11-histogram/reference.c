// Lab 11: seeded inputs, the CPU's answers, and what known mistakes would give.
#include <string.h>

#include "reference.h"

enum { BINS = 256, PAIRS = BINS / 2, HALF_BITS = 16, HALF_MAX = 0xffff };

typedef struct {
    const uint8_t *values;
    size_t n;
} bytes;

// `skew` percent of the bytes are one value, and the rest are uniform. That value is `hot` if the
// case gives it, and otherwise random.
static bytes make_data(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const size_t skew = ref_param_or(c, "skew", 0);
    const uint8_t hot = (uint8_t)ref_param_or(c, "hot", (size_t)ref_random_int(c, 0, BINS - 1));
    uint8_t *data = ref_input(c, "data", OCL_UCHAR, n);
    for (size_t i = 0; i < n; i++) {
        const uint32_t random = ref_random(c);
        data[i] = random / BINS % 100 < skew ? hot : (uint8_t)random;
    }
    return (bytes){data, n};
}

// Up to `most` bytes from `first` on.
static bytes slice(bytes data, size_t first, size_t most)
{
    return (bytes){data.values + first, data.n - first < most ? data.n - first : most};
}

static void count(bytes data, uint32_t *bins)
{
    memset(bins, 0, BINS * sizeof *bins);
    for (size_t i = 0; i < data.n; i++)
        bins[data.values[i]]++;
}

// A half that overflows does here just what it does on a device.
static void count_pairs(bytes data, uint32_t *pairs)
{
    memset(pairs, 0, PAIRS * sizeof *pairs);
    for (size_t i = 0; i < data.n; i++)
        pairs[data.values[i] / 2] += 1U << (data.values[i] % 2 * HALF_BITS);
}

// ---- The kernels ----

// With no `global`, there is a work-item for each byte. Returns the global size.
static size_t launch(ref_case *c, const char *arguments, bytes data)
{
    const size_t local = ref_param_or(c, "local", 256);
    const size_t global = ref_param_or(c, "global", ref_round_up(data.n, local));
    ref_uint(c, "n", (uint32_t)data.n);
    ref_launch(c, arguments, (ref_grid){.global = {global}, .local = {local}});
    return global;
}

static const char one_byte_each[] = "Only one byte for each work-item was counted.";

static void suspect_one_bin_each(ref_case *c, size_t local)
{
    uint32_t *bins = ref_suspect(c, "bins", "bins-beyond-group",
                                 "The bins are right up to the local size, and 0 from there on.");
    for (size_t bin = local; bin < BINS; bin++)
        bins[bin] = 0;
}

static void make_histogram(ref_case *c)
{
    const bytes data = make_data(c);
    ref_input(c, "bins", OCL_UINT, BINS);
    count(data, ref_expect(c, "bins", OCL_UINT, BINS));
    const size_t global = launch(c, "data bins n", data);
    count(slice(data, 0, global), ref_suspect(c, "bins", "bytes-beyond-grid", one_byte_each));
    suspect_one_bin_each(c, ref_param_or(c, "local", 256));
}

static void suspect_swapped_halves(ref_case *c)
{
    uint32_t *pairs = ref_suspect(c, "pairs", "halves-swapped",
                                  "The even bins are in the high halves, and the odd in the low.");
    for (size_t i = 0; i < PAIRS; i++)
        pairs[i] = pairs[i] << HALF_BITS | pairs[i] >> HALF_BITS;
}

static void make_histogram_packed(ref_case *c)
{
    const bytes data = make_data(c);
    ref_input(c, "pairs", OCL_UINT, PAIRS);
    count_pairs(data, ref_expect(c, "pairs", OCL_UINT, PAIRS));
    const size_t global = launch(c, "data pairs n", data);
    count_pairs(slice(data, 0, global),
                ref_suspect(c, "pairs", "bytes-beyond-grid", one_byte_each));
    suspect_swapped_halves(c);
}

// ---- The host's tasks ----
// Any grid covers any n, so these give no ref_work.

static bytes make_counts(ref_case *c)
{
    const bytes data = make_data(c);
    count(data, ref_expect(c, "counts", OCL_UINT, BINS));
    return data;
}

static void make_count_bytes(ref_case *c)
{
    make_counts(c);
}

static void suspect_overflow(ref_case *c, bytes data, size_t batch, const char *message)
{
    uint32_t *counts = ref_suspect(c, "counts", "half-overflowed", message);
    memset(counts, 0, BINS * sizeof *counts);
    for (size_t first = 0; first < data.n; first += batch) {
        uint32_t pairs[PAIRS];
        count_pairs(slice(data, first, batch), pairs);
        for (size_t bin = 0; bin < BINS; bin++)
            counts[bin] += pairs[bin / 2] >> (bin % 2 * HALF_BITS) & HALF_MAX;
    }
}

static void make_count_packed(ref_case *c)
{
    const bytes data = make_counts(c);
    suspect_overflow(c, data, data.n, "The counts are what 16 bits keep of the whole input's.");
    suspect_overflow(c, data, HALF_MAX + 1, "The counts fit launches of 65,536 bytes each.");

    uint32_t *counts = ref_suspect(c, "counts", "halves-swapped",
                                   "Each even bin has changed places with the next odd one.");
    for (size_t bin = 0; bin < BINS; bin += 2) {
        const uint32_t even = counts[bin];
        counts[bin] = counts[bin + 1];
        counts[bin + 1] = even;
    }
}

int main(int argc, char **argv)
{
    static const ref_recipe recipes[] = {
        {"histogram", make_histogram},
        {"histogram_packed", make_histogram_packed},
        {"count-bytes", make_count_bytes},
        {"count-packed", make_count_packed},
    };
    return ref_main(argc, argv, recipes, sizeof recipes / sizeof recipes[0]);
}

// ---- Stand-ins: what the grader runs in place of a wrong kernel, to judge host.c ----

// Any grid covers any n, so the first group does all the work. `counters` has `words` words, and
// the bins are spread evenly over their bits.
static void count_into(const ref_group *g, const char *counters, size_t words)
{
    if (g->id[0] > 0)
        return;
    const size_t n = ref_size_arg(g, "n");
    const size_t bins_a_word = BINS / words;
    ref_assume(g, n >= 1);

    int64_t counts[BINS] = {0};
    for (size_t i = g->first[0]; i < n; i++)
        counts[ref_read(g, "data", i)]++;
    for (size_t bin = 0; bin < BINS; bin++) {
        const size_t word = bin / bins_a_word;
        const int64_t added = counts[bin] << bin % bins_a_word * HALF_BITS;
        ref_write(g, counters, word, ref_read(g, counters, word) + added);
    }
}

static void stand_in_histogram(const ref_group *g)
{
    count_into(g, "bins", BINS);
}

static void stand_in_histogram_packed(const ref_group *g)
{
    ref_assume(g, ref_size_arg(g, "n") <= HALF_MAX);
    count_into(g, "pairs", PAIRS);
}

const ref_stand_in ref_stand_ins[] = {
    {"histogram", "global const uchar *data, global uint *bins, uint n", 1, stand_in_histogram},
    {"histogram_packed", "global const uchar *data, global uint *pairs, uint n", 1,
     stand_in_histogram_packed},
    {0},
};
