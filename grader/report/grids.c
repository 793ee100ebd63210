#include "report/grids.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

enum { PAGE_WIDTH = 80, INDENT = 2, GAP = 3, MOST_ROWS = 16, MOST_BANDS = 4 };

typedef struct {
    FILE *out;
    pool *pool;
    bool colour;
} printer;

// The part of a range of indexes that is shown.
typedef struct {
    size_t first, end;
} span;

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

// At most `most` of `count` indexes, with `wanted` among them.
static span span_around(size_t wanted, size_t most, size_t count)
{
    const size_t first = wanted / most * most;
    return (span){first, smaller(first + most, count)};
}

// ---- Cells ----

static const char *cell_text(pool *p, const value_grid *g, size_t index)
{
    if (g->is_unset && g->is_unset[index])
        return ".";
    const long double value = ocl_array_get(g->values, index);
    const bool is_real = g->values->type == OCL_FLOAT || g->values->type == OCL_DOUBLE;
    if (isnan(value))
        return "nan";
    return is_real ? text_format(p, "%.7Lg", value) : text_format(p, "%.0Lf", value);
}

// Takes width + 2 columns: a space before the value, and its mark or a space after it.
static const char *cell(const printer *to, const value_grid *g, size_t index, size_t width)
{
    const char *text = cell_text(to->pool, g, index);
    if (!g->is_wrong || !g->is_wrong[index])
        return text_format(to->pool, " %*s ", (int)width, text);
    return text_format(to->pool, to->colour ? " \033[31m%*s*\033[0m" : " %*s*", (int)width, text);
}

// 0 if there is none.
static size_t first_wrong(const value_grid *grids, size_t count)
{
    for (size_t n = 0; n < count; n++)
        for (size_t i = 0; grids[n].is_wrong && i < grids[n].values->count; i++)
            if (grids[n].is_wrong[i])
                return i;
    return 0;
}

static size_t widest_cell(pool *p, const value_grid *g, span cells)
{
    size_t width = 1;
    for (size_t i = cells.first; i < smaller(cells.end, g->values->count); i++)
        width = larger(width, strlen(cell_text(p, g, i)));
    return width;
}

static void print_line(const printer *to, text_list pieces)
{
    const char *line = text_join(to->pool, pieces, "");
    size_t length = strlen(line);
    while (length > 0 && line[length - 1] == ' ')
        length--;
    fprintf(to->out, "%*s%.*s\n", length > 0 ? INDENT : 0, "", (int)length, line);
}

// ---- One dimension ----

static void print_lists(const printer *to, const value_grid *grids, size_t count)
{
    enum { MOST_CELLS = 64 };
    pool *p = to->pool;
    size_t length = 0;
    size_t title = 0;
    for (size_t n = 0; n < count; n++) {
        length = larger(length, grids[n].values->count);
        title = larger(title, strlen(grids[n].title));
    }
    const size_t wrong = first_wrong(grids, count);
    span shown = span_around(wrong, MOST_CELLS, length);
    size_t width = 1;
    for (size_t n = 0; n < count; n++)
        width = larger(width, widest_cell(p, &grids[n], shown));
    const size_t room = PAGE_WIDTH - INDENT - smaller(title, PAGE_WIDTH / 2);
    size_t band = larger(room / (width + 2), 1);
    // Where there are several bands, each starts at a round index.
    while (band < length && (band & (band - 1)) != 0)
        band--;
    shown = span_around(wrong, smaller(band * MOST_BANDS, MOST_CELLS), length);
    for (size_t first = shown.first; first < shown.end; first += band) {
        if (length > band)
            fprintf(to->out, "%*s[%zu] to [%zu] of %zu:\n", INDENT, "", first,
                    smaller(first + band, length) - 1, length);
        for (const value_grid *g = grids; g < grids + count; g++) {
            text_list line = words_of(p, text_format(p, "%-*s", (int)title, g->title), NULL);
            for (size_t i = first; i < smaller(first + band, g->values->count); i++)
                text_list_add(p, &line, cell(to, g, i, width));
            if (line.count > 1)
                print_line(to, line);
        }
    }
}

// ---- More dimensions ----

typedef struct {
    text_list rows; // the title first; all are `width` columns wide
    size_t width;
} block;

static block block_of(const printer *to, const value_grid *g, size_t wanted)
{
    enum { MOST_COLUMNS = 16 };
    pool *p = to->pool;
    const size_t height = g->values->shape[0];
    const size_t length = g->values->count / height;
    wanted = wanted < g->values->count ? wanted : 0;
    const span rows = span_around(wanted / length, MOST_ROWS, height);
    span columns = span_around(wanted % length, MOST_COLUMNS, length);
    size_t width = 1;
    for (size_t y = rows.first; y < rows.end; y++)
        width = larger(
            width, widest_cell(p, g, (span){y * length + columns.first, y * length + columns.end}));
    for (size_t most = MOST_COLUMNS;
         INDENT + (columns.end - columns.first) * (width + 2) > PAGE_WIDTH; most /= 2)
        columns = span_around(wanted % length, most, length);
    const char *title = g->title;
    if (rows.end - rows.first < height || columns.end - columns.first < length)
        title = text_format(p, "%s, [%zu][%zu] to [%zu][%zu] of %zu x %zu", title, rows.first,
                            columns.first, rows.end - 1, columns.end - 1, height, length);
    const size_t cells = (columns.end - columns.first) * (width + 2);
    block b = {.width = larger(cells, strlen(title))};
    text_list_format(p, &b.rows, "%-*s", (int)b.width, title);
    for (size_t y = rows.first; y < rows.end; y++) {
        text_list line = {0};
        for (size_t x = columns.first; x < columns.end; x++)
            text_list_add(p, &line, cell(to, g, y * length + x, width));
        text_list_format(p, &b.rows, "%s%*s", text_join(p, line, ""), (int)(b.width - cells), "");
    }
    return b;
}

static void print_blocks(const printer *to, const block *blocks, size_t count)
{
    size_t height = 0;
    for (size_t n = 0; n < count; n++)
        height = larger(height, blocks[n].rows.count);
    for (size_t y = 0; y < height; y++) {
        text_list line = {0};
        for (const block *b = blocks; b < blocks + count; b++)
            text_list_format(to->pool, &line, "%-*s%*s", (int)b->width,
                             y < b->rows.count ? b->rows.items[y] : "", GAP, "");
        print_line(to, line);
    }
}

// The last ones, such as the expected and the actual, are the first to be put together.
static void print_tables(const printer *to, const value_grid *grids, size_t count, size_t wanted)
{
    block *blocks = pool_alloc(to->pool, count * sizeof *blocks);
    size_t first = count;
    for (size_t width = INDENT; first > 0; width += blocks[--first].width + GAP) {
        blocks[first - 1] = block_of(to, &grids[first - 1], wanted);
        if (first < count && width + blocks[first - 1].width > PAGE_WIDTH)
            break;
    }
    if (first > 0)
        print_tables(to, grids, first, wanted);
    print_blocks(to, blocks + first, count - first);
}

static bool is_table(const value_grid *g)
{
    return g->values->rank > 1 && g->values->count > 0;
}

void report_grids(FILE *out, const value_grid *grids, size_t count, bool colour)
{
    LOCAL_POOL(p);
    const printer to = {out, p, colour};
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && is_table(&grids[end]) == is_table(&grids[first]))
            end++;
        if (is_table(&grids[first]))
            print_tables(&to, grids + first, end - first, first_wrong(grids + first, end - first));
        else
            print_lists(&to, grids + first, end - first);
    }
}
