// libcsv does the parsing. It is fed one byte at a time, which tells where each cell lies.
#include "class/export/sheet.h"

#include <csv.h>
#include <string.h>
#include <strings.h>

#include "base/encoding.h"

enum { ROWS_ABOVE_HEADER = 20, SAMPLE_BYTES = 256 * 1024, MOST_CELLS = 2000000 };

typedef struct {
    pool *pool;
    sheet *sheet;
    sheet_row row;
    size_t offset; // of the byte being parsed
    size_t start;  // of the current cell
    size_t cells;
    unsigned line;
} parser;

static void end_cell(void *data, size_t size, void *context)
{
    parser *in = context;
    const char *text = "";
    if (size > 0) {
        LOCAL_POOL(scratch);
        const char *clean = encoding_clean(scratch, bytes_of(text_copy(scratch, data, size)));
        text = text_trim(in->pool, encoding_plain_spaces(scratch, clean ? clean : "?"));
    }
    sheet_cell cell = {text, in->start, in->offset};
    if (in->row.cells.count == 0)
        in->row.line = in->line;
    LIST_APPEND(in->pool, in->row.cells, cell);
    in->start = in->offset + 1;
    in->cells++;
}

static void end_row(int terminator, void *context)
{
    (void)terminator;
    parser *in = context;
    bool blank = true;
    for (size_t i = 0; i < in->row.cells.count; i++)
        blank = blank && in->row.cells.items[i].text[0] == '\0';
    if (!blank)
        LIST_APPEND(in->pool, in->sheet->rows, in->row);
    in->row = (sheet_row){0};
    in->start = in->offset + 1;
}

static int is_padding(unsigned char c)
{
    return c == ' ';
}

// A stray quote could join two students' rows, so it stops the parse. `*line` is where its cell
// began.
static bool split_rows(pool *p, sheet *s, size_t size, unsigned *line)
{
    struct csv_parser csv;
    csv_init(&csv, CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&csv, (unsigned char)s->separator);
    csv_set_space_func(&csv, is_padding);
    const char *data = s->contents.data;
    parser in = {.pool = p, .sheet = s, .line = 1};
    s->rows.count = 0;
    in.start = in.offset = (size_t)(encoding_without_mark(data) - data);
    for (; in.offset < size && in.cells <= MOST_CELLS; in.offset++) {
        if (csv_parse(&csv, data + in.offset, 1, end_cell, end_row, &in) != 1)
            break;
        in.line +=
            data[in.offset] == '\n' || (data[in.offset] == '\r' && data[in.offset + 1] != '\n');
    }
    *line = 1;
    for (size_t i = 0; i < in.start && i < size; i++)
        *line += data[i] == '\n';
    bool closed = in.offset == size && csv_fini(&csv, end_cell, end_row, &in) == 0;
    csv_free(&csv);
    return closed;
}

static bool find_header(sheet *s, header_test *is_header)
{
    for (s->header = 0; s->header < s->rows.count && s->header < ROWS_ABOVE_HEADER; s->header++)
        if (is_header(s, s->header))
            return true;
    return false;
}

static bool find_separator(sheet *s, header_test *is_header)
{
    for (const char *separator = ",;\t|"; *separator; separator++) {
        LOCAL_POOL(scratch);
        sheet sample = *s;
        unsigned line = 0;
        s->separator = sample.separator = *separator;
        split_rows(scratch, &sample,
                   s->contents.size < SAMPLE_BYTES ? s->contents.size : SAMPLE_BYTES, &line);
        bool found = find_header(&sample, is_header);
        if (found)
            return true;
    }
    return false;
}

bool sheet_parse(pool *p, const char *path, bytes saved, header_test *is_header, const char *header,
                 sheet *s, fault *f)
{
    *s = (sheet){.path = path, .contents = saved, .encoding = encoding_utf16_kind(saved)};
    if (saved.size == 0)
        return fault_input(f, "%s is empty. A shell empties the file that output is sent to.",
                           path);
    if (text_starts(saved.data, "PK\x03\x04") || text_starts(saved.data, "\xd0\xcf\x11\xe0"))
        return fault_input(f, "%s is a workbook; save it as CSV", path);
    if (s->encoding)
        s->contents = encoding_convert(p, saved, s->encoding, "UTF-8");
    if (!s->contents.data || strlen(s->contents.data) != s->contents.size)
        return fault_input(f, "%s is not a text file", path);
    unsigned line = 0;
    bool has_header = find_separator(s, is_header);
    if (has_header && !split_rows(p, s, s->contents.size, &line))
        return fault_input(
            f, "%s:%u: a quote is never closed or stands inside a cell, or there are over %d cells",
            path, line, MOST_CELLS);
    return (has_header && find_header(s, is_header)) ||
           fault_input(f, "%s has no header row with %s", path, header);
}

const char *sheet_text(const sheet *s, size_t row, size_t column)
{
    bool exists = row < s->rows.count && column < s->rows.items[row].cells.count;
    return exists ? s->rows.items[row].cells.items[column].text : "";
}

size_t sheet_find(const sheet *s, size_t row, const char *text)
{
    for (size_t i = 0; i < s->rows.items[row].cells.count; i++)
        if (strcasecmp(sheet_text(s, row, i), text) == 0)
            return i;
    return NO_COLUMN;
}

size_t sheet_width(const sheet *s)
{
    return s->rows.items[s->header].cells.count;
}

void sheet_set(pool *p, sheet *s, size_t row, size_t column, const char *text)
{
    LIST_APPEND(p, s->rows.items[row].changes, ((sheet_change){column, text}));
}

const char *sheet_new_text(const sheet *s, size_t row, size_t column)
{
    const char *text = NULL;
    LIST_EACH(const sheet_change, change, s->rows.items[row].changes)
        text = change->column == column ? change->text : text;
    return text;
}

static void put_cell(FILE *out, const sheet *s, const sheet_row *row, size_t column,
                     const char *new_text)
{
    size_t count = row->cells.count;
    sheet_cell cell = row->cells.items[column < count ? column : count - 1];
    if (!new_text)
        fwrite(s->contents.data + cell.start, 1, column < count ? cell.end - cell.start : 0, out);
    else if (s->contents.data[cell.start] == '"' || strchr(new_text, s->separator) ||
             strpbrk(new_text, "\"\r\n"))
        csv_fwrite(out, new_text, strlen(new_text));
    else
        fputs(new_text, out);
}

// A short row grows as far as its last changed cell.
static void put_row(FILE *out, const sheet *s, size_t index)
{
    const sheet_row *row = &s->rows.items[index];
    size_t count = row->cells.count;
    LIST_EACH(const sheet_change, change, row->changes)
        count = change->column >= count ? change->column + 1 : count;
    bool first = true;
    for (size_t i = 0; i < count; i++) {
        if (s->kept && index >= s->header && (i >= sheet_width(s) || !s->kept[i]))
            continue;
        if (!first)
            fputc(s->separator, out);
        put_cell(out, s, row, i, sheet_new_text(s, index, i));
        first = false;
    }
}

bytes sheet_render(pool *p, const sheet *s)
{
    memory_file file;
    FILE *out = memory_file_open(&file);
    size_t from = 0;
    for (size_t i = 0; i < s->rows.count; i++) {
        const sheet_row *row = &s->rows.items[i];
        fwrite(s->contents.data + from, 1, row->cells.items[0].start - from, out);
        put_row(out, s, i);
        from = row->cells.items[row->cells.count - 1].end;
    }
    fwrite(s->contents.data + from, 1, s->contents.size - from, out);
    bytes rendered = memory_file_close(p, &file);
    return s->encoding ? encoding_convert(p, rendered, "UTF-8", s->encoding) : rendered;
}
