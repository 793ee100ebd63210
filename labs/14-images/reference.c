// Lab 14: seeded pictures, the CPU's answers, and what known mistakes would give.
#include <stdlib.h>

#include "reference.h"
#include "scene.h"

enum { RGBA = 4, WHITE = 65535, MOST_PIXELS_WITH_SUSPECTS = 100000 };

typedef struct {
    size_t width, height;
} extent;

// What a read outside the picture gives.
typedef enum { NEAREST_PIXEL, ZERO } outside;

static extent extent_of(const ref_case *c)
{
    return (extent){ref_param(c, "width"), ref_param(c, "height")};
}

static size_t pixels_in(extent size)
{
    return size.width * size.height;
}

static void *allocate(size_t count, size_t bytes)
{
    void *block = calloc(count, bytes);
    if (!block)
        abort();
    return block;
}

// ---- Inputs ----

// `noise` percent of each channel is random, so that no two neighbours are alike.
static uint8_t with_noise(ref_case *c, double level, double noise)
{
    return (uint8_t)lround(level + noise / 100 * (ref_random_int(c, 0, 255) - level));
}

static void draw_scene(ref_case *c, extent size, uint8_t *pixel)
{
    const double noise = (double)ref_param_or(c, "noise", 25);
    for (size_t y = 0; y < size.height; y++) {
        for (size_t x = 0; x < size.width; x++) {
            const colour seen = scene_at(1.5 * ((double)x + 0.5) / (double)size.width,
                                         ((double)y + 0.5) / (double)size.height);
            const double levels[RGBA] = {seen.red, seen.green, seen.blue, 255};
            for (size_t channel = 0; channel < RGBA; channel++)
                *pixel++ = with_noise(c, levels[channel], noise);
        }
    }
}

static const uint8_t *colour_input(ref_case *c, const char *name, extent size)
{
    uint8_t *picture = ref_input_3d(c, name, OCL_UCHAR, size.height, size.width, RGBA);
    draw_scene(c, size, picture);
    return picture;
}

// The pixel that stands for (x + dx, y + dy). Returns false where a zero does.
static bool neighbour(extent size, size_t pixel, int dx, int dy, outside rule, size_t *found)
{
    const long x = (long)(pixel % size.width) + dx;
    const long y = (long)(pixel / size.width) + dy;
    const long column = x < 0 ? 0 : x < (long)size.width ? x : (long)size.width - 1;
    const long row = y < 0 ? 0 : y < (long)size.height ? y : (long)size.height - 1;
    *found = (size_t)row * size.width + (size_t)column;
    return rule == NEAREST_PIXEL || (column == x && row == y);
}

static void allow(ref_case *c, const char *name, size_t count, double error)
{
    double *tolerance = ref_tolerance(c, name);
    for (size_t i = 0; i < count; i++)
        tolerance[i] = error;
}

static void launch(ref_case *c, const char *arguments, extent size)
{
    const size_t across = ref_param_or(c, "across", 8);
    const size_t down = ref_param_or(c, "down", 4);
    ref_launch(
        c, arguments,
        (ref_grid){.global = {ref_round_up(size.width, across), ref_round_up(size.height, down)},
                   .local = {across, down}});
}

static const char dark_border[] = "The pixels along the border were worked out as if everything "
                                  "outside the picture were 0. The others are right.";

// ---- Grey and edges ----

static void to_grey(const uint8_t *picture, extent size, double white, uint16_t *grey)
{
    for (size_t i = 0; i < pixels_in(size); i++) {
        const uint8_t *pixel = picture + RGBA * i;
        grey[i] = (uint16_t)lround((0.299 * pixel[0] + 0.587 * pixel[1] + 0.114 * pixel[2]) *
                                   white / 255);
    }
}

// How the slopes become a strength: rightly, with a negative one taken as a huge unsigned one, or
// rounded to the nearest.
typedef enum { EXACT, WRAPPED, ROUNDED } arithmetic;

static void to_edges(const uint16_t *grey, extent size, outside rule, arithmetic how,
                     uint16_t *edges)
{
    for (size_t i = 0; i < pixels_in(size); i++) {
        int gx = 0;
        int gy = 0;
        for (int tap = 0; tap < 9; tap++) {
            const int dx = tap % 3 - 1;
            const int dy = tap / 3 - 1;
            size_t at;
            const int value = neighbour(size, i, dx, dy, rule, &at) ? grey[at] : 0;
            gx += dx * (2 - abs(dy)) * value;
            gy += dy * (2 - abs(dx)) * value;
        }
        const int sum = how == WRAPPED ? gx + gy : abs(gx) + abs(gy);
        const uint32_t strength = (uint32_t)(how == ROUNDED ? sum + 3 : sum) / 6;
        edges[i] = (uint16_t)(strength < WHITE ? strength : WHITE);
    }
}

static void expect_edges(ref_case *c, const char *name, const uint16_t *grey, extent size)
{
    to_edges(grey, size, NEAREST_PIXEL, EXACT,
             ref_expect_2d(c, name, OCL_USHORT, size.height, size.width));
    ref_picture(c, name);
    to_edges(grey, size, ZERO, EXACT, ref_suspect(c, name, "wrong-address-mode", dark_border));
    to_edges(grey, size, NEAREST_PIXEL, WRAPPED,
             ref_suspect(c, name, "unsigned-slope",
                         "A pixel is right only where neither gx nor gy is negative."));
}

static void make_grey(ref_case *c)
{
    const extent size = extent_of(c);
    const uint8_t *in = colour_input(c, "in", size);
    to_grey(in, size, WHITE, ref_expect_2d(c, "out", OCL_USHORT, size.height, size.width));
    // Floats are off by far less than a level, and the kernel may round either way.
    allow(c, "out", pixels_in(size), 1);
    ref_picture(c, "out");
    to_grey(in, size, 255,
            ref_suspect(c, "out", "wrong-range", "out runs from 0 to 255, not to 65,535."));
    to_grey(in, size, 1, ref_suspect(c, "out", "wrong-range", "out holds only 0 and 1."));
    ref_image(c, "in", REF_NORMALISED);
    ref_image(c, "out", REF_PLAIN);
    launch(c, "in out", size);
}

static void make_edges(ref_case *c)
{
    const extent size = extent_of(c);
    uint8_t *picture = allocate(pixels_in(size), RGBA);
    uint16_t *in = ref_input_2d(c, "in", OCL_USHORT, size.height, size.width);
    draw_scene(c, size, picture);
    to_grey(picture, size, WHITE, in);
    free(picture);
    // Black and white at random give the steepest slopes that there are.
    for (size_t i = 0; ref_param_or(c, "stark", 0) && i < pixels_in(size); i++)
        in[i] = (uint16_t)(ref_random_int(c, 0, 1) * WHITE);
    expect_edges(c, "out", in, size);
    to_edges(in, size, NEAREST_PIXEL, ROUNDED,
             ref_suspect(c, "out", "strength-rounded",
                         "Each strength is rounded to the nearest whole number."));
    ref_image(c, "in", REF_PLAIN);
    ref_image(c, "out", REF_PLAIN);
    launch(c, "in out", size);
}

static void make_find_edges(ref_case *c)
{
    const extent size = extent_of(c);
    uint16_t *grey = allocate(pixels_in(size), sizeof *grey);
    to_grey(colour_input(c, "picture", size), size, WHITE, grey);
    expect_edges(c, "strength", grey, size);
    free(grey);
    // Each grey may be off by 1, and so |gx| + |gy| by 12. That is 2 after the division.
    allow(c, "strength", pixels_in(size), 2);
    ref_work(c, "grey", size.width, size.height);
}

// ---- Blur ----

// The weights of the pixels from 2 before to 1 after, along a row and likewise down a column.
typedef struct {
    double weights[4];
    outside rule;
} filter;

static const filter right_blur = {{0, 0.25, 0.5, 0.25}, NEAREST_PIXEL};

// One direction of one pass: (dx, dy) is (1, 0) or (0, 1).
static void blur_along(const double *from, extent size, filter f, int dx, int dy, double *to)
{
    for (size_t i = 0; i < pixels_in(size) * RGBA; i++) {
        to[i] = 0;
        for (int step = -2; step <= 1; step++) {
            size_t at;
            if (neighbour(size, i / RGBA, step * dx, step * dy, f.rule, &at))
                to[i] += f.weights[step + 2] * from[at * RGBA + i % RGBA];
        }
    }
}

// Nothing is rounded until the end.
static void blur(const uint8_t *in, extent size, filter f, size_t passes, uint8_t *out)
{
    const size_t count = pixels_in(size) * RGBA;
    double *exact = allocate(count, sizeof *exact);
    double *halfway = allocate(count, sizeof *halfway);
    for (size_t i = 0; i < count; i++)
        exact[i] = in[i];
    for (size_t pass = 0; pass < passes; pass++) {
        blur_along(exact, size, f, 1, 0, halfway);
        blur_along(halfway, size, f, 0, 1, exact);
    }
    for (size_t i = 0; i < count; i++)
        out[i] = (uint8_t)lround(exact[i]);
    free(halfway);
    free(exact);
}

static void suspect_blurs(ref_case *c, const char *name, const uint8_t *in, extent size,
                          size_t passes)
{
    static const char shifted[] = "The picture has moved half a pixel right and down in each pass.";
    static const struct {
        filter filter;
        const char *diagnosis;
        const char *message;
    } mistakes[] = {
        {{{0, 0.25, 0.5, 0.25}, ZERO}, "wrong-address-mode", dark_border},
        {{{0, 0.5, 0.5, 0}, NEAREST_PIXEL}, "half-pixel-off", shifted},
        {{{0.125, 0.375, 0.375, 0.125}, NEAREST_PIXEL}, "half-pixel-off", shifted},
        {{{0, 0, 0.5, 0.5}, NEAREST_PIXEL},
         "reads-not-blended",
         "Each pixel is the plain mean of 2 x 2 pixels: itself, and those to the right and below."},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof mistakes[0]; i++)
        blur(in, size, mistakes[i].filter, passes,
             ref_suspect(c, name, mistakes[i].diagnosis, mistakes[i].message));
}

static void suspect_alpha(ref_case *c, const char *name, const uint8_t *in, extent size)
{
    uint8_t *opaque = ref_suspect(c, name, "alpha-not-blurred",
                                  "The colours are right, but alpha is 255 everywhere.");
    uint8_t *kept = ref_suspect(c, name, "alpha-not-blurred",
                                "The colours are right, but alpha is as it was in the input.");
    for (size_t alpha = RGBA - 1; alpha < pixels_in(size) * RGBA; alpha += RGBA) {
        opaque[alpha] = UINT8_MAX;
        kept[alpha] = in[alpha];
    }
}

static void expect_blur(ref_case *c, const char *name, const uint8_t *in, extent size,
                        size_t passes)
{
    blur(in, size, right_blur, passes,
         ref_expect_3d(c, name, OCL_UCHAR, size.height, size.width, RGBA));
    // A pass may be off by a level, and a mean does not enlarge the error of earlier passes.
    allow(c, name, pixels_in(size) * RGBA, (double)passes);
    ref_picture(c, name);
    if (pixels_in(size) <= MOST_PIXELS_WITH_SUSPECTS) {
        suspect_blurs(c, name, in, size, passes);
        suspect_alpha(c, name, in, size);
    }
}

static void make_blur(ref_case *c)
{
    const extent size = extent_of(c);
    expect_blur(c, "out", colour_input(c, "in", size), size, 1);
    ref_image(c, "in", REF_NORMALISED);
    ref_image(c, "out", REF_NORMALISED);
    ref_sampler(c, "sampler", REF_PLAIN, REF_CLAMP_TO_EDGE, REF_LINEAR);
    launch(c, "in out sampler", size);
}

static void make_blur_picture(ref_case *c)
{
    const extent size = extent_of(c);
    const size_t passes = ref_param(c, "passes");
    const uint8_t *picture = colour_input(c, "picture", size);
    ref_uint(c, "passes", (uint32_t)passes);
    expect_blur(c, "blurred", picture, size, passes);
    ref_work(c, "blur", size.width, size.height);
    if (pixels_in(size) > MOST_PIXELS_WITH_SUSPECTS)
        return;
    blur(picture, size, right_blur, passes - 1,
         ref_suspect(c, "blurred", "passes-lost", "The picture has had one pass too few."));
    blur(picture, size, right_blur, 1,
         ref_suspect(c, "blurred", "passes-lost", "The picture has had only one pass."));
}

int main(int argc, char **argv)
{
    static const ref_recipe recipes[] = {
        {"grey", make_grey},
        {"edges", make_edges},
        {"blur", make_blur},
        {"find-edges", make_find_edges},
        {"blur-picture", make_blur_picture},
    };
    return ref_main(argc, argv, recipes, sizeof recipes / sizeof recipes[0]);
}

// ---- Stand-ins: what the grader runs in place of a wrong kernel, to judge host.c ----

static extent image_extent(const ref_group *g, const char *name)
{
    return (extent){ref_image_size(g, name, 0), ref_image_size(g, name, 1)};
}

// The pixel of `in` that stands for (x + dx, y + dy).
static ref_pixel pixel_near(const ref_group *g, ref_scale channels, size_t x, size_t y, int dx,
                            int dy)
{
    const extent size = image_extent(g, "in");
    const size_t column = x < size.width ? x : size.width - 1;
    const size_t row = y < size.height ? y : size.height - 1;
    size_t at;
    neighbour(size, row * size.width + column, dx, dy, NEAREST_PIXEL, &at);
    return ref_read_pixel(g, "in", channels, at % size.width, at / size.width);
}

// Gives each of this group's pixels of `out` the value that `rule` finds for it.
static void fill_pixels(const ref_group *g, ref_scale channels,
                        ref_pixel (*rule)(const ref_group *g, size_t x, size_t y))
{
    const extent in = image_extent(g, "in");
    const extent out = image_extent(g, "out");
    ref_assume(g, in.width == out.width && in.height == out.height);
    for (size_t y = g->first[1]; y < g->end[1] && y < out.height; y++)
        for (size_t x = g->first[0]; x < g->end[0] && x < out.width; x++)
            ref_write_pixel(g, "out", channels, x, y, rule(g, x, y));
}

static ref_pixel grey_pixel(const ref_group *g, size_t x, size_t y)
{
    const ref_pixel in = pixel_near(g, REF_NORMALISED, x, y, 0, 0);
    const double brightness = 0.299 * in.channel[0] + 0.587 * in.channel[1] + 0.114 * in.channel[2];
    return (ref_pixel){{brightness * WHITE}};
}

// It is the middle one of the edges of its own 3 x 3 neighbourhood.
static ref_pixel edge_pixel(const ref_group *g, size_t x, size_t y)
{
    uint16_t grey[9];
    uint16_t edges[9];
    for (int tap = 0; tap < 9; tap++)
        grey[tap] = (uint16_t)pixel_near(g, REF_PLAIN, x, y, tap % 3 - 1, tap / 3 - 1).channel[0];
    to_edges(grey, (extent){3, 3}, NEAREST_PIXEL, false, edges);
    return (ref_pixel){{edges[4]}};
}

static ref_pixel blurred_pixel(const ref_group *g, size_t x, size_t y)
{
    ref_pixel mean = {{0}};
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            const double weight = right_blur.weights[dx + 2] * right_blur.weights[dy + 2];
            const ref_pixel in = pixel_near(g, REF_NORMALISED, x, y, dx, dy);
            for (size_t channel = 0; channel < RGBA; channel++)
                mean.channel[channel] += weight * in.channel[channel];
        }
    }
    return mean;
}

static void stand_in_grey(const ref_group *g)
{
    fill_pixels(g, REF_PLAIN, grey_pixel);
}

static void stand_in_edges(const ref_group *g)
{
    fill_pixels(g, REF_PLAIN, edge_pixel);
}

static void stand_in_blur(const ref_group *g)
{
    ref_require(g, ref_sampler_is(g, "sampler", REF_PLAIN, REF_CLAMP_TO_EDGE, REF_LINEAR),
                "the sampler has coordinates that are not normalised, clamps to the edge, and has "
                "a linear filter");
    fill_pixels(g, REF_NORMALISED, blurred_pixel);
}

const ref_stand_in ref_stand_ins[] = {
    {"grey", "read_only image2d_t in, write_only image2d_t out", 2, stand_in_grey},
    {"edges", "read_only image2d_t in, write_only image2d_t out", 2, stand_in_edges},
    {"blur", "read_only image2d_t in, write_only image2d_t out, sampler_t sampler", 2,
     stand_in_blur},
    {0},
};
