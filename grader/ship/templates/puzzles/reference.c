// Lab @NUMBER@: the inputs and the right answer of every case in lab.ini.
#include "reference.h"

// Small enough to check by hand. Neighbours differ, so an element in the wrong place shows.
static void fill(ref_case *c, int32_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = (i > 0 ? values[i - 1] : 0) + ref_random_int(c, 1, 5);
}

// Parameters: n and local.
static void make_reverse(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const size_t local = ref_param(c, "local");
    int32_t *in = ref_input(c, "in", OCL_INT, n);
    int32_t *out = ref_expect(c, "out", OCL_INT, n);
    fill(c, in, n);
    ref_uint(c, "n", (uint32_t)n);
    for (size_t i = 0; i < n; i++)
        out[i] = in[n - 1 - i];

    // How the grader launches the kernel: its arguments in order, and the grid.
    ref_launch(c, "in out n", (ref_grid){.global = {ref_round_up(n, local)}, .local = {local}});
}

// Parameters: width and height, both even. Arrays of two dimensions are drawn as tables.
static void make_flip(ref_case *c)
{
    const size_t width = ref_param(c, "width");
    const size_t height = ref_param(c, "height");
    int32_t *in = ref_input_2d(c, "in", OCL_INT, height, width);
    int32_t *out = ref_expect_2d(c, "out", OCL_INT, height, width);
    fill(c, in, width * height);
    ref_uint(c, "width", (uint32_t)width);
    ref_uint(c, "height", (uint32_t)height);
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            out[y * width + x] = in[(height - 1 - y) * width + x];
    ref_launch(c, "in out width height", (ref_grid){.global = {width, height}, .local = {2, 2}});
}

int main(int argc, char **argv)
{
    static const ref_recipe recipes[] = {{"reverse", make_reverse}, {"flip", make_flip}};
    return ref_main(argc, argv, recipes, sizeof recipes / sizeof recipes[0]);
}
