// Lab 09: seeded inputs, the CPU's answers, and what known mistakes would give.
#include <stdio.h>
#include <string.h>

#include "reference.h"

// ---- The transpose ----

typedef struct {
    const float *in;
    size_t width;
    size_t height;
} matrix;

// Each suspect is as large as the matrix, and small cases show the same mistakes.
enum { MOST_CELLS_WITH_SUSPECTS = 1 << 20 };

static void transpose(matrix m, float *out)
{
    for (size_t y = 0; y < m.height; y++)
        for (size_t x = 0; x < m.width; x++)
            out[x * m.height + y] = m.in[y * m.width + x];
}

static void suspect_wrong_shape(ref_case *c, matrix m)
{
    memcpy(ref_suspect(c, "out", "matrix-copied", "The output is a plain copy of the input."), m.in,
           m.width * m.height * sizeof(float));
    transpose((matrix){m.in, m.height, m.width},
              ref_suspect(c, "out", "sides-swapped",
                          "This is the transpose of a matrix with width and height exchanged."));
}

// The matrix must be whole tiles.
static void suspect_unturned_tiles(ref_case *c, matrix m, size_t tile)
{
    float *out = ref_suspect(c, "out", "tiles-not-turned",
                             "Each tile is in the right place, but is not itself transposed.");
    for (size_t y = 0; y < m.height; y++)
        for (size_t x = 0; x < m.width; x++) {
            const size_t row = x - x % tile + y % tile;
            const size_t column = y - y % tile + x % tile;
            out[row * m.height + column] = m.in[y * m.width + x];
        }
}

static matrix make_matrix(ref_case *c, size_t tile)
{
    const size_t width = ref_param(c, "width");
    const size_t height = ref_param(c, "height");
    float *in = ref_input_2d(c, "in", OCL_FLOAT, height, width);
    for (size_t i = 0; i < width * height; i++)
        in[i] = ref_random_float(c, -1000, 1000);
    ref_uint(c, "width", (uint32_t)width);
    ref_uint(c, "height", (uint32_t)height);

    const matrix m = {in, width, height};
    transpose(m, ref_expect_2d(c, "out", OCL_FLOAT, width, height));
    if (width * height <= MOST_CELLS_WITH_SUSPECTS) {
        suspect_wrong_shape(c, m);
        if (tile != 0 && width % tile == 0 && height % tile == 0)
            suspect_unturned_tiles(c, m, tile);
    }
    return m;
}

static void make_transpose(ref_case *c)
{
    const size_t tile = ref_param_or(c, "tile", 16);
    const matrix m = make_matrix(c, tile);
    char options[32];
    snprintf(options, sizeof options, "-DTILE=%zu", tile);
    ref_build_options(c, options);
    ref_launch(c, "in out width height",
               (ref_grid){.global = {ref_round_up(m.width, tile), ref_round_up(m.height, tile)},
                          .local = {tile, tile}});
}

static void make_transpose_matrix(ref_case *c)
{
    const matrix m = make_matrix(c, 0); // the host chooses the tile
    ref_work(c, "transpose", m.width, m.height);
}

// ---- The tile ----

typedef struct {
    uint32_t group_limit;
    uint64_t local_bytes;
} question;

// The handout lists these, in this order.
static const question fixed_questions[] = {
    {256, 32768}, {1024, 49152}, {4096, 1048576}, {1023, 49152}, {1024, 4224},
    {1024, 4223}, {64, 4096},    {63, 4096},      {256, 288},    {256, 287},
};
enum { FIXED_QUESTIONS = sizeof fixed_questions / sizeof fixed_questions[0] };

static question random_question(ref_case *c)
{
    question q;
    q.group_limit = (uint32_t)ref_random_int(c, 1, 1500);
    q.local_bytes = (uint64_t)ref_random_int(c, 100, 6000);
    return q;
}

// The answer if a cell takes `cell_bytes` and a row has `padding` spare cells.
static uint64_t answer(question q, uint64_t cell_bytes, uint64_t padding)
{
    for (uint64_t tile = 32; tile >= 8; tile /= 2)
        if (tile * tile <= q.group_limit && tile * (tile + padding) * cell_bytes <= q.local_bytes)
            return tile;
    return 0;
}

static void make_tile(ref_case *c)
{
    const size_t n = ref_param_or(c, "n", FIXED_QUESTIONS);
    uint32_t *group_limit = ref_input(c, "group_limit", OCL_UINT, n);
    uint64_t *local_bytes = ref_input(c, "local_bytes", OCL_ULONG, n);
    uint64_t *tile = ref_expect(c, "tile", OCL_ULONG, n);
    uint64_t *in_cells = ref_suspect(c, "tile", "square-tile-miscounted",
                                     "The answers fit a tile whose cells take one byte each.");
    uint64_t *unpadded = ref_suspect(c, "tile", "square-tile-miscounted",
                                     "The answers fit a tile whose rows have no spare cell.");
    for (size_t i = 0; i < n; i++) {
        const question q = i < FIXED_QUESTIONS ? fixed_questions[i] : random_question(c);
        group_limit[i] = q.group_limit;
        local_bytes[i] = q.local_bytes;
        tile[i] = answer(q, sizeof(float), 1);
        in_cells[i] = answer(q, 1, 1);
        unpadded[i] = answer(q, sizeof(float), 0);
    }
}

int main(int argc, char **argv)
{
    static const ref_recipe recipes[] = {
        {"transpose", make_transpose},
        {"tile", make_tile},
        {"transpose-matrix", make_transpose_matrix},
    };
    return ref_main(argc, argv, recipes, sizeof recipes / sizeof recipes[0]);
}

// ---- The stand-in: what the grader runs in place of a wrong kernel, to judge host.c ----

static void stand_in_transpose(const ref_group *g)
{
    const size_t width = ref_size_arg(g, "width");
    const size_t height = ref_size_arg(g, "height");
    const size_t tile = ref_macro(g, "TILE", 16);
    ref_require(g, g->size[0] == tile && g->size[1] == tile,
                "groups are TILE x TILE, for the TILE that the kernel was built with");
    ref_require(g, tile == 8 || tile == 16 || tile == 32, "TILE is 8, 16 or 32");
    ref_assume(g, g->first[0] < width && g->first[1] < height);

    for (size_t y = g->first[1]; y < g->end[1] && y < height; y++)
        for (size_t x = g->first[0]; x < g->end[0] && x < width; x++)
            ref_write_real(g, "out", x * height + y, ref_read_real(g, "in", y * width + x));
}

const ref_stand_in ref_stand_ins[] = {
    {"transpose", "global const float *in, global float *out, uint width, uint height", 2,
     stand_in_transpose},
    {0},
};
