// Lab 12: seeded inputs, the CPU's answers, and what known mistakes would give.
//
// Parameters: n values; for a kernel, groups of `local`; for a filter, how many values are `kept`,
// and whether the `last` value is one of them.
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

#include "reference.h"

static size_t count_groups(const ref_case *c)
{
    const size_t local = ref_param(c, "local");
    return ref_round_up(ref_param(c, "n"), local) / local;
}

static void launch(ref_case *c, const char *arguments)
{
    const size_t local = ref_param(c, "local");
    ref_uint(c, "n", (uint32_t)ref_param(c, "n"));
    ref_launch(c, arguments, (ref_grid){.global = {count_groups(c) * local}, .local = {local}});
}

// No term is 0, so each one counts. Short arrays get small terms, which are easy to add by hand.
// Every sum fits an int, since a right answer may keep its sums in one.
static const uint32_t *make_terms(ref_case *c, const char *name, size_t n)
{
    uint32_t *terms = ref_input(c, name, OCL_UINT, n);
    for (size_t i = 0; i < n; i++)
        terms[i] = (uint32_t)ref_random_int(c, 1, n < 100 ? 99 : INT32_MAX / (int32_t)n);
    return terms;
}

// An exclusive scan that starts again from 0 after every `run` terms.
static void scan_runs(const uint32_t *terms, size_t n, size_t run, uint32_t *result)
{
    for (size_t i = 0; i < n; i++)
        result[i] = i % run == 0 ? 0 : result[i - 1] + terms[i - 1];
}

static void suspect_inclusive(ref_case *c, const char *name, const uint32_t *terms, size_t n)
{
    uint32_t *wrong = ref_suspect(c, name, "inclusive-for-exclusive",
                                  "Each sum is too large by the input at its own index.");
    for (size_t i = 0; i < n; i++)
        wrong[i] += terms[i];
}

// ---- The scan ----

static void make_scan_groups(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const size_t local = ref_param(c, "local");
    const uint32_t *terms = make_terms(c, "in", n);
    scan_runs(terms, n, local, ref_expect(c, "out", OCL_UINT, n));
    suspect_inclusive(c, "out", terms, n);

    uint32_t *totals = ref_expect(c, "totals", OCL_UINT, count_groups(c));
    for (size_t i = 0; i < n; i++)
        totals[i / local] += terms[i];
    uint32_t *wrong = ref_suspect(c, "totals", "last-input-left-out",
                                  "Each total lacks the input of its group's last work-item.");
    for (size_t i = local - 1; i < n; i += local)
        wrong[i / local] -= terms[i];

    ref_local(c, "scratch", 2 * local * sizeof(uint32_t));
    launch(c, "in out totals scratch n");
}

static void make_add_offsets(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const size_t local = ref_param(c, "local");
    const uint32_t *before = make_terms(c, "sums", n);
    const uint32_t *offsets = make_terms(c, "offsets", count_groups(c));
    uint32_t *after = ref_expect(c, "sums", OCL_UINT, n);
    uint32_t *wrong = ref_suspect(c, "sums", "wrong-group-offsets",
                                  "Each group got the offset of the group before it.");
    for (size_t i = 0; i < n; i++) {
        after[i] = before[i] + offsets[i / local];
        wrong[i] = before[i] + (i < local ? 0 : offsets[i / local - 1]);
    }
    launch(c, "sums offsets n");
}

// Starts a suspect as a scan of each run by itself. `format` takes the length of a run.
static uint32_t *suspect_runs(ref_case *c, const uint32_t *terms, size_t n, size_t run,
                              const char *format)
{
    char message[160];
    snprintf(message, sizeof message, format, run);
    uint32_t *wrong = ref_suspect(c, "sums", "wrong-group-offsets", message);
    scan_runs(terms, n, run, wrong);
    return wrong;
}

// `right` is the answer, so the difference of two of its elements is the total between them.
static void suspect_offsets(ref_case *c, const uint32_t *terms, const uint32_t *right, size_t n,
                            size_t local)
{
    suspect_runs(c, terms, n, local, "The sums start again from 0 after every %zu values.");
    if (local * local < n)
        suspect_runs(c, terms, n, local * local,
                     "The sums start again from 0 after every %zu values, a group of groups.");
    uint32_t *own =
        suspect_runs(c, terms, n, local, "Each group of %zu got its own total as its offset.");
    uint32_t *previous = suspect_runs(c, terms, n, local,
                                      "Each group of %zu got only the total of the one before it.");
    for (size_t i = 0; i < n; i++) {
        const size_t first = i - i % local;
        const uint32_t end = first + local < n ? right[first + local] : right[n - 1] + terms[n - 1];
        own[i] += end - right[first];
        previous[i] += first == 0 ? 0 : right[first] - right[first - local];
    }
}

static void make_prefix_sum(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const uint32_t *terms = make_terms(c, "values", n);
    uint32_t *right = ref_expect(c, "sums", OCL_UINT, n);
    scan_runs(terms, n, n, right);
    suspect_inclusive(c, "sums", terms, n);
    for (size_t local = 16; local < n && local <= ref_param_or(c, "max_group", 256); local *= 2)
        suspect_offsets(c, terms, right, n, local);
    ref_work(c, "scan_groups", n, 0);
}

// ---- The filter ----

typedef struct {
    const int32_t *values;
    size_t n;
    size_t kept;
    int32_t threshold;
} filter;

// Exactly `kept` values pass. The threshold is negative, and many dropped values equal it,
// as the last does if it is dropped.
static filter make_filter(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const size_t kept = ref_param_or(c, "kept", (n + 2) / 3);
    const size_t last = ref_param_or(c, "last", 0);
    const int32_t threshold = ref_random_int(c, -400, -100);
    int32_t *values = ref_input(c, "values", OCL_INT, n);
    ref_int(c, "threshold", threshold);

    size_t wanted = kept;
    for (size_t i = n; i-- > 0;) {
        const bool passes =
            wanted > i || (i == n - 1 ? last && wanted > 0 : ref_random(c) % (i + 1) < wanted);
        const int32_t gap = ref_random_int(c, 1, 999);
        values[i] = passes ? threshold + gap : threshold - (gap % 3 == 0 || i == n - 1 ? 0 : gap);
        wanted -= passes;
    }
    return (filter){values, n, kept, threshold};
}

static bool passes(filter f, size_t i)
{
    return f.threshold < f.values[i];
}

static void expect_kept(ref_case *c, filter f, size_t room)
{
    int32_t *next = ref_expect(c, "kept", OCL_INT, room);
    for (size_t i = 0; i < f.n; i++)
        if (passes(f, i))
            *next++ = f.values[i];
}

static void make_mark(ref_case *c)
{
    const filter f = make_filter(c);
    uint32_t *flags = ref_expect(c, "flags", OCL_UINT, f.n);
    uint32_t *wrong = ref_suspect(c, "flags", "threshold-kept",
                                  "The values that equal the threshold are marked too.");
    for (size_t i = 0; i < f.n; i++) {
        flags[i] = passes(f, i);
        wrong[i] = f.threshold <= f.values[i];
    }
    launch(c, "values flags threshold n");
}

static void make_compact(ref_case *c)
{
    const filter f = make_filter(c);
    uint32_t *places = ref_input(c, "places", OCL_UINT, f.n);
    for (size_t i = 1; i < f.n; i++)
        places[i] = places[i - 1] + passes(f, i - 1);
    expect_kept(c, f, f.kept);
    launch(c, "values places kept threshold n");
}

static void make_keep(ref_case *c)
{
    const filter f = make_filter(c);
    *(uint32_t *)ref_expect(c, "count", OCL_UINT, 1) = (uint32_t)f.kept;
    *(uint32_t *)ref_suspect(c, "count", "last-input-left-out",
                             "The count is one short, and the last value is one to keep.") -=
        passes(f, f.n - 1);

    // What follows the kept values does not matter.
    expect_kept(c, f, f.n);
    double *tolerance = ref_tolerance(c, "kept");
    for (size_t i = f.kept; i < f.n; i++)
        tolerance[i] = INFINITY;
}

int main(int argc, char **argv)
{
    static const ref_recipe recipes[] = {
        {"scan_groups", make_scan_groups}, {"add_offsets", make_add_offsets}, {"mark", make_mark},
        {"compact", make_compact},         {"prefix-sum", make_prefix_sum},   {"keep", make_keep},
    };
    return ref_main(argc, argv, recipes, sizeof recipes / sizeof recipes[0]);
}

// ---- Stand-ins: what the grader runs in place of a wrong kernel, to judge host.c ----

// What every contract asks of the host. Returns where this group's elements end.
static size_t end_of_elements(const ref_group *g)
{
    const size_t n = ref_size_arg(g, "n");
    ref_require_power_of_two(g);
    ref_assume(g, g->first[0] < n);
    return g->end[0] < n ? g->end[0] : n;
}

static void stand_in_scan_groups(const ref_group *g)
{
    const size_t end = end_of_elements(g);
    ref_use_local(g, "scratch", 2 * g->size[0]);
    int64_t sum = 0;
    for (size_t i = g->first[0]; i < end; i++) {
        const int64_t term = ref_read(g, "in", i);
        ref_write(g, "out", i, sum);
        sum += term;
    }
    ref_write(g, "totals", g->id[0], sum);
}

static void stand_in_add_offsets(const ref_group *g)
{
    for (size_t i = g->first[0], end = end_of_elements(g); i < end; i++) {
        const int64_t offset = ref_read(g, "offsets", g->id[0]);
        ref_write(g, "sums", i, ref_read(g, "sums", i) + offset);
    }
}

static void stand_in_mark(const ref_group *g)
{
    const int64_t threshold = ref_int_arg(g, "threshold");
    for (size_t i = g->first[0], end = end_of_elements(g); i < end; i++)
        ref_write(g, "flags", i, threshold < ref_read(g, "values", i));
}

static void stand_in_compact(const ref_group *g)
{
    const int64_t threshold = ref_int_arg(g, "threshold");
    for (size_t i = g->first[0], end = end_of_elements(g); i < end; i++) {
        const int64_t value = ref_read(g, "values", i);
        if (threshold < value)
            ref_write(g, "kept", (size_t)ref_read(g, "places", i), value);
    }
}

const ref_stand_in ref_stand_ins[] = {
    {"scan_groups",
     "global const uint *in, global uint *out, global uint *totals, local uint *scratch, uint n", 1,
     stand_in_scan_groups},
    {"add_offsets", "global uint *sums, global const uint *offsets, uint n", 1,
     stand_in_add_offsets},
    {"mark", "global const int *values, global uint *flags, int threshold, uint n", 1,
     stand_in_mark},
    {"compact",
     "global const int *values, global const uint *places, global int *kept, int threshold, uint n",
     1, stand_in_compact},
    {0},
};
