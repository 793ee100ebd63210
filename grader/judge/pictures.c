// A wrong output that the reference marks as a picture, drawn beside its answer.
#include "judge/compare.h"

#include <math.h>
#include <nettle/base64.h>
#include <png.h>

// Viewers blur a tiny picture or show it as a speck, so each pixel is drawn as a square.
enum { DRAWN_SIDE = 256, RGBA = 4 };

typedef struct {
    uint8_t channels[RGBA];
} rgba;

typedef struct {
    const cell_comparison *c;
    size_t channels;
    long double black, white; // the values that are drawn so
    size_t left, top, width, height;
    size_t zoom;
} view;

typedef rgba painter(const view *v, size_t pixel);

// Bytes and 16-bit values fill their type's range. Any others are stretched to the answer's.
static void choose_range(view *v)
{
    const ocl_array *answer = &v->c->answer->values;
    if (answer->type == OCL_UCHAR || answer->type == OCL_USHORT) {
        v->white = answer->type == OCL_UCHAR ? UINT8_MAX : UINT16_MAX;
        return;
    }
    for (size_t i = 0; i < answer->count; i++) {
        long double value = ocl_array_get(answer, i);
        if (isfinite(value)) {
            v->black = fminl(v->black, value);
            v->white = fmaxl(v->white, value);
        }
    }
    if (v->white == v->black)
        v->white = 1;
}

static size_t window_start(size_t middle, size_t length, size_t whole)
{
    size_t start = middle > length / 2 ? middle - length / 2 : 0;
    return start + length > whole ? whole - length : start;
}

static view view_of(const cell_comparison *c)
{
    const ocl_array *answer = &c->answer->values;
    size_t rows = answer->shape[0];
    size_t columns = answer->shape[1];
    view v = {.c = c, .channels = answer->rank == 3 ? RGBA : 1};
    v.width = columns < PICTURES_LONGEST_SIDE ? columns : PICTURES_LONGEST_SIDE;
    v.height = rows < PICTURES_LONGEST_SIDE ? rows : PICTURES_LONGEST_SIDE;
    v.left = window_start(c->first_bad / v.channels % columns, v.width, columns);
    v.top = window_start(c->first_bad / v.channels / columns, v.height, rows);
    v.zoom = DRAWN_SIDE / (v.width > v.height ? v.width : v.height);
    choose_range(&v);
    return v;
}

static rgba colour_of(const view *v, const ocl_array *values, size_t pixel)
{
    rgba result = {{0, 0, 0, UINT8_MAX}};
    for (size_t i = 0; i < (v->channels == 1 ? 3 : RGBA); i++) {
        long double value = ocl_array_get(values, pixel * v->channels + i % v->channels);
        long double share = fminl(fmaxl((value - v->black) / (v->white - v->black), 0), 1);
        result.channels[i] = (uint8_t)lroundl(share * UINT8_MAX);
    }
    return result;
}

static rgba paint_expected(const view *v, size_t pixel)
{
    return colour_of(v, &v->c->answer->values, pixel);
}

static rgba paint_actual(const view *v, size_t pixel)
{
    return colour_of(v, v->c->actual, pixel);
}

// The smallest error is already bright red, and a larger one runs to yellow.
static rgba paint_difference(const view *v, size_t pixel)
{
    long double worst = -1;
    for (size_t i = pixel * v->channels; i < (pixel + 1) * v->channels; i++) {
        long double error =
            ocl_array_get(v->c->actual, i) - ocl_array_get(&v->c->answer->values, i);
        if (v->c->cells[i] == CELL_UNWRITTEN)
            return (rgba){{37, 99, 235, UINT8_MAX}};
        if (v->c->cells[i] == CELL_WRONG)
            worst = fmaxl(worst, fminl(2 * fabsl(error) / (v->white - v->black), 1));
    }
    if (worst < 0)
        return (rgba){{0, 0, 0, UINT8_MAX}};
    return (rgba){{UINT8_MAX, (uint8_t)lroundl(worst * UINT8_MAX), 0, UINT8_MAX}};
}

static const rgba *paint(pool *p, const view *v, painter *colour_at)
{
    size_t width = v->width * v->zoom;
    rgba *dots = pool_alloc(p, width * v->height * v->zoom * sizeof *dots);
    for (size_t y = 0; y < v->height; y++) {
        for (size_t x = 0; x < v->width; x++) {
            rgba dot = colour_at(v, (v->top + y) * v->c->answer->values.shape[1] + v->left + x);
            for (size_t i = 0; i < v->zoom * v->zoom; i++)
                dots[(y * v->zoom + i / v->zoom) * width + x * v->zoom + i % v->zoom] = dot;
        }
    }
    return dots;
}

// A PNG file in base64, or NULL if memory runs out.
static const char *draw(pool *p, const view *v, painter *colour_at)
{
    pool *scratch = pool_new();
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)(v->width * v->zoom),
                       .height = (png_uint_32)(v->height * v->zoom),
                       .format = PNG_FORMAT_RGBA};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    uint8_t *file = pool_alloc(scratch, size);
    char *text = NULL;
    if (png_image_write_to_memory(&image, file, &size, 0, paint(scratch, v, colour_at), 0, NULL)) {
        text = pool_alloc(p, BASE64_ENCODE_RAW_LENGTH(size) + 1);
        base64_encode_raw(text, size, file);
    }
    pool_free(scratch);
    return text;
}

static const char *caption_of(pool *p, const view *v)
{
    const case_answer *answer = v->c->answer;
    const char *whole = text_format(p, "%s, %zu x %zu pixels", answer->name,
                                    answer->values.shape[1], answer->values.shape[0]);
    if (v->width * v->height * v->channels == answer->values.count)
        return whole;
    return text_format(p, "%s, of which %zu x %zu from (%zu, %zu) are shown", whole, v->width,
                       v->height, v->left, v->top);
}

picture_set pictures_draw(pool *p, const cell_comparison *c)
{
    view v = view_of(c);
    picture_set set = {caption_of(p, &v), draw(p, &v, paint_expected), draw(p, &v, paint_actual),
                       draw(p, &v, paint_difference)};
    return set.expected && set.actual && set.difference ? set : (picture_set){0};
}

picture_set pictures_of_run(pool *p, const case_run *r)
{
    for (size_t i = 0; i < r->data->answers.count; i++) {
        const case_answer *answer = &r->data->answers.items[i];
        if (!answer->is_picture || !output_is_comparable(answer, &r->outputs[i]))
            continue;
        cell_comparison c = compare(p, answer, &r->outputs[i].values);
        if (c.first_bad < c.count && c.unwritten < c.count)
            return pictures_draw(p, &c);
    }
    return (picture_set){0};
}
