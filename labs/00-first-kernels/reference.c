// Lab 00: the inputs and the right answer of every case in lab.ini.
//
// A case in one dimension has the parameters n and `local`, and `global` if that is not n. A table
// has `width` and `height`, and groups that are `across` wide and `down` high.
#include "reference.h"

static int32_t *fill(ref_case *c, int32_t *values, size_t count, int32_t lowest, int32_t highest)
{
    for (size_t i = 0; i < count; i++)
        values[i] = ref_random_int(c, lowest, highest);
    return values;
}

static const int32_t *digits(ref_case *c, const char *name, size_t count)
{
    return fill(c, ref_input(c, name, OCL_INT, count), count, 2, 9);
}

static void launch_line(ref_case *c, const char *arguments)
{
    const size_t global = ref_param_or(c, "global", ref_param(c, "n"));
    ref_launch(c, arguments, (ref_grid){.global = {global}, .local = {ref_param(c, "local")}});
}

static void launch_with_board(ref_case *c, const char *arguments)
{
    ref_local(c, "board", ref_param(c, "local") * sizeof(int32_t));
    launch_line(c, arguments);
}

static void launch_table(ref_case *c, const char *arguments)
{
    const size_t across = ref_param(c, "across");
    const size_t down = ref_param(c, "down");
    const size_t columns = ref_round_up(ref_param(c, "width"), across);
    const size_t rows = ref_round_up(ref_param(c, "height"), down);
    ref_launch(c, arguments, (ref_grid){.global = {columns, rows}, .local = {across, down}});
}

static void make_add_ten(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const int32_t *in = digits(c, "in", n);
    int32_t *out = ref_expect(c, "out", OCL_INT, n);
    int32_t *copied = ref_suspect(c, "out", "nothing-added", "out is a copy of in.");
    int32_t *numbered = ref_suspect(c, "out", "number-for-element",
                                    "Each element of out is its own index plus 10.");
    for (size_t i = 0; i < n; i++) {
        out[i] = in[i] + 10;
        copied[i] = in[i];
        numbered[i] = (int32_t)i + 10;
    }
    launch_line(c, "in out");
}

static void make_zip(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const int32_t *a = digits(c, "a", n);
    const int32_t *b = digits(c, "b", n);
    int32_t *out = ref_expect(c, "out", OCL_INT, n);
    for (size_t i = 0; i < n; i++)
        out[i] = a[i] * b[i];
    launch_line(c, "a b out");
}

static void make_guard(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const int32_t *in = digits(c, "in", n);
    int32_t *out = ref_expect(c, "out", OCL_INT, n);
    for (size_t i = 0; i < n; i++)
        out[i] = in[i] * in[i];
    ref_int(c, "n", (int32_t)n);
    launch_line(c, "in out n");
}

static void make_carousel(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const int32_t *in = fill(c, ref_input(c, "in", OCL_INT, n), n, 1, 99);
    int32_t *out = ref_expect(c, "out", OCL_INT, n);
    int32_t *turned =
        ref_suspect(c, "out", "moved-right", "Each element has moved one place to the right.");
    for (size_t i = 0; i < n; i++) {
        out[i] = in[(i + 1) % n];
        turned[(i + 1) % n] = in[i];
    }
    ref_int(c, "n", (int32_t)n);
    launch_line(c, "in out n");
}

static void make_rows(ref_case *c)
{
    const size_t width = ref_param(c, "width");
    const size_t height = ref_param(c, "height");
    const int32_t *in =
        fill(c, ref_input_2d(c, "in", OCL_INT, height, width), height * width, 1, 9);
    int32_t *out = ref_expect_2d(c, "out", OCL_INT, height, width);
    int32_t *by_column = ref_suspect(c, "out", "column-for-row",
                                     "Each element has gained 100 times its column's number.");
    for (size_t i = 0; i < height * width; i++) {
        out[i] = in[i] + 100 * (int32_t)(i / width);
        by_column[i] = in[i] + 100 * (int32_t)(i % width);
    }
    ref_int(c, "width", (int32_t)width);
    launch_table(c, "in out width");
}

static void make_broadcast(ref_case *c)
{
    const size_t width = ref_param(c, "width");
    const size_t height = ref_param(c, "height");
    const int32_t *top = digits(c, "top", width);
    const int32_t *side = digits(c, "side", height);
    int32_t *out = ref_expect_2d(c, "out", OCL_INT, height, width);
    for (size_t i = 0; i < height * width; i++)
        out[i] = top[i % width] * side[i / width];
    ref_int(c, "width", (int32_t)width);
    ref_int(c, "height", (int32_t)height);
    launch_table(c, "top side out width height");
}

static void make_short_handed(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const int32_t *in = digits(c, "in", n);
    int32_t *out = ref_expect(c, "out", OCL_INT, n);
    for (size_t i = 0; i < n; i++)
        out[i] = -in[i];
    ref_int(c, "n", (int32_t)n);
    launch_line(c, "in out n");
}

static void add_bonuses(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const size_t local = ref_param(c, "local");
    const int32_t *in = digits(c, "in", n);
    int32_t *bonus = ref_input(c, "bonus", OCL_INT, n / local);
    // Each is larger than the last, so that another group's bonus never gives the right answer.
    for (size_t group = 0; group < n / local; group++)
        bonus[group] = 10 * (4 * (int32_t)group + ref_random_int(c, 1, 4));

    int32_t *out = ref_expect(c, "out", OCL_INT, n);
    int32_t *first = ref_suspect(c, "out", "one-bonus-for-all", "Every group has added bonus[0].");
    for (size_t i = 0; i < n; i++) {
        out[i] = in[i] + bonus[i / local];
        first[i] = in[i] + bonus[0];
    }
}

static void make_groups(ref_case *c)
{
    add_bonuses(c);
    launch_line(c, "in bonus out");
}

static void make_share(ref_case *c)
{
    add_bonuses(c);
    launch_with_board(c, "in bonus out board");
}

// Element i and its neighbours, in an array that is cut into parts of this length.
static int32_t sum_within(const int32_t *in, size_t i, size_t length)
{
    return (i % length > 0 ? in[i - 1] : 0) + in[i] + ((i + 1) % length > 0 ? in[i + 1] : 0);
}

static void make_neighbours(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const int32_t *in = digits(c, "in", n);
    int32_t *out = ref_expect(c, "out", OCL_INT, n);
    int32_t *across = ref_suspect(c, "out", "neighbour-from-next-group",
                                  "Where two groups meet, the sums include the other's element.");
    for (size_t i = 0; i < n; i++) {
        out[i] = sum_within(in, i, ref_param(c, "local"));
        across[i] = sum_within(in, i, n);
    }
    launch_with_board(c, "in out board");
}

static void make_dot_product(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const size_t local = ref_param(c, "local");
    const int32_t *a = digits(c, "a", n);
    const int32_t *b = digits(c, "b", n);
    int32_t *out = ref_expect(c, "out", OCL_INT, n / local);
    for (size_t i = 0; i < n; i++)
        out[i / local] += a[i] * b[i];
    launch_with_board(c, "a b out board");
}

// With `everywhere`, group g's winner is at place g, so that no place can be left out unseen.
// With `below`, every element is negative.
static void make_knockout(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const size_t local = ref_param(c, "local");
    const int32_t lowest = ref_param_or(c, "below", 0) ? -99 : 1;
    int32_t *in = fill(c, ref_input(c, "in", OCL_INT, n), n, lowest, lowest + 79);
    if (ref_param_or(c, "everywhere", 0))
        for (size_t group = 0; group < n / local; group++)
            in[group * local + group % local] = lowest + ref_random_int(c, 80, 98);

    int32_t *out = ref_expect(c, "out", OCL_INT, n / local);
    for (size_t i = 0; i < n; i++)
        if (i % local == 0 || in[i] > out[i / local])
            out[i / local] = in[i];
    launch_with_board(c, "in out board");
}

int main(int argc, char **argv)
{
    static const ref_recipe recipes[] = {
        {"add_ten", make_add_ten},
        {"zip", make_zip},
        {"guard", make_guard},
        {"carousel", make_carousel},
        {"rows", make_rows},
        {"broadcast", make_broadcast},
        {"short_handed", make_short_handed},
        {"groups", make_groups},
        {"share", make_share},
        {"neighbours", make_neighbours},
        {"dot_product", make_dot_product},
        {"knockout", make_knockout},
    };
    return ref_main(argc, argv, recipes, sizeof recipes / sizeof recipes[0]);
}
