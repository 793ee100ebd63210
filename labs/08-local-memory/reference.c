// Lab 08: seeded inputs, the CPU's answers, and what known mistakes would give.
#include "reference.h"

// ---- The stencil ----

typedef struct {
    const int32_t *in;
    long n;
    long radius;
} stencil;

// in[first] + ... + in[last], with zeros outside the array.
static int32_t window_sum(stencil s, long first, long last)
{
    int32_t sum = 0;
    for (long i = first < 0 ? 0 : first; i <= last && i < s.n; i++)
        sum += s.in[i];
    return sum;
}

static void fill_windows(stencil s, int32_t *out, long before, long after)
{
    for (long i = 0; i < s.n; i++)
        out[i] = window_sum(s, i - before, i + after);
}

static void suspect_short_windows(ref_case *c, stencil s)
{
    const long r = s.radius;
    fill_windows(s, ref_suspect(c, "out", "window-too-short", "Each sum lacks in[i + radius]."), r,
                 r - 1);
    fill_windows(s, ref_suspect(c, "out", "window-too-short", "Each sum lacks in[i - radius]."),
                 r - 1, r);
}

static void suspect_repeated_ends(ref_case *c, stencil s)
{
    int32_t *out = ref_suspect(c, "out", "ends-repeated",
                               "Where a window leaves the array, the end value is added again.");
    for (long i = 0; i < s.n; i++) {
        if (i < s.radius)
            out[i] += (int32_t)(s.radius - i) * s.in[0];
        if (i + s.radius >= s.n)
            out[i] += (int32_t)(i + s.radius - s.n + 1) * s.in[s.n - 1];
    }
}

static void suspect_empty_halo(ref_case *c, stencil s, long local)
{
    int32_t *out = ref_suspect(c, "out", "halo-left-empty",
                               "Each sum has only the inputs that lie in its own work-group.");
    for (long i = 0; i < s.n; i++) {
        const long first = i - i % local;
        const long last = first + local - 1;
        out[i] = window_sum(s, i - s.radius < first ? first : i - s.radius,
                            i + s.radius > last ? last : i + s.radius);
    }
}

// No value is 0, so each one counts. They are as large as they can be with no sum overflowing, even
// in a kernel that slides its window, or takes differences of its tile's prefix sums.
static stencil make_windows(ref_case *c, size_t local)
{
    const size_t n = ref_param(c, "n");
    const size_t radius = ref_param_or(c, "radius", 5);
    const int32_t largest = INT32_MAX / (int32_t)(n + 2 * radius);
    int32_t *in = ref_input(c, "in", OCL_INT, n);
    for (size_t i = 0; i < n; i++) {
        const int32_t size = ref_random_int(c, 1, largest);
        in[i] = ref_random_int(c, 0, 1) ? size : -size;
    }
    ref_uint(c, "radius", (uint32_t)radius);

    const stencil s = {in, (long)n, (long)radius};
    fill_windows(s, ref_expect(c, "out", OCL_INT, n), s.radius, s.radius);
    if (radius > 0) {
        suspect_short_windows(c, s);
        suspect_repeated_ends(c, s);
        suspect_empty_halo(c, s, (long)local);
    }
    return s;
}

static void make_stencil(ref_case *c)
{
    const size_t local = ref_param(c, "local");
    const stencil s = make_windows(c, local);
    ref_uint(c, "n", (uint32_t)s.n);
    ref_local(c, "tile", (local + 2 * (size_t)s.radius) * sizeof(int32_t));
    ref_launch(c, "in out tile n radius",
               (ref_grid){.global = {ref_round_up((size_t)s.n, local)}, .local = {local}});
}

static void make_moving_sum(ref_case *c)
{
    const stencil s = make_windows(c, ref_param_or(c, "max_group", 256));
    ref_work(c, "stencil", (size_t)s.n, 0);
}

// ---- The local size ----

typedef struct {
    uint32_t group_limit;
    uint64_t local_bytes;
    uint32_t radius;
} question;

// The handout lists these, in this order.
static const question fixed_questions[] = {
    {256, 32768, 3}, {1024, 4096, 64}, {64, 4096, 64}, {64, 4096, 65}, {256, 768, 64},
    {256, 767, 64},  {256, 100, 64},   {1, 4, 0},      {24, 3, 0},     {1000, 49152, 0},
};
enum { FIXED_QUESTIONS = sizeof fixed_questions / sizeof fixed_questions[0] };

static question random_question(ref_case *c)
{
    question q;
    q.group_limit = (uint32_t)ref_random_int(c, 1, 1024);
    q.local_bytes = (uint64_t)ref_random_int(c, 256, 4096);
    q.radius = (uint32_t)ref_random_int(c, 0, 200);
    return q;
}

// The answer if a cell takes `cell_bytes`, the tile has this many halos and a group needs at
// least `least` work-items.
static uint64_t answer(question q, uint64_t cell_bytes, uint64_t halos, uint64_t least)
{
    const uint64_t cells = q.local_bytes / cell_bytes;
    const uint64_t room = cells > halos * q.radius ? cells - halos * q.radius : 0;
    const uint64_t local = room < q.group_limit ? room : q.group_limit;
    return local >= least ? local : 0;
}

static void make_local_size(ref_case *c)
{
    const size_t n = ref_param_or(c, "n", FIXED_QUESTIONS);
    uint32_t *group_limit = ref_input(c, "group_limit", OCL_UINT, n);
    uint64_t *local_bytes = ref_input(c, "local_bytes", OCL_ULONG, n);
    uint32_t *radius = ref_input(c, "radius", OCL_UINT, n);
    uint64_t *local_size = ref_expect(c, "local_size", OCL_ULONG, n);
    uint64_t *in_cells = ref_suspect(c, "local_size", "tile-size-miscounted",
                                     "The answers fit a tile whose cells take one byte each.");
    uint64_t *no_halo = ref_suspect(c, "local_size", "tile-size-miscounted",
                                    "The answers fit a tile with no halo.");
    uint64_t *one_halo = ref_suspect(c, "local_size", "tile-size-miscounted",
                                     "The answers fit a tile with a halo on one side only.");
    uint64_t *narrow = ref_suspect(c, "local_size", "group-below-radius",
                                   "Some answers are less than the radius, but not 0.");
    for (size_t i = 0; i < n; i++) {
        const question q = i < FIXED_QUESTIONS ? fixed_questions[i] : random_question(c);
        group_limit[i] = q.group_limit;
        local_bytes[i] = q.local_bytes;
        radius[i] = q.radius;
        local_size[i] = answer(q, sizeof(int32_t), 2, q.radius);
        in_cells[i] = answer(q, 1, 2, q.radius);
        no_halo[i] = answer(q, sizeof(int32_t), 0, q.radius);
        one_halo[i] = answer(q, sizeof(int32_t), 1, q.radius);
        narrow[i] = answer(q, sizeof(int32_t), 2, 0);
    }
}

int main(int argc, char **argv)
{
    static const ref_recipe recipes[] = {
        {"stencil", make_stencil},
        {"local-size", make_local_size},
        {"moving-sum", make_moving_sum},
    };
    return ref_main(argc, argv, recipes, sizeof recipes / sizeof recipes[0]);
}

// ---- The stand-in: what the grader runs in place of a wrong kernel, to judge host.c ----

static void stand_in_stencil(const ref_group *g)
{
    const size_t n = ref_size_arg(g, "n");
    const size_t radius = ref_size_arg(g, "radius");
    ref_require(g, radius <= g->size[0], "radius is at most the local size");
    ref_assume(g, g->first[0] < n);
    ref_use_local(g, "tile", g->size[0] + 2 * radius);

    for (size_t i = g->first[0]; i < g->end[0] && i < n; i++) {
        int64_t sum = 0;
        for (size_t k = i < radius ? 0 : i - radius; k <= i + radius && k < n; k++)
            sum += ref_read(g, "in", k);
        ref_write(g, "out", i, sum);
    }
}

const ref_stand_in ref_stand_ins[] = {
    {"stencil", "global const int *in, global int *out, local int *tile, uint n, uint radius", 1,
     stand_in_stencil},
    {0},
};
