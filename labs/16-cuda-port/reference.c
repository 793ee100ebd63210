// Lab 16: seeded inputs, the CPU's answers, and what known mistakes would give.
//
// Parameters: n readings, or `words` words of marks; the range `first` and `last`, which is random
// if left out; for a kernel, groups of `local` and `spare` whole groups beyond the work.
#include <stdbool.h>

#include "reference.h"

typedef struct {
    uint32_t first;
    uint32_t last;
} range;

static size_t words_for(size_t n)
{
    return (n + 31) / 32;
}

static bool is_marked(const uint32_t *bits, size_t i)
{
    return bits[i / 32] >> i % 32 & 1;
}

static void launch(ref_case *c, const char *arguments, size_t work)
{
    const size_t local = ref_param(c, "local");
    const size_t global = ref_round_up(work, local) + local * ref_param_or(c, "spare", 0);
    ref_local(c, "scratch", local * sizeof(uint32_t));
    ref_launch(c, arguments, (ref_grid){.global = {global}, .local = {local}});
}

// ---- Marks ----

// Readings have both signs, and some equal the limit. The last one is always above it.
static const uint32_t *make_marks(ref_case *c, size_t n)
{
    const int32_t limit = ref_random_int(c, -3, 3);
    ref_int(c, "limit", limit);
    int32_t *in = ref_input(c, "in", OCL_INT, n);
    uint32_t *bits = ref_expect(c, "bits", OCL_UINT, words_for(n));
    uint32_t *reversed = ref_suspect(c, "bits", "lanes-reversed",
                                     "Each word holds the right marks in the opposite order.");
    for (size_t i = 0; i < n; i++) {
        in[i] = limit + ref_random_int(c, i == n - 1 ? 1 : -5, 6);
        bits[i / 32] |= (uint32_t)(in[i] > limit) << i % 32;
        reversed[i / 32] |= (uint32_t)(in[i] > limit) << (31 - i % 32);
    }
    return bits;
}

static void make_mark_above(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    make_marks(c, n);
    ref_uint(c, "n", (uint32_t)n);
    launch(c, "in bits scratch limit n", n);
}

// ---- Counts ----

static range make_range(ref_case *c, size_t n)
{
    const size_t margin = (size_t)ref_random_int(c, 0, (int32_t)(n / 8));
    const range r = {(uint32_t)ref_param_or(c, "first", margin),
                     (uint32_t)ref_param_or(c, "last", n - margin / 2)};
    ref_uint(c, "first", r.first);
    ref_uint(c, "last", r.last);
    return r;
}

static uint32_t count_marks(const uint32_t *bits, range r)
{
    uint32_t count = 0;
    for (size_t i = r.first; i < r.last; i++)
        count += is_marked(bits, i);
    return count;
}

// Whether position i passes for `edge` or more, when a shift gives 0 only from `zero_from` up.
static bool seems_past(size_t i, size_t edge, size_t zero_from)
{
    const size_t start = i - i % 32;
    const size_t shift = edge > start ? edge - start : 0;
    return shift < zero_from && i % 32 >= shift % 32;
}

static void suspect_shift(ref_case *c, const uint32_t *bits, size_t words, range r,
                          size_t zero_from, const char *message)
{
    uint32_t count = 0;
    for (size_t i = 0; i < 32 * words; i++)
        count += is_marked(bits, i) && seems_past(i, r.first, zero_from) &&
                 !seems_past(i, r.last, zero_from);
    if (count > 0) // a kernel that does nothing gives 0 too
        *(uint32_t *)ref_suspect(c, "total", "clamp-not-ported", message) = count;
}

static void suspect_one_warp(ref_case *c, const uint32_t *bits, range r)
{
    const size_t local = ref_param(c, "local");
    uint32_t count = 0;
    for (size_t i = r.first; i < r.last; i++)
        count += is_marked(bits, i) && i / 32 % local < 32;
    if (count > 0)
        *(uint32_t *)ref_suspect(c, "total", "one-warp-counted",
                                 "The total is that of the first 32 work-items of each group.") =
            count;
}

static void make_count_range(ref_case *c)
{
    const size_t words = ref_param(c, "words");
    uint32_t *bits = ref_input(c, "bits", OCL_UINT, words);
    for (size_t w = 0; w < words; w++)
        bits[w] = ref_random(c);
    const range r = make_range(c, 32 * words);

    // Marks on both sides of both ends make every error of one position count.
    const size_t edges[] = {r.first - 1, r.first, r.last - 1, r.last};
    for (size_t k = 0; k < 4; k++)
        if (edges[k] < 32 * words)
            bits[edges[k] / 32] |= 1U << edges[k] % 32;

    ref_input(c, "total", OCL_UINT, 1);
    *(uint32_t *)ref_expect(c, "total", OCL_UINT, 1) = count_marks(bits, r);
    suspect_shift(c, bits, words, r, SIZE_MAX,
                  "The total is what you get when shift counts wrap at 32.");
    suspect_shift(c, bits, words, r, 64, "The total is what you get when counts of 32 to 63 wrap.");
    suspect_shift(c, bits, words, r, 33,
                  "The total is what you get when a shift by exactly 32 wraps to 0.");
    suspect_one_warp(c, bits, r);
    ref_uint(c, "words", (uint32_t)words);
    launch(c, "bits total scratch first last words", words);
}

static void make_count(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const uint32_t *bits = make_marks(c, n);
    *(uint32_t *)ref_expect(c, "count", OCL_UINT, 1) = count_marks(bits, make_range(c, n));
    ref_work(c, "mark_above", n, 0);
    ref_work(c, "count_range", words_for(n), 0);
}

int main(int argc, char **argv)
{
    static const ref_recipe recipes[] = {
        {"mark_above", make_mark_above},
        {"count_range", make_count_range},
        {"count", make_count},
    };
    return ref_main(argc, argv, recipes, sizeof recipes / sizeof recipes[0]);
}

// ---- Stand-ins: what the grader runs in place of a wrong kernel, to judge host.c ----

static void stand_in_mark_above(const ref_group *g)
{
    const size_t n = ref_size_arg(g, "n");
    const int64_t limit = ref_int_arg(g, "limit");
    ref_require_power_of_two(g);
    ref_require(g, g->size[0] >= 32, "the local size is at least 32");
    ref_use_local(g, "scratch", g->size[0]);

    for (size_t start = g->first[0]; start < g->end[0] && start < n; start += 32) {
        int64_t word = 0;
        for (size_t i = start; i < start + 32 && i < n; i++)
            word |= (int64_t)(ref_read(g, "in", i) > limit) << i % 32;
        ref_write(g, "bits", start / 32, word);
    }
}

static void stand_in_count_range(const ref_group *g)
{
    const size_t first = ref_size_arg(g, "first");
    const size_t last = ref_size_arg(g, "last");
    const size_t words = ref_size_arg(g, "words");
    ref_require_power_of_two(g);
    ref_assume(g, first <= last && last <= 32 * words);
    ref_use_local(g, "scratch", g->size[0]);

    int64_t count = 0;
    for (size_t w = g->first[0]; w < g->end[0] && w < words; w++) {
        const uint32_t word = (uint32_t)ref_read(g, "bits", w);
        for (size_t i = 32 * w; i < 32 * w + 32; i++)
            count += first <= i && i < last && is_marked(&word, i % 32);
    }
    ref_write(g, "total", 0, ref_read(g, "total", 0) + count);
}

const ref_stand_in ref_stand_ins[] = {
    {"mark_above",
     "global const int *in, global uint *bits, local uint *scratch, int limit, uint n", 1,
     stand_in_mark_above},
    {"count_range",
     "global const uint *bits, global uint *total, local uint *scratch, uint first, uint last, "
     "uint words",
     1, stand_in_count_range},
    {0},
};
